//! Proposes the filters that cut a value out of a longer text.

use std::ops::Range;

use wrapsmith_script::literal;

use crate::paths::Proposal;

const LONGEST_CONTEXT: usize = 7;
const LONGEST_SHAPE: usize = 12;
const CUT: f32 = 1.3;

/// A text, and the value in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Excerpt {
    pub text: String,
    pub value: Range<usize>,
}

impl Excerpt {
    pub fn before(&self) -> &str {
        &self.text[..self.value.start]
    }

    pub fn after(&self) -> &str {
        &self.text[self.value.end..]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Digits,
    Letters,
    Other,
}

fn class(token: &str) -> Class {
    match token.chars().next() {
        Some(c) if c.is_ascii_digit() => Class::Digits,
        Some(c) if c.is_alphabetic() => Class::Letters,
        _ => Class::Other,
    }
}

/// Numbers, words, and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut start = 0;
    for (at, _) in text.char_indices().skip(1) {
        if class(&text[at..]) == Class::Other || class(&text[at..]) != class(&text[start..]) {
            tokens.push(&text[start..at]);
            start = at;
        }
    }
    tokens.extend((!text.is_empty()).then(|| &text[start..]));
    tokens
}

fn escaped(token: &str) -> String {
    match token {
        "-" | "#" | "&" | "~" => token.to_owned(),
        "\"" => r"\x22".to_owned(),
        _ => regex::escape(token),
    }
}

fn any_word(words: &[&str]) -> &'static str {
    if words.iter().all(|word| word.is_ascii()) { "[A-Za-z]+" } else { r"\w+" }
}

/// The patterns for what stands beside the value in every excerpt: one token, two, and so on.
/// Each list of tokens runs away from the value.
fn contexts(sides: &[Vec<&str>], is_before: bool) -> Vec<Proposal> {
    let mut found = Vec::new();
    let (mut pattern, mut cost, mut has_mark, mut has_word) = (String::new(), 0.0, false, false);
    let is_label =
        is_before && sides.iter().all(|side| side.iter().take(2).any(|token| *token == ":"));
    for at in 0..LONGEST_CONTEXT {
        let Some(column) =
            sides.iter().map(|side| side.get(at).copied()).collect::<Option<Vec<_>>>()
        else {
            break;
        };
        let Some(&first) = column.first() else { break };
        // The letters of a code such as "11CA24" are the same only by chance.
        let touches_digits = |side: &Vec<&str>| {
            side[at.saturating_sub(1)..].iter().take(3).any(|token| class(token) == Class::Digits)
        };
        let is_code = class(first) == Class::Letters && sides.iter().all(touches_digits) && at > 0;
        let is_same = column.iter().all(|token| *token == first) && !is_code;
        let piece = match class(first) {
            kind if column.iter().any(|token| class(token) != kind) => break,
            Class::Other if !is_same => break,
            Class::Other => escaped(first),
            Class::Digits => r"\d+".to_owned(),
            Class::Letters if is_same => first.to_owned(),
            Class::Letters => any_word(&column).to_owned(),
        };
        let is_word = class(first) == Class::Letters && is_same;
        has_mark |= class(first) != Class::Letters && first != " ";
        // A word that one example has beside its value may be another value.
        cost += if is_word && sides.len() == 1 && !is_label && !has_word { 0.3 } else { 0.04 };
        has_word |= is_word;
        pattern = if is_before { piece + &pattern } else { pattern + &piece };
        let is_spaced_mark = first == " " && at == 2 && has_mark;
        if first != " " || at == 0 || is_spaced_mark {
            let vagueness = match (has_word, has_mark) {
                (true, _) if is_before => 0.0,
                _ if is_spaced_mark => 0.1,
                (false, false) => 0.8,
                _ => 0.3,
            };
            // A context with more tokens fits where a shorter one does, so it is tried later.
            found
                .push(Proposal::new(pattern.clone(), cost + vagueness + 0.05 * found.len() as f32));
        }
    }
    found
}

fn openings(excerpts: &[Excerpt]) -> Vec<Proposal> {
    let sides: Vec<Vec<&str>> = excerpts
        .iter()
        .map(|excerpt| tokens(excerpt.before()).into_iter().rev().collect())
        .collect();
    let present: Vec<_> = sides.iter().filter(|side| !side.is_empty()).cloned().collect();
    if present.is_empty() {
        return vec![Proposal::new("^", 0.0)];
    }
    let mut found = Vec::new();
    for Proposal { text, cost, .. } in contexts(&present, true) {
        if present.len() < sides.len() {
            found.push(Proposal::new(format!("^(?:.*?{text})?"), cost + 0.3));
        } else {
            found.push(Proposal::new(format!(".*{text}"), cost + 0.25));
            if text.len() <= 3 {
                found.extend(
                    (2..=4).map(|times| {
                        Proposal::new(format!("^(?:.*?{text}){{{times}}}"), cost + 0.6)
                    }),
                );
            }
            found.push(Proposal::new(text, cost));
        }
    }
    found
}

/// Each with the group that takes the value.
fn closings(excerpts: &[Excerpt]) -> Vec<Proposal> {
    let sides: Vec<Vec<&str>> = excerpts.iter().map(|excerpt| tokens(excerpt.after())).collect();
    let present: Vec<_> = sides.iter().filter(|side| !side.is_empty()).cloned().collect();
    if present.is_empty() {
        return vec![Proposal::new("(.+)", 0.0)];
    }
    let mut found = Vec::new();
    for Proposal { text, cost, .. } in contexts(&present, false) {
        found.push(Proposal::new(format!("(.+?)(?:{text}|$)"), cost + 0.5));
        found.push(Proposal::new(format!("(.+?)(?:{text})?$"), cost + 0.6));
        if present.len() == sides.len() {
            found.push(Proposal::new(format!("(.+?){text}"), cost));
            found.push(Proposal::new(format!("(.+){text}"), cost + 0.1));
        }
    }

    found
}

/// The form that all the values have, if they are dates, codes or the like.
fn form(values: &[&str]) -> Option<String> {
    let rows: Vec<Vec<&str>> = values.iter().map(|value| tokens(value)).collect();
    let width = rows.first()?.len();
    let has_digits = rows[0].iter().any(|token| class(token) == Class::Digits);
    if !has_digits || width > LONGEST_SHAPE || rows.iter().any(|row| row.len() != width) {
        return None;
    }
    let piece = |at: usize| {
        let column: Vec<&str> = rows.iter().map(|row| row[at]).collect();
        match class(column[0]) {
            kind if column.iter().any(|token| class(token) != kind) => None,
            Class::Digits => Some(r"\d+".to_owned()),
            Class::Letters => Some(any_word(&column).to_owned()),
            Class::Other => {
                column.iter().all(|token| *token == column[0]).then(|| escaped(column[0]))
            }
        }
    };
    (0..width).map(piece).collect()
}

/// Filters, each beginning with ` => `, that may give every excerpt's value. They are not checked.
pub(crate) fn propose(excerpts: &[Excerpt], repeats: bool) -> Vec<Proposal> {
    let values: Vec<&str> =
        excerpts.iter().map(|excerpt| &excerpt.text[excerpt.value.clone()]).collect();
    let (openings, mut closings) = (openings(excerpts), closings(excerpts));
    if values.iter().all(|value| !value.contains(' '))
        && excerpts.iter().any(|excerpt| !excerpt.after().is_empty())
    {
        closings.push(Proposal::new(r"(\S+)", 0.45));
    }
    let mut patterns = Vec::new();
    if let Some(form) = form(&values) {
        closings.push(Proposal::new(format!("({form})"), 0.9));
        let is_telling = tokens(values[0]).len() >= 4;
        patterns.push(Proposal::new(form.clone(), if is_telling { 0.9 } else { 1.5 }));
        patterns.push(Proposal::new(format!("{form}$"), if is_telling { 0.9 } else { 1.3 }));
    }

    let pairs =
        openings.iter().flat_map(|opening| closings.iter().map(|closing| opening.then(closing)));
    patterns.extend(pairs);
    // The more text there is around the value, the more of it can fit the pattern by chance.
    let surplus = excerpts.iter().map(|it| (it.text.len() - it.value.len()) as f32).sum::<f32>()
        / excerpts.len() as f32;
    let base = CUT + 0.6 * (surplus / 20.0).ln_1p();
    let filter = |name: &str, pattern: &Proposal| {
        Proposal::new(format!(" => {name}({})", literal(&pattern.text)), base + pattern.cost)
    };
    let separates = |mark: &&str| {
        let beside = |excerpt: &Excerpt| {
            excerpt.before().trim_end().ends_with(mark)
                || excerpt.after().trim_start().starts_with(mark)
        };
        repeats && excerpts.iter().any(beside)
    };
    let splits = [",", ";", "|", "/", "·", "•"]
        .into_iter()
        .filter(separates)
        .map(|mark| Proposal::new(escaped(mark), 1.0 - base));
    splits
        .map(|mark| filter("split", &mark))
        .chain(patterns.iter().map(|pattern| filter("match", pattern)))
        .collect()
}
