//! The names of time zones. One that could mean two offsets is refused.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Weekday};
use regex::Regex;

use super::DateFault;

/// When the clocks are put forward, and back: on the first Sunday from that month and day on.
#[derive(Clone, Copy)]
pub(crate) struct Summer {
    pub start: (i8, i8),
    pub end: (i8, i8),
    /// Before this year the days were others, but within the same months.
    pub since: i16,
}

const AMERICA: Summer = Summer { start: (3, 8), end: (11, 1), since: 2007 };
const EUROPE: Summer = Summer { start: (3, 25), end: (10, 25), since: 1996 };
const AUSTRALIA: Summer = Summer { start: (10, 1), end: (4, 1), since: 2009 };
const NEW_ZEALAND: Summer = Summer { start: (9, 24), end: (4, 1), since: 2008 };

#[derive(Clone, Copy)]
pub(crate) enum Zone {
    Fixed(&'static str),
    /// Sites write such a name all year, so in summer it may mean either offset.
    Winter(&'static str, Summer),
    /// The offsets of winter and of summer.
    Seasonal([&'static str; 2], Summer),
    /// Zones in several countries have that name.
    Ambiguous,
}

use Zone::{Ambiguous, Fixed, Seasonal, Winter};

pub(crate) const ZONES: &[(&str, Zone)] = &[
    ("UT UTC GMT", Fixed("Z")),
    ("ET", Seasonal(["-05:00", "-04:00"], AMERICA)),
    ("CT", Seasonal(["-06:00", "-05:00"], AMERICA)),
    ("MT", Seasonal(["-07:00", "-06:00"], AMERICA)),
    ("PT", Seasonal(["-08:00", "-07:00"], AMERICA)),
    ("EST", Winter("-05:00", AMERICA)),
    ("MST", Winter("-07:00", AMERICA)),
    ("PST", Winter("-08:00", AMERICA)),
    ("AKST", Winter("-09:00", AMERICA)),
    ("EDT", Fixed("-04:00")),
    ("CDT", Fixed("-05:00")),
    ("MDT", Fixed("-06:00")),
    ("PDT", Fixed("-07:00")),
    ("AKDT", Fixed("-08:00")),
    ("HST", Fixed("-10:00")),
    ("BRT", Fixed("-03:00")),
    ("CET MEZ", Winter("+01:00", EUROPE)),
    ("EET", Winter("+02:00", EUROPE)),
    ("WAT", Fixed("+01:00")),
    ("CEST MESZ SAST", Fixed("+02:00")),
    ("EEST MSK TRT", Fixed("+03:00")),
    ("PKT", Fixed("+05:00")),
    ("NPT", Fixed("+05:45")),
    ("ICT WIB", Fixed("+07:00")),
    ("AWST HKT MYT PHT SGT WITA", Fixed("+08:00")),
    ("JST KST", Fixed("+09:00")),
    ("ACST", Winter("+09:30", AUSTRALIA)),
    ("ACDT", Fixed("+10:30")),
    ("AEST", Winter("+10:00", AUSTRALIA)),
    ("AEDT", Fixed("+11:00")),
    ("AET", Seasonal(["+10:00", "+11:00"], AUSTRALIA)),
    ("NZST", Winter("+12:00", NEW_ZEALAND)),
    ("NZDT", Fixed("+13:00")),
    ("NZT", Seasonal(["+12:00", "+13:00"], NEW_ZEALAND)),
    ("AST BST CST GST IST", Ambiguous),
];

/// These patterns are for XQuery too. The first two tell a zone that is not in the list from other words.
pub(crate) const LIKE_A_ZONE: &str = "^([A-Z]{1,4}T|Eastern|Pacific|([A-Z][a-z]+ ){1,3}[Tt]ime|\
    (Africa|America|Asia|Australia|Europe)/[A-Za-z]+)([^A-Za-z]|$)";
pub(crate) const NO_ZONE: &str =
    "^(AT|SAT|MART|MRT|AOUT|SEPT|SET|OCT|OKT|OTT|OUT|Local|Start|Show)([^A-Za-z]|$)";
/// What is a zone in lower case too, after `am` or `pm`.
pub(crate) const LOWER_CASE_ZONE: &str = "^[cemp][ds]?t$";

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [LIKE_A_ZONE, NO_ZONE, LOWER_CASE_ZONE].map(|it| Regex::new(it).expect("the pattern is valid"))
});

impl Zone {
    /// The zone that the text after a time starts with, or ends in.
    pub(super) fn named_in(after_time: &str, has_am_or_pm: bool) -> Option<Self> {
        let listed = |word: &str| {
            ZONES.iter().find(|(names, _)| names.split(' ').any(|name| name == word)).map(|it| it.1)
        };
        let rest = after_time
            .trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | '(' | '['));
        let rest =
            ["Uhr ", "uur ", "hrs "].iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest);
        let mut words = rest.split(|c: char| !c.is_alphabetic());
        let first = words.next().filter(|_| !rest.is_empty())?;
        let [like_a_zone, no_zone, lower_case_zone] = &*PATTERNS;
        let in_capitals =
            (has_am_or_pm && lower_case_zone.is_match(first)).then(|| first.to_uppercase());
        let unknown =
            || (like_a_zone.is_match(rest) && !no_zone.is_match(rest)).then_some(Ambiguous);
        // At the end, two letters are as likely a state's.
        let last =
            || words.rfind(|word| !word.is_empty()).filter(|word| word.len() > 2).and_then(listed);
        listed(in_capitals.as_deref().unwrap_or(first)).or_else(unknown).or_else(last)
    }

    /// As ISO 8601 writes it.
    pub(super) fn offset_at(self, time: DateTime) -> Result<&'static str, DateFault> {
        let offset = match self {
            Fixed(offset) => Some(offset),
            Winter(offset, summer) => (summer.holds(time) == Some(false)).then_some(offset),
            Seasonal(offsets, summer) => summer.holds(time).map(|it| offsets[usize::from(it)]),
            Ambiguous => None,
        };
        offset.ok_or(DateFault::Zone)
    }
}

impl Summer {
    /// Not known in the small hours in which the clocks change.
    fn holds(self, time: DateTime) -> Option<bool> {
        let is_southern = self.start > self.end;
        let (first, last) = (self.start.min(self.end), self.start.max(self.end));
        if time.year() < self.since {
            let is_winter = match is_southern {
                true => first.0 < time.month() && time.month() < last.0,
                false => time.month() < first.0 || last.0 < time.month(),
            };
            return is_winter.then_some(false);
        }
        let sunday = |(month, day)| {
            let from = Date::new(time.year(), month, day).ok()?;
            from.yesterday().ok()?.nth_weekday(1, Weekday::Sunday).ok()
        };
        let (first, last) = (sunday(first)?, sunday(last)?);
        let is_changing = [first, last].contains(&time.date()) && (1..4).contains(&time.hour());
        let is_between = (first.at(2, 0, 0, 0)..last.at(2, 0, 0, 0)).contains(&time);
        (!is_changing).then_some(is_between != is_southern)
    }
}
