//! Between the engine's text, whose white space is collapsed, and positions in the view's text
//! nodes. Both have the same characters apart from white space, so counting those is enough.

use std::ops::Range;

use wrapsmith_engine::Spot;
use wrapsmith_page::{Node, NodeKind, Page, Region};

use crate::view::{Caret, Place};

/// The box around a region.
pub fn around(region: Region<'_>) -> Place {
    Place::Nodes([region.first(), region.last()].map(|node| shown(node).id()))
}

/// The node itself, or an attribute's element.
pub fn shown(node: Node<'_>) -> Node<'_> {
    node.parent().filter(|_| node.kind() == NodeKind::Attribute).unwrap_or(node)
}

/// Where a value stands: the `part` of a region's text, or all of it.
pub fn of_value(region: Region<'_>, part: Option<Range<usize>>) -> Place {
    if part.is_none() && !region.is_run() {
        return of_all_text(region).unwrap_or_else(|| around(region));
    }
    let text = region.text();
    of_part(region, &text, part.unwrap_or(0..text.len())).unwrap_or_else(|| around(region))
}

/// Most values are a node's whole text, whose ends need no counting.
fn of_all_text(region: Region<'_>) -> Option<Place> {
    let mut texts = region.visible_texts().filter(|node| !node.value().trim().is_empty());
    let first = texts.next()?;
    let last = texts.next_back().unwrap_or(first);
    let caret = |node: Node<'_>, bytes| Caret {
        node: node.id(),
        offset: node.value().split_at(bytes).0.encode_utf16().count(),
    };
    let indent = first.value().len() - first.value().trim_start().len();
    Some(Place::Text([caret(first, indent), caret(last, last.value().trim_end().len())]))
}

pub fn of_spot(page: &Page, spot: &Spot) -> Option<Place> {
    Some(of_value(page.node(spot.node)?.region(), spot.span.clone()))
}

/// The text that a spot stands for.
pub fn value_at(page: &Page, spot: &Spot) -> Option<String> {
    let node = page.node(spot.node)?;
    match spot.span.clone() {
        Some(span) => node.text().get(span).map(Into::into),
        None => Some(node.region().value()),
    }
}

/// Whether two spots share some of the page's text.
pub fn overlap(page: &Page, a: &Spot, b: &Spot) -> bool {
    let range = |spot: &Spot| {
        let whole = page.text_map().range(page.node(spot.node)?.region());
        let part = spot.span.as_ref().filter(|_| !whole.is_empty());
        Some(part.map_or(whole.clone(), |part| whole.start + part.start..whole.start + part.end))
    };
    range(a).zip(range(b)).is_some_and(|(a, b)| a.start.max(b.start) < a.end.min(b.end))
}

/// The spot that a click on this value would have marked.
pub fn spot_of(region: Region<'_>, part: Option<Range<usize>>) -> Option<Spot> {
    if let Some(node) = region.as_node() {
        // A link's part is one of its absolute form, which no spot can name.
        return Some(Spot {
            node: node.id(),
            span: part.filter(|_| region.value() == node.text()),
        });
    }
    let text = region.text();
    let Place::Text([from, to]) = of_part(region, &text, part.unwrap_or(0..text.len()))? else {
        return None;
    };
    let (node, span) = dragged(region.page(), from, to)?;
    Some(Spot { node: node.id(), span: Some(span) })
}

fn of_part(region: Region<'_>, text: &str, part: Range<usize>) -> Option<Place> {
    // A run may start within its first node, so its text is counted from the end.
    let all: usize = region.visible_texts().map(|node| inked(node.value())).sum();
    let first = all.checked_sub(inked(text.get(part.start..)?))?;
    let last = first + inked(text.get(part)?).checked_sub(1)?;
    let (start, _) = carets(region).nth(first)?;
    let (_, end) = carets(region).nth(last)?;
    Some(Place::Text([start, end]))
}

/// The smallest node that holds a drag, and the bytes of its text that the drag covers.
pub fn dragged(page: &Page, from: Caret, to: Caret) -> Option<(Node<'_>, Range<usize>)> {
    let common = page.node(from.node)?.common_ancestor(page.node(to.node)?);
    let node = if common.is_element() { common } else { common.parent()? };
    let (first, after) = (inked_before(node.region(), from), inked_before(node.region(), to));
    let text = node.text();
    let mut covered =
        text.char_indices().filter(|(_, c)| !c.is_whitespace()).take(after).skip(first);
    let start = covered.next()?;
    let (end, last) = covered.last().unwrap_or(start);
    Some((node, start.0..end + last.len_utf8()))
}

/// Whether a caret lies within a place in a text, its ends included.
pub fn touches(place: &Place, caret: Caret) -> bool {
    let order = |caret: &Caret| (caret.node, caret.offset);
    matches!(place, Place::Text([start, end]) if (order(start)..=order(end)).contains(&order(&caret)))
}

fn inked(text: &str) -> usize {
    text.chars().filter(|c| !c.is_whitespace()).count()
}

fn inked_before(region: Region<'_>, caret: Caret) -> usize {
    carets(region).take_while(|(at, _)| (at.node, at.offset) < (caret.node, caret.offset)).count()
}

/// The positions before and after each character that is not white space.
fn carets(region: Region<'_>) -> impl Iterator<Item = (Caret, Caret)> {
    region.visible_texts().flat_map(|node| {
        let caret = move |offset| Caret { node: node.id(), offset };
        let mut offset = 0;
        node.value().chars().filter_map(move |c| {
            let start = offset;
            offset += c.len_utf16();
            (!c.is_whitespace()).then(|| (caret(start), caret(offset)))
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn a_drag_counts_in_utf16_and_skips_what_nobody_sees() {
        let page =
            Page::from_html("<p>\n  🍵 Tea<script>x()</script>&nbsp; <b>4,50</b> € each").unwrap();
        let caret = |path, offset| Caret { node: page.locate(path).unwrap().id(), offset };
        let (from, to) = (caret("/html/body/p/text()[1]", 6), caret("/html/body/p/text()[3]", 3));
        let (node, span) = dragged(&page, from, to).unwrap();
        assert_eq!(&node.text()[span], "Tea 4,50 €");
    }

    #[test]
    fn the_value_after_a_label_is_outlined_without_the_label() {
        let page = Page::from_html("<p>Phone: 555 01</p>").unwrap();
        let node = page.locate("/html/body/p/text()").unwrap().id();
        let place = of_value(page.root().region().after("Phone:")[0], None);
        assert_eq!(place, Place::Text([7, 13].map(|offset| Caret { node, offset })));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn dragging_over_an_outline_gives_its_text(
            html in "a(é|🍵|b| |\n|<br>|<i>c</i>|<!--x-->){1,12}",
            ends in any::<[prop::sample::Index; 2]>(),
        ) {
            let page = Page::from_html(&format!("<p>{html}</p>")).unwrap();
            let paragraph = page.locate("/html/body/p").unwrap();
            let text = paragraph.text();
            let letters: Vec<_> = text.char_indices().filter(|(_, c)| *c != ' ').collect();
            let [a, b] = ends.map(|end| *end.get(&letters));
            let part = a.min(b).0..a.max(b).0 + a.max(b).1.len_utf8();
            let Place::Text([from, to]) = of_value(paragraph.region(), Some(part.clone())) else {
                panic!("a part is outlined as text");
            };
            let whole = [None, Some(0..text.len())].map(|part| of_value(paragraph.region(), part));
            prop_assert_eq!(&whole[0], &whole[1]);
            let (node, span) = dragged(&page, from, to).unwrap();
            prop_assert_eq!(&node.text()[span], &text[part]);
        }
    }
}
