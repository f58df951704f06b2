//! Whether a text looks like the marked values of its field.

use crate::lesson::spread;

const MOST_EXAMPLES: usize = 10;
const LONGEST_SHAPE: usize = 24;

#[derive(Clone, Debug, PartialEq)]
struct Look {
    length: f32,
    /// Digits among the letters and digits.
    digit_share: f32,
    /// `9-9a` for "12-345 CV": `9` for digits, `a` for words, punctuation as it is.
    shape: Vec<char>,
    ends_open: bool,
    is_balanced: bool,
    /// Of a link, the ending of its file's name.
    ending: Option<String>,
}

impl Look {
    fn of(text: &str, is_link: bool) -> Self {
        let (mut digits, mut letters, mut depth, mut is_balanced) = (0_u32, 0_u32, 0_i32, true);
        let mut shape = Vec::new();
        for c in text.chars().filter(|c| !c.is_whitespace()) {
            digits += u32::from(c.is_numeric());
            letters += u32::from(c.is_alphabetic());
            depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
            is_balanced &= depth >= 0;
            let class = if c.is_numeric() {
                '9'
            } else if c.is_alphabetic() {
                'a'
            } else {
                c
            };
            if shape.last() != Some(&class) && shape.len() < LONGEST_SHAPE {
                shape.push(class);
            }
        }
        Self {
            length: text.len() as f32,
            digit_share: digits as f32 / (digits + letters).max(1) as f32,
            shape,
            ends_open: text.ends_with([',', ';', ':', '-', '(', '|', '–', '—']),
            is_balanced: is_balanced && depth == 0,
            ending: is_link.then(|| file_ending(text).to_ascii_lowercase()),
        }
    }

    fn distance(&self, example: &Self) -> f32 {
        let stretch = ((self.length + 3.0) / (example.length + 3.0)).ln().abs();
        if self.ending.is_some() {
            return 0.4 * f32::from(self.ending != example.ending) + 0.5 * (stretch - 0.6).max(0.0);
        }
        // Dates, prices and codes keep their form; prose only keeps its kind and rough size.
        let is_formatted = example.digit_share > 0.25;
        let reshaped = || {
            strsim::generic_levenshtein(&self.shape, &example.shape) as f32
                / self.shape.len().max(example.shape.len()).max(1) as f32
        };
        let start = |look: &Self| {
            look.shape.first().map(|class| if class.is_alphanumeric() { *class } else { '.' })
        };
        1.2 * ((self.digit_share - example.digit_share).abs() - 0.2).max(0.0)
            + 0.4 * (stretch - if is_formatted { 0.5 } else { 1.2 }).max(0.0)
            + if is_formatted { 0.5 * reshaped() } else { 0.0 }
            + 0.2 * f32::from(start(self) != start(example))
            + 0.25 * f32::from(self.ends_open != example.ends_open)
            + 0.3 * f32::from(self.is_balanced != example.is_balanced)
    }
}

/// `.pdf` of `files/a.pdf?v=2`; empty if the address names no kind of file.
pub(crate) fn file_ending(link: &str) -> &str {
    let path = link.split(['?', '#']).next().unwrap_or("");
    let ending = path.rfind('.').map_or("", |dot| &path[dot..]);
    let is_ending =
        (3..=6).contains(&ending.len()) && ending[1..].chars().all(|c| c.is_ascii_alphanumeric());
    if is_ending && ending[1..].starts_with(char::is_alphabetic) { ending } else { "" }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Looks {
    examples: Vec<Look>,
    are_links: bool,
}

impl Looks {
    pub fn of(examples: &[&str], are_links: bool) -> Self {
        let mut examples: Vec<Look> =
            spread(examples, MOST_EXAMPLES).map(|text| Look::of(text, are_links)).collect();
        examples.dedup();
        Self { examples, are_links }
    }

    /// From 0, like some example, to 1, like none.
    pub fn oddness(&self, text: &str) -> f32 {
        let look = Look::of(text, self.are_links);
        self.examples.iter().map(|example| look.distance(example)).fold(1.0, f32::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_one_kind_look_alike_and_others_do_not() {
        let dates = Looks::of(&["12/03/2024"], false);
        assert!(dates.oddness("1/9/2025") < 0.1 && dates.oddness("Date filed") > 0.8);
        let names = Looks::of(&["Ash Lodge"], false);
        assert!(names.oddness("The Old Mill & Stables") < 0.1 && names.oddness("555 0100") > 0.8);
    }
}
