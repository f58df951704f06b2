//! A mapping is a wrapper script whose page is one record of a source, and whose DTD is a domain's.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use wrapsmith_engine::{Error, read_text_file};
use wrapsmith_script::{Params, Program, Script, with_line_feeds};

use crate::{Record, fields, shape::Shape, xml};

pub struct Mapping {
    file: PathBuf,
    program: Program,
    shape: Shape,
    doubt: OnceLock<String>,
}

impl Mapping {
    pub fn open(file: &Path, shape: &Shape) -> Result<Self, Error> {
        let text = with_line_feeds(&read_text_file(file)?);
        let program = Script::parse(&text).and_then(|it| Program::compile(&it, &shape.schema));
        let program = program.map_err(Error::in_script(&text, file))?;
        Ok(Self { file: file.into(), program, shape: shape.clone(), doubt: OnceLock::new() })
    }

    /// `None` for a record that a `where` leaves out, or in which the rules find nothing.
    pub fn apply(&self, record: &Record) -> Option<Record> {
        let element = record.element();
        let outcome = self.program.run(&xml::tree([&element]).ok()?, &Params::new());
        if outcome.refused > 0 {
            return None;
        }
        let problems = outcome.problems.iter().map(ToString::to_string);
        let violations = self.shape.schema.validate(&outcome.root);
        let fault = problems.chain(violations.iter().map(ToString::to_string)).next();
        let mapped = self.shape.records(outcome.root).first().map(|it| Record::new(record.id, it));
        if let Some(fault) = fault.or(mapped.is_none().then(|| "its rules find nothing".into())) {
            let (file, title) = (self.file.display(), fields::title(&element));
            self.doubt.get_or_init(|| format!("{file} does not fit “{title}”: {fault}"));
        }
        mapped
    }

    pub fn doubt(&self) -> Option<&str> {
        self.doubt.get().map(String::as_str)
    }
}
