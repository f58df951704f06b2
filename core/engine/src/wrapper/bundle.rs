//! An exported file holds the wrappers that it calls as comments at its end, so that whatever edits a script leaves
//! them alone. A call names one of them as `"#1"`, and the file's own wrapper as `"#0"`.

use std::path::{Path, PathBuf};

use wrapsmith_fetch::FetchError;
use wrapsmith_learn::Profile;
use wrapsmith_script::{Callee, ErrandKind, Script};

use crate::{Error, Wrapper, profile::with_profile};

const HEADING: &str = "# The called wrapper #";
const MARGIN: &str = "#>";

impl Wrapper {
    /// The text of one `.wrap` file that needs no other.
    pub fn exported(&self) -> Result<String, Error> {
        self.exported_with(self.profile())
    }

    /// Reads such a text, and no file that it may name. The `name` is for messages.
    pub fn from_exported(text: &str, name: &str) -> Result<Self, Error> {
        let refusal = |path: &Path| Error::Read { path: path.into(), cause: FetchError::NoFiles };
        let own = PathBuf::from(format!("{} (as exported)", name.replace(['/', '\\'], " ")));
        let mut read =
            |path: &Path, _| if path == own { Ok(text.into()) } else { Err(refusal(path)) };
        let wrapper = Self::read_alone(&mut read, own.clone())?;
        wrapper.linked_by(|_, path| Err(Error::Read { path, cause: FetchError::NoFiles }))
    }

    pub(crate) fn exported_with(&self, profile: Option<&Profile>) -> Result<String, Error> {
        let mut text = self.on_its_own(0, profile)?;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        for (number, called) in self.members().enumerate().skip(1) {
            text = format!("{}{newline}{newline}{HEADING}{number}{newline}", text.trim_end());
            for line in self.on_its_own(number, called.profile())?.lines() {
                text += &format!("{MARGIN} {line}{newline}");
            }
        }
        Ok(text)
    }

    /// A member with its DTD and its profile, and with numbers for the files that it calls.
    fn on_its_own(&self, number: usize, profile: Option<&Profile>) -> Result<String, Error> {
        let member = self.member(number);
        let mut calls = Vec::new();
        for (index, errand) in member.program.errands().iter().enumerate() {
            let (ErrandKind::Call { callee: Callee::File(name), has_link, .. }, Some(callee)) =
                (&errand.kind, member.calls.callee(index))
            else {
                continue;
            };
            let Self { script, script_file, .. } = self.member(callee);
            if !has_link && script.start_template().is_some_and(|start| !start.contains("://")) {
                return Err(Error::CallsSaved(script_file.clone()));
            }
            calls.push((errand.span.start, name.len(), callee));
        }
        let mut source = member.script.source().to_owned();
        calls.sort();
        for (start, length, callee) in calls.into_iter().rev() {
            let name = start + source[start..].find(['"', '\'']).unwrap_or_default() + 1;
            source.replace_range(name..name + length, &format!("#{callee}"));
        }
        let is_own = |line: &&str| !line.starts_with(MARGIN) && !line.starts_with(HEADING);
        let source: String = source.split_inclusive('\n').filter(is_own).collect();
        let script = Script::parse(&source).map_err(Error::in_edit)?;
        Ok(with_profile(script.exported(&member.schema).source(), profile))
    }

    /// The member that `caller` names as `#number`. It goes by its file's name with that ending.
    pub(crate) fn bundled_member(&mut self, caller: usize, number: &str) -> Result<usize, Error> {
        let own = self.member(caller).script_file.to_string_lossy().into_owned();
        let member_in = |file: &str| self.members().position(|it| it.script_file == *file);
        let holder = own.rsplit_once('#').and_then(|(file, _)| member_in(file)).unwrap_or(caller);
        let Self { script, script_file, .. } = self.member(holder);
        let file = format!("{}#{number}", script_file.display());
        if let Some(known) = member_in(&file).or((number == "0").then_some(holder)) {
            return Ok(known);
        }
        let heading = format!("{HEADING}{number}");
        let lines = script.source().lines().skip_while(|line| line.trim_end() != heading).skip(1);
        let lines = lines.map_while(|line| line.strip_prefix(MARGIN));
        let text: String =
            lines.flat_map(|it| [it.strip_prefix(' ').unwrap_or(it), "\n"]).collect();
        let member = Self::read_alone(&mut |_, _| Ok(text.clone().into()), PathBuf::from(file))?;
        self.called.push(member);
        Ok(self.called.len())
    }
}
