use std::path::PathBuf;

use wrapsmith_engine::Wrapper;

use crate::{Failure, Status, run::destination::check_not_inputs, terminal};

#[derive(clap::Args)]
pub struct Export {
    /// A project's folder
    project: PathBuf,
    /// Write the rules as an XQuery query, to run on the output of `wrapsmith tree`
    #[arg(long)]
    xquery: bool,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn execute(self) -> Result<Status, Failure> {
        let wrapper = Wrapper::open(&self.project)?;
        check_not_inputs(&self.output, wrapper.files())?;
        match (&self.output, self.xquery) {
            (Some(file), true) => wrapper.export_xquery(file)?,
            (Some(file), false) => wrapper.export(file)?,
            (None, true) => terminal::print(&wrapper.xquery()?)?,
            (None, false) => terminal::print(&wrapper.exported_for(".".as_ref())?)?,
        }
        Ok(Status::Done)
    }
}
