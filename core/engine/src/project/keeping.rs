//! A copy to recover unsaved work from, and files that something else has changed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use wrapsmith_script::Script;

use super::Project;
use crate::{Error, wrapper::SCRIPT_FILE};

/// In a copy the script stands apart, as the DTD that it names may lie outside the folder.
const COPIED_SCRIPT: &str = "script.txt";

impl Project {
    /// Writes all that [`Self::restore`] needs. It takes no profile, so it is quick.
    pub fn save_copy(&self, folder: &Path) -> Result<(), Error> {
        let stand_in = Self { script: Script::new(&self.schema), ..self.clone() };
        let mut files = stand_in.files(self.stored_profile.as_deref());
        files.insert(COPIED_SCRIPT.into(), self.script.source().as_bytes().into());
        self.disk.write(folder, &files)
    }

    /// Opens a copy. Given the `original` that it is a later state of, it can be saved over that.
    pub fn restore(copy: &Path, original: Option<&Self>) -> Result<Self, Error> {
        let (mut project, file) = (Self::open(copy)?, copy.join(COPIED_SCRIPT));
        let source = fs::read_to_string(&file).map_err(Error::reading(&file))?;
        project.script = Script::parse(&source).map_err(Error::in_script(&source, &file))?;
        project.disk = original.map(|it| it.disk.clone()).unwrap_or_default();
        project.script_file = original.map_or(SCRIPT_FILE.into(), |it| it.script_file.clone());
        Ok(project)
    }

    /// Stands for what the files in `folder` held when the project last read or wrote them.
    pub fn stamp(&self, folder: &Path) -> u64 {
        self.disk.stamp(folder)
    }

    /// The files in `folder` that something else has changed since, by their names within it.
    pub fn changed_on_disk(&self, folder: &Path) -> Vec<PathBuf> {
        self.disk.changed(folder)
    }

    /// Lets the next save write over what was changed in these files.
    pub fn overrule(&self, folder: &Path, files: &[PathBuf]) {
        files.iter().for_each(|file| self.disk.overrule(&folder.join(file)));
    }
}
