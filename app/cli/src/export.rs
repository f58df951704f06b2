use std::path::PathBuf;

use wrapsmith_engine::Wrapper;

use crate::{Failure, Status, run::destination::check_not_inputs, terminal};

#[derive(clap::Args)]
pub struct Export {
    /// A project's folder
    project: PathBuf,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn execute(self) -> Result<Status, Failure> {
        let wrapper = Wrapper::open(&self.project)?;
        wrapper.check_exportable()?;
        match self.output {
            Some(file) => {
                check_not_inputs([&file], wrapper.files())?;
                wrapper.export(&file)?;
            }
            None => terminal::print(&wrapper.exported())?,
        }
        Ok(Status::Done)
    }
}
