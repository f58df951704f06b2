//! A subscription that is put together by clicking, as lines for the watch file.

use std::path::Path;

use wrapsmith_engine::Source;
use wrapsmith_script::{literal, words_in};

use super::Watch;
use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    pub source: String,
    pub interest: Interest,
    /// A field and its value, to follow one record alone.
    pub only: Option<(String, String)>,
    pub is_weekly: bool,
    pub destination: Destination,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Interest {
    Anything,
    New,
    Gone,
    Changes(String),
    Falls { field: String, percent: u8 },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// A file that is named after the subscription.
    Feed,
    Mail(String),
    Webhook(String),
}

impl Watch {
    /// The lines that [`subscribe`](Self::subscribe) would add.
    pub fn wording(&self, wish: &Wish) -> String {
        let (stem, events, condition) = match &wish.interest {
            Interest::Anything => ("changes".into(), "new, gone, changed".into(), None),
            Interest::New => ("new".into(), "new".into(), None),
            Interest::Gone => ("gone".into(), "gone".into(), None),
            Interest::Changes(field) => {
                (name_from(field), format!("changed {}", step(field)), None)
            }
            Interest::Falls { field, percent } => {
                let (stem, field) = (format!("{}-falls", name_from(field)), step(field));
                let share = f64::from(*percent) / 100.0;
                let test = format!("fall($old/{field}, {field}) >= {share}");
                (stem, format!("changed {field}"), Some(test))
            }
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered);
        let name = names.find(|name| self.subscription(name).is_none()).unwrap_or_default();
        let only =
            wish.only.iter().map(|(field, value)| format!("{} = {}", step(field), literal(value)));
        let condition = only.chain(condition).reduce(|all, next| format!("{all} and {next}"));
        let lines = [
            Some(format!("on {events}")),
            condition.map(|condition| format!("where {condition}")),
            wish.is_weekly.then(|| "cron \"0 8 * * MON\"".into()),
            Some(match &wish.destination {
                Destination::Feed => format!("feed \"{name}.atom\""),
                Destination::Mail(address) => format!("mail {}", quoted(address)),
                Destination::Webhook(address) => format!("webhook {}", quoted(address)),
            }),
        ];
        let lines: String = lines.into_iter().flatten().map(|line| format!("  {line}\n")).collect();
        format!("subscribe {name} to {} {{\n{lines}}}\n", wish.source)
    }

    /// Adds a subscription to the end of the file. If it has a fault, the file stays as it is.
    pub fn subscribe(&self, wish: &Wish) -> Result<Self, Error> {
        let text = format!("{}\n\n{}", self.text.trim_end(), self.wording(wish));
        let watch = Self::parse(self.file.clone(), text)?;
        watch.save().map(|()| watch)
    }
}

pub fn first_text(project: &Path, page: Option<&str>) -> String {
    let folder = project.canonicalize().unwrap_or_else(|_| project.into());
    let name = name_from(&folder.file_name().unwrap_or_default().to_string_lossy());
    let page = page.and_then(|page| Source::parse(page).ok()).map(|page| match page {
        Source::File(file) => {
            let file = file.canonicalize().unwrap_or(file);
            file.strip_prefix(&folder).unwrap_or(&file).display().to_string()
        }
        address => address.to_string(),
    });
    let block = page.map(|page| format!(" {{\n  on {}\n}}", quoted(&page))).unwrap_or_default();
    format!("format 1\n\nsource {name} = \".\"{block}\n")
}

fn name_from(text: &str) -> String {
    let words = words_in(text).skip_while(|word| !word.starts_with(char::is_alphabetic));
    words.reduce(|name, word| format!("{name}-{word}")).unwrap_or("site".into())
}

fn step(field: &str) -> &str {
    if field.starts_with('#') { "." } else { field }
}

/// Strings have no escapes, and no address needs a double quote.
fn quoted(address: &str) -> String {
    format!("\"{}\"", address.trim().replace('"', ""))
}
