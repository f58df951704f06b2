use std::{
    io,
    path::{Path, PathBuf},
};

use wrapsmith_fetch::{FetchError, Source};
use wrapsmith_learn::{InferError, LearnError, LocateError, RepairError};
use wrapsmith_page::PageError;
use wrapsmith_schema::{EditError, FieldPath, SchemaError};
use wrapsmith_script::{Diagnostic, ParamError};

use crate::{NameError, TableError};

/// Each message is complete in itself: it names the place and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: FetchError },
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    #[error("{0} is a binary file, or UTF-16 without a byte order mark; save it as UTF-8 text")]
    Binary(PathBuf),
    #[error("{path}, line {line}: this is not UTF-8; save the file as UTF-8")]
    Encoding { path: PathBuf, line: usize },
    #[error("cannot read {page}: {cause}")]
    Fetch { page: String, cause: FetchError },
    #[error("cannot read {page}: {cause}")]
    Page { page: String, cause: PageError },
    #[error("{path}, {cause}")]
    Schema { path: PathBuf, cause: SchemaError },
    /// A diagnostic, rendered with its line and caret.
    #[error("{0}")]
    Script(String),
    #[error("{path}: {cause}")]
    Json { path: PathBuf, cause: serde_json::Error },
    #[error(transparent)]
    Param(#[from] ParamError),
    #[error("{path}: {cause}")]
    Examples { path: PathBuf, cause: LocateError },
    #[error(transparent)]
    Learn(#[from] LearnError),
    #[error(transparent)]
    Infer(#[from] InferError),
    #[error(transparent)]
    Repair(#[from] RepairError),
    #[error(
        "the wrapper has no profile to repair it by; it gets one from a sample page that is marked or approved"
    )]
    NothingToRepairBy,
    #[error("{field} cannot be made optional: {cause}")]
    StaysRequired { field: FieldPath, cause: EditError },
    #[error("the rule learned for {field} does not fit into the script: {cause}")]
    Rule { field: FieldPath, cause: Diagnostic },
    #[error("{0} is not a project: it holds no wrapper.wrap")]
    NotAProject(PathBuf),
    #[error("{0} holds no script: it is empty, or all comment")]
    EmptyScript(PathBuf),
    #[error("{path} has format {found}, which this version of Wrapsmith cannot read")]
    Format { path: PathBuf, found: u32 },
    #[error("{path}: {cause}")]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "{folder} already holds {entry}, which is no part of this project; choose a new or empty folder"
    )]
    Occupied { folder: PathBuf, entry: String },
    #[error("{0} holds other work, which saving would overwrite; save to another folder")]
    Conflict(PathBuf),
    #[error(
        "{0} has edits that the given DTD lacks; learn with that file as the DTD, or into another folder"
    )]
    SchemaEdited(PathBuf),
    #[error(
        "the script keeps its DTD in {0}, outside the project; move it inside to change it or to save elsewhere"
    )]
    SchemaOutside(PathBuf),
    #[error("this is no link to another page; links that only a script can follow cannot be used")]
    NoLink,
    #[error("no rule tells this link from the others on the page; write `next` by hand")]
    NoNextRule,
    #[error("{path}: {cause}")]
    Table { path: PathBuf, cause: TableError },
    #[error("{path}, line {line}: {cause}")]
    Row { path: PathBuf, line: u64, cause: Box<Error> },
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("a record has no repeating field `{name}` to make rows of; it has {known}")]
    Rows { name: String, known: String },
    #[error("no page was given, and the wrapper has no `start`")]
    NoStart,
    #[error("{0} holds no pages (files such as *.html or *.warc.gz)")]
    NoPages(PathBuf),
    #[error("the archive has no capture of {0}")]
    Archive(String),
    #[error("nothing that was named is an archive (*.warc or *.warc.gz)")]
    NoArchive,
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error(
        "the called wrapper {0} starts on saved pages, which one file cannot hold; copy the folders instead"
    )]
    CallsSaved(PathBuf),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Read { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Write { path: path.into(), cause }
    }

    pub(crate) fn fetching(page: &Source) -> impl FnOnce(FetchError) -> Self {
        |cause| Self::Fetch { page: page.to_string(), cause }
    }

    pub(crate) fn parsing(page: &impl ToString) -> impl FnOnce(PageError) -> Self {
        |cause| Self::Page { page: page.to_string(), cause }
    }

    /// The place of such a fault lies in text that the author never saw.
    pub(crate) fn in_edit(fault: Diagnostic) -> Self {
        Self::Script(fault.message)
    }

    pub fn in_script(source: &str, path: &Path) -> impl FnOnce(Diagnostic) -> Self {
        |fault| {
            let rendered = fault.render(source, &path.to_string_lossy());
            Self::Script(rendered.strip_prefix("error: ").unwrap_or(&rendered).into())
        }
    }
}
