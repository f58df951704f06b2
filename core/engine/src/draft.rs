use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

use crate::Error;

pub(crate) const PREFIX: &str = ".wrapsmith-";

/// A file that takes the place of another in one step, once it is complete. If dropped, it leaves no trace.
pub struct Draft(NamedTempFile);

impl Draft {
    /// An empty draft in the folder of `target`.
    pub fn beside(target: &Path) -> Result<Self, Error> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX);
        // A temporary file is private by default; a finished one is like any other, or like the one it replaces.
        #[cfg(unix)]
        builder.permissions(
            fs::metadata(target)
                .map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |old| {
                    old.permissions()
                }),
        );
        let created = builder.tempfile_in(folder_of(&behind_links(target)));
        // The error's own text names the temporary file, which the user never asked for.
        created
            .map(Self)
            .map_err(|cause| match cause.kind() {
                ErrorKind::NotFound => io::Error::new(ErrorKind::NotFound, "no such folder"),
                kind => kind.into(),
            })
            .map_err(Error::writing(target))
    }

    pub(crate) fn of(target: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let draft = Self::beside(target)?;
        draft.file().write_all(bytes).map_err(Error::writing(target))?;
        Ok(draft)
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    /// Puts the draft at `path`: its target, or another name in the same folder.
    pub fn commit(self, path: &Path) -> Result<(), Error> {
        self.closed(path)?.commit(path)
    }

    pub(crate) fn closed(self, target: &Path) -> Result<ClosedDraft, Error> {
        self.file().sync_all().map_err(Error::writing(target))?;
        Ok(ClosedDraft(self.0.into_temp_path()))
    }
}

/// A draft that is safe on the disk and holds no file open, so that any number can wait for each other.
pub(crate) struct ClosedDraft(TempPath);

impl ClosedDraft {
    pub fn commit(self, path: &Path) -> Result<(), Error> {
        self.0.persist(behind_links(path)).map_err(|failure| Error::writing(path)(failure.error))
    }
}

/// Replacing a symbolic link would leave the file that it leads to out of date.
fn behind_links(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
