//! Notices in words.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use super::{Event, Kind, Notice};

/// Mail servers refuse huge messages, and nobody reads them.
const MOST_EVENTS: usize = 1000;
const LONGEST_SUBJECT: usize = 120;

impl Notice {
    /// One line, whatever the page's text holds.
    pub fn subject(&self) -> String {
        let count = |kind| self.events.iter().filter(|event| event.kind == kind).count();
        let summary = match &self.events[..] {
            [event] => event.headline(),
            _ => {
                let kinds = [Kind::New, Kind::Gone, Kind::Changed, Kind::Doubt];
                let words = kinds.into_iter().zip(["new", "gone", "changed", "in doubt"]);
                let present = words.filter(|(kind, _)| count(*kind) > 0);
                let counts: Vec<_> =
                    present.map(|(kind, word)| format!("{} {word}", count(kind))).collect();
                counts.join(", ")
            }
        };
        let subject = format!("{}: {summary}", self.subscription);
        subject
            .chars()
            .map(|c| if c.is_control() { ' ' } else { c })
            .take(LONGEST_SUBJECT)
            .collect()
    }

    pub fn text(&self) -> String {
        let mut parts: Vec<String> =
            self.events.iter().take(MOST_EVENTS).map(Event::to_string).collect();
        if let more @ 1.. = self.events.len() - parts.len() {
            parts.push(format!("And {more} more; `wrapsmith history changes` lists them all.\n"));
        }
        parts.join("\n")
    }
}

impl Event {
    fn headline(&self) -> String {
        let (source, title) = (&self.source, self.title.as_deref().unwrap_or_default());
        match self.kind {
            Kind::New => format!("New in {source}: {title}"),
            Kind::Gone => format!("Gone from {source}: {title}"),
            Kind::Changed => format!("Changed in {source}: {title}"),
            Kind::Answer => {
                format!("Found in {source}: {}", self.answer.as_ref().map_or(0, Vec::len))
            }
            Kind::Doubt => format!("The condition cannot be judged on {source}"),
            Kind::Broken => format!("The wrapper of {source} is broken"),
            Kind::Well => format!("The wrapper of {source} is well again"),
            Kind::Flapping => format!("The records of {source} flap"),
        }
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        match (&self.old, &self.record) {
            (Some(old), Some(new)) => {
                for field in &self.fields {
                    let of = |record: &Value| {
                        let value = record.get(field).or(record.get(field.trim_start_matches('@')));
                        value.map_or("(none)".into(), plain)
                    };
                    writeln!(f, "  {field}: {} → {}", of(old), of(new))?;
                }
            }
            (None, Some(Value::Object(fields))) => {
                fields
                    .iter()
                    .try_for_each(|(field, value)| writeln!(f, "  {field}: {}", plain(value)))?;
            }
            _ => {}
        }
        self.answer.iter().flatten().try_for_each(|item| writeln!(f, "  - {}", plain(item)))?;
        self.problem.iter().try_for_each(|problem| writeln!(f, "  Problem: {problem}"))?;
        self.trouble.iter().try_for_each(|trouble| trouble.fmt(f))?;
        match self.kind {
            Kind::Broken => writeln!(f, "Nothing enters its history until it is well again."),
            Kind::Flapping => writeln!(
                f,
                "  The site keeps returning to what it showed just before. That is not told again until it settles."
            ),
            _ => Ok(()),
        }
    }
}

/// Without the marks that queries put on records.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join("; "),
        Value::Object(parts) => {
            let own = parts.iter().filter(|(key, _)| !key.starts_with("watch:"));
            own.map(|(_, part)| plain(part)).collect::<Vec<_>>().join(" · ")
        }
        other => other.to_string(),
    }
}
