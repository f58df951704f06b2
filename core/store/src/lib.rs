//! One database, in SQLite or PostgreSQL, for history, crawls and the queue. Every call blocks.
//!
//! | Module | Job |
//! |---|---|
//! | `location` | A file or a server's address, shown without its password |
//! | `store`, `cell` | Statements and transactions, in SQL that both databases accept |
//! | `migrations` | Each part's tables, and their format |
//! | `claims` | One planner for each part, also through a loss of the connection |
//! | `database` | What differs between the two |
//! | `queue` | Jobs and workers, on apalis |
//! | `hosts` | Which process may ask which host |

mod cell;
mod claims;
mod database;
mod error;
mod hosts;
mod location;
mod migrations;
mod queue;
mod store;

pub use cell::{Cell, Row, Type};
pub use error::Error;
pub use hosts::Hosts;
pub use location::{Address, Location};
pub use queue::{Backlog, Finished, Job, News, Overview, Presence, Queue, Worker, Working};
pub use store::{Snapshot, Store};

type Result<T, E = Error> = std::result::Result<T, E>;
