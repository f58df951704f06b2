use std::{env, ffi::OsString, io::ErrorKind, path::PathBuf, process::Command};

use crate::{Failure, Status};

#[derive(clap::Args)]
pub struct Wizard {
    /// A project's folder, a saved page or an address; all arguments are passed on to wrapsmith-wizard
    #[arg(value_name = "PROJECT|PAGE|URL", trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Wizard {
    /// The wizard is a program of its own, so that this one runs without GTK.
    pub fn execute(self) -> Result<Status, Failure> {
        let name = format!("wrapsmith-wizard{}", env::consts::EXE_SUFFIX);
        let neighbour = env::current_exe()
            .ok()
            .map(|own| own.with_file_name(&name))
            .filter(|path| path.is_file());
        let program = neighbour.unwrap_or_else(|| PathBuf::from(name));
        match Command::new(&program).args(self.arguments).status() {
            Ok(status) => Ok(if status.success() { Status::Done } else { Status::Error }),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Err(Failure::NoWizard),
            Err(cause) => Err(Failure::Wizard { program, cause }),
        }
    }
}
