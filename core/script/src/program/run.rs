//! Runs a plan on a page. A trace is this same walk, with its notes kept.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use wrapsmith_page::{Region, RegionId};
use wrapsmith_schema::{Content, Element};

use super::plan::{BlockPlan, Plan, Target, Task};
use super::{Outcome, Problem, Taken};
use crate::rule::{Found, Notes, Origin, RuleBody};
use crate::trace::{self, Event, Trace, TraceStep};
use crate::xpath::Focus;

pub(super) fn run<'e>(root: &'e Plan, focus: Focus<'e, '_>, notes: &mut Notes) -> (Outcome, Trace) {
    let mut run = Run {
        notes,
        problems: Vec::new(),
        taken: Vec::new(),
        steps: Vec::new(),
        within: Vec::new(),
        record: None,
    };
    let mut document = Draft::default();
    run.member(root, focus, &mut document);
    let root = match document.content.pop() {
        Some((_, Content::Element(element))) => element,
        _ => Element::new(root.name.clone()),
    };
    (Outcome { root, problems: run.problems, taken: run.taken }, Trace { steps: run.steps })
}

struct Run<'n> {
    notes: &'n mut Notes,
    problems: Vec<Problem>,
    taken: Vec<Taken>,
    steps: Vec<TraceStep>,
    /// The index of each open element among its namesakes, the root's first.
    within: Vec<usize>,
    record: Option<usize>,
}

/// An element being filled.
#[derive(Default)]
struct Draft {
    attributes: Vec<(Arc<str>, String)>,
    content: Vec<(Place, Content)>,
    /// Something in it came from the page.
    has_read: bool,
}

/// The slot in the DTD, then the region on the page, then the byte in its text.
type Place = (usize, Option<RegionId>, usize);

impl Draft {
    /// Content without a region stays behind what came before it.
    fn push(&mut self, slot: usize, region: Option<Region<'_>>, byte: usize, content: Content) {
        let previous = self.content.last().map(|(place, _)| *place).filter(|place| place.0 == slot);
        let place = region
            .map(|region| (slot, Some(region.id()), byte))
            .or(previous)
            .unwrap_or((slot, None, 0));
        self.content.push((place, content));
    }

    fn add_value(
        &mut self,
        plan: &Plan,
        target: Target,
        Found { text, region, span, origin }: Found<'_>,
    ) {
        self.has_read |= origin != Origin::Constant;
        let content = match target {
            Target::Attribute => return self.attributes.push((plan.name.clone(), text)),
            Target::OwnText => Content::Text(text),
            Target::Element => Content::Element(Element::with_text(plan.name.clone(), text)),
            Target::EmptyElement => Content::Element(Element::new(plan.name.clone())),
        };
        self.push(plan.slot, region, span.map_or(0, |span| span.start), content);
    }

    fn add_element(&mut self, plan: &Plan, block: &BlockPlan, region: Region<'_>, mut inner: Self) {
        if block.interleaves {
            inner.content.sort_by_key(|(place, _)| *place);
        }
        self.has_read |= inner.has_read || (block.is_constant && block.records.is_some());
        let content = inner.content.into_iter().map(|(_, content)| content).collect();
        let element = Element { name: plan.name.clone(), attributes: inner.attributes, content };
        self.push(plan.slot, Some(region), 0, Content::Element(element));
    }
}

impl Run<'_> {
    fn member<'e>(&mut self, plan: &'e Plan, focus: Focus<'e, '_>, parent: &mut Draft) {
        match &plan.task {
            Task::Rule(body, target) => self.rule(plan, body, *target, focus, parent),
            Task::Block(block) => self.block(plan, block, focus, parent),
        }
    }

    fn rule<'e>(
        &mut self,
        plan: &Plan,
        body: &'e RuleBody,
        target: Target,
        focus: Focus<'e, '_>,
        parent: &mut Draft,
    ) {
        let values = match target {
            Target::EmptyElement => body.presence(focus, plan.repeats, self.notes),
            _ => body.evaluate(focus, plan.repeats, self.notes),
        };
        if values.is_empty() {
            self.notes.record(&plan.span, || Event::Nothing);
        }
        for value in values {
            self.notes.record(&plan.span, || Event::Value {
                text: value.text.clone(),
                region: value.region.map(Region::id),
                part: value.span.clone(),
            });
            self.taken
                .push(Taken { field: plan.path.clone(), region: value.region.map(Region::id) });
            parent.add_value(plan, target, value);
        }
        self.take_notes(plan);
    }

    fn block<'e>(
        &mut self,
        plan: &'e Plan,
        block: &'e BlockPlan,
        focus: Focus<'e, '_>,
        parent: &mut Draft,
    ) {
        let Some(records) = &block.records else {
            self.element(plan, block, focus, 0, parent);
            return;
        };
        trace::record_path(records, focus, plan.repeats, self.notes);
        self.take_notes(plan);
        if plan.repeats {
            let regions = focus.nodes(records);
            let mut kept = 0;
            for (index, &region) in regions.iter().enumerate() {
                kept += usize::from(self.element(
                    plan,
                    block,
                    focus.on(region, index + 1, regions.len()),
                    kept,
                    parent,
                ));
            }
        } else {
            let _ = focus.each_in_order(records, &mut |region| {
                if self.element(plan, block, focus.on(region, 1, 1), 0, parent) {
                    Break(())
                } else {
                    Continue(())
                }
            });
        }
    }

    /// Runs a block's members on one region. True if that gave an element.
    fn element<'e>(
        &mut self,
        plan: &Plan,
        block: &'e BlockPlan,
        focus: Focus<'e, '_>,
        index: usize,
        parent: &mut Draft,
    ) -> bool {
        let (first_step, first_problem, outer_record) =
            (self.steps.len(), self.problems.len(), self.record);
        self.record = outer_record.or(plan.repeats.then_some(index + 1));
        self.within.push(index);
        let first_taken = self.taken.len();
        self.taken.push(Taken { field: plan.path.clone(), region: Some(focus.region.id()) });
        self.notes.record(&plan.span, || Event::Enter { region: focus.region.id(), kept: true });
        self.take_notes(plan);

        let mut draft =
            Draft { content: Vec::with_capacity(block.members.len()), ..Draft::default() };
        for member in &block.members {
            self.member(member, focus, &mut draft);
        }
        self.within.pop();
        self.record = outer_record;

        // A wrapper that the DTD demands is written even when it is empty, since it may be valid so.
        let is_demanded = !plan.is_optional && !plan.repeats && block.records.is_none();
        let kept = draft.has_read || block.is_constant || is_demanded;
        if kept {
            parent.add_element(plan, block, focus.region, draft);
        } else {
            self.problems.truncate(first_problem);
            self.taken.truncate(first_taken);
            self.retract(first_step);
        }
        kept
    }

    /// Marks the steps from `first` on as having given no output.
    fn retract(&mut self, first: usize) {
        for step in &mut self.steps[first..] {
            match &mut step.event {
                Event::Enter { kept, .. } => *kept = false,
                Event::Value { .. } => step.event = Event::Nothing,
                _ => {}
            }
        }
    }

    fn take_notes(&mut self, plan: &Plan) {
        for message in self.notes.faults.drain(..) {
            self.problems.push(Problem {
                field: plan.path.clone(),
                record: self.record,
                span: plan.span.clone(),
                message,
            });
        }
        for (span, event) in self.notes.events.iter_mut().flat_map(|events| events.drain(..)) {
            let within = self.within.iter().skip(1).copied().collect();
            self.steps.push(TraceStep { field: plan.path.clone(), span, within, event });
        }
    }
}
