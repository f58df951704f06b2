use std::path::{Path, PathBuf};

use wrapsmith_fetch::Source;
use wrapsmith_schema::{Schema, SchemaError};
use wrapsmith_script::{Params, Program, SchemaSource, Script, Start};

use crate::{
    Draft, Error,
    text::{Reader, parse_schema, read_bytes, read_text},
};

pub(crate) const SCRIPT_FILE: &str = "wrapper.wrap";
const SCHEMA_FILE: &str = "schema.dtd";

/// A script and its DTD, ready to run. Opening one reads no samples.
pub struct Wrapper {
    pub(crate) script: Script,
    pub(crate) schema: Schema,
    pub(crate) program: Program,
    script_file: PathBuf,
}

impl Wrapper {
    /// Opens a project's folder or a `.wrap` file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let script_file = script_file(path)?;
        let (script, schema) = read_script_and_schema(&mut read_bytes, &script_file)?;
        let program = Program::compile(&script, &schema)
            .map_err(Error::in_script(script.source(), &script_file))?;
        Ok(Self { script, schema, program, script_file })
    }

    /// The files that the wrapper was read from.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let schema = schema_file(&self.script).map(|name| beside(&self.script_file, name));
        schema.into_iter().chain([self.script_file.clone()])
    }

    /// The text of one `.wrap` file that needs no other.
    pub fn exported(&self) -> String {
        self.script.exported(&self.schema).source().into()
    }

    pub fn export(&self, file: &Path) -> Result<(), Error> {
        Draft::of(file, self.exported().as_bytes())?.commit(file)
    }

    /// Where a run starts when it is given no page.
    pub fn start(&self, params: &Params) -> Result<Source, Error> {
        Ok(match self.script.start(params)?.ok_or(Error::NoStart)? {
            Start::Web(address) => Source::Address(address),
            Start::File(path) => Source::File(beside(&self.script_file, path)),
        })
    }
}

fn beside(file: &Path, relative: impl AsRef<Path>) -> PathBuf {
    file.with_file_name("").join(relative)
}

/// The script of a project's folder, or else `path` itself.
pub(crate) fn script_file(path: &Path) -> Result<PathBuf, Error> {
    match path.join(SCRIPT_FILE) {
        _ if !path.is_dir() => Ok(path.into()),
        file if file.exists() => Ok(file),
        _ => Err(Error::NotAProject(path.into())),
    }
}

/// The DTD's file relative to the script, unless the DTD is inside the script.
pub(crate) fn schema_file(script: &Script) -> Option<&str> {
    match script.schema() {
        Some(SchemaSource::Inline { .. }) => None,
        Some(SchemaSource::File(name)) => Some(name),
        None => Some(SCHEMA_FILE),
    }
}

pub(crate) fn read_script_and_schema(read: Reader, file: &Path) -> Result<(Script, Schema), Error> {
    let source = read_text(read, file)?;
    let script = Script::parse(&source).map_err(Error::in_script(&source, file))?;
    if script.schema().is_none() && script.fields().is_empty() {
        return Err(Error::EmptyScript(file.into()));
    }
    let schema = match inline_schema(&script) {
        Some(parsed) => parsed.map_err(|cause| Error::Schema { path: file.into(), cause })?,
        None => {
            let path = beside(file, schema_file(&script).unwrap_or(SCHEMA_FILE));
            parse_schema(&read_text(read, &path)?, &path)?
        }
    };
    Ok((script, schema))
}

/// The DTD inside a script. An error's line is that of the script.
pub(crate) fn inline_schema(script: &Script) -> Option<Result<Schema, SchemaError>> {
    let SchemaSource::Inline { text, offset } = script.schema()? else { return None };
    let lines_above = script.source()[..*offset].matches('\n').count();
    Some(
        Schema::parse(text)
            .map_err(|error| SchemaError { line: error.line + lines_above, ..error }),
    )
}
