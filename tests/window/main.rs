//! The real wizard on a display of its own, driven by real pointer and key events.

mod bad_input;
mod beginning;
mod browsing;
mod correcting;
mod desktop;
mod found_tables;
mod history;
mod hostile;
mod hotels;
mod inspecting;
mod killing;
mod main_job;
mod navigating;
mod picking;
mod pictures;
mod repairing;
mod samples;
mod saving;
mod screen;
mod trap;
mod watcher;
mod wizard;
