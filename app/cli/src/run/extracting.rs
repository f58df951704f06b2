//! One output: its records are written while its progress and its troubles are told.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use wrapsmith_engine::{Batch, Error, PageReport, Source, Summary};

use super::destination::Destination;
use crate::{
    Failure, Status,
    terminal::{counted, describe, tell},
};

/// How many of the pages that do not fit are noted, for a repair.
const UNFIT_NOTED: usize = 3;

pub struct Ending {
    pub status: Status,
    pub unfit: Vec<Source>,
    pub some_fit: bool,
    /// The reader of the output left.
    is_cut_short: bool,
}

pub fn write(
    batch: &Batch,
    destination: Destination,
    shows_progress: bool,
) -> Result<Status, Failure> {
    let ending = extract(batch, destination.writer(), &destination, shows_progress)?;
    if !ending.unfit.is_empty() && batch.wrapper.profile().is_some() {
        tell("help: if the site has changed, `wrapsmith repair` mends the wrapper");
    }
    if ending.is_cut_short { Ok(ending.status) } else { conclude(ending.status, destination) }
}

pub fn conclude(status: Status, destination: Destination) -> Result<Status, Failure> {
    if let Some(partial) = destination.close(status == Status::Done)? {
        tell(format_args!("what was extracted is in {}", partial.display()));
    }
    Ok(status)
}

pub fn extract(
    batch: &Batch,
    writer: impl Write,
    destination: &Destination,
    shows_progress: bool,
) -> Result<Ending, Failure> {
    let pages = (!batch.wrapper.navigates()).then_some(batch.pages.sources.len());
    let progress =
        if shows_progress { progress_bar(pages, destination) } else { ProgressBar::hidden() };
    let (mut status, mut unfit, mut some_fit) = (Status::Done, Vec::new(), false);
    let result = batch.run(BufWriter::with_capacity(1 << 16, writer), |page, report| {
        match report {
            PageReport::Fits => some_fit = true,
            PageReport::DoesNotFit(findings) => {
                status = Status::DoesNotFit;
                if unfit.len() < UNFIT_NOTED && !unfit.contains(page) {
                    unfit.push(page.clone());
                }
                progress.suspend(|| {
                    tell(format_args!("the wrapper does not fit {page}:{}", describe(&findings)))
                });
            }
            PageReport::Unreadable(error) => {
                if status == Status::Done {
                    status = Status::Unreadable;
                }
                progress.suspend(|| tell(error));
            }
        }
        progress.inc(1);
    });
    let is_watched = !progress.is_hidden();
    progress.finish_and_clear();
    let summary = match result {
        Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
            return Ok(Ending { status, unfit, some_fit, is_cut_short: true });
        }
        other => other?,
    };
    if io::stderr().is_terminal() {
        note_never_found(&summary);
    }
    if is_watched || (summary.pages > 1 && status != Status::Done) {
        tell(summary_line(&summary));
    }
    Ok(Ending { status, unfit, some_fit, is_cut_short: false })
}

/// Draws only on a terminal, and not among the records themselves.
fn progress_bar(pages: Option<usize>, destination: &Destination) -> ProgressBar {
    if pages == Some(1)
        || (matches!(destination, Destination::Stdout) && io::stdout().is_terminal())
    {
        return ProgressBar::hidden();
    }
    let Some(pages) = pages else {
        let style =
            ProgressStyle::with_template("{spinner} {human_pos} pages of records, {elapsed}");
        return ProgressBar::no_length().with_style(style.expect("the template is valid"));
    };
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} pages, {eta} left");
    ProgressBar::new(pages as u64).with_style(style.expect("the template is valid"))
}

/// An optional field may be absent everywhere, but more often its rule is wrong.
pub fn note_never_found(Summary { records, never_found, .. }: &Summary) {
    if *records > 0 && !never_found.is_empty() {
        let names: Vec<_> = never_found.iter().map(|field| field.name()).collect();
        let names = names.join(", ");
        let records = match records {
            1 => "the one record".into(),
            all => format!("any of the {all} records"),
        };
        tell(format_args!(
            "note: nothing was found for {names} in {records}; `wrapsmith trace` says why"
        ));
    }
}

pub fn summary_line(&Summary { records, pages, unfit, unreadable, .. }: &Summary) -> String {
    let mut line = format!("{} from {}", counted(records, "record"), counted(pages, "page"));
    for (count, what) in [(unfit, "did not fit"), (unreadable, "could not be read")] {
        if count > 0 {
            line += &format!("; {count} {what}");
        }
    }
    line
}
