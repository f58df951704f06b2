//! Sorts addresses into patterns, such as `shop.example/tea/{n}?page`.

use std::collections::{BTreeSet, HashMap};

use crate::Address;

/// Once so many words have stood at one place of a path, any other counts as `*`.
const MOST_WORDS: usize = 32;
const NUMBER: &str = "{n}";
const ANY: &str = "*";

/// Those of one host.
#[derive(Default)]
pub(crate) struct Shapes {
    /// By the length of the path, and the steps before the place.
    words: HashMap<(usize, String), Vec<String>>,
}

impl Shapes {
    /// The same address always gets the same pattern. Unless it `may_learn`, any new word is `*`.
    pub fn pattern_of(&mut self, address: &Address, may_learn: bool) -> String {
        let path = self.path_of(address.steps(), may_learn);
        let name = |(name, _)| if has_digit(name) { NUMBER } else { name };
        let names: Vec<_> =
            address.parameters().map(name).collect::<BTreeSet<_>>().into_iter().collect();
        let mark = if names.is_empty() { "" } else { "?" };
        format!("{}{path}{mark}{}", address.host(), names.join("&"))
    }

    /// Takes up the words of a pattern from an earlier run.
    pub fn recall(&mut self, pattern: &str) {
        self.path_of(stem(pattern).split('/').skip(1), true);
    }

    fn path_of<'s>(
        &mut self,
        steps: impl Iterator<Item = &'s str> + Clone,
        may_learn: bool,
    ) -> String {
        let mut place = (steps.clone().count(), String::new());
        for step in steps {
            let shape = match step {
                _ if has_digit(step) => NUMBER,
                NUMBER | ANY | "" => step,
                word if self.knows(&place, word) || may_learn && self.learns(&place, word) => word,
                _ => ANY,
            };
            place.1.extend(["/", shape]);
        }
        place.1
    }

    fn knows(&self, place: &(usize, String), word: &str) -> bool {
        self.words.get(place).is_some_and(|words| words.iter().any(|known| known == word))
    }

    fn learns(&mut self, place: &(usize, String), word: &str) -> bool {
        let words = self.words.entry(place.clone()).or_default();
        let has_room = words.len() < MOST_WORDS;
        words.extend(has_room.then(|| word.into()));
        has_room
    }
}

/// A pattern without its parameters.
pub(crate) fn stem(pattern: &str) -> &str {
    pattern.split_once('?').map_or(pattern, |(stem, _)| stem)
}

/// The digits of an escape are part of a word.
fn has_digit(text: &str) -> bool {
    percent_encoding::percent_decode_str(text).any(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(shapes: &mut Shapes, rest: &str) -> String {
        shapes
            .pattern_of(&format!("https://s.example{rest}").parse().unwrap(), true)
            .replace("s.example", "")
    }

    fn word(number: usize) -> String {
        number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
    }

    #[test]
    fn numbers_and_values_are_left_out() {
        let shapes = &mut Shapes::default();
        assert_eq!(
            pattern(shapes, "/th%C3%A9/sencha-12/?sort=up&page=2&f7=x"),
            "/th%C3%A9/{n}/?page&sort&{n}"
        );
    }

    #[test]
    fn many_words_at_one_place_become_one_also_after_a_restart() {
        let mut shapes = Shapes::default();
        let all = |shapes: &mut Shapes, order: &mut dyn Iterator<Item = usize>| {
            order
                .map(|at| (at, pattern(shapes, &format!("/{}/p", word(at)))))
                .collect::<BTreeSet<_>>()
        };
        let first = all(&mut shapes, &mut (0..100));
        let names: BTreeSet<_> = first.iter().map(|(_, name)| name).collect();
        assert_eq!(names.len(), MOST_WORDS + 1);
        assert_eq!(pattern(&mut shapes, "/about"), "/about", "a shorter path has words of its own");

        let mut restarted = Shapes::default();
        names.iter().for_each(|name| restarted.recall(&format!("s.example{name}")));
        assert_eq!(all(&mut restarted, &mut (0..100).rev()), first);
    }
}
