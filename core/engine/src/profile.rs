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
    // The heading may have been reworded or deleted, and an editor may have put other blanks into the margin.
    let opens = |&(at, _): &(usize, &str)| {
        text[at + 1..].lines().next().is_some_and(|line| line.split_whitespace().eq([MARGIN, "{"]))
    };
    let Some((start, _)) = text.match_indices(&format!("\n{MARGIN}")).find(opens) else {
        return Ok((text, None));
    };
    let (above, rest) = text.split_at(start + 1);
    let mut json = "\n".repeat(above.matches('\n').count());
    let script = above.trim_end().strip_suffix(HEADING);
    let mut script = script.map_or(above, |it| it.strip_suffix('\r').unwrap_or(it)).to_owned();
    for line in rest.split_inclusive('\n') {
        match line.strip_prefix(MARGIN) {
            Some(part) => {
                json += part.trim_start_matches(|it: char| it.is_whitespace() && it != '\n')
            }
            None => script += line,
        }
    }
    Ok((script, Some(parse_profile(&json, path)?)))
}
