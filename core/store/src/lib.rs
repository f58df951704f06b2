//! One database, in SQLite or PostgreSQL, for history, crawls and the queue. Every call blocks.
//!
//! | Module | Job |
//! |---|---|
//! | `location` | A file or a server's address, shown without its password |
//! | `store`, `cell` | Statements and transactions, in SQL that both databases accept |
//! | `migrations` | Each part's tables, and their format |
//! | `database` | What differs between the two |
//! | `queue` | Jobs and workers, on apalis |
//! | `hosts` | Which process may ask which host |

mod cell;
mod database;
mod error;
mod hosts;
mod location;
mod migrations;
mod queue;
mod store;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use cell::{Cell, Row, Type};
pub use error::Error;
pub use hosts::Hosts;
pub use location::{Address, Location};
pub use queue::{Backlog, Finished, Job, News, Overview, Presence, Queue, Worker, Working};
pub use store::Store;

type Result<T, E = Error> = std::result::Result<T, E>;

/// A panic elsewhere leaves none of our locked values half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
