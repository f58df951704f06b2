mod faults;
mod finding;
mod importance;
mod refreshing;
pub mod shop;
mod watching;
mod workers;
