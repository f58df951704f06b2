//! Every test that takes a location runs on SQLite and on a real PostgreSQL.

mod addresses;
mod outages;
mod politeness;
mod queue;
mod statements;

use std::time::Duration;

use wrapsmith_store::Location;
use wrapsmith_tests::{Postgres, Scratch, wait_until};

/// Makes a module of two tests of each function.
#[macro_export]
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn on_sqlite() {
                super::$test(&$crate::sqlite(&wrapsmith_tests::Scratch::default()));
            }

            #[test]
            fn on_postgres() {
                super::$test(&$crate::database(wrapsmith_tests::Postgres::shared()));
            }
        }
    )*};
}

/// Longer than anything takes on a busy machine.
const AT_THE_LATEST: Duration = Duration::from_secs(60);

fn sqlite(scratch: &Scratch) -> Location {
    scratch.path("store.sqlite").into()
}

fn database(postgres: &Postgres) -> Location {
    postgres.database().parse().unwrap()
}
