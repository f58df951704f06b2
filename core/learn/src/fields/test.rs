//! Some of a field's records, with what a rule should and should not find in each.

use std::cell::OnceCell;
use std::rc::Rc;

use wrapsmith_page::{Node, Region};
use wrapsmith_script::Found;

use super::{Task, annotation};
use crate::MarkKind;
use crate::kinship::least_strangeness;
use crate::labels::Label;
use crate::lesson::{Scope, Shown, spread};
use crate::looks::Looks;
use crate::paths::MOST_ROWS;
use crate::vocabulary::Vocabulary;

/// A value at least this odd is worth a second look.
pub(super) const ODD: f32 = 0.45;

/// For each scope of a test, all that a rule finds there.
pub(super) type Values<'p> = [Vec<Found<'p>>];

pub(super) struct Test<'t, 'l, 'p> {
    pub task: &'t Task<'l, 'p>,
    /// Which of the task's scopes, in order.
    pub chosen: Vec<usize>,
    pub scopes: Vec<Scope<'p>>,
    pub wanted: Vec<Vec<&'l Shown<'p>>>,
    pub unwanted: Vec<Vec<&'l Shown<'p>>>,
    pub summary: Rc<Summary<'l, 'p>>,
    pub kin: OnceCell<Vec<Vec<Node<'p>>>>,
}

/// What all of a task's marks show, whichever records are tested.
pub(super) struct Summary<'l, 'p> {
    pub looks: Looks,
    /// What stands before every marked value.
    pub label: Option<Label>,
    /// The label that the author picked, if it does name the marked values.
    pub picked_label: Option<&'l str>,
    /// The outermost elements of some marked values.
    pub marked_items: Vec<Node<'p>>,
    /// The heading of all the marked items of a list, if it names the field.
    own_heading: Option<Node<'p>>,
}

/// The first and the last of a list's items that an example gives. People start at the top, and
/// one who skips items does so to show the end.
pub(super) struct Ends {
    pub first: usize,
    pub last: usize,
    finality: f32,
}

impl Ends {
    /// From 0 to 1: how much the item's position speaks against it.
    pub fn doubt(&self, index: usize) -> f32 {
        match index {
            _ if index < self.first => 1.0,
            _ if index > self.last => self.finality,
            _ => 0.0,
        }
    }
}

/// The outermost element that holds no other text than this node, short of the scope's own.
pub(super) fn item_of<'p>(node: Node<'p>, scope: Region<'p>) -> Node<'p> {
    let map = node.page().text_map();
    let range = map.range(node.region());
    let adds_nothing = |up: &Node<'p>| {
        scope.contains(*up) && up.region() != scope && map.range(up.region()) == range
    };
    let is_list = |up: &Node| matches!(up.name(), "ul" | "ol" | "tbody" | "table" | "dl");
    node.ancestors().take_while(|up| adds_nothing(up) && !is_list(up)).last().unwrap_or(node)
}

impl<'l, 'p> Summary<'l, 'p> {
    fn of(task: &Task<'l, 'p>) -> Self {
        let values: Vec<_> = task
            .marks
            .iter()
            .filter(|placed| placed.mark.kind == MarkKind::Value)
            .copied()
            .collect();
        let texts: Vec<&str> = values.iter().map(|placed| placed.mark.text.as_str()).collect();
        let are_links = values.iter().all(|placed| placed.mark.place.node.is_link());
        let items =
            spread(&values, 8).map(|it| item_of(it.mark.place.node, task.scopes[it.scope].region));
        let marked_items: Vec<Node> = items.collect();
        let mut headings = marked_items
            .iter()
            .filter(|_| task.field.repeats())
            .map(|item| item.region().heading());
        let names_field =
            |heading: &Node| Vocabulary::of(task.field).affinity(&heading.text()) > 0.5;
        let own_heading = headings
            .next()
            .flatten()
            .filter(names_field)
            .filter(|first| headings.all(|it| it == Some(*first)));
        Self {
            looks: Looks::of(&texts, are_links),
            label: annotation::common_label(task, &values),
            picked_label: annotation::picked_label(task, &values),
            marked_items,
            own_heading,
        }
    }
}

impl<'t, 'l, 'p> Test<'t, 'l, 'p> {
    pub fn new(task: &'t Task<'l, 'p>, chosen: Vec<usize>) -> Self {
        Self::with(task, Rc::new(Summary::of(task)), chosen)
    }

    /// The same task on other records.
    pub fn on(&self, chosen: Vec<usize>) -> Self {
        Self::with(self.task, Rc::clone(&self.summary), chosen)
    }

    fn with(task: &'t Task<'l, 'p>, summary: Rc<Summary<'l, 'p>>, chosen: Vec<usize>) -> Self {
        let (mut wanted, mut unwanted) =
            (vec![Vec::new(); chosen.len()], vec![Vec::new(); chosen.len()]);
        for placed in &task.marks {
            match (chosen.binary_search(&placed.scope), placed.mark.kind) {
                (Ok(at), MarkKind::Value) => wanted[at].push(placed.mark),
                (Ok(at), MarkKind::NotValue | MarkKind::NotRecord) => {
                    unwanted[at].push(placed.mark)
                }
                _ => {}
            }
        }
        let scopes = chosen.iter().map(|at| task.scopes[*at]).collect();
        Self { task, scopes, chosen, wanted, unwanted, summary, kin: OnceCell::new() }
    }

    pub fn repeats(&self) -> bool {
        self.task.field.repeats()
    }

    /// No other record can show whether a rule holds.
    pub fn is_alone(&self) -> bool {
        self.task.scopes.iter().all(|scope| scope.is_page())
    }

    /// Of all that a rule finds in a scope, what the field takes.
    pub fn taken<'v>(&self, found: &'v [Found<'p>]) -> &'v [Found<'p>] {
        if self.repeats() { found } else { &found[..found.len().min(1)] }
    }

    pub fn missed(&self, at: usize, found: &[Found<'p>]) -> impl Iterator<Item = &'l Shown<'p>> {
        let taken = self.taken(found);
        self.wanted[at]
            .iter()
            .copied()
            .filter(move |mark| !taken.iter().any(|value| mark.is(value)))
    }

    /// Whether the author has rejected this value. A text that is both wanted and rejected is
    /// wanted as often as it was marked.
    pub fn is_rejected(&self, at: usize, found: &[Found<'p>], index: usize) -> bool {
        let value = &found[index];
        let rejects = |mark: &&Shown<'p>| match value.region {
            Some(region) if mark.is_click() => {
                mark.place.is_in(region) && value.text.contains(&mark.text)
                    || mark.place.node.contains(region.first()) && mark.text.contains(&value.text)
            }
            _ => {
                let allowed =
                    self.wanted[at].iter().filter(|wanted| wanted.text == value.text).count();
                mark.text == value.text
                    && found[..index].iter().filter(|other| other.text == value.text).count()
                        >= allowed
            }
        };
        self.unwanted[at].iter().any(rejects)
    }

    pub fn rejected_count(&self, at: usize, found: &[Found<'p>]) -> usize {
        let indexes = 0..if self.unwanted[at].is_empty() { 0 } else { self.taken(found).len() };
        indexes.filter(|index| self.is_rejected(at, found, *index)).count()
    }

    /// The scopes where the values go against a mark, or are missing or odd.
    pub fn troubled(&self, values: &Values<'p>) -> impl Iterator<Item = usize> {
        let against_marks = |at: &usize| {
            self.missed(*at, &values[*at]).next().is_some()
                || self.rejected_count(*at, &values[*at]) > 0
        };
        let is_suspect = |at: &usize| {
            values[*at].first().is_none_or(|value| self.summary.looks.oddness(&value.text) >= ODD)
        };
        let has_errors = (0..values.len()).any(|at| against_marks(&at));
        (0..values.len())
            .filter(move |at| if has_errors { against_marks(at) } else { is_suspect(at) })
            .map(|at| self.chosen[at])
    }

    pub fn is_shared(&self, values: &Values<'p>) -> bool {
        let first = self
            .scopes
            .iter()
            .zip(values)
            .find_map(|(scope, found)| Some((scope, found.first()?.region?)));
        first.is_some_and(|(scope, region)| {
            let mut own_column = scope.region.cells_below().take(MOST_ROWS);
            !scope.region.contains(region.first())
                && !own_column.any(|cell| cell.contains(region.first()))
        })
    }

    /// For a list that was taught by an example, not by clicks.
    pub fn ends(&self, at: usize, found: &[Found<'p>]) -> Option<Ends> {
        let marks = Some(&self.wanted[at])
            .filter(|marks| self.repeats() && marks.iter().all(|mark| !mark.is_click()))?;
        let first = found.iter().position(|value| marks.iter().any(|mark| mark.is(value)))?;
        let last =
            marks.iter().filter_map(|mark| found.iter().position(|value| mark.is(value))).max()?;
        let finality = match marks.len() {
            marked if last - first >= marked || marked > 3 => 1.0,
            3 => 0.3,
            _ => 0.0,
        };
        Some(Ends { first, last, finality })
    }

    /// Some marked items as a rule finds them, which may be in another copy of the list than the marks are.
    pub fn models(&self, values: &Values<'p>) -> Vec<Node<'p>> {
        let in_scope = |at: usize| {
            let found =
                move |mark: &&Shown<'p>| values[at].iter().find(|value| mark.is(value))?.region;
            spread(&self.wanted[at], 8)
                .filter_map(found)
                .map(move |region| item_of(region.first(), self.scopes[at].region))
        };
        let models: Vec<Node> = (0..values.len()).flat_map(in_scope).take(8).collect();
        if models.is_empty() { self.summary.marked_items.clone() } else { models }
    }

    /// From -1 to 1: how much an unmarked item of a list belongs with the models.
    pub fn item_worth(&self, models: &[Node<'p>], scope: Scope<'p>, region: Region<'p>) -> f32 {
        let item = item_of(region.first(), scope.region);
        let is_subheading =
            !models.iter().any(|marked| is_subheading(*marked)) && is_subheading(item);
        let ends_section = |own: Node<'p>| {
            item.region()
                .heading()
                .is_some_and(|other| other.name() == own.name() && other.text() != own.text())
        };
        let is_elsewhere = self.summary.own_heading.is_some_and(ends_section);
        0.5 - 1.1 * least_strangeness(item, models.iter().copied())
            - f32::from(is_subheading || is_elsewhere)
    }
}

/// A short text that is all in bold or a heading, or that ends in a colon.
fn is_subheading(item: Node<'_>) -> bool {
    let text = item.page().text_map().text_of(item.region());
    let is_set_off = |text: Node| {
        let mut around = text.ancestors().take_while(|up| item.contains(*up));
        around.any(|up| up.is_heading() || matches!(up.name(), "b" | "strong"))
    };
    (1..80).contains(&text.len())
        && (text.ends_with(':') || item.region().visible_texts().all(is_set_off))
}
