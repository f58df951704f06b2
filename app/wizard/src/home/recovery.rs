//! Copies of unsaved work. A running wizard holds a lock on its own, so one that is not locked was left by a crash.

use std::collections::HashMap;
use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use wrapsmith_engine::Project;
use wrapsmith_schema::FieldPath;

use super::{Home, write_json};
use crate::typed::Typed;

const FORMAT: u32 = 1;
const NOTE: &str = "note.json";
const LOCK: &str = "lock";

/// What a copy needs besides the project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub name: String,
    /// The project's own folder, and the stamp of its files.
    pub origin: Option<(PathBuf, u64)>,
    pub sources: HashMap<String, String>,
    /// A script that did not parse yet.
    pub draft: Option<String>,
    pub typed: Typed,
    /// The field whose new name was being typed.
    pub renaming: Option<FieldPath>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// Two copies are written in turn, so that the one named here is always whole.
    copy: u8,
    note: Note,
}

pub struct Autosave {
    parent: PathBuf,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// The folder, and the lock on it.
    folder: Option<(PathBuf, File)>,
    copy: u8,
    /// The copy that this work was recovered from, which goes once there is a newer one.
    forerunner: Option<Abandoned>,
    is_discarded: bool,
}

#[derive(Clone)]
pub struct Abandoned {
    folder: PathBuf,
    copy: u8,
    pub note: Note,
    pub written: SystemTime,
}

impl Home {
    pub fn autosave(&self, forerunner: Option<Abandoned>) -> Autosave {
        let kept = Kept { forerunner, ..Kept::default() };
        Autosave { parent: self.data.join("recovery"), kept: kept.into() }
    }

    /// The latest first.
    pub fn abandoned(&self) -> Vec<Abandoned> {
        let entries = fs::read_dir(self.data.join("recovery")).into_iter().flatten().flatten();
        let mut found: Vec<_> = entries.filter_map(|it| Abandoned::read(it.path())).collect();
        found.sort_by_key(|it| std::cmp::Reverse(it.written));
        found
    }
}

impl Autosave {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self, project: &Project, note: Note) -> Result<(), Box<dyn Error>> {
        let kept = &mut *self.kept();
        if kept.is_discarded {
            return Ok(());
        }
        let (folder, _) = match &mut kept.folder {
            Some(own) => own,
            none => none.insert(locked_folder(&self.parent)?),
        };
        let copy = 1 - kept.copy;
        project.save_copy(&folder.join(copy.to_string()))?;
        write_json(folder, NOTE, &Stored { format: FORMAT, copy, note })?;
        kept.copy = copy;
        kept.forerunner.take().iter().for_each(Abandoned::discard);
        Ok(())
    }

    /// Removes the copies, and lets no write that is still on its way make another.
    pub fn discard(&self) {
        let kept =
            std::mem::replace(&mut *self.kept(), Kept { is_discarded: true, ..Kept::default() });
        kept.forerunner.iter().for_each(Abandoned::discard);
        kept.folder.iter().for_each(|(folder, _)| remove(folder));
    }
}

impl Abandoned {
    fn read(folder: PathBuf) -> Option<Self> {
        File::open(folder.join(LOCK)).ok()?.try_lock().ok()?;
        let written = folder.join(NOTE).metadata().ok()?.modified().ok()?;
        let Stored { format, copy, note } =
            serde_json::from_slice(&fs::read(folder.join(NOTE)).ok()?).ok()?;
        (format == FORMAT).then_some(Self { folder, copy, note, written })
    }

    /// The project, and the folder to save it in: its own, unless that has changed since.
    pub fn restore(&self) -> Result<(Project, Option<PathBuf>), wrapsmith_engine::Error> {
        let unchanged = |(folder, stamp): &(PathBuf, u64)| {
            let original = Project::open(folder).ok().filter(|it| it.stamp(folder) == *stamp)?;
            Some((original, folder.clone()))
        };
        let (original, folder) = self.note.origin.as_ref().and_then(unchanged).unzip();
        Ok((Project::restore(&self.folder.join(self.copy.to_string()), original.as_ref())?, folder))
    }

    pub fn discard(&self) {
        remove(&self.folder);
    }
}

/// The folder is its owner's alone to read, as a sample may show private data.
fn locked_folder(parent: &Path) -> std::io::Result<(PathBuf, File)> {
    fs::create_dir_all(parent)?;
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let folder =
        tempfile::Builder::new().prefix("work-").permissions(private).tempdir_in(parent)?.keep();
    let lock = File::create(folder.join(LOCK))?;
    lock.lock()?;
    Ok((folder, lock))
}

/// A copy that cannot be removed is offered again, which does no harm.
fn remove(folder: &Path) {
    _ = fs::remove_dir_all(folder);
}
