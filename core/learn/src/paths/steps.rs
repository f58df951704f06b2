//! The ways to name one node in one step of a path.

use wrapsmith_page::{Node, NodeKind};
use wrapsmith_script::literal;

use super::{Hints, Proposal, cheapest};
use crate::looks::file_ending;
use crate::names::{Naming, naming, steady_part, words};

/// Attributes that exist to say what an element is.
const NAMING_ATTRIBUTES: &[&str] =
    &["itemprop", "property", "name", "rel", "role", "headers", "aria-label", "itemtype"];
/// A `data-` attribute with one of these words names its element; others hold its data.
const NAMING_WORDS: &[&str] =
    &["test", "testid", "qa", "cy", "component", "field", "label", "th", "role"];
const LONGEST_NAME: usize = 48;
const LONGEST_CUED_TEXT: usize = 160;

/// A condition that says what a node is.
pub(super) struct Condition<'p> {
    pub proposal: Proposal,
    pub basis: Basis<'p>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis<'p> {
    Class(&'p str),
    /// The whole value of an attribute.
    Attribute,
    Other,
}

impl Condition<'_> {
    fn other(proposal: Proposal) -> Self {
        Self { proposal, basis: Basis::Other }
    }

    pub fn on(&self, test: &str) -> Proposal {
        Proposal::new(format!("{test}[{}]", self.proposal.text), self.proposal.cost)
    }
}

/// The steps that name a node by what it is, never by where it is.
pub(crate) fn named(node: Node<'_>, hints: &Hints) -> Vec<Proposal> {
    named_with_best(node, hints).0
}

/// As [`named`], and the condition of the first step if it has one.
pub(super) fn named_with_best<'p>(
    node: Node<'p>,
    hints: &Hints,
) -> (Vec<Proposal>, Option<Condition<'p>>) {
    let (test, conditions) = (node.node_test(), conditions(node, hints));
    let mut steps: Vec<Proposal> = conditions.iter().map(|it| it.on(&test)).collect();
    let best = steps.iter().zip(conditions).min_by(|a, b| Proposal::by_cost(a.0, b.0));
    let best = best.map(|(step, condition)| (step.clone(), condition));
    let wanted_title = hints.vocabulary.affinity("title");
    match node.name() {
        "h1" => steps.push(Proposal::new("h1", 0.6 - 0.6 * wanted_title)),
        "h2" | "h3" | "h4" if !hints.is_alone => {
            steps.push(Proposal::new(test, 0.8 - 0.3 * wanted_title))
        }
        "article" | "main" | "time" | "address" | "caption" | "blockquote" | "cite"
        | "figcaption" | "dd" | "dt" => {
            steps.push(Proposal::new(test, if hints.is_alone { 1.4 } else { 0.7 }));
        }
        _ => {}
    }
    let steps = cheapest(steps, 4);
    let best = best.filter(|(step, _)| steps.first() == Some(step));
    (steps, best.map(|(_, condition)| condition))
}

/// Conditions that hold for the node and say what it is.
pub(crate) fn predicates(node: Node<'_>, hints: &Hints) -> Vec<Proposal> {
    conditions(node, hints).into_iter().map(|condition| condition.proposal).collect()
}

fn conditions<'p>(node: Node<'p>, hints: &Hints) -> Vec<Condition<'p>> {
    let mut found: Vec<Condition> = cued(node, hints).into_iter().map(Condition::other).collect();
    if node.kind() == NodeKind::Element {
        found.extend(by_class(node, hints).chain(by_sole_class(node, hints)));
        found.extend(node.attributes().filter_map(|attribute| by_attribute(attribute, hints)));
        found.extend(
            by_link(node).into_iter().chain(by_row_heading(node, hints)).map(Condition::other),
        );
        let headings =
            node.column_headings().filter(|_| node.is_cell()).filter_map(|cell| column_name(cell));
        found.extend(
            headings
                .map(|heading| Proposal::new(format!("column({})", literal(&heading)), 0.4))
                .map(Condition::other),
        );
    }
    found
}

pub(super) fn column_name(cell: Node<'_>) -> Option<String> {
    let text = cell.text();
    let is_wording =
        text.contains(char::is_alphabetic) && text.chars().filter(char::is_ascii_digit).count() < 2;
    // A heading in a plain cell may be the first record's value.
    let is_declared =
        cell.name() == "th" || cell.ancestors().nth(1).is_some_and(|group| group.name() == "thead");
    let row_is_worded = || cell.parent().is_some_and(|row| !row.text().contains(char::is_numeric));
    (is_wording && text.len() <= LONGEST_NAME && (is_declared || row_is_worded())).then_some(text)
}

fn name_cost(name: &str, hints: &Hints) -> Option<f32> {
    let affinity = hints.vocabulary.affinity(name);
    // Of two names that both fit, the one that says nothing else is the better.
    let wordiness = 0.01 * words(name).count() as f32;
    match naming(name) {
        _ if name.len() > LONGEST_NAME => None,
        Naming::Meaningful => Some(0.8 - 0.6 * affinity + wordiness * (2.0 * affinity - 1.0)),
        Naming::Presentational => Some(1.7 - affinity),
        Naming::Unsteady => None,
    }
}

fn by_part(attribute: &str, name: &str, hints: &Hints) -> Option<Proposal> {
    let part = steady_part(name)?;
    Some(Proposal::new(
        format!("contains(@{attribute}, {})", literal(part)),
        name_cost(part, hints)? + 0.3,
    ))
}

fn by_class<'p>(node: Node<'p>, hints: &Hints) -> impl Iterator<Item = Condition<'p>> {
    node.classes().take(12).enumerate().filter_map(|(at, class)| match name_cost(class, hints) {
        Some(cost) => {
            let text = format!("has-class({})", literal(class));
            Some(Condition {
                proposal: Proposal::new(text, cost + 0.02 * at as f32),
                basis: Basis::Class(class),
            })
        }
        None => by_part("class", class, hints).map(Condition::other),
    })
}

/// Tells `class="list"` from `class="list special"`.
fn by_sole_class<'p>(node: Node<'p>, hints: &Hints) -> Option<Condition<'p>> {
    let class = node
        .attribute("class")
        .filter(|class| !class.is_empty() && !class.contains(char::is_whitespace))?;
    let proposal =
        Proposal::new(format!("@class={}", literal(class)), name_cost(class, hints)? + 0.45);
    Some(Condition { proposal, basis: Basis::Attribute })
}

fn by_attribute<'p>(attribute: Node<'p>, hints: &Hints) -> Option<Condition<'p>> {
    let (name, value) = (attribute.name(), attribute.value());
    let extra = match name {
        "itemprop" | "property" => -0.15,
        "id" => -0.05,
        _ if NAMING_ATTRIBUTES.contains(&name) => 0.2,
        _ if !name.starts_with("data-") || attribute.is_link() => return None,
        _ if words(name).any(|word| NAMING_WORDS.contains(&word))
            || hints.vocabulary.affinity(value) > 0.0 =>
        {
            0.3
        }
        _ => 1.3,
    };
    let is_word = value.contains(char::is_alphabetic) && !matches!(value, "true" | "false");
    if !is_word || attribute.node_test().contains('*') || echoes_content(attribute) {
        return None;
    }
    match name_cost(value, hints).filter(|_| !value.contains(|c: char| c.is_ascii_digit())) {
        Some(cost) => {
            let proposal =
                Proposal::new(format!("@{name}={}", literal(value)), (cost + extra).max(0.05));
            Some(Condition { proposal, basis: Basis::Attribute })
        }
        None => by_part(name, value, hints).map(|part| Condition::other(part.dearer(extra))),
    }
}

/// Whether the value is made from its element's own text, as a heading's anchor is.
fn echoes_content(attribute: Node<'_>) -> bool {
    let letters = |text: &str| {
        text.chars().filter(|c| c.is_alphabetic()).take(12).collect::<String>().to_lowercase()
    };
    let text = attribute
        .parent()
        .map_or("", |element| element.page().text_map().text_of(element.region()));
    text.len() <= LONGEST_CUED_TEXT && letters(text) == letters(attribute.value())
}

/// A row by the heading cell that it starts with.
fn by_row_heading(row: Node<'_>, hints: &Hints) -> Option<Proposal> {
    let mut cells = row.children().filter(|cell| cell.is_cell());
    let heading = cells
        .next()
        .filter(|cell| cell.name() == "th" && cells.any(|cell| cell.name() == "td"))
        .and_then(column_name)?;
    let cost = 0.9 - 0.5 * hints.vocabulary.affinity(&heading);
    Some(Proposal::new(format!("visible-text(th) = {}", literal(&heading)), cost))
}

/// A link by the kind of address that it has.
fn by_link(node: Node<'_>) -> Vec<Proposal> {
    let Some(link) = node.attribute("href") else { return Vec::new() };
    let path = link
        .split_once("//")
        .map_or(link, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    let folders = path.rsplit_once(['/', '?', ':']).map_or("", |(folders, _)| folders).split('/');
    let is_word = |part: &&str| {
        part.len() > 2 && part.chars().all(|c| c.is_ascii_alphabetic() || "-_.".contains(c))
    };
    let ending =
        Some(file_ending(link)).filter(|ending| !ending.is_empty()).map(|ending| (ending, 0.9));
    let parts =
        ending.into_iter().chain(folders.filter(is_word).take(3).map(|folder| (folder, 1.1)));
    parts
        .map(|(part, cost)| Proposal::new(format!("contains(@href, {})", literal(part)), cost))
        .collect()
}

fn cued(node: Node<'_>, hints: &Hints) -> Vec<Proposal> {
    let text = node.page().text_map().text_of(node.region());
    let by_cue = |cue: &String| {
        let doubt = if cue.ends_with(':') {
            1.1
        } else if hints.is_alone {
            1.9
        } else {
            1.4
        };
        let cost = doubt * (1.0 - 0.55 * hints.vocabulary.affinity(cue));
        Proposal::new(format!("contains(., {})", literal(cue)), cost)
    };
    // Every `div` around this one holds the words too.
    let nests = hints.is_alone && node.name() == "div";
    let is_short = text.len() <= LONGEST_CUED_TEXT && !nests || node.kind() == NodeKind::Text;
    hints.cues.iter().filter(|cue| is_short && text.contains(cue.as_str())).map(by_cue).collect()
}

/// The steps that name a node by its position; none if it has no sibling of its kind.
pub(super) fn positioned(node: Node<'_>, siblings: &[Node<'_>], hints: &Hints) -> Vec<Proposal> {
    let Some(at) =
        siblings.iter().position(|sibling| *sibling == node).filter(|_| siblings.len() > 1)
    else {
        return Vec::new();
    };
    let cost = match () {
        () if hints.is_alone || hints.repeats && !node.is_cell() => 1.2,
        () if node.is_cell() => 0.55,
        () => 0.6,
    };
    let test = node.node_test();
    let mut steps =
        vec![Proposal::new(format!("{test}[{}]", at + 1), cost + 0.03 * at.min(20) as f32)];
    if at + 1 == siblings.len() {
        steps.push(Proposal::new(format!("{test}[last()]"), cost + 0.3));
    }
    steps
}
