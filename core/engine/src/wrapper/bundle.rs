//! An exported file holds the wrappers that it calls as comments at its end, so that whatever edits a script leaves
//! them alone. A call names one of them as `"#1"`, and the file's own wrapper as `"#0"`.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use wrapsmith_fetch::FetchError;

use wrapsmith_script::{Callee, ErrandKind, Script};

use super::moved;
use crate::{Draft, Error, Wrapper, draft::folder_of, profile::with_profile};

const HEADING: &str = "# The called wrapper #";
const MARGIN: &str = "#>";

impl Wrapper {
    /// The text of one `.wrap` file that needs no other, for the folder that the script is in.
    pub fn exported(&self) -> Result<String, Error> {
        self.exported_for(folder_of(&self.script_file))
    }

    /// The same for a file in `folder`: a `start` that names saved pages still leads to them from there.
    pub fn exported_for(&self, folder: &Path) -> Result<String, Error> {
        let mut text = self.on_its_own(0, folder)?;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        for number in 1..=self.called.len() {
            text = format!("{}{newline}{newline}{HEADING}{number}{newline}", text.trim_end());
            for line in self.on_its_own(number, folder)?.lines() {
                text += &format!("{MARGIN} {line}{newline}");
            }
        }
        Ok(text)
    }

    pub fn export(&self, file: &Path) -> Result<(), Error> {
        Draft::of(file, self.exported_for(folder_of(file))?.as_bytes())?.commit(file)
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

    /// A member with its DTD and its profile, and with numbers for the files that it calls.
    fn on_its_own(&self, number: usize, folder: &Path) -> Result<String, Error> {
        let member = self.member(number);
        let mut numbers = HashMap::new();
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
            numbers.insert(name.as_str(), format!("#{callee}"));
        }
        let script = member.script.with_callees(|name| numbers.get(name).cloned());
        let script = moved(&script.map_err(Error::in_edit)?, &member.script_file, folder);
        let is_own = |line: &&str| !line.starts_with(MARGIN) && !line.starts_with(HEADING);
        let source: String = script.source().split_inclusive('\n').filter(is_own).collect();
        let script = Script::parse(&source).map_err(Error::in_edit)?;
        Ok(with_profile(script.exported(&member.schema).source(), member.profile()))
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
