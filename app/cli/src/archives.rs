//! The flags that choose among the captures of a web archive.

use jiff::{Timestamp, tz::TimeZone};
use wrapsmith_engine::{CaptureChoice, Pages};
use wrapsmith_script::time_in;

use crate::terminal::tell;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading archives")]
pub struct Archives {
    /// Start only on the archived pages whose whole address is like this, with * for any text; may repeat
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Leave out what was captured before this date or time
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<Timestamp>,
    /// Leave out what was captured after this date or time
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    until: Option<Timestamp>,
    /// Read every capture of a page, the earliest first, and not only the latest
    #[arg(long)]
    all_captures: bool,
}

impl Archives {
    pub fn choice(&self) -> CaptureChoice {
        let Self { ref only, since, until, all_captures } = *self;
        CaptureChoice { only: only.clone(), since, until, is_every: all_captures }
    }
}

/// For after a run.
pub fn tell_notes<'p>(pages: impl IntoIterator<Item = &'p Pages>) {
    Pages::notes(pages).iter().for_each(|note| tell(format_args!("note: {note}")));
}

fn time(text: &str) -> Result<Timestamp, &'static str> {
    time_in(text, &TimeZone::system()).ok_or("write it as in 2027-01-31 or 2027-01-31T09:30")
}

/// A date stands for the end of that day.
fn end_of(text: &str) -> Result<Timestamp, &'static str> {
    time(&format!("{}T23:59:59", text.trim())).or_else(|_| time(text))
}
