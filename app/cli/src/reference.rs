use std::path::PathBuf;

use clap::CommandFactory;
use wrapsmith_engine::Error;

use crate::{Arguments, Failure, Status};

#[derive(clap::Args)]
pub struct Reference {
    /// The folder that is to hold man/ and each shell's own, such as ~/.local/share
    #[arg(value_name = "DIR")]
    share: PathBuf,
}

impl Reference {
    pub fn execute(self) -> Result<Status, Failure> {
        let written = wrapsmith_reference::write(Arguments::command(), &self.share);
        written.map_err(|cause| Error::Write { path: self.share, cause })?;
        Ok(Status::Done)
    }
}
