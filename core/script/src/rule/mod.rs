//! A rule's body, and how it turns a record into values.

mod column;
pub(crate) mod date;
mod digits;
mod expectation;
pub(crate) mod filter;
mod footnotes;
mod found;
mod link;
pub(crate) mod markup;
mod notes;
pub(crate) mod number;
mod parts;

use std::ops::ControlFlow::{Break, Continue};

use wrapsmith_page::Region;

pub(crate) use expectation::{Expected, shortfall};
pub use found::Found;
pub(crate) use found::Origin;
pub(crate) use link::{Pager, Turn};
pub(crate) use notes::Notes;
pub use parts::{RuleParts, SourceParts};

use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::Cursor;
use crate::trace::{self, Event};
use crate::xpath::tree::{Expr, Type};
use crate::xpath::{Allowance, Bound, Focus, Session, Value};
use filter::Filter;

/// What stands right of a rule's `=`, such as `h3/a => match('x') else h2 annotation "Name"`.
#[derive(Clone, Debug)]
pub struct RuleBody {
    pub(crate) sources: Vec<Source>,
    pub(crate) annotation: Option<Annotation>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub expr: Expr,
    pub filters: Vec<Filter>,
}

#[derive(Clone, Debug)]
pub(crate) struct Annotation {
    pub label: String,
    pub span: Span,
}

/// What `=> number` makes of a text that has no column to settle its spelling.
pub(crate) fn plain_number(text: &str) -> Option<String> {
    number::read(text, None, &mut column::Column::default()).ok()
}

impl RuleBody {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Cursor::parse_rule_body(text)
    }

    /// The label that a value must have.
    pub fn annotation(&self) -> Option<&str> {
        self.annotation.as_ref().map(|annotation| annotation.label.as_str())
    }

    /// The values in one record: all of them if the field `repeats`, else at most one.
    /// Outside a script, parameters are empty.
    pub fn values<'p>(&self, record: Region<'p>, repeats: bool) -> Vec<Found<'p>> {
        let session = Session::default();
        Notes::settled(false, |notes| self.evaluate(session.at(record), repeats, notes))
    }

    /// All the values in one record, and what its filters could not read.
    pub fn values_and_faults<'p>(&self, record: Region<'p>) -> (Vec<Found<'p>>, Vec<String>) {
        let session = Session::default();
        Notes::settled(false, |notes| {
            let values = self.evaluate(session.at(record), true, notes);
            notes.faults.extend(session.allowance.excess().map(|excess| excess.to_string()));
            (values, std::mem::take(&mut notes.faults))
        })
    }

    /// All the values in each of one page's records, which share their searches as in a run.
    pub fn values_in_each<'p>(
        &self,
        records: impl Iterator<Item = Region<'p>>,
    ) -> Vec<Vec<Found<'p>>> {
        let session = Session::default();
        let values =
            |record| Notes::settled(false, |notes| self.evaluate(session.at(record), true, notes));
        records.map(values).collect()
    }

    pub(crate) fn reads_page(&self) -> bool {
        self.sources.iter().any(|source| source.expr.reads_page())
    }

    /// The expression, if the body is nothing more.
    pub(crate) fn bare(&self) -> Option<&Expr> {
        match (&self.sources[..], &self.annotation) {
            ([Source { expr, filters }], None) if filters.is_empty() => Some(expr),
            _ => None,
        }
    }

    /// What `let` makes of the body: the value of a bare expression, or else the first text.
    pub(crate) fn bound<'e, 'p>(&'e self, focus: Focus<'e, 'p>, notes: &mut Notes) -> Bound<'p> {
        match self.bare().map(|expr| focus.value(expr)) {
            Some(Value::Nodes(nodes)) => Bound::Nodes(nodes.into()),
            Some(other) => Bound::Text(other.into_text().into_owned()),
            None => {
                let first = self.evaluate(focus, false, notes).pop();
                Bound::Text(first.map(|found| found.text).unwrap_or_default())
            }
        }
    }

    pub(crate) fn evaluate<'e, 'p>(
        &'e self,
        focus: Focus<'e, 'p>,
        repeats: bool,
        notes: &mut Notes,
    ) -> Vec<Found<'p>> {
        let mut yields =
            self.sources.iter().map(|source| self.evaluate_source(source, focus, repeats, notes));
        yields.find(|values| !values.is_empty()).unwrap_or_default()
    }

    /// For an element that holds no text: whether the rule finds anything, even a node without text.
    pub(crate) fn presence<'e, 'p>(
        &'e self,
        focus: Focus<'e, 'p>,
        repeats: bool,
        notes: &mut Notes,
    ) -> Vec<Found<'p>> {
        let presence_by = |source: &'e Source| {
            if !source.filters.is_empty() || self.annotation.is_some() {
                return self.evaluate_source(source, focus, repeats, notes);
            }
            trace::record_path(&source.expr, focus, repeats, notes);
            match focus.value(&source.expr) {
                Value::Nodes(nodes) => nodes
                    .into_iter()
                    .take(if repeats { usize::MAX } else { 1 })
                    .map(Found::on_page)
                    .collect(),
                other => other.is_true().then(|| Found::computed("")).into_iter().collect(),
            }
        };
        self.sources.iter().map(presence_by).find(|values| !values.is_empty()).unwrap_or_default()
    }

    fn evaluate_source<'e, 'p>(
        &'e self,
        source: &'e Source,
        focus: Focus<'e, 'p>,
        repeats: bool,
        notes: &mut Notes,
    ) -> Vec<Found<'p>> {
        let streamed = source.filters.iter().take_while(|filter| filter.is_per_value()).count();
        let (per_value, on_all) = source.filters.split_at(streamed);
        let wants_all = repeats || !on_all.iter().all(Filter::is_default);
        trace::record_path(&source.expr, focus, wants_all, notes);

        let mut values = Vec::with_capacity(1);
        let (mut batch, mut bytes, allowance) = (Vec::new(), 0, &focus.session.allowance);
        let mut offer = |value: Found<'p>| {
            if value.text.is_empty() && !per_value.first().is_some_and(Filter::reads_node) {
                return Continue(());
            }
            let faults = notes.faults.len();
            let is_first = values.is_empty();
            if per_value.is_empty() {
                bytes += value.text.len();
                values.push(value);
            } else {
                batch.push(value);
                apply(per_value, &mut batch, allowance, notes);
                bytes += batch.iter().map(|value| value.text.len()).sum::<usize>();
                values.append(&mut batch);
            }
            if !allowance.fits(values.len(), bytes) {
                values.clear();
                return Break(());
            }
            if is_first
                && values.first().is_some_and(|first| !self.has_label(first, focus.region, notes))
            {
                notes.faults.truncate(faults);
                values.clear();
                bytes = 0;
                return if wants_all { Break(()) } else { Continue(()) };
            }
            if wants_all || values.is_empty() { Continue(()) } else { Break(()) }
        };
        let _ = match source.expr.result_type() {
            Type::Nodes => {
                focus.each_in_order(&source.expr, &mut |region| offer(Found::on_page(region)))
            }
            _ => offer(computed(&source.expr, focus)),
        };
        apply(on_all, &mut values, allowance, notes);
        if !repeats {
            values.truncate(1);
        }
        values
    }

    fn has_label(&self, value: &Found<'_>, record: Region<'_>, notes: &mut Notes) -> bool {
        let Some(Annotation { label, span }) =
            self.annotation.as_ref().filter(|_| value.origin != Origin::Constant)
        else {
            return true;
        };
        // Computed text has no place of its own, so the record must hold the label.
        let found = value.region.map_or_else(
            || record.text().contains(label.as_str()),
            |region| region.is_labelled(label),
        );
        notes.record(span, || Event::Label { label: label.clone(), found });
        found
    }
}

fn computed<'e, 'p>(expr: &'e Expr, focus: Focus<'e, 'p>) -> Found<'p> {
    let text = match focus.value(expr) {
        Value::Number(number) if number.is_nan() => "".into(),
        other => other.into_text(),
    };
    if expr.reads_page() { Found::computed(&text) } else { Found::constant(text.into_owned()) }
}

fn apply(
    filters: &[Filter],
    values: &mut Vec<Found<'_>>,
    allowance: &Allowance,
    notes: &mut Notes,
) {
    let texts = |values: &[Found<'_>]| values.iter().map(|value| value.text.clone()).collect();
    for filter in filters {
        let before = if notes.is_tracing() { texts(values) } else { Vec::new() };
        filter.apply(values, allowance, notes);
        notes.record(&filter.span, || Event::Filter { before, after: texts(values) });
    }
}
