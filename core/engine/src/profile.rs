//! Where a profile is kept: in a project's `profile.json`, or as comments that end an exported script.

use std::path::Path;

use serde::Deserialize;
use wrapsmith_learn::Profile;

use crate::{Error, text::parse_json};

pub(crate) const PROFILE_FILE: &str = "profile.json";
const HEADING: &str =
    "\n# The profile of healthy output, for checking and repair. Wrapsmith writes it.";
const MARGIN: &str = "#|";

/// Read first, since the rest may differ between formats.
#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub format: u32,
}

pub(crate) fn parse_profile(text: &str, path: &Path) -> Result<Profile, Error> {
    match parse_json(text, path)? {
        Versioned { format: Profile::FORMAT } => parse_json(text, path),
        Versioned { format } => Err(Error::Format { path: path.into(), found: format }),
    }
}

pub(crate) fn profile_json(profile: &Profile) -> String {
    serde_json::to_string_pretty(profile).expect("every key is a string") + "\n"
}

/// A script's text with the profile at its end.
pub(crate) fn with_profile(source: &str, profile: Option<&Profile>) -> String {
    let Some(profile) = profile else { return source.into() };
    let lines: String =
        profile_json(profile).lines().map(|line| format!("{MARGIN} {line}\n")).collect();
    let text = format!("{}\n{HEADING}\n{lines}", source.trim_end());
    if source.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

/// Undoes [`with_profile`]. An error's line is that of the file.
pub(crate) fn split_profile(text: String, path: &Path) -> Result<(String, Option<Profile>), Error> {
    let Some((script, rest)) = text.rsplit_once(HEADING) else { return Ok((text, None)) };
    let mut script = script.strip_suffix('\r').unwrap_or(script).to_owned();
    let mut json = "\n".repeat(script.matches('\n').count() + 2);
    for line in rest.split_inclusive('\n').skip(1) {
        match line.strip_prefix(MARGIN) {
            Some(part) => json += part,
            None => script += line,
        }
    }
    let profile = (!json.trim().is_empty()).then(|| parse_profile(&json, path)).transpose()?;
    Ok((script, profile))
}
