//! Writes a project's files without overwriting anything that the project has not itself read or written.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
};

use wrapsmith_fetch::threads::lock;

use super::staging::Staging;
use crate::{Error, profile::PROFILE_FILE, text::read_bytes};

/// Contents by path, relative to the project's folder.
pub(super) type Files<'a> = BTreeMap<PathBuf, Cow<'a, [u8]>>;

/// What each file held when it was last read or written, by its absolute path. The clones of a project share this,
/// because undo turns back the project and not the disk.
#[derive(Clone, Debug, Default)]
pub(super) struct Disk(Arc<Mutex<HashMap<PathBuf, Seen>>>);

#[derive(Clone, Copy, Debug)]
struct Seen {
    on_disk: u64,
    /// What the project would have written at that time. A file in UTF-16, say, differs from it.
    in_project: u64,
}

/// The same in every version, since the plan of a save holds it.
fn digest(bytes: &[u8]) -> u64 {
    (bytes.len() as u64) << 32 | u64::from(crc32fast::hash(bytes))
}

pub(super) fn digest_on_disk(path: &Path) -> Result<Option<u64>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(|bytes| Some(digest(&bytes))).map_err(Error::writing(path)),
    }
}

impl Disk {
    fn seen(&self) -> MutexGuard<'_, HashMap<PathBuf, Seen>> {
        lock(&self.0)
    }

    /// Reads a file within `folder`, of which `real` is the canonical path.
    pub fn read(
        &self,
        folder: &Path,
        real: &Path,
        path: &Path,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        let bytes = read_bytes(path, limit)?;
        if let Ok(relative) = path.strip_prefix(folder)
            && is_inside(relative)
        {
            let on_disk = digest(&bytes);
            self.seen().insert(real.join(relative), Seen { on_disk, in_project: on_disk });
        }
        Ok(bytes)
    }

    /// Notes that the `files` stand for what has just been read, so that they are not written unless they change.
    pub fn note_unchanged(&self, real: &Path, files: &Files) {
        let mut seen = self.seen();
        for (relative, bytes) in files {
            seen.entry(real.join(relative)).and_modify(|seen| seen.in_project = digest(bytes));
        }
    }

    pub fn stamp(&self, folder: &Path) -> u64 {
        let seen = self.seen();
        let own = seen.iter().filter(|(path, _)| is_watched(folder, path));
        own.fold(0, |stamp, (_, seen)| stamp.wrapping_add(seen.on_disk))
    }

    /// A file that is gone is not among them, as saving writes it again.
    pub fn changed(&self, folder: &Path) -> Vec<PathBuf> {
        let differs = |(path, seen): &(&PathBuf, &Seen)| {
            is_watched(folder, path)
                && matches!(digest_on_disk(path), Ok(Some(now)) if now != seen.on_disk)
        };
        let seen = self.seen();
        let names = seen.iter().filter(differs).filter_map(|it| it.0.strip_prefix(folder).ok());
        let mut names: Vec<PathBuf> = names.map(Into::into).collect();
        names.sort();
        names
    }

    pub fn overrule(&self, path: &Path) {
        if let Ok(Some(on_disk)) = digest_on_disk(path) {
            self.seen().insert(path.into(), Seen { on_disk, in_project: on_disk });
        }
    }

    /// Every file is checked, and then all change as one.
    pub fn write(&self, folder: &Path, files: &Files) -> Result<(), Error> {
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let real = folder.canonicalize().map_err(Error::writing(folder))?;
        let mut staging = Staging::begin(&real)?;
        let mut seen = self.seen();
        if !files.keys().any(|relative| seen.contains_key(&real.join(relative))) {
            check_vacant(folder, files)?;
        }
        let mut changed = Vec::new();
        for (relative, bytes) in files {
            let (path, wanted) = (real.join(relative), digest(bytes));
            match (digest_on_disk(&path)?, seen.get(&path)) {
                // Unchanged here, so whatever was done to the file elsewhere stays.
                (Some(_), Some(last)) if last.in_project == wanted => {}
                (Some(found), _) if found == wanted => {
                    seen.insert(path, Seen { on_disk: found, in_project: found });
                }
                (Some(found), last) if last.is_none_or(|last| last.on_disk != found) => {
                    return Err(Error::Conflict(folder.join(relative)));
                }
                (old, _) => changed.push((relative, old, bytes)),
            }
        }
        // Samples go first, so that a file that names them never stands there without them.
        changed.sort_by_key(|(path, ..)| std::cmp::Reverse(path.components().count()));
        for &(relative, old, bytes) in &changed {
            staging.write(relative, old, bytes)?;
        }
        let obsolete = |path: &Path| {
            let own = path.strip_prefix(&real).ok()?;
            let is_optional = own.starts_with(super::store::SAMPLES) || own == PROFILE_FILE;
            (is_optional && !files.contains_key(own)).then(|| own.to_owned())
        };
        for (path, last) in seen.iter() {
            obsolete(path).inspect(|own| staging.remove(own, last.on_disk));
        }
        staging.commit()?;
        seen.retain(|path, _| obsolete(path).is_none());
        for (relative, _, bytes) in changed {
            let on_disk = digest(bytes);
            seen.insert(real.join(relative), Seen { on_disk, in_project: on_disk });
        }
        Ok(())
    }
}

/// Of the samples only the marks are watched: pages and pictures are large, and nobody edits them.
fn is_watched(folder: &Path, path: &Path) -> bool {
    let is_listing = path.extension().is_some_and(|it| it == "json");
    path.starts_with(folder)
        && (is_listing || !path.starts_with(folder.join(super::store::SAMPLES)))
}

pub(super) fn is_inside(relative: &Path) -> bool {
    relative
        .components()
        .all(|step| matches!(step, std::path::Component::Normal(_) | std::path::Component::CurDir))
}

/// A folder that is new to the project may hold hidden files such as `.git`, and what the project would put there.
fn check_vacant(folder: &Path, files: &Files) -> Result<(), Error> {
    for entry in fs::read_dir(folder).map_err(Error::writing(folder))? {
        let name = entry.map_err(Error::writing(folder))?.file_name();
        if !name.as_encoded_bytes().starts_with(b".")
            && !files.keys().any(|path| path.starts_with(&name))
        {
            return Err(Error::Occupied {
                folder: folder.into(),
                entry: name.to_string_lossy().into(),
            });
        }
    }
    Ok(())
}
