//! Sites over time.
//!
//! A [`Watch`] is a `.watch` file: sources, domains and subscriptions. A [`Round`] visits the sources that are due,
//! stores what changed and tells the subscribers. A [`History`] answers questions about what is stored.
//!
//! | Module | Job |
//! |---|---|
//! | `file` | Reads the `.watch` file, and checks it against the wrappers' DTDs |
//! | `versions` | Which record is which, and the delta between two versions. It does no I/O |
//! | `store` | All the SQL |
//! | `reading`, `visit` | Runs a wrapper, in the planner or as a job for any worker |
//! | `round` | Plan, visit, store, match, seal, deliver: each step ends in one transaction |
//! | `notice` | What a subscriber gets, and the ways to send it |
//! | `schedule` | When something is next due |
//! | `shape`, `fields`, `xml` | A record by its DTD, field by field, and as text |
//! | `history` | Old versions, queries, status, and proposed mappings |

mod error;
mod fields;
mod file;
mod history;
mod notice;
mod reading;
mod round;
mod schedule;
mod shape;
mod store;
mod versions;
mod visit;
mod xml;

pub use error::Error;
pub use file::{Destination, Interest, Watch, Wish, local_time};
pub use history::{
    Answer, Changes, FailedVisit, Filled, History, Moment, Point, Question, Row, Status, Survey,
    Table,
};
pub use notice::{Event, Kind, Notice};
pub use round::{Pace, Report, Round, Trouble};
pub use store::Version;
pub use versions::{Change, Counts, Delta, Record};
pub use visit::{Miss, Visit, Visitor};
