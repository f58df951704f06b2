//! What the box above the page's tree finds: the nodes of a path in any notation, or a text.

use std::ops::Range;

use wrapsmith_engine::{Notation, Spot, Trial};
use wrapsmith_page::{Node, Page, Region};
use wrapsmith_script::{RuleBody, Value, XPath, start_tag};

use crate::places;
use crate::view::Place;

#[derive(Default)]
pub struct Matches {
    /// How the words were read: "XPath", "CSS in each record", "text".
    pub reading: String,
    /// The same as the body of a rule, if they are a path.
    pub rule: Option<String>,
    pub found: Vec<Match>,
    pub fault: Option<String>,
}

pub struct Match {
    pub text: String,
    /// Both are `None` for text that a path computed.
    pub spot: Option<Spot>,
    pub place: Option<Place>,
}

impl Matches {
    /// A path that finds nothing on the whole page is tried in each of the `records`. Words that
    /// are no path, find nothing as one, or start with a capital or a quote, are looked for as text.
    pub fn of(words: &str, page: &Page, records: &[Region<'_>]) -> Self {
        let words = words.trim();
        let quoted = words.strip_prefix('"').map(|rest| rest.trim_end_matches('"'));
        let as_text = || Some(Self::of_text(quoted.unwrap_or(words), page)).filter(Self::has_any);
        if quoted.is_some() {
            return Self::of_text(quoted.unwrap_or_default(), page);
        }
        if let Some(texts) = words.starts_with(char::is_uppercase).then(as_text).flatten() {
            return texts;
        }
        let by_path = match Trial::new(words, None) {
            Ok(trial) => Self::of_path(trial, page, records),
            Err(fault) => Self { fault: Some(fault.message), ..Self::default() },
        };
        // `24` and `555-01` are sums to XPath.
        if by_path.found.iter().any(|it| it.spot.is_some()) {
            by_path
        } else {
            as_text().unwrap_or(by_path)
        }
    }

    fn has_any(&self) -> bool {
        !self.found.is_empty()
    }

    fn of_path(Trial { notation, rule, .. }: Trial, page: &Page, records: &[Region<'_>]) -> Self {
        let mut reading = match notation {
            Notation::XPath => "XPath",
            Notation::Css => "CSS",
            Notation::Norfolk | Notation::W4f => "a dotted path",
        }
        .to_owned();
        let mut found = matches_in(&rule, &[page.root().region()]);
        if found.is_empty() && !rule.starts_with('/') {
            found = matches_in(&rule, records);
            reading += if found.is_empty() { "" } else { " in each record" };
        }
        Self { reading, rule: Some(rule), found, fault: None }
    }

    fn of_text(words: &str, page: &Page) -> Self {
        let map = page.text_map();
        let found = occurrences(map.text(), words).filter_map(|found| {
            let [first, last] = [found.start, found.end - 1].map(|at| map.node_at(page, at));
            let common = first.common_ancestor(last);
            let is_alone = |it: &_| map.range(Node::region(*it)) == map.range(common.region());
            let node =
                common.parent().filter(|it| !common.is_element() && is_alone(it)).unwrap_or(common);
            let whole = map.range(node.region());
            let span = (found != whole)
                .then(|| found.start.saturating_sub(whole.start)..found.end - whole.start);
            let place = Some(places::of_value(node.region(), span.clone()));
            Some(Match {
                text: map.text().get(whole)?.into(),
                spot: Some(Spot { node: node.id(), span }),
                place,
            })
        });
        // The title stands first in the page, but nobody sees it there.
        let is_in_head = |found: &Match| {
            let node = found.spot.as_ref().and_then(|spot| page.node(spot.node));
            node.is_some_and(|node| node.ancestors().any(|around| around.name() == "head"))
        };
        let mut found: Vec<_> = found.collect();
        found.sort_by_cached_key(is_in_head);
        Self { reading: "text".into(), found, ..Self::default() }
    }
}

/// In any letter case.
pub fn occurrences<'t>(text: &'t str, words: &'t str) -> impl Iterator<Item = Range<usize>> {
    let mut free = 0;
    text.char_indices().filter_map(move |(start, _)| {
        let mut rest = text[start..].chars();
        let is_next = |wanted: char| {
            rest.next().is_some_and(|c| c == wanted || c.to_lowercase().eq(wanted.to_lowercase()))
        };
        (start >= free && !words.is_empty() && words.chars().all(is_next)).then_some(())?;
        free = text.len() - rest.as_str().len();
        Some(start..free)
    })
}

/// A bare path lists nodes without text too, which a rule would pass over.
fn matches_in(rule: &str, contexts: &[Region<'_>]) -> Vec<Match> {
    let of_region = |region: Region<'_>, text: String, part: Option<_>| Match {
        text: if text.is_empty() { start_tag(region.first(), 80) } else { text },
        spot: places::spot_of(region, part.clone()),
        place: Some(if part.is_some() {
            places::of_value(region, part)
        } else {
            places::around(region)
        }),
    };
    let computed = |text| Match { text, spot: None, place: None };
    if let Ok(path) = XPath::parse(rule) {
        let in_one = |context: &Region<'_>| match path.evaluate(*context) {
            Value::Nodes(nodes) => {
                nodes.into_iter().map(|it| of_region(it, it.value(), None)).collect()
            }
            other => vec![computed(other.into_text().into_owned())],
        };
        return contexts.iter().flat_map(in_one).collect();
    }
    let values = RuleBody::parse(rule).map(|body| body.values_in_each(contexts.iter().copied()));
    let values = values.into_iter().flatten().flatten();
    values
        .map(|found| match found.region {
            Some(region) => of_region(region, found.text, found.span),
            None => computed(found.text),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_in_each_notation_and_plain_words_are_told_apart() {
        let html = "<ul><li><b>Table</b> <i>24 €</i><img><li><b>Stool</b> <i>9 €</i></ul><table><td>x</table>";
        let page = Page::from_html(html).unwrap();
        let items = page.root().descendants().filter(|node| node.name() == "li");
        let records: Vec<_> = items.map(|node| node.region()).collect();
        let found = |words| {
            let matches = Matches::of(words, &page, &records);
            let texts: Vec<_> = matches.found.into_iter().map(|it| it.text).collect();
            format!("{}: {}", matches.fault.unwrap_or(matches.reading), texts.join("|"))
        };
        assert_eq!(found("//li/b"), "XPath: Table|Stool");
        assert_eq!(found("li > img"), "CSS: <img>");
        assert_eq!(found("html.body.ul.li[1].i"), "a dotted path: 9 €");
        assert_eq!(found("./i => number"), "XPath in each record: 24|9");
        assert_eq!(found("count(//li)"), "XPath: 2");
        assert_eq!(
            [found("table"), found("Table"), found("\"table")],
            ["CSS: x", "text: Table", "text: Table"]
        );
        assert_eq!([found("stool"), found("24")], ["text: Stool", "text: 24 €"]);
        assert!(found("//li[").starts_with("expected"), "{}", found("//li["));
    }
}
