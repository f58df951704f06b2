//! What the end-to-end tests share: the real programs, a scratch folder to run them in, and a site on loopback.

mod background;
mod certificates;
pub mod drawn;
pub mod hotels;
mod leftovers;
pub mod members;
mod outgoing;
#[cfg(unix)]
mod postgres;
mod programs;
mod scratch;
mod server;

pub use background::{Background, wait_until};
pub use certificates::Certificates;
pub use outgoing::OUTGOING;
#[cfg(unix)]
pub use postgres::Postgres;
pub use programs::{checkout, program};
pub use scratch::{Finished, Scratch};
pub use server::{Answer, Server, Visit, answer, dead_address};
