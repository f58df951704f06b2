pub mod destination;
mod navigating;
mod outputs;
mod repairing;
pub mod writing;

use std::{
    io::{self, BufWriter, ErrorKind, IsTerminal, Write},
    path::PathBuf,
    sync::OnceLock,
};

use destination::{Destination, check_not_inputs, make_folder_for};
use indicatif::{ProgressBar, ProgressStyle};
use navigating::Navigating;
use wrapsmith_engine::{
    Batch, Commission, Error, Job, Journal, OutputName, PageReport, ParamTable, Source, Summary,
    Wrapper,
};
use wrapsmith_page::Url;
use writing::Writing;

use crate::{
    Failure, Status,
    archives::{Archives, tell_notes},
    check::note_unchecked,
    fetching::Fetching,
    terminal::{counted, describe, tell},
    values,
};

#[derive(clap::Args)]
pub struct Run {
    /// A project's folder or an exported .wrap file
    wrapper: PathBuf,
    /// Files, folders, web archives, addresses, or - for standard input [default: the wrapper's `start`]
    #[arg(value_name = "PAGE|DIR|URL|-", value_parser = values::source())]
    pages: Vec<Source>,
    #[command(flatten)]
    writing: Writing,
    /// Set one of the wrapper's parameters; may repeat
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = values::parameter)]
    params: Vec<(String, String)>,
    /// Run once for each row of a CSV file whose heading names parameters
    #[arg(long = "params", value_name = "FILE.csv")]
    param_file: Option<PathBuf>,
    /// The address that saved pages came from, to make their links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
    /// If pages do not fit and a repair is sure, go on with that, and leave it in WRAPPER.repaired
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    navigating: Navigating,
    #[command(flatten)]
    archives: Archives,
    #[command(flatten)]
    fetching: Fetching,
}

impl Run {
    pub fn execute(self) -> Result<Status, Failure> {
        let (format, output) = (self.writing.format()?, self.writing.name()?);
        let readings = self.pages.iter().filter(|&page| *page == Source::Stdin).count();
        if self.repair && readings > 0 {
            return Err(Failure::Usage(
                "--repair reads a page again, which standard input (-) does not allow".into(),
            ));
        }
        if readings > usize::from(self.param_file.is_none()) {
            return Err(Failure::Usage("standard input (-) can be read only once".into()));
        }
        let fetcher = self.fetching.fetcher()?;
        let wrapper = Wrapper::open(&self.wrapper)?;
        note_unchecked(&wrapper);
        let params = self.params.iter().cloned().collect();
        let (rows, table) = (self.param_table(&wrapper)?, self.writing.table(&wrapper)?);
        let commission = Commission {
            pages: &self.pages,
            params: &params,
            table: rows.as_ref(),
            output: output.as_ref(),
        };
        let jobs = commission.jobs_choosing(&wrapper, &self.archives.choice())?;
        self.check_inputs(&wrapper, &jobs)?;
        if output.as_ref().is_some_and(OutputName::names_folders) {
            jobs.iter().filter_map(|job| job.output.as_deref()).try_for_each(make_folder_for)?;
        }
        let journal = self.navigating.journal(&wrapper, &jobs, output.as_ref(), &self.fetching)?;
        // A repair is made once, and serves the outputs after it.
        let (mended, at_once) =
            (OnceLock::new(), if self.repair { 1 } else { fetcher.options().per_host.get() });
        let status = outputs::each(&jobs, at_once, |job| {
            let destination = Destination::open(job.output.as_deref())?;
            if let (Some(journal), Destination::File { draft, .. }) = (&journal, &destination) {
                journal.note_draft(draft)?;
            }
            let batch = Batch {
                wrapper: &wrapper,
                fetcher: &fetcher,
                pages: &job.pages,
                params: &params,
                base: self.base.as_ref(),
                format,
                table: &table,
                max_pages: self.navigating.max_pages,
                journal: journal.as_ref(),
            };
            if self.repair {
                repairing::write_or_repair(&batch, &self.wrapper, destination, &mended)
            } else {
                write(&batch, destination, jobs.len() == 1)
            }
        })?;
        tell_notes(jobs.iter().map(|job| &job.pages));
        journal.map_or(Ok(()), Journal::remove)?;
        Ok(status)
    }

    fn param_table(&self, wrapper: &Wrapper) -> Result<Option<ParamTable>, Failure> {
        let Some(file) = &self.param_file else { return Ok(None) };
        let (table, file) = (wrapper.read_params(file)?, file.display());
        if let Some((name, _)) = self.params.iter().find(|(name, _)| table.columns.contains(name)) {
            return Err(Failure::Usage(format!("`{name}` is set both by --param and by {file}")));
        }
        if !table.ignored.is_empty() {
            tell(format_args!(
                "note: these columns of {file} are no parameters: {}",
                table.ignored.join(", ")
            ));
        }
        Ok(Some(table))
    }

    fn check_inputs(&self, wrapper: &Wrapper, jobs: &[Job]) -> Result<(), Failure> {
        let others: Vec<_> = wrapper.files().chain(self.param_file.clone()).collect();
        let pages = jobs.iter().flat_map(|job| job.pages.files());
        let outputs = jobs.iter().filter_map(|job| job.output.as_ref());
        check_not_inputs(outputs, pages.chain(others.iter().map(PathBuf::as_path)))?;
        let skipped: Vec<_> = jobs.iter().flat_map(|job| &job.pages.skipped).collect();
        if let Some(first) = skipped.first() {
            let count = counted(skipped.len(), "file");
            tell(format_args!(
                "note: skipped {count} without a page's extension, such as {}",
                first.display()
            ));
        }
        Ok(())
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

fn write(batch: &Batch, destination: Destination, shows_progress: bool) -> Result<Status, Failure> {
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

fn extract(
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
