use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard},
};

use tempfile::NamedTempFile;
use wrapsmith_fetch::threads::lock;

use crate::Error;

pub(crate) const PREFIX: &str = ".wrapsmith-";

/// A file that takes the place of another in one step, once it is complete. If dropped, it leaves no trace.
pub struct Draft(NamedTempFile, Listing);

/// Keeps a draft's path in [`listed`] for as long as the draft lives.
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        listed().remove(&self.0);
    }
}

fn listed() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    lock(&DRAFTS)
}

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
        let mut drafts = listed();
        let created = builder.tempfile_in(folder_of(&behind_links(target)));
        // The error's own text names the temporary file, which the user never asked for.
        created
            .map(|file| {
                let path = file.path().to_owned();
                drafts.insert(path.clone());
                Self(file, Listing(path))
            })
            .map_err(|cause| match cause.kind() {
                ErrorKind::NotFound => io::Error::new(ErrorKind::NotFound, "no such folder"),
                kind => kind.into(),
            })
            .map_err(Error::writing(target))
    }

    /// For a process that is about to `end` without unwinding: removes all its drafts, and lets it start no other.
    pub fn discard_all_then<T>(end: impl FnOnce() -> T) -> T {
        let drafts = listed();
        for path in drafts.iter() {
            // It may have been committed just now.
            let _ = fs::remove_file(path);
        }
        end()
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
        let Self(file, _listing) = self;
        file.as_file().sync_all().map_err(Error::writing(path))?;
        let persisted = file.into_temp_path().persist(behind_links(path));
        persisted.map_err(|failure| Error::writing(path)(failure.error))
    }

    /// Output that is not `sound` leaves NAME.EXT alone and becomes NAME.partial.EXT, which is returned.
    pub fn conclude(self, path: &Path, sound: bool) -> Result<Option<PathBuf>, Error> {
        if sound {
            return self.commit(path).map(|()| None);
        }
        let partial = path
            .with_extension("partial")
            .with_added_extension(path.extension().unwrap_or_default());
        self.commit(&partial).map(|()| Some(partial))
    }
}

/// Replacing a symbolic link would leave the file that it leads to out of date.
pub(crate) fn behind_links(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
