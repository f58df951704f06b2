//! What each finished page gave, on disk, so that an interrupted run need not fetch it again.
//!
//! A file of JSON lines that only grows. A resumed run starts from the beginning and takes from it what it can.

use std::{
    collections::HashMap,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use serde::{Deserialize, Serialize, de::IgnoredAny};
use sha2::{Digest, Sha256};
use wrapsmith_fetch::threads::lock;

use super::visit::{OrderKey, Reading};
use crate::{Draft, Error, Wrapper, draft::PREFIX, profile::profile_json};

const FORMAT: u32 = 1;
/// How long a run may stand still, all its interruptions together, before its pages count as stale.
const MAX_PAUSE: Duration = Duration::from_secs(60 * 60);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Line<R> {
    /// The first line. `digest` stands for all that decides what a page gives.
    Run {
        format: u32,
        digest: Vec<u8>,
    },
    Paused(Duration),
    /// The name of the file that the output is growing in.
    Draft(String),
    Page(OrderKey, R),
}

pub struct Journal {
    path: PathBuf,
    /// Locked against other runs for as long as it is open.
    file: Mutex<File>,
    /// Where the line of each page of the interrupted run starts.
    earlier: HashMap<OrderKey, u64>,
}

impl Journal {
    /// The journal of the run that writes `output`, in a hidden file beside it. `None` if another run has it open.
    ///
    /// With `resume` it keeps the pages of an interrupted run, if that was recent and had the same wrapper and the same
    /// `circumstances`: whatever else changes what a site answers, such as headers.
    pub fn open(
        output: &Path,
        wrapper: &Wrapper,
        circumstances: &str,
        resume: bool,
    ) -> Result<Option<Self>, Error> {
        let name = output.file_name().unwrap_or_default().to_string_lossy();
        let path = output.with_file_name(format!(".{name}.journal"));
        let digest = digest(wrapper, circumstances);
        Self::at(path.clone(), digest, resume).map_err(Error::writing(&path))
    }

    fn at(path: PathBuf, digest: Vec<u8>, resume: bool) -> io::Result<Option<Self>> {
        let mut options = OpenOptions::new();
        // The pages may be from behind a login.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.read(true).append(true).create(true).open(&path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Ok(None);
        }
        let pause = file.metadata()?.modified()?.elapsed().unwrap_or(MAX_PAUSE);
        remove_drafts(&file, &path);
        (&file).rewind()?;
        let kept = resume.then(|| usable_part(&file, &digest, pause)).flatten();
        let line =
            if kept.is_some() { Line::Paused(pause) } else { Line::Run { format: FORMAT, digest } };
        let (earlier, length) = kept.unwrap_or_default();
        file.set_len(length)?;
        let journal = Self { path, file: Mutex::new(file), earlier };
        journal.append(&line).map(|()| Some(journal))
    }

    /// Notes a draft that the next run should remove if this one is killed.
    pub fn note_draft(&self, draft: &Draft) -> Result<(), Error> {
        let name = draft.path().file_name().unwrap_or_default().to_string_lossy();
        self.append(&Line::Draft(name.into())).map_err(Error::writing(&self.path))
    }

    /// How many pages the interrupted run had finished.
    pub fn finished_pages(&self) -> usize {
        self.earlier.len()
    }

    /// Ends the run, so that the next one fetches every page again.
    pub fn remove(self) -> Result<(), Error> {
        fs::remove_file(&self.path).map_err(Error::writing(&self.path))
    }

    pub(super) fn recall(&self, key: &OrderKey) -> Option<Reading> {
        let (start, mut line) = (*self.earlier.get(key)?, Vec::new());
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(start)).ok()?;
        BufReader::new(&*file).read_until(b'\n', &mut line).ok()?;
        drop(file);
        let Line::Page(_, reading) = serde_json::from_slice(&line).ok()? else { return None };
        Some(reading)
    }

    pub(super) fn note(&self, key: &OrderKey, reading: &Reading) {
        // A page that is not noted is only fetched again.
        let _ = self.append(&Line::Page(*key, reading));
    }

    fn append(&self, line: &Line<&Reading>) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        bytes.push(b'\n');
        lock(&self.file).write_all(&bytes)
    }
}

fn digest(wrapper: &Wrapper, circumstances: &str) -> Vec<u8> {
    let parts = |it: &Wrapper| {
        format!("{:?}", (it.script.source(), it.schema.source(), it.profile().map(profile_json)))
    };
    let wrappers: Vec<String> = wrapper.members().map(parts).collect();
    Sha256::digest(format!("{:?}", (env!("CARGO_PKG_VERSION"), wrappers, circumstances))).to_vec()
}

fn remove_drafts(journal: &File, path: &Path) {
    for line in BufReader::new(journal).split(b'\n').map_while(Result::ok) {
        if let Ok(Line::<IgnoredAny>::Draft(name)) = serde_json::from_slice(&line)
            && name.starts_with(PREFIX)
            && !name.contains(['/', '\\'])
        {
            // It may be gone already.
            let _ = fs::remove_file(path.with_file_name(name));
        }
    }
}

/// The pages up to the first line that was cut off, and the length of that part. `None` if they are stale.
fn usable_part(
    file: &File,
    wanted: &[u8],
    mut paused: Duration,
) -> Option<(HashMap<OrderKey, u64>, u64)> {
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    let (mut pages, mut length) = (HashMap::new(), 0);
    while reader.read_until(b'\n', &mut line).ok()? > 0 && line.ends_with(b"\n") {
        match (serde_json::from_slice::<Line<IgnoredAny>>(&line), length) {
            (Ok(Line::Run { format: FORMAT, digest }), 0) if digest == wanted => {}
            (Ok(Line::Paused(pause)), 1..) => paused = paused.saturating_add(pause),
            (Ok(Line::Draft(_)), 1..) => {}
            (Ok(Line::Page(key, _)), 1..) => drop(pages.insert(key, length)),
            _ => break,
        }
        length += line.len() as u64;
        line.clear();
    }
    (length > 0 && paused < MAX_PAUSE).then_some((pages, length))
}
