use std::path::{Path, PathBuf, is_separator};

use jiff::ZonedDateTime;
use wrapsmith_script::Params;

/// Longer names are refused by file systems, once `.partial` and the like are added.
const MAX_VALUE_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error(
        "the output's name has a brace without its partner; write {{{{ or }}}} for the brace itself"
    )]
    Brace,
    #[error(
        "the output's name holds {{{0}}}, which is not {{date}}, {{time}} or a parameter with a value"
    )]
    Unknown(String),
    #[error("the value of {{{0}}} is empty, or too long for the name of a file")]
    Unfit(String),
}

/// The path of an output, in which `{date}`, `{time}` and `{a-parameter}` stand for their values.
#[derive(Clone, Debug)]
pub struct OutputName {
    written: PathBuf,
    /// Texts, each with the hole after it. Empty if the path is to be taken as it is.
    parts: Vec<(String, Option<String>)>,
    /// One for all the outputs of a run, though it pass midnight.
    now: ZonedDateTime,
}

impl OutputName {
    pub fn parse(path: &Path) -> Result<Self, NameError> {
        let (mut parts, mut rest) = (Vec::new(), path.to_str().unwrap_or_default());
        while let Some(at) = rest.find(['{', '}']) {
            let (text, brace, after) = (&rest[..at], &rest[at..=at], &rest[at + 1..]);
            let part;
            (part, rest) = match (after.strip_prefix(brace), after.split_once('}')) {
                (Some(after), _) => ((format!("{text}{brace}"), None), after),
                (None, Some((name, after))) if brace == "{" => {
                    ((text.into(), Some(name.into())), after)
                }
                _ => return Err(NameError::Brace),
            };
            parts.push(part);
        }
        if !parts.is_empty() {
            parts.push((rest.into(), None));
        }
        Ok(Self { written: path.into(), parts, now: ZonedDateTime::now() })
    }

    pub(super) fn holds(&self, name: &str) -> bool {
        self.parts.iter().any(|(_, hole)| hole.as_deref() == Some(name))
    }

    /// A parameter named `date` or `time` comes before the clock.
    pub fn fill(&self, params: &Params) -> Result<PathBuf, NameError> {
        let mut path = String::new();
        for (text, hole) in &self.parts {
            path += text;
            let Some(name) = hole else { continue };
            path += &match (params.get(name), name.as_str()) {
                (Some(value), _) => {
                    harmless(value).ok_or_else(|| NameError::Unfit(name.clone()))?
                }
                (None, "date") => self.now.strftime("%F").to_string(),
                (None, "time") => self.now.strftime("%H%M%S").to_string(),
                (None, _) => return Err(NameError::Unknown(name.clone())),
            };
        }
        Ok(if self.parts.is_empty() { self.written.clone() } else { path.into() })
    }

    /// Whether a hole stands in a folder's name, so that the user cannot be expected to have made the folder.
    pub fn names_folders(&self) -> bool {
        let after_hole = self.parts.iter().skip_while(|(_, hole)| hole.is_none()).skip(1);
        after_hole.into_iter().any(|(text, _)| text.contains(is_separator))
    }

    /// One path that stands for all the outputs on any day, in the innermost folder that holds them all.
    pub fn stand_in(&self) -> PathBuf {
        let text = self.written.to_string_lossy();
        let Some(first_brace) = text.find(['{', '}']) else { return self.written.clone() };
        let (folder, name) =
            text.split_at(text[..first_brace].rfind(is_separator).map_or(0, |at| at + 1));
        Path::new(folder).join(name.replace(is_separator, "_"))
    }
}

/// The value as part of one name. What could lead elsewhere, hide the file or upset some system is percent-encoded,
/// so two values never give one name.
fn harmless(value: &str) -> Option<String> {
    let encode = |(at, c): (usize, char)| {
        let is_edge = at == 0 || at + 1 == value.len();
        let is_harmful = c.is_ascii_control()
            || "/\\:*?\"<>|%".contains(c)
            || (is_edge && ". ".contains(c))
            || (at == 0 && c == '-');
        if is_harmful { format!("%{:02X}", u32::from(c)) } else { c.to_string() }
    };
    Some(value.char_indices().map(encode).collect::<String>())
        .filter(|name| (1..=MAX_VALUE_BYTES).contains(&name.len()))
}
