//! Small helpers for the sentences that the wizard shows.

pub use wrapsmith_script::{counted, shortened};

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
