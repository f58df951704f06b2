//! One database, in SQLite or PostgreSQL, for history, crawls and the queue. Every call blocks.
//!
//! | Module | Job |
//! |---|---|
//! | `location` | A file or a server's address, shown without its password |
//! | `store`, `cell` | Statements and transactions, in SQL that both databases accept |
//! | `migrations` | Each part's tables, and their format |
//! | `database` | What differs between the two |

mod cell;
mod database;
mod error;
mod location;
mod migrations;
mod store;

pub use cell::{Cell, Row, Type};
pub use error::Error;
pub use location::{Address, Location};
pub use store::Store;

type Result<T, E = Error> = std::result::Result<T, E>;
