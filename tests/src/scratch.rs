use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::program;

/// A folder that is deleted when the test ends. Names are relative to it.
pub struct Scratch(TempDir);

impl Default for Scratch {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Scratch {
    /// One that has the same path each time, as a picture should show it.
    pub fn named(name: &str) -> Self {
        Self(tempfile::Builder::new().prefix(name).rand_bytes(0).tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `wrapsmith` with these arguments, which spaces separate.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program("wrapsmith"));
        command.current_dir(&self.0).env("NO_PROXY", "*").args(arguments.split_whitespace());
        command.env("WRAPSMITH_SECRETS", self.path(".secrets.json"));
        command
    }

    pub fn wrapsmith(&self, arguments: &str) -> Finished {
        self.command(arguments).output().unwrap().into()
    }

    /// Has `xmllint` judge a document by the DTD in a file.
    #[track_caller]
    pub fn assert_valid(&self, xml: &str, dtd: &str) {
        self.write(".judged.xml", xml);
        let mut xmllint = Command::new("xmllint");
        xmllint.current_dir(&self.0).args(["--noout", "--nonet", "--dtdvalid", dtd, ".judged.xml"]);
        Finished::from(xmllint.output().expect("xmllint (libxml2-utils) is installed"))
            .ends_with(0, "");
    }
}

#[derive(Debug)]
pub struct Finished {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self {
            status: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }
}

impl Finished {
    /// Asserts the status, and that standard error holds `message`, or is empty if that is.
    #[track_caller]
    pub fn ends_with(self, status: i32, message: &str) -> Self {
        let is_told =
            if message.is_empty() { self.stderr.is_empty() } else { self.stderr.contains(message) };
        assert!(
            self.status == Some(status) && is_told,
            "wanted {status} and {message:?}, got {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn done(self) -> Self {
        self.ends_with(0, "")
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
