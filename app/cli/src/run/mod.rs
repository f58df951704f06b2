pub mod destination;
mod navigating;
mod repairing;

use std::{
    io::{self, BufWriter, ErrorKind, IsTerminal, Write},
    path::PathBuf,
};

use destination::{Destination, FormatName, check_not_an_input};
use indicatif::{ProgressBar, ProgressStyle};
use navigating::Navigating;
use wrapsmith_engine::{Batch, Error, Journal, PageReport, Pages, Source, Summary, Wrapper};
use wrapsmith_page::Url;

use crate::{
    Failure, Status,
    check::note_unchecked,
    fetching::Fetching,
    terminal::{counted, describe, tell},
    values,
};

#[derive(clap::Args)]
pub struct Run {
    /// A project's folder or an exported .wrap file
    wrapper: PathBuf,
    /// Files, folders, addresses, or - for standard input [default: the wrapper's `start`]
    #[arg(value_name = "PAGE|DIR|URL|-", value_parser = values::source())]
    pages: Vec<Source>,
    /// The output's format [default: by the output's extension, or else xml]
    #[arg(short, long, ignore_case = true)]
    format: Option<FormatName>,
    /// Write to NAME.EXT; with status 3 or 4, leave it alone and write NAME.partial.EXT
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Set one of the wrapper's parameters; may repeat
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = values::parameter)]
    params: Vec<(String, String)>,
    /// The address that saved pages came from, to make their links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
    /// If pages do not fit and a repair is sure, go on with that, and leave it in WRAPPER.repaired
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    navigating: Navigating,
    #[command(flatten)]
    fetching: Fetching,
}

impl Run {
    pub fn execute(self) -> Result<Status, Failure> {
        let format = destination::format(self.format, self.output.as_deref())?;
        let from_stdin = self.pages.iter().filter(|&page| *page == Source::Stdin).count();
        if self.repair && from_stdin > 0 {
            return Err(Failure::Usage(
                "--repair reads a page again, which standard input (-) does not allow".into(),
            ));
        }
        if from_stdin > 1 {
            return Err(Failure::Usage("standard input (-) can be read only once".into()));
        }
        let fetcher = self.fetching.fetcher()?;
        let wrapper = Wrapper::open(&self.wrapper)?;
        note_unchecked(&wrapper);
        let params = self.params.into_iter().collect();
        let pages = Pages::list(if self.pages.is_empty() {
            vec![wrapper.start(&params)?]
        } else {
            self.pages
        })?;
        if let Some(output) = &self.output {
            check_not_an_input(output, wrapper.files())?;
            check_not_an_input(output, pages.sources.iter().filter_map(Source::as_file))?;
        }
        if let Some(first) = pages.skipped.first() {
            let count = counted(pages.skipped.len(), "file");
            tell(format_args!(
                "note: skipped {count} without a page's extension, such as {}",
                first.display()
            ));
        }
        let destination = Destination::open(self.output.as_deref())?;
        let journal = self.navigating.journal(&wrapper, &pages, &destination, &self.fetching)?;
        let batch = Batch {
            wrapper: &wrapper,
            fetcher: &fetcher,
            pages: &pages,
            params: &params,
            base: self.base.as_ref(),
            format,
            max_pages: self.navigating.max_pages,
            journal: journal.as_ref(),
        };
        let status = if self.repair {
            repairing::write_or_repair(&batch, &self.wrapper, destination)?
        } else {
            write(&batch, destination)?
        };
        journal.map_or(Ok(()), Journal::remove)?;
        Ok(status)
    }
}

/// How many of the pages that do not fit are noted, for a repair.
const UNFIT_NOTED: usize = 3;

struct Ending {
    status: Status,
    unfit: Vec<Source>,
    some_fit: bool,
    /// The reader of the output left.
    is_cut_short: bool,
}

fn write(batch: &Batch, destination: Destination) -> Result<Status, Failure> {
    let ending = extract(batch, destination.writer(), &destination)?;
    if ending.is_cut_short { Ok(ending.status) } else { conclude(ending.status, destination) }
}

fn conclude(status: Status, destination: Destination) -> Result<Status, Failure> {
    if let Some(partial) = destination.close(status == Status::Done)? {
        tell(format_args!("what was extracted is in {}", partial.display()));
    }
    Ok(status)
}

fn extract(
    batch: &Batch,
    writer: impl Write,
    destination: &Destination,
) -> Result<Ending, Failure> {
    let pages = (!batch.wrapper.navigates()).then_some(batch.pages.sources.len());
    let progress = progress_bar(pages, destination);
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
    if is_watched || (summary.pages > 1 && status != Status::Done) {
        tell(summary_line(summary));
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

pub fn summary_line(Summary { records, pages, unfit, unreadable }: Summary) -> String {
    let mut line = format!("{} from {}", counted(records, "record"), counted(pages, "page"));
    for (count, what) in [(unfit, "did not fit"), (unreadable, "could not be read")] {
        if count > 0 {
            line += &format!("; {count} {what}");
        }
    }
    line
}
