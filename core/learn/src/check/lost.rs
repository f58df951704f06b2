//! Does the page hold more records, or more items of a field, than the rules took?

use std::collections::HashSet;

use wrapsmith_page::{Name, Node};

use super::{
    Case, Symptom, SymptomKind,
    reading::{Column, Reading, element_of},
    values::form,
};
use crate::{kinship::furniture_around, lesson::spread, outcome::quoted};

/// How many of the taken ones a stray is compared with.
const MODELS: usize = 4;
/// How far up two look-alikes may have their common ancestor.
const KINSHIP: usize = 5;

/// A look-alike that was not taken.
pub(super) struct Stray<'p> {
    node: Node<'p>,
    /// Its markup and that around it, up to where it parts from the taken ones: `ul.ads li`.
    pub kind: String,
}

pub(super) fn check(case: Case) -> Option<Symptom> {
    let (taken, lost) = (case.column.items.len(), all(case));
    let (example, lost) = (quoted(&lost.first()?.text()), lost.len());
    let text = format!("{taken} found, but the page has {lost} more like them, such as {example}");
    Some(case.symptom(SymptomKind::Lost, text))
}

pub(super) fn all<'p>(Case { reading, column, portrait, .. }: Case<'_, 'p>) -> Vec<Node<'p>> {
    if !portrait.repeats || portrait.is_block && (reading.has_refused || !reading.is_list) {
        return Vec::new();
    }
    let mut strays = strays(reading, column, portrait.is_block);
    strays.retain(|stray| !portrait.left_out.contains(&stray.kind));
    // Running text has many asides that look like its paragraphs.
    if strays.len() < if portrait.is_block { 1 } else { 2.max(column.items.len() / 4) } {
        return Vec::new();
    }
    let is_aside = |node| furniture_around(node) > 0.0;
    if !column.regions().take(1).any(|region| is_aside(region.first())) {
        strays.retain(|stray| !is_aside(stray.node));
    }
    strays.into_iter().map(|stray| stray.node).collect()
}

pub(super) fn strays<'p>(
    reading: &Reading<'p>,
    column: &Column<'p>,
    is_block: bool,
) -> Vec<Stray<'p>> {
    let mut taken: Vec<_> = column.regions().collect();
    let mut models: Vec<_> = spread(&taken, MODELS).copied().collect();
    models.retain(|model| model.first().is_element() || !model.is_run());
    let models: Vec<_> = models.into_iter().map(element_of).collect();
    if !is_block {
        // What another field takes is not lost.
        let others = reading.columns.iter().filter(|other| other.parent == column.parent);
        taken = others.flat_map(Column::regions).collect();
    }
    taken.sort();

    let mut outlines = Vec::new();
    let mut strays: Vec<Stray> = Vec::new();
    for node in candidates(&models, is_block) {
        let next = taken.partition_point(|region| region.first() < node);
        let is_taken = taken[..next].last().is_some_and(|region| region.contains(node))
            || taken.get(next).is_some_and(|region| node.contains(region.first()));
        if is_taken || strays.last().is_some_and(|stray| stray.node.contains(node)) {
            continue;
        }
        let Some(model) = models.iter().find(|model| is_kin(node, **model, is_block)) else {
            continue;
        };
        if outlines.is_empty() {
            outlines = models.iter().map(|model| Outline::of(*model)).collect();
        }
        if Outline::of(node).is_among(&outlines, is_block) {
            strays.push(Stray { node, kind: kind_of(node, *model) });
        }
    }
    if !strays.is_empty() {
        // A second copy of what was taken adds nothing.
        let texts: HashSet<_> = column.regions().map(|region| element_of(region).text()).collect();
        strays.retain(|stray| !texts.contains(&stray.node.text()));
    }
    strays
}

/// In order, the elements with the models' tag near them. For records, those on the whole page, and any sibling.
fn candidates<'p>(models: &[Node<'p>], is_block: bool) -> Vec<Node<'p>> {
    let (Some(first), Some(last)) = (models.first(), models.last()) else { return Vec::new() };
    let near = first
        .ancestors()
        .nth(KINSHIP - 1)
        .filter(|_| !is_block)
        .map(|it| it.common_ancestor(*last));
    let tag = Name::new(first.name());
    let mut found: Vec<_> =
        near.unwrap_or(first.page().root()).region().descendants_named(&tag).collect();
    if is_block {
        let mut parents: Vec<_> = models.iter().filter_map(|model| model.parent()).collect();
        parents.dedup();
        found.extend(
            parents
                .into_iter()
                .flat_map(Node::children)
                .filter(|it| it.is_element() && !it.is(&tag)),
        );
        found.sort();
    }
    found
}

/// A sibling, a cousin in a like list, or for a record an element of the same class anywhere.
fn is_kin<'p>(node: Node<'p>, model: Node<'p>, is_block: bool) -> bool {
    let class = Node::class_attribute;
    if node.parent() == model.parent()
        || is_block && !class(node).is_empty() && class(node) == class(model)
    {
        return true;
    }
    let pairs = node.self_and_ancestors().zip(model.self_and_ancestors()).take(KINSHIP + 1);
    let apart =
        pairs.clone().take_while(|(ours, theirs)| ours != theirs && ours.is_named_like(*theirs));
    pairs.clone().nth(apart.clone().count()).is_some_and(|(ours, theirs)| ours == theirs)
        && apart.filter(|(ours, theirs)| class(*ours) != class(*theirs)).count() <= 1
}

fn kind_of<'p>(node: Node<'p>, model: Node<'p>) -> String {
    let step = |part: Node| {
        let classes = part.classes().filter(|class| !class.contains(|c: char| c.is_ascii_digit()));
        [part.name()].into_iter().chain(classes.take(2)).collect::<Vec<_>>().join(".")
    };
    let own = node.self_and_ancestors().take_while(|part| !part.contains(model));
    let mut steps: Vec<_> = own.take(KINSHIP).map(step).collect();
    steps.reverse();
    steps.join(" ")
}

/// What an element holds, without regard to class names.
#[derive(Default)]
struct Outline {
    /// Sets of hashes, as bits.
    tags: u64,
    forms: u64,
    texts: usize,
    bytes: usize,
    has_digits: bool,
    has_link: bool,
    /// All of its text is that of links, as in a menu.
    is_all_links: bool,
}

impl Outline {
    fn of(element: Node<'_>) -> Self {
        let bit = |text: &str| {
            1 << (text
                .bytes()
                .fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
                % 61)
        };
        let mut outline = Self { tags: bit(element.name()), is_all_links: true, ..Self::default() };
        let mut link = Some(element).filter(|it| it.name() == "a");
        for node in element.descendants().take(300) {
            if node.is_element() {
                outline.tags |= bit(node.name());
                link = if node.name() == "a" { Some(node) } else { link };
            } else if node.is_visible_text() {
                let text = node.value().trim();
                outline.forms |= bit(&form(text));
                outline.texts += 1;
                outline.bytes += text.len();
                outline.has_digits |= text.bytes().any(|byte| byte.is_ascii_digit());
                outline.is_all_links &= link.is_some_and(|link| link.contains(node));
            }
        }
        Self { has_link: link.is_some(), ..outline }
    }

    fn is_among(&self, models: &[Self], is_block: bool) -> bool {
        let within = |measure: fn(&Self) -> usize, slack: usize| {
            models.iter().any(|model| measure(model) <= slack * measure(self))
                && models.iter().any(|model| measure(self) <= slack * measure(model))
        };
        let shares = |has: fn(&Self) -> bool| models.iter().any(|model| has(model) == has(self));
        let overlap = |a: u64, b: u64| {
            2.0 * (a & b).count_ones() as f32 / (a.count_ones() + b.count_ones()) as f32
        };
        let is_built_alike = |model: &Self| {
            let (tags, forms) = (overlap(self.tags, model.tags), overlap(self.forms, model.forms));
            tags >= 0.6 && (forms >= 0.6 || !is_block)
                || is_block && forms >= 0.8 && self.forms.count_ones() > 1
        };
        self.texts > 0
            && within(|it| it.bytes, 3)
            && shares(|it| it.is_all_links)
            && models.iter().any(is_built_alike)
            && (!is_block
                || within(|it| it.texts, 2)
                    && (self.has_digits || shares(|it| it.has_digits))
                    && (self.has_link || shares(|it| it.has_link)))
    }
}
