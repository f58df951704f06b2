//! What the end-to-end tests share: the real programs, a scratch folder to run them in, and a site on loopback.

mod programs;
mod scratch;
mod site;

pub use programs::{checkout, program};
pub use scratch::{Finished, Scratch};
pub use site::{Site, dead_address};
