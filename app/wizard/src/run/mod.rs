//! A run from the wizard: what the author asks for, the run itself, and the command that does the same.

mod form;

use std::fmt;
use std::io::BufWriter;
use std::path::PathBuf;

use wrapsmith_engine::{
    Batch, Commission, Draft, Error, Fetcher, PageReport, Pages, Project, Summary,
};
use wrapsmith_schema::TableOptions;

pub use form::{FORMATS, Form, Order};

use crate::words::counted;

/// How many troubles a report keeps.
const MOST_TROUBLES: usize = 50;

pub struct Report {
    pub summary: Summary,
    /// Where the output is: NAME.partial.EXT if there were troubles.
    pub file: PathBuf,
    pub troubles: Vec<String>,
    /// What was left out of a folder or an archive, or taken from another time.
    pub notes: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let records = counted(self.summary.records, "record");
        let pages = counted(self.summary.pages, "page");
        let name = self.file.file_name().unwrap_or_default().display();
        write!(out, "{records} from {pages} saved in {name}")
    }
}

/// Does what `wrapsmith run` does. A run that was stopped writes nothing, and has no report.
pub fn run(project: &Project, order: &Order, fetcher: &Fetcher) -> Result<Option<Report>, Error> {
    let (wrapper, params) = (&project.runnable()?, &order.params);
    let commission = Commission { pages: &order.pages, params, table: None, output: None };
    let Some(job) = commission.jobs(wrapper)?.pop() else { return Ok(None) };
    let is_tsv = order.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("tsv"));
    let table = TableOptions {
        delimiter: is_tsv.then_some(b'\t'),
        marked: true,
        ..wrapper.table_options(order.rows.as_deref())?
    };
    let batch = Batch {
        params,
        format: order.format,
        table: &table,
        max_pages: order.max_pages,
        ..Batch::new(wrapper, fetcher, &job.pages)
    };
    let (draft, mut troubles) = (Draft::beside(&order.file)?, Vec::new());
    let summary = batch.run(BufWriter::new(draft.file()), |page, report| {
        match report {
            PageReport::Fits => {}
            PageReport::DoesNotFit(findings) => {
                troubles.extend(findings.iter().map(|it| format!("{page}: {it}")))
            }
            PageReport::Unreadable(error) => troubles.push(error.to_string()),
        }
        troubles.truncate(MOST_TROUBLES);
    })?;
    if fetcher.progress().is_stopped() {
        return Ok(None);
    }
    let partial = draft.conclude(&order.file, troubles.is_empty())?;
    let notes = Pages::skipped_note([&job.pages]).into_iter().chain(Pages::notes([&job.pages]));
    let file = partial.unwrap_or_else(|| order.file.clone());
    Ok(Some(Report { summary, file, troubles, notes: notes.collect() }))
}
