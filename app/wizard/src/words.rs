//! Small helpers for the sentences that the wizard shows.

use std::borrow::Cow;

/// "1 record", "2 records".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most `limit` characters of a text, and an ellipsis if it had more.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

pub fn quoted(text: &str) -> String {
    format!("“{}”", shortened(text, 90))
}

/// "just now", "5 minutes ago", "2 days ago".
pub fn ago(age: std::time::Duration) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let unit = units.into_iter().find(|(seconds, _)| age.as_secs() >= *seconds);
    let written = |(seconds, name)| counted((age.as_secs() / seconds) as usize, name) + " ago";
    unit.map_or("just now".into(), written)
}
