//! Spells a robots.txt and an address alike, as RFC 9309 compares them. The matcher takes both letter by letter.

use std::fmt::Write;

use url::{Position, Url};

pub(super) fn plain_file(text: &str) -> String {
    text.split(['\r', '\n']).map(|line| plain_line(line) + "\n").collect()
}

pub(super) fn plain_address(address: &Url) -> String {
    escaped(&address[Position::BeforePath..Position::AfterQuery])
}

fn plain_line(line: &str) -> String {
    let statement = line.split('#').next().unwrap_or_default();
    let Some((key, value)) = statement.split_once(':') else { return line.into() };
    match (key.trim().to_ascii_lowercase().as_str(), value.trim()) {
        // `Wrapsmith/1.0` names us too.
        ("user-agent", agent) => {
            format!("user-agent: {}", agent.split('/').next().unwrap_or_default())
        }
        // The matcher would read this as `Allow: /`, which outweighs `Disallow: /`.
        ("disallow", "") => "allow:".into(),
        (key @ ("allow" | "disallow"), pattern) => {
            let (pattern, end) = pattern.strip_suffix('$').map_or((pattern, ""), |it| (it, "$"));
            let pieces: Vec<_> = pattern.split('*').map(escaped).collect();
            format!("{key}: {}{end}", pieces.join("*"))
        }
        _ => line.into(),
    }
}

/// Unreserved characters stand for themselves, delimiters stay as they are spelt, and all else is escaped in capitals.
fn escaped(text: &str) -> String {
    let hex = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    let (mut rest, mut plain) = (text.as_bytes(), String::new());
    while let [first, after @ ..] = rest {
        let code = after.first().and_then(hex).zip(after.get(1).and_then(hex));
        let code = code.filter(|_| *first == b'%').map(|(high, low)| high << 4 | low);
        let byte = code.unwrap_or(*first);
        let is_delimiter = code.is_none() && b":/?[]@!&()+,;=".contains(&byte);
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || is_delimiter {
            plain.push(byte.into());
        } else {
            let _ = write!(plain, "%{byte:02X}");
        }
        rest = &after[if code.is_some() { 2 } else { 0 }..];
    }
    plain
}
