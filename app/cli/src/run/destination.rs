//! Where a run's output goes.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use wrapsmith_engine::{Draft, Error};

use crate::Failure;

pub fn check_not_inputs<'p>(
    outputs: impl IntoIterator<Item = &'p PathBuf>,
    inputs: impl Iterator<Item = impl AsRef<Path>>,
) -> Result<(), Failure> {
    let existing: HashMap<_, _> = outputs
        .into_iter()
        .filter_map(|output| Some((output.canonicalize().ok()?, output)))
        .collect();
    // Comparing names first spares a look at the disk for each of many pages.
    let names: HashSet<_> =
        existing.iter().flat_map(|(real, output)| [real.file_name(), output.file_name()]).collect();
    let mut suspects = inputs.filter(|input| names.contains(&input.as_ref().file_name()));
    match suspects.find_map(|input| existing.get(&input.as_ref().canonicalize().ok()?)) {
        Some(output) => Err(Failure::Usage(format!(
            "{} is an input, and the output would overwrite it",
            output.display()
        ))),
        None => Ok(()),
    }
}

pub fn make_folder_for(file: &Path) -> Result<(), Error> {
    let folder = file.with_file_name("");
    fs::create_dir_all(&folder).map_err(|cause| Error::Write { path: folder, cause })
}

pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

pub enum Destination {
    Stdout,
    /// A device or a named pipe, which cannot be replaced.
    Stream(File),
    File {
        draft: Draft,
        path: PathBuf,
    },
}

impl Destination {
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        match path {
            Some(path) if is_stream(path) => File::create(path)
                .map(Self::Stream)
                .map_err(|cause| Error::Write { path: path.into(), cause }),
            Some(path) => Ok(Self::File { draft: Draft::beside(path)?, path: path.into() }),
            None => Ok(Self::Stdout),
        }
    }

    pub fn writer(&self) -> Box<dyn Write + '_> {
        match self {
            Self::Stdout => Box::new(io::stdout().lock()),
            Self::Stream(file) => Box::new(file),
            Self::File { draft, .. } => Box::new(draft.file()),
        }
    }

    /// See [`Draft::conclude`].
    pub fn close(self, sound: bool) -> Result<Option<PathBuf>, Error> {
        let Self::File { draft, path } = self else { return Ok(None) };
        draft.conclude(&path, sound)
    }
}
