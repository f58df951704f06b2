//! PostgreSQL goes away and comes back.

use std::{thread, time::Duration};

use wrapsmith_store::{Error, Store};
use wrapsmith_tests::Postgres;

use crate::{
    database,
    queue::{open, outcomes, shout, start_worker, submit},
    statements::{add, ids, with_things},
};

#[test]
fn a_transaction_is_made_again_and_the_claim_is_kept() {
    let postgres = Postgres::start();
    let (location, mut tries) = (database(&postgres), 0);
    let store = with_things(&location);
    store.claim("watch").unwrap();
    let mut work = || {
        tries += 1;
        add(&store, tries)?;
        if tries == 1 {
            postgres.restart();
        }
        add(&store, 10)
    };
    store.retrying(|| store.transaction(&mut work)).unwrap();
    assert_eq!(ids(&store), [2, 10]);
    assert!(matches!(with_things(&location).claim("watch"), Err(Error::Busy { .. })));

    postgres.stop();
    assert!(matches!(add(&store, 3), Err(Error::Lost { .. })));
    assert!(matches!(Store::open(&location), Err(Error::Lost { .. })));
}

#[test]
fn a_planner_and_its_workers_outlast_a_restart() {
    let postgres = Postgres::start();
    let location = database(&postgres);
    let slowly = |job| {
        thread::sleep(Duration::from_millis(30));
        shout(job)
    };
    let queue = open(&location, "one");
    let _working = queue.work(1, slowly).unwrap();
    start_worker(&location, 1, slowly);
    submit(&queue, &["a"; 60]);
    assert!(!queue.finished(crate::AT_THE_LATEST).unwrap().is_empty());
    postgres.stop();
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_millis(500));
            postgres.restart();
        });
        submit(&queue, &["a"; 80]);
        assert_eq!(outcomes(&queue), vec![Ok("A".into()); 80]);
    });
}
