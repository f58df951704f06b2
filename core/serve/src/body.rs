//! The output of one run, which is held until the run is known to be good.

use std::{
    cell::RefCell,
    io::{self, Write},
};

use wrapsmith_engine::{Batch, PageReport};
use wrapsmith_fetch::Source;

use crate::queue::Callers;

const MAX_REPLY_BYTES: usize = 256 << 20;
const FINDINGS_SHOWN: usize = 10;

/// The whole output, or else the first thing that went wrong.
pub(crate) fn gather(batch: &Batch, callers: &Callers) -> Result<Vec<u8>, String> {
    let fault = RefCell::new(None);
    let mut body = Body { bytes: Vec::new(), fault: &fault, callers };
    let ending = batch.run(&mut body, |page, report| {
        fault.replace_with(|first| first.take().or_else(|| fault_in(page, report)));
    });
    fault.take().or(ending.err().map(|error| error.to_string())).map_or(Ok(body.bytes), Err)
}

fn fault_in(page: &Source, report: PageReport) -> Option<String> {
    match report {
        PageReport::Fits => None,
        PageReport::Unreadable(error) => Some(error.to_string()),
        PageReport::DoesNotFit(findings) => {
            let lines = findings.iter().take(FINDINGS_SHOWN).map(|it| format!("\n  {it}"));
            Some(format!("the wrapper does not fit {page}:{}", lines.collect::<String>()))
        }
    }
}

/// Gathers a run's output, and ends the run as soon as it can be of no use.
struct Body<'a> {
    bytes: Vec<u8>,
    fault: &'a RefCell<Option<String>>,
    callers: &'a Callers,
}

impl Write for Body<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.fault.borrow().is_some() || self.callers.have_left() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        if self.bytes.len() + bytes.len() > MAX_REPLY_BYTES {
            let limit = MAX_REPLY_BYTES >> 20;
            return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
