//! A finished wrapper: how it is read from its files, and what it is made of.

mod approval;
mod bundle;
mod calls;
mod debugging;
mod moving;
mod sharing;

use std::path::{Path, PathBuf};

pub use approval::Approval;
use calls::Calls;
pub(crate) use moving::moved;
use wrapsmith_fetch::Source;
use wrapsmith_learn::Profile;
use wrapsmith_schema::{Schema, SchemaError};
use wrapsmith_script::{Params, Program, SchemaSource, Script, Start, with_line_feeds};

use crate::{
    Error, Project,
    draft::folder_of,
    extraction::Checker,
    profile::{PROFILE_FILE, parse_profile, split_profile},
    project::staging::settle,
    symptoms::Examiner,
    text::{Reader, parse_schema, read_bytes, read_text},
};

pub(crate) const SCRIPT_FILE: &str = "wrapper.wrap";
const SCHEMA_FILE: &str = "schema.dtd";

/// A script with its DTD and its profile, ready to run.
pub struct Wrapper {
    pub(crate) script: Script,
    pub(crate) schema: Schema,
    pub(crate) program: Program,
    profile: Option<Profile>,
    pub(crate) script_file: PathBuf,
    /// Empty without a profile.
    pub(crate) examiners: Vec<Examiner>,
    pub(crate) calls: Calls,
    /// All that it calls, directly or not. Their own lists are empty.
    pub(crate) called: Vec<Wrapper>,
}

impl Wrapper {
    /// Opens a project's folder or a `.wrap` file. Samples are read only if the profile is older than the rules.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_alone(path)?.linked()
    }

    pub(crate) fn open_alone(path: &Path) -> Result<Self, Error> {
        Self::read_alone(&mut read_bytes, script_file(path)?)
    }

    fn read_alone(read: Reader, script_file: PathBuf) -> Result<Self, Error> {
        let (script, schema, stored) = read_wrapper(read, &script_file)?;
        let profile = current_profile(stored, &script, &script_file);
        Self::unlinked(script, schema, profile, script_file)
    }

    pub(crate) fn unlinked(
        script: Script,
        schema: Schema,
        profile: Option<Profile>,
        script_file: PathBuf,
    ) -> Result<Self, Error> {
        let program = Program::compile(&script, &schema)
            .map_err(Error::in_script(script.source(), &script_file))?;
        Ok(Self {
            examiners: profile
                .as_ref()
                .map(|_| Examiner::all(&script, &schema))
                .unwrap_or_default(),
            script,
            schema,
            program,
            profile,
            script_file,
            calls: Calls::default(),
            called: Vec::new(),
        })
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Whether a page can lead it to others.
    pub fn navigates(&self) -> bool {
        self.script.has_next() || !self.program.errands().is_empty()
    }

    /// `None` if no page was ever marked or approved.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    /// The files that the wrapper was read from.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.members().flat_map(Self::own_files)
    }

    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let schema = schema_file(&self.script).map(|name| beside(&self.script_file, name));
        schema.into_iter().chain(profile_file(&self.script_file)).chain([self.script_file.clone()])
    }

    /// Refuses the parameters that a run would refuse.
    pub fn check_params(&self, params: &Params) -> Result<(), Error> {
        Ok(self.program.check_params(params)?)
    }

    pub(crate) fn checker(&self, params: &Params) -> Checker<'_> {
        Checker::new(&self.schema, &self.program, params).with_profile(self.profile.is_some())
    }

    /// Where a run starts when it is given no page.
    pub fn start(&self, params: &Params) -> Result<Source, Error> {
        Ok(match self.script.start(params)?.ok_or(Error::NoStart)? {
            Start::Web(address) => Source::Address(address),
            Start::File(path) => Source::File(beside(&self.script_file, path)),
        })
    }
}

/// After an edit by hand the profile is taken again from the samples, or failing that carried over to the new rules.
fn current_profile(stored: Option<Profile>, script: &Script, file: &Path) -> Option<Profile> {
    let is_current = stored.as_ref().is_some_and(|profile| profile.outdated(script).is_empty());
    let retaken = (!is_current).then(|| Project::open(file).ok()?.profile()).flatten();
    let mut profile = retaken.or(stored)?;
    profile.carry_over_to(script);
    Some(profile)
}

fn profile_file(script_file: &Path) -> Option<PathBuf> {
    let file = beside(script_file, PROFILE_FILE);
    (script_file.ends_with(SCRIPT_FILE) && file.exists()).then_some(file)
}

pub(crate) fn beside(file: &Path, relative: impl AsRef<Path>) -> PathBuf {
    file.with_file_name("").join(relative)
}

/// The script of a project's folder, or else `path` itself. A save that was cut short there is completed first.
pub(crate) fn script_file(path: &Path) -> Result<PathBuf, Error> {
    settle(if path.is_dir() { path } else { folder_of(path) })?;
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

pub(crate) fn read_wrapper(
    read: Reader,
    file: &Path,
) -> Result<(Script, Schema, Option<Profile>), Error> {
    let (source, inline_profile) = split_profile(with_line_feeds(&read_text(read, file)?), file)?;
    let script = Script::parse(&source).map_err(Error::in_script(&source, file))?;
    if script.schema().is_none() && script.fields().is_empty() {
        return Err(Error::EmptyScript(file.into()));
    }
    let schema = match inline_schema(&script) {
        Some(parsed) => parsed.map_err(|cause| Error::Schema { path: file.into(), cause })?,
        None if script.schema().is_none() && !beside(file, SCHEMA_FILE).exists() => {
            parse_schema(&script.implied_dtd(), file)?
        }
        None => {
            let path = beside(file, schema_file(&script).unwrap_or(SCHEMA_FILE));
            parse_schema(&read_text(read, &path)?, &path)?
        }
    };
    let profile = match profile_file(file) {
        Some(path) => Some(parse_profile(&read_text(read, &path)?, &path)?),
        None => inline_profile,
    };
    Ok((script, schema, profile))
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
