mod faults;
mod finding;
mod importance;
mod redirects;
mod refreshing;
mod secrets;
pub mod shop;
mod watching;
mod workers;
