//! Where a run's output goes, and in which format.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use wrapsmith_engine::{Draft, Error};
use wrapsmith_schema::Format;

use crate::Failure;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FormatName {
    Xml,
    Json,
    Jsonl,
}

/// The format that was named, or else that of the output's extension, or else XML.
pub fn format(named: Option<FormatName>, output: Option<&Path>) -> Result<Format, Failure> {
    let extension =
        output.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
    match (named, extension.as_str()) {
        (Some(FormatName::Json), _) | (None, "json") => Ok(Format::Json),
        (Some(FormatName::Jsonl), _) | (None, "jsonl" | "ndjson") => Ok(Format::JsonLines),
        (None, "csv" | "tsv" | "xlsx" | "xls" | "ods") => Err(Failure::Usage(format!(
            "cannot write .{extension} files; the formats are xml, json and jsonl"
        ))),
        (Some(FormatName::Xml) | None, _) => Ok(Format::Xml),
    }
}

pub fn check_not_an_input(
    output: &Path,
    mut inputs: impl Iterator<Item = impl AsRef<Path>>,
) -> Result<(), Failure> {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    // Comparing names first spares a look at the disk for each of many pages.
    let is_output = |input: &Path| {
        [real.file_name(), output.file_name()].contains(&input.file_name())
            && input.canonicalize().is_ok_and(|input| input == real)
    };
    if inputs.any(|input| is_output(input.as_ref())) {
        return Err(Failure::Usage(format!(
            "{} is an input, and the output would overwrite it",
            output.display()
        )));
    }
    Ok(())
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
            Some(path) if path.metadata().is_ok_and(|found| !found.is_file()) => File::create(path)
                .map(Self::Stream)
                .map_err(|cause| Error::Write { path: path.into(), cause }),
            Some(path) if path != "-" => {
                Ok(Self::File { draft: Draft::beside(path)?, path: path.into() })
            }
            _ => Ok(Self::Stdout),
        }
    }

    pub fn writer(&self) -> Box<dyn Write + '_> {
        match self {
            Self::Stdout => Box::new(io::stdout().lock()),
            Self::Stream(file) => Box::new(file),
            Self::File { draft, .. } => Box::new(draft.file()),
        }
    }

    /// Output that is not `sound` leaves NAME.EXT alone and becomes NAME.partial.EXT, which is returned.
    pub fn close(self, sound: bool) -> Result<Option<PathBuf>, Error> {
        let Self::File { draft, path } = self else { return Ok(None) };
        if sound {
            return draft.commit(&path).map(|()| None);
        }
        let partial = path
            .with_extension("partial")
            .with_added_extension(path.extension().unwrap_or_default());
        draft.commit(&partial).map(|()| Some(partial))
    }
}
