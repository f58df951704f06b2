//! What a run is to write: which outputs, and for each its pages with their parameters.

mod output_name;
mod param_table;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub use output_name::{NameError, OutputName};
pub use param_table::{ParamTable, TableError};
use wrapsmith_fetch::Source;
use wrapsmith_schema::{Schema, TableOptions};
use wrapsmith_script::{Params, Script};

use crate::{CaptureChoice, Error, Pages, Wrapper, batch::Listing};

/// One output, for a [`Batch`](crate::Batch) to fill.
#[derive(Debug)]
pub struct Job {
    pub output: Option<PathBuf>,
    pub pages: Pages,
}

/// What the user asks for.
#[derive(Clone, Copy)]
pub struct Commission<'a> {
    /// With none, the wrapper's `start`.
    pub pages: &'a [Source],
    pub params: &'a Params,
    /// For a run for each of its rows.
    pub table: Option<&'a ParamTable>,
    pub output: Option<&'a OutputName>,
}

impl Commission<'_> {
    /// Rows that give one name share that output. Every row is checked before any page is read.
    pub fn jobs(&self, wrapper: &Wrapper) -> Result<Vec<Job>, Error> {
        self.jobs_choosing(wrapper, &CaptureChoice::default())
    }

    /// As [`Self::jobs`], with a `choice` among the captures of archives.
    pub fn jobs_choosing(
        &self,
        wrapper: &Wrapper,
        choice: &CaptureChoice,
    ) -> Result<Vec<Job>, Error> {
        let given = Listing::of(self.pages.into())?;
        let job = |params: &Params| self.job(wrapper, params, &given, choice);
        let Some(table) = self.table else { return Ok(vec![job(self.params)?]) };
        let mut jobs: Vec<Job> = Vec::new();
        let mut places = HashMap::new();
        for (line, row) in &table.rows {
            let params: Params = self.params.clone().into_iter().chain(row.clone()).collect();
            let in_row = |cause| Error::Row {
                path: table.path.clone(),
                line: *line,
                cause: Box::new(cause),
            };
            let Job { output, pages } = job(&params).map_err(in_row)?;
            // On some systems two names that differ only in letter case are one file.
            let key = output.as_ref().map(|path| path.to_string_lossy().to_lowercase());
            let place = *places.entry(key).or_insert(jobs.len());
            if place == jobs.len() {
                jobs.push(Job { output, pages: Pages::default() });
            }
            jobs[place].pages.append(pages, params);
        }
        // An output has the same shape however many rows share it today.
        if !self.output.is_some_and(|name| table.columns.iter().all(|column| name.holds(column))) {
            jobs.iter_mut().for_each(|job| job.pages.is_several = true);
        }
        Ok(jobs)
    }

    fn job(
        &self,
        wrapper: &Wrapper,
        params: &Params,
        given: &Listing,
        choice: &CaptureChoice,
    ) -> Result<Job, Error> {
        wrapper.program.check_params(params)?;
        let listing =
            if self.pages.is_empty() { &Listing::of(vec![wrapper.start(params)?])? } else { given };
        let output = self
            .output
            .map(|name| name.fill(&wrapper.script.params_with_defaults(params)))
            .transpose()?;
        Ok(Job { output, pages: listing.pages(choice, Some((wrapper, params)))? })
    }
}

impl Wrapper {
    pub fn read_params(&self, file: &Path) -> Result<ParamTable, Error> {
        ParamTable::read(file, self.script.params())
    }

    /// See [`table_options`].
    pub fn table_options(&self, rows: Option<&str>) -> Result<TableOptions, Error> {
        table_options(&self.script, &self.schema, rows)
    }
}

/// How CSV and XLSX are to be written: typed as the rules say, and with a row for each record or else for each item of
/// the repeating field named `rows`.
pub fn table_options(
    script: &Script,
    schema: &Schema,
    rows: Option<&str>,
) -> Result<TableOptions, Error> {
    let field = |name: &str| {
        let known = schema.row_fields();
        let found = known.iter().find(|(known, _)| known == name).map(|(_, path)| path.clone());
        found.ok_or_else(|| {
            let names: Vec<_> = known.into_iter().map(|(name, _)| name).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Error::Rows { name: name.into(), known }
        })
    };
    Ok(TableOptions {
        types: script.value_types(),
        rows: rows.map(field).transpose()?,
        ..TableOptions::default()
    })
}
