//! Ctrl-C and `kill` leave no half-written file behind.

use std::{io, thread};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};
use wrapsmith_engine::Draft;

pub fn discard_drafts_on_signal() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    thread::Builder::new().spawn(move || {
        let signal = signals.forever().next()?;
        // Dying of the signal itself tells a shell to stop its script too.
        Draft::discard_all_then(|| emulate_default_handler(signal).ok())
    })?;
    Ok(())
}
