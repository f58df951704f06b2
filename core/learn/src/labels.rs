//! Finds the words on a page that name a value.

use wrapsmith_page::{Node, Region};

use crate::places::Place;

const LONGEST: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub text: String,
    /// It ends in a colon, or its markup says that it is a label.
    pub is_evident: bool,
    /// It is plain text on the value's line.
    pub leads_in: bool,
}

/// The last words of a text, back to a digit or a separator.
fn closing_words(text: &str) -> &str {
    let body = text.trim_end_matches([':', '：', ' ']);
    let is_in_label =
        |c: char| c.is_alphabetic() || matches!(c, ' ' | '.' | '\'' | '’' | '#' | '/' | '(' | ')');
    let words = &text[body.trim_end_matches(is_in_label).len()..];
    words.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end()
}

fn is_label_markup(node: Node<'_>) -> bool {
    let is_label = |element: Node| {
        matches!(element.name(), "dt" | "th" | "label")
            || element.classes().any(|class| class.to_ascii_lowercase().contains("label"))
    };
    node.ancestors().take(2).any(is_label)
}

/// The words just before a place, if they are in the record and could be its label.
pub(crate) fn label_before<'p>(place: &Place<'p>, record: Region<'p>) -> Option<Label> {
    let page = place.node.page();
    let (map, start) = (page.text_map(), place.shown.start);
    let before = &map.text()[map.range(record).start.min(start)..start];
    let (last_letter, _) =
        before.char_indices().rev().take(6).find(|(_, c)| c.is_alphanumeric())?;
    let holder = map.node_at(page, start - before.len() + last_letter);
    let piece = &map.text()[map.range(holder.region()).start..start];
    let text = closing_words(
        piece.trim_end_matches(|c: char| !c.is_alphanumeric() && !matches!(c, ':' | '：' | '.')),
    );
    let is_evident = text.ends_with([':', '：']) || is_label_markup(holder);
    let line = |node: Node<'p>| node.ancestors().find(|around| around.is_block());
    let parts_them = |node: Node<'p>| node.name() == "br";
    let leads_in = place.is_visible()
        && line(holder) == line(place.first_node())
        && !holder.ancestors().take(3).any(|around| around.name() == "a")
        && !holder.following().take_while(|node| *node < place.first_node()).any(parts_them);
    (text.chars().count() > 1 && text.len() <= LONGEST).then(|| Label {
        text: text.to_owned(),
        is_evident,
        leads_in,
    })
}

/// Words around a value that may well stand by each value of its field: its label, and the unit
/// that follows it or that it ends with.
pub(crate) fn cues<'p>(place: &Place<'p>) -> Vec<String> {
    let (page, text) = (place.node.page(), place.text());
    let label = label_before(place, page.root().region()).map(|label| label.text);
    let map = page.text_map();
    let line =
        place.node.self_and_ancestors().find(|around| around.is_block()).unwrap_or(place.node);
    let rest = map.text().get(place.shown.end..map.range(line.region()).end).unwrap_or("");
    let next_word = rest.trim_start_matches([' ', '-']).split(' ').next();
    let unit = text.starts_with(char::is_numeric).then(|| text.rsplit(' ').next()).flatten();
    let is_word = |word: &&str| word.chars().count() > 2 && word.chars().all(char::is_alphabetic);
    let last_two = label
        .as_ref()
        .and_then(|label| Some(label[label.rmatch_indices(' ').nth(2)?.0 + 1..].to_owned()));
    [next_word, unit]
        .into_iter()
        .flatten()
        .filter(is_word)
        .map(str::to_owned)
        .chain(last_two.or(label))
        .collect()
}

impl Label {
    /// Whether it is just that text, a colon aside.
    pub fn says(&self, text: &str) -> bool {
        self.text == text || self.text.trim_end_matches([':', '：', ' ']) == text
    }
}
