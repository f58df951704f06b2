//! Small changes that might mend a rule. Each is only a guess until it has been run.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use wrapsmith_page::{Node, Region, collapse_whitespace};

use super::loss::{Loss, Part};
use super::setting::Setting;
use crate::Span;
use crate::xpath::axis::Axis;
use crate::xpath::tree::{ExprKind, NodeTest, Step};

pub(super) type Edit = (Span, String);

/// From 0 to 1. Words less alike than this are no slip of the pen, nor a new wording.
const LEAST_LIKENESS: f64 = 0.55;
const MOST_GUESSES: usize = 4;
const LONGEST_WORD: usize = 60;
/// Enough to hold the word that was meant, on a page of any size.
const MOST_NODES: usize = 20_000;

static STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"'[^']+'|"[^"]+""#).expect("a valid pattern"));
static CSS_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\w-]+").expect("a valid pattern"));

impl<'p> Setting<'p> {
    /// Likeliest first.
    pub fn edits_for(&self, loss: &Loss<'_, 'p>) -> Vec<Edit> {
        match loss.part {
            Part::Step(step) => {
                let mut edits = self.renamed(step, &loss.left, LEAST_LIKENESS);
                edits.extend(self.deeper(step));
                // What the predicates pick out is the same thing under any name.
                if !step.predicates.is_empty() && !step.is_positional() {
                    edits.extend(self.renamed(step, &loss.left, 0.0));
                }
                let is_leaf = |it: &Region| it.children().all(|child| !child.first().is_element());
                if step.axis != Axis::Attribute && loss.left.iter().all(is_leaf) {
                    edits.extend(self.without(step));
                }
                edits
            }
            Part::Predicate(predicate, _) if matches!(predicate.expr.kind, ExprKind::Number(_)) => {
                Vec::new()
            }
            Part::Predicate(_, step) => {
                let mut edits = self.reworded(&loss.span, &loss.left);
                let name = step.and_then(|step| self.name_of(step));
                edits.extend(step.and_then(|step| self.deeper(step)));
                edits.extend(name.map(|name| (name, "*".into())));
                edits
            }
            Part::Call => self.reworded(&loss.span, &loss.left),
        }
    }

    /// Each string in `span` with one of the page's own words in its place.
    pub fn reworded(&self, span: &Span, around: &[Region<'p>]) -> Vec<Edit> {
        let (code, words) = (self.text(span), words_in(around));
        let strings = STRING.find_iter(code).map(|it| it.start() + 1..it.end() - 1);
        let parts = strings.flat_map(|string| match code[..string.start - 1].ends_with("css(") {
            true => (CSS_NAME.find_iter(&code[string.clone()]))
                .map(|name| string.start + name.start()..string.start + name.end())
                .collect(),
            false => vec![string],
        });
        let guesses = parts.flat_map(|part| {
            let place = span.start + part.start..span.start + part.end;
            let alike = ranked(&code[part], words.iter().map(String::as_str), LEAST_LIKENESS);
            alike.into_iter().map(move |word| (place.clone(), word))
        });
        guesses.collect()
    }

    fn renamed(&self, step: &Step, from: &[Region<'p>], least: f64) -> Vec<Edit> {
        let Some(span) = self.name_of(step) else { return Vec::new() };
        let named = |node: Node<'p>| -> Vec<Node<'p>> {
            match step.axis {
                Axis::Attribute => node.attributes().collect(),
                _ => node.is_element().then_some(node).into_iter().collect(),
            }
        };
        let nodes: Vec<Node<'p>> = match step.axis {
            Axis::Attribute => from.iter().flat_map(|it| it.nodes()).take(MOST_NODES).collect(),
            _ => nodes_in(from).collect(),
        };
        let names: BTreeSet<&str> = nodes.into_iter().flat_map(named).map(Node::name).collect();
        let alike = ranked(self.text(&span), names, least);
        alike.into_iter().map(|name| (span.clone(), name)).collect()
    }

    /// The step as one that looks at any depth.
    fn deeper(&self, step: &Step) -> Option<Edit> {
        let start = step.span.start;
        let is_first = !self.text(&(0..start)).trim_end().ends_with('/');
        (matches!(step.axis, Axis::Child | Axis::Attribute)
            && !self.text(&step.span).starts_with('/'))
        .then(|| (start..start, if is_first { ".//" } else { "/" }.into()))
    }

    /// The path without a step that goes below the text.
    fn without(&self, step: &Step) -> Option<Edit> {
        let before = self.text(&(0..step.span.start)).strip_suffix('/')?;
        Some((before.len()..step.span.end, String::new()))
    }

    fn name_of(&self, step: &Step) -> Option<Span> {
        let NodeTest::Name(name) = &step.test else { return None };
        let head = self.head_of(step);
        Some(head.start + self.text(&head).strip_suffix(name.as_str())?.len()..head.end)
    }
}

fn nodes_in<'p>(regions: &[Region<'p>]) -> impl Iterator<Item = Node<'p>> {
    let with_descendants = |node: Node<'p>| [node].into_iter().chain(node.descendants());
    regions.iter().flat_map(|it| it.nodes()).flat_map(with_descendants).take(MOST_NODES)
}

/// What a rule could quote: classes, other attributes' values, labels and column headings.
fn words_in(regions: &[Region<'_>]) -> BTreeSet<String> {
    let (mut words, mut headings) = (HashSet::new(), HashSet::new());
    for node in nodes_in(regions) {
        words.extend(node.classes().chain(node.attributes().map(Node::value)).chain([node.name()]));
        if node.is_visible_text() {
            words.extend(node.value().split_inclusive([':', '：']).next());
        } else if node.is_cell() && headings.len() < 200 {
            headings.extend(node.column_headings().map(Node::id));
        }
    }
    let page = regions.first().map(|region| region.page());
    let headings = headings.into_iter().filter_map(|id| Some(page?.node(id)?.text()));
    let words = words.into_iter().filter(|word| word.len() < 8 * LONGEST_WORD);
    let words = words.map(collapse_whitespace).chain(headings);
    words.filter(|word| word.len() <= LONGEST_WORD && !word.contains(['\'', '"'])).collect()
}

fn ranked<'w>(word: &str, known: impl IntoIterator<Item = &'w str>, least: f64) -> Vec<String> {
    let others = known.into_iter().filter(|other| *other != word && !other.is_empty());
    let mut alike: Vec<_> = others.map(|other| (likeness(word, other), other)).collect();
    alike.retain(|(likeness, _)| *likeness >= least);
    alike.sort_by(|a, b| b.0.total_cmp(&a.0));
    let most = if least > 0.0 { MOST_GUESSES } else { 3 * MOST_GUESSES };
    alike.into_iter().take(most).map(|(_, other)| other.into()).collect()
}

/// From 0 to 1. `price` is like `pirce`, and somewhat like `price-now`.
pub(super) fn likeness(one: &str, other: &str) -> f64 {
    let [one, other] = [one, other].map(|it| it.trim_end_matches([':', ' ']).to_lowercase());
    let (short, long) = if one.len() < other.len() { (&one, &other) } else { (&other, &one) };
    let share = short.len() as f64 / long.len().max(1) as f64;
    if short.len() >= 3 && long.contains(&**short) {
        return LEAST_LIKENESS + (1.0 - LEAST_LIKENESS) * share;
    }
    let length = one.chars().count().max(other.chars().count()).max(1);
    if share < 0.5 { 0.0 } else { 1.0 - strsim::osa_distance(&one, &other) as f64 / length as f64 }
}
