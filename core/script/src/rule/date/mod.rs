//! Dates as pages spell them, written as ISO 8601 does.

mod months;
mod time;
pub(crate) mod zones;

use jiff::civil::Date;
pub(crate) use months::LANGUAGES;
use thiserror::Error;

use super::column::{Column, Doubt};
use super::digits::westernised;

/// Words that may stand between the parts of a date, as in `1st of May` and `2024年5月1日`.
pub(crate) const FILLERS: [&str; 19] = [
    "st", "nd", "rd", "th", "of", "the", "de", "del", "er", "º", "e", "a", "го", "年", "月", "日",
    "년", "월", "일",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    DayMonthYear,
    MonthDayYear,
    YearMonthDay,
    /// These two are for dates that have no year.
    DayMonth,
    MonthDay,
}

impl Order {
    pub const NAMES: [(&str, Self); 5] = [
        ("dmy", Self::DayMonthYear),
        ("mdy", Self::MonthDayYear),
        ("ymd", Self::YearMonthDay),
        ("dm", Self::DayMonth),
        ("md", Self::MonthDay),
    ];
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub(crate) enum DateFault {
    #[error("is not a date with a year")]
    NotADate,
    #[error("holds more than one date, or other numbers; pick the date with `match` first")]
    Several,
    #[error("is ambiguous; name the order with `date('dmy')` or `date('mdy')`")]
    Ambiguous,
    #[error(
        "has no full year; `date('dmy')`, `date('mdy')` or `date('ymd')` reads it as 1969 to 2068"
    )]
    ShortYear,
    #[error("has no year; `date('dm')` or `date('md')` reads it as a day of any year")]
    NoYear,
    #[error("is not a date in that order")]
    OtherOrder,
    #[error(
        "names a time zone whose offset is in doubt; state it first, as in `replace('CST', 'UTC-0600')`"
    )]
    Zone,
}

#[derive(Clone, Copy)]
enum Token<'t> {
    Digits(&'t str),
    Word(&'t str),
}
use Token::{Digits, Word};

pub(super) fn read(
    text: &str,
    order: Option<Order>,
    column: &mut Column,
) -> Result<String, DateFault> {
    let mut text = westernised(text).into_owned();
    let time = time::take(&mut text)?;
    let text = text.to_lowercase();
    let tokens = tokens(&text);
    let numbers = tokens.iter().filter(|token| matches!(token, Digits(_))).count();
    let day = match numbers {
        _ if matches!(order, Some(Order::DayMonth | Order::MonthDay)) => {
            let day = without_year(&tokens, order).filter(|_| time.is_none());
            return day.ok_or(DateFault::OtherOrder);
        }
        2 if [Order::DayMonth, Order::MonthDay]
            .iter()
            .any(|it| without_year(&tokens, Some(*it)).is_some()) =>
        {
            Err(DateFault::NoYear)
        }
        1 if time.is_none() => return month_alone(&tokens),
        2 => with_month_name(&tokens, order),
        3 => in_figures(&tokens, order, column),
        4.. => Err(DateFault::Several),
        _ => Err(DateFault::NotADate),
    };
    let Some(time) = time else { return day };
    time.on(day?.parse().map_err(|_| DateFault::NotADate)?)
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit() || c.is_alphabetic()) {
        rest = &rest[start..];
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
        let end =
            rest.find(|c: char| if is_number { !c.is_ascii_digit() } else { !c.is_alphabetic() });
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        if !FILLERS.contains(&token) {
            tokens.push(if is_number { Digits(token) } else { Word(token) });
        }
    }
    tokens
}

/// `May 2024`. Among other words only a whole name counts, or `sold out 2024` would be Portuguese for October.
fn month_alone(tokens: &[Token]) -> Result<String, DateFault> {
    let month_of = if tokens.len() == 2 { months::abbreviated } else { months::named };
    let month = tokens.windows(2).find_map(|pair| match *pair {
        [Word(name), Digits(year)] if is_full(year) => {
            Some(format!("{year}-{:02}", month_of(name)?))
        }
        _ => None,
    });
    month.ok_or(DateFault::NotADate)
}

fn with_month_name(tokens: &[Token], order: Option<Order>) -> Result<String, DateFault> {
    let parts = tokens.windows(3).find_map(|parts| match *parts {
        [Digits(first), Word(name), Digits(last)] | [Word(name), Digits(first), Digits(last)] => {
            Some((first, months::abbreviated(name)?, last))
        }
        _ => None,
    });
    let (first, month, last) = parts.ok_or(DateFault::NotADate)?;
    if order.is_none() && !is_full(first) && !is_full(last) {
        return Err(DateFault::ShortYear);
    }
    let year_leads = is_full(first) || (!is_full(last) && order == Some(Order::YearMonthDay));
    let (year, day) = if year_leads { (first, last) } else { (last, first) };
    spell(year, &month.to_string(), day).ok_or(DateFault::NotADate)
}

fn in_figures(
    tokens: &[Token],
    order: Option<Order>,
    column: &mut Column,
) -> Result<String, DateFault> {
    let start = tokens.iter().position(|token| matches!(token, Digits(_))).unwrap_or_default();
    let [Digits(first), Digits(second), Digits(last), ..] = tokens[start..] else {
        return Err(DateFault::Several);
    };
    // `May 3-5, 2024` is no date in figures. `mar` is Tuesday, too.
    if matches!(tokens[..start], [.., Word(word)] if word != "mar" && months::abbreviated(word).is_some())
    {
        return Err(DateFault::Several);
    }
    let in_order = |order| match order {
        Order::DayMonthYear => spell(last, second, first),
        Order::MonthDayYear => spell(last, first, second),
        Order::YearMonthDay => spell(first, second, last),
        Order::DayMonth | Order::MonthDay => None,
    };
    match order {
        _ if is_full(first) => in_order(Order::YearMonthDay).ok_or(DateFault::NotADate),
        Some(order) => in_order(order).ok_or(DateFault::OtherOrder),
        None if !is_full(last) => Err(DateFault::ShortYear),
        None => column.choose([Order::DayMonthYear, Order::MonthDayYear].map(in_order)).map_err(
            |doubt| match doubt {
                Doubt::Neither => DateFault::NotADate,
                Doubt::Both => DateFault::Ambiguous,
            },
        ),
    }
}

/// Two figures and nothing else, written as XML Schema's `gMonthDay`: `--04-23`.
fn without_year(tokens: &[Token], order: Option<Order>) -> Option<String> {
    const LEAP_YEAR: &str = "2000";
    let [Digits(first), Digits(last)] = *tokens else { return None };
    let (month, day) = if order == Some(Order::MonthDay) { (first, last) } else { (last, first) };
    Some(spell(LEAP_YEAR, month, day)?.replacen(LEAP_YEAR, "-", 1))
}

fn is_full(year: &str) -> bool {
    year.len() == 4
}

fn spell(year: &str, month: &str, day: &str) -> Option<String> {
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        (2, year @ 69..) => 1900 + year,
        (2, year) => 2000 + year,
        _ => return None,
    };
    Some(Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()?.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alone(text: &str, order: Option<Order>) -> Result<String, DateFault> {
        read(text, order, &mut Column::default())
    }

    #[test]
    fn reads_local_spellings() {
        let spellings = "2024-04-23|23/04/2024|4/23/2024|23. 4. 2024|April 23rd, 2024|Tue, 23 Apr 2024|23-APR-2024|\
            the 23rd of April 2024|Dienstag, 23. April 2024|mar. 23 avr. 2024|mar, 23 de abril de 2024|mar. 23/04/2024|\
            23 kwietnia 2024 r.|23 апреля 2024 г.|2024年4月23日|2024년 4월 23일|٢٣/٠٤/٢٠٢٤|Posted on 2024/4/23 by May";
        for text in spellings.split('|') {
            assert_eq!(alone(text, None).as_deref(), Ok("2024-04-23"), "{text}");
        }
        for (text, written) in [
            ("05/05/2024", "2024-05-05"),
            ("1er juil. 2024", "2024-07-01"),
            ("Since March 2019", "2019-03"),
            ("Sept. 3, 2024 at 12:05 a.m.", "2024-09-03T00:05:00"),
            ("8pm, 3 May 2024", "2024-05-03T20:00:00"),
            ("13.05.2024, 20.30 Uhr", "2024-05-13T20:30:00"),
            ("3 mai 2024 à 9h15", "2024-05-03T09:15:00"),
            ("2024年5月3日 下午3:30", "2024-05-03T15:30:00"),
            ("2024-05-03T09:15:07.250Z", "2024-05-03T09:15:07Z"),
            ("Fri, 03 May 2024 09:15:00 -0500", "2024-05-03T09:15:00-05:00"),
        ] {
            assert_eq!(alone(text, None).as_deref(), Ok(written), "{text}");
        }
    }

    #[test]
    fn never_guesses() {
        use DateFault::*;
        for (text, fault) in [
            ("03/04/2024", Ambiguous),
            ("03.04.2024", Ambiguous),
            ("13/04/24", ShortYear),
            ("13 Apr 24", ShortYear),
            ("03/04", NoYear),
            ("April 13", NotADate),
            ("3 days ago", NotADate),
            ("Sold out 2024", NotADate),
            ("30 February 2024", NotADate),
            ("3 jui 2024", NotADate),
            ("3 May 2024 25:00", NotADate),
            ("May 3-15, 2024", Several),
            ("3-15 May 2024", Several),
            ("3 May 2024 10:00-11:30", Several),
            ("1/5/2024 to 3/5/2024", Several),
        ] {
            assert_eq!(alone(text, None), Err(fault), "{text}");
        }
    }

    #[test]
    fn a_named_order_is_binding() {
        let readings =
            |text| Order::NAMES.map(|(_, order)| alone(text, Some(order)).unwrap_or_default());
        assert_eq!(readings("03/04/05"), ["2005-04-03", "2005-03-04", "2003-04-05", "", ""]);
        assert_eq!(readings("03/04"), ["", "", "", "--04-03", "--03-04"]);
        assert_eq!(readings("29.2."), ["", "", "", "--02-29", ""]);
        assert_eq!(alone("3 Apr 69", Some(Order::DayMonthYear)).as_deref(), Ok("1969-04-03"));
        assert_eq!(alone("4/23/2024", Some(Order::DayMonthYear)), Err(DateFault::OtherOrder));
    }
}
