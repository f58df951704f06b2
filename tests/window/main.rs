//! The real wizard on a display of its own, driven by real pointer and key events.

mod bad_input;
mod beginning;
mod browsing;
mod correcting;
mod desktop;
mod found_tables;
mod history;
mod hotels;
mod inspecting;
mod main_job;
mod navigating;
mod offline;
mod picking;
mod pictures;
mod repairing;
mod saving;
mod screen;
mod wizard;
