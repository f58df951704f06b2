pub mod destination;
mod extracting;
mod navigating;
mod outputs;
mod repairing;
pub mod writing;

use std::{path::PathBuf, sync::OnceLock};

use destination::{Destination, check_not_inputs, make_folder_for};
use extracting::write;
pub use extracting::{conclude, note_never_found, summary_line};
use navigating::Navigating;
use wrapsmith_engine::{
    Batch, Commission, Job, Journal, OutputName, Pages, ParamTable, Source, Wrapper,
};
use wrapsmith_page::Url;
use writing::Writing;

use crate::{
    Failure, Status,
    archives::{Archives, tell_notes},
    check::note_unchecked,
    fetching::Fetching,
    terminal::tell,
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
        if let Some(note) = Pages::skipped_note(jobs.iter().map(|job| &job.pages)) {
            tell(format_args!("note: {note}"));
        }
        Ok(())
    }
}
