//! Small helpers for messages.

/// "1 record", "2 records".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most so many characters of a text, and an ellipsis if it had more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices()
        .nth(most)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", text[..end].trim_end()))
}
