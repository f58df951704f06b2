//! Changes several files of a folder as one, wherever the process is killed.
//!
//! The new files are written into a hidden folder, and then a plan that lists them. Once the plan is there the save has
//! happened: whoever opens the project next carries out what is left of it. A hidden folder without a plan is swept away.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::disk::digest_on_disk;
use crate::{
    Draft, Error,
    draft::{behind_links, folder_of},
    profile::Versioned,
    read_text_file,
    text::parse_json,
};

const FOLDER: &str = ".wrapsmith-saving";
const PLAN: &str = "plan.json";
const LOCK: &str = "lock";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Plan {
    format: u32,
    changes: Vec<Change>,
}

/// A file's new content is in the hidden folder, under the number of its change.
#[derive(Serialize, Deserialize)]
struct Change {
    path: PathBuf,
    /// The digest of the file that is replaced or removed.
    old: Option<u64>,
    is_removal: bool,
}

/// The right to change a project's folder, which one process has at a time.
pub(super) struct Staging {
    project: PathBuf,
    hidden: PathBuf,
    lock: File,
    changes: Vec<Change>,
}

/// Completes a save that was cut short, or waits for one that is under way.
pub(crate) fn settle(project: &Path) -> Result<(), Error> {
    let hidden = project.join(FOLDER);
    if !hidden.exists() {
        return Ok(());
    }
    match Staging::begin(project) {
        // Without a plan the project is whole, even where it cannot be written to.
        Err(error) if hidden.join(PLAN).exists() => Err(error),
        _ => Ok(()),
    }
}

impl Staging {
    pub fn begin(project: &Path) -> Result<Self, Error> {
        let hidden = project.join(FOLDER);
        let lock = take_lock(&hidden).map_err(Error::writing(project))?;
        let staging = Self { project: project.into(), hidden, lock, changes: Vec::new() };
        if let Some(changes) = staging.left_over()? {
            staging.carry_out(&changes)?;
        }
        staging.sweep().map_err(Error::writing(project))?;
        Ok(staging)
    }

    pub fn write(&mut self, path: &Path, old: Option<u64>, bytes: &[u8]) -> Result<(), Error> {
        let target = self.project.join(path);
        write_durably(&self.staged(self.changes.len()), bytes, &target)
            .map_err(Error::writing(&target))?;
        self.changes.push(Change { path: path.into(), old, is_removal: false });
        Ok(())
    }

    pub fn remove(&mut self, path: &Path, old: u64) {
        self.changes.push(Change { path: path.into(), old: Some(old), is_removal: true });
    }

    pub fn commit(mut self) -> Result<(), Error> {
        if self.changes.is_empty() {
            return Ok(());
        }
        let plan = Plan { format: FORMAT, changes: std::mem::take(&mut self.changes) };
        let file = self.hidden.join(PLAN);
        let json = serde_json::to_vec(&plan).map_err(|it| Error::writing(&file)(it.into()))?;
        Draft::of(&file, &json)?.commit(&file)?;
        sync_folder(&self.hidden);
        self.carry_out(&plan.changes)
    }

    fn staged(&self, number: usize) -> PathBuf {
        self.hidden.join(number.to_string())
    }

    /// The folder may come from a stranger, so its plan gets no further than the project's own files.
    fn left_over(&self) -> Result<Option<Vec<Change>>, Error> {
        let path = self.hidden.join(PLAN);
        if !path.exists() {
            return Ok(None);
        }
        let text = read_text_file(&path)?;
        let Versioned { format } = parse_json(&text, &path)?;
        if format != FORMAT {
            return Err(Error::Format { path, found: format });
        }
        let Plan { changes, .. } = parse_json(&text, &path)?;
        if let Some(Change { path: stray, .. }) = changes.iter().find(|it| !self.owns(&it.path)) {
            let cause = format!(
                "a save was cut short, and would now change {}, which is hidden or outside the project; \
                 move the numbered files into place by hand, or delete this folder",
                stray.display()
            );
            return Err(Error::Damaged { path, cause });
        }
        Ok(Some(changes))
    }

    fn owns(&self, path: &Path) -> bool {
        let is_plain = |step| matches!(step, Component::Normal(name) if name != ".git");
        let (project, target) = (behind_links(&self.project), self.project.join(path));
        let real = target.ancestors().find_map(|it| it.canonicalize().ok());
        let within = real.as_ref().and_then(|real| real.strip_prefix(&project).ok());
        within.is_some_and(|within| within.components().chain(path.components()).all(is_plain))
            && !path.as_os_str().as_encoded_bytes().starts_with(b".")
    }

    /// A file that is no longer the old one has had its turn, or has been edited since, and stays.
    fn carry_out(&self, changes: &[Change]) -> Result<(), Error> {
        // Reading comes first, so that the files change in as short a time as can be.
        let mut due = Vec::new();
        for (number, change) in changes.iter().enumerate() {
            let (staged, target) = (self.staged(number), self.project.join(&change.path));
            if (change.is_removal || staged.is_file()) && digest_on_disk(&target)? == change.old {
                due.push(((!change.is_removal).then_some(staged), target));
            }
        }
        for (staged, target) in &due {
            match staged {
                Some(staged) => put_in_place(staged, target)?,
                None => fs::remove_file(target).map_err(Error::writing(target))?,
            }
        }
        let mut folders: Vec<_> = changes.iter().map(|it| self.project.join(&it.path)).collect();
        folders.iter_mut().for_each(|path| _ = path.pop());
        folders.dedup();
        for folder in folders {
            sync_folder(&folder);
            // This succeeds if the folder has become empty.
            let _ = fs::remove_dir(folder);
        }
        fs::remove_file(self.hidden.join(PLAN)).map_err(Error::writing(&self.hidden))
    }

    fn sweep(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.hidden)? {
            let path = entry?.path();
            if !path.ends_with(LOCK) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    /// What cannot be cleared now is cleared by the next save.
    fn drop(&mut self) {
        if !self.hidden.join(PLAN).exists() {
            let _ = self.sweep();
            if fs::remove_file(self.hidden.join(LOCK)).is_ok() {
                let _ = self.lock.set_len(1);
            }
            let _ = fs::remove_dir(&self.hidden);
        }
    }
}

/// A lock file that has been removed is given a length, which tells those who waited for it to start again.
fn take_lock(hidden: &Path) -> io::Result<File> {
    const TRIES: usize = 1000;
    let path = hidden.join(LOCK);
    for _ in 0..TRIES {
        match fs::create_dir(hidden) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            _ if hidden.is_symlink() || path.is_symlink() => break,
            _ => {}
        }
        let lock = match File::options().write(true).create(true).truncate(false).open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            opened => opened?,
        };
        // Some network drives have no locks.
        if lock.lock().is_err() || lock.metadata()?.len() == 0 {
            return Ok(lock);
        }
    }
    Err(io::Error::other(format!("{FOLDER} is in the way; delete it")))
}

/// The file gets the permissions of the one that it is to replace.
fn write_durably(path: &Path, bytes: &[u8], replaced: &Path) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    if let Ok(old) = fs::metadata(replaced) {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}

fn put_in_place(staged: &Path, target: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder_of(target)).map_err(Error::writing(target))?;
    match fs::rename(staged, behind_links(target)) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            Draft::of(target, &fs::read(staged).map_err(Error::reading(staged))?)?.commit(target)
        }
        renamed => renamed.map_err(Error::writing(target)),
    }
}

/// Makes the folder's names outlast a power cut, on the systems that can open a folder.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
