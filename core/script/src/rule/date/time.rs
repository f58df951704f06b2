//! The time of day that may stand with a date.

use std::sync::LazyLock;

use jiff::civil::{Date, Time};
use regex::{Captures, Regex};

use super::DateFault;
use super::zones::Zone;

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

pub(super) struct TimeOfDay {
    time: Time,
    /// As ISO 8601 writes it. Empty if the text has none in figures.
    offset: String,
    named_zone: Option<Zone>,
}

impl TimeOfDay {
    /// As ISO 8601 writes it, after that day.
    pub fn on(&self, day: Date) -> Result<String, DateFault> {
        let named =
            self.named_zone.map(|zone| zone.offset_at(day.to_datetime(self.time))).transpose()?;
        Ok(format!("{day}T{}{}", self.time, named.unwrap_or(&self.offset)))
    }
}

/// Cuts the time out of `text`.
pub(super) fn take(text: &mut String) -> Result<Option<TimeOfDay>, DateFault> {
    let lower = text.to_ascii_lowercase();
    let Some(found) = TIME.captures(&lower) else { return Ok(None) };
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
    let offset = offset(&found)?;
    let range = part("hour").map_or(0, |hour| hour.start())..found.get_match().end();
    let named_zone = offset
        .is_empty()
        .then(|| Zone::named_in(&text[range.end..], part("half").is_some()))
        .flatten();
    text.replace_range(range, " ");
    Ok(Some(TimeOfDay { time, offset, named_zone }))
}

fn offset(found: &Captures) -> Result<String, DateFault> {
    let Some(sign) = found.name("sign") else {
        return Ok(found.name("zone").map_or("", |_| "Z").into());
    };
    // `10:00-11:30` is a span of time, where `10:00:00-05:00` has an offset.
    let is_offset = sign.as_str() == "+" || found.name("second").or(found.name("zone")).is_some();
    (is_offset && found["zone_hours"] <= *"14" && found["zone_minutes"] < *"60")
        .then(|| format!("{}{}:{}", sign.as_str(), &found["zone_hours"], &found["zone_minutes"]))
        .ok_or(DateFault::Several)
}
