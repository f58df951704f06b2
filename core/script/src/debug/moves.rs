//! Stepping, and running to a break.

use std::collections::BTreeSet;

use wrapsmith_schema::FieldPath;

use super::Debugger;
use crate::trace::Event;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// To the very next step.
    In,
    /// To the next step that is no part of a later rule or record of this level.
    Over,
    /// To the result of this rule, or from there to the end of this record.
    Out,
    Back,
    /// To the next break, and round to the first.
    Continue,
    /// To the last break before this step.
    Reverse,
    Record(usize),
    /// To the next run of a field's rule, and round to the first.
    Rule(FieldPath),
}

/// Where [`Move::Continue`] and [`Move::Reverse`] stop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Breaks {
    pub rules: BTreeSet<FieldPath>,
    pub on_empty: bool,
    pub on_failure: bool,
}

impl Debugger {
    /// Where a move leads from a step, or from before the first.
    pub fn go(&self, from: Option<usize>, to: &Move, breaks: &Breaks) -> Option<usize> {
        let steps = self.steps();
        let next = from.map_or(0, |step| step + 1);
        let mut ahead = next..steps.len();
        let mut round = ahead.clone().chain(0..next.min(steps.len()));
        let depth = from.and_then(|step| steps.get(step)).map_or(usize::MAX, |step| step.depth());
        match to {
            Move::In => ahead.next(),
            // The root is the whole run.
            Move::Over if depth == 1 => ahead.next(),
            Move::Over => ahead.find(|&at| steps[at].depth() <= depth),
            Move::Out => ahead.find(|&at| steps[at].depth() < depth),
            Move::Back => from?.checked_sub(1),
            Move::Continue => round.find(|&at| self.breaks_at(at, breaks)),
            Move::Reverse => (0..from?).rfind(|&at| self.breaks_at(at, breaks)),
            Move::Record(number) => Some(self.records.get(number.checked_sub(1)?)?.start),
            Move::Rule(field) => {
                round.find(|&at| steps[at].field == *field && self.starts_rule(at))
            }
        }
    }

    pub fn breaks_at(&self, step: usize, breaks: &Breaks) -> bool {
        let own = &self.steps()[step];
        (breaks.on_empty && own.is_empty())
            || (breaks.on_failure && self.failures.contains_key(&step))
            || (breaks.rules.contains(&own.field) && self.starts_rule(step))
    }

    /// Whether a rule starts to run here. A block does so for each of its elements.
    pub fn starts_rule(&self, step: usize) -> bool {
        let (own, earlier) = (&self.steps()[step], self.steps()[..step].last());
        matches!(own.event, Event::Enter { .. }) || earlier.is_none_or(|it| it.field != own.field)
    }
}
