//! The time of day that may stand with a date.

use std::sync::LazyLock;

use jiff::civil::Time;
use regex::{Captures, Regex};

use super::DateFault;

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?: (?:^|[^0-9]) (?<hour>[0-9]{1,2}) [:h] (?<minute>[0-9]{2}) (?: : (?<second>[0-9]{2}) (?:[.,][0-9]+)? )?
            \s? (?<half>[ap]\.?\s?m\b\.?)?
          | (?:^|[^0-9./-]) (?<lone_hour>[0-9]{1,2}) (?: \. (?<lone_minute>[0-9]{2}) )?
            \s? (?: (?<lone_half>[ap]\.?m\b\.?) | uhr\b | uur\b | h\b ) )
        \s? (?<zone>z\b|utc|gmt)? (?: (?<sign>[+-]) (?<zone_hours>[0-9]{2}) :? (?<zone_minutes>[0-9]{2}) )?";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Words that put a time in the afternoon, or the morning, and stand before it or away from it.
const HALVES: [&str; 6] = ["下午", "午後", "오후", "上午", "午前", "오전"];

/// Cuts the time out of lower-case `text`, and gives it as it follows a date in ISO 8601.
pub(super) fn take(text: &mut String) -> Result<String, DateFault> {
    let Some(found) = TIME.captures(text) else { return Ok(String::new()) };
    let part = |name: &str| found.name(name).or_else(|| found.name(&format!("lone_{name}")));
    let number =
        |name: &str| part(name).and_then(|digits| digits.as_str().parse::<i8>().ok()).unwrap_or(0);
    let word_half = HALVES.iter().position(|word| text.contains(word)).map(|index| index < 3);
    let is_afternoon = part("half").map(|half| half.as_str().starts_with('p')).or(word_half);
    let hour = match (number("hour"), is_afternoon) {
        (hour @ 1..=12, Some(is_afternoon)) => hour % 12 + if is_afternoon { 12 } else { 0 },
        (hour, _) => hour,
    };
    let time =
        Time::new(hour, number("minute"), number("second"), 0).map_err(|_| DateFault::NotADate)?;
    let written = format!("T{time}{}", zone(&found)?);
    let range = part("hour").map_or(0, |hour| hour.start())..found.get_match().end();
    text.replace_range(range, " ");
    Ok(written)
}

fn zone(found: &Captures) -> Result<String, DateFault> {
    let Some(sign) = found.name("sign") else {
        return Ok(found.name("zone").map_or("", |_| "Z").into());
    };
    // `10:00-11:30` is a span of time, where `10:00:00-05:00` has an offset.
    let is_offset = sign.as_str() == "+" || found.name("second").or(found.name("zone")).is_some();
    is_offset
        .then(|| format!("{}{}:{}", sign.as_str(), &found["zone_hours"], &found["zone_minutes"]))
        .ok_or(DateFault::Several)
}
