//! Runs a plan on a page. A trace is this same walk, with its notes kept.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{Break, Continue};

use wrapsmith_page::Region;
use wrapsmith_schema::Element;

use super::draft::Draft;
use super::plan::{BlockPlan, FollowPlan, Plan, Target, Task};
use super::{Next, Outcome, Problem, Request, Taken};
use crate::rule::{Notes, Origin, Pager, RuleBody};
use crate::script::params::Params;
use crate::script::tree::Call;
use crate::trace::{self, Event, Trace, TraceStep};
use crate::xpath::{Allowance, Focus};

pub(super) fn run<'e>(
    top: &'e Plan,
    pager: Option<&'e Pager>,
    focus: Focus<'e, '_>,
    notes: &mut Notes,
) -> (Outcome, Trace) {
    let (problems, taken, steps, within) = Default::default();
    let listing = pager.map(|_| None);
    let allowance = &focus.session.allowance;
    allowance.renew();
    let mut run = Run {
        notes,
        allowance,
        is_cut_short: false,
        problems,
        taken,
        steps,
        within,
        record: None,
        refused: 0,
        listing,
    };
    let mut document = Draft::default();
    run.member(top, focus, &mut document);
    let next = match pager {
        Some(pager) if pager.is_done(focus) => Next::Done,
        Some(pager) => (pager.link(focus, run.notes))
            .map_or(Next::Missing, |link| Next::Page { link, is_guess: pager.guesses() }),
        None => Next::Missing,
    };
    run.take_notes(top);
    let Run { problems, taken, steps, refused, listing, .. } = run;
    let found = document.pop();
    let is_refused = found.is_none() && refused > 0;
    let (root, requests) = found.unwrap_or_else(|| (Element::new(top.name.clone()), Vec::new()));
    let listed = listing.flatten().map(|hasher| hasher.finish());
    let is_blank = !document.has_read && refused == 0;
    let outcome =
        Outcome { root, problems, taken, requests, next, listed, is_blank, is_refused, refused };
    (outcome, Trace { steps })
}

fn bytes_in(values: &Params) -> usize {
    values.values().map(String::len).sum()
}

struct Run<'n> {
    notes: &'n mut Notes,
    allowance: &'n Allowance,
    /// The allowance is used up, and a problem says so.
    is_cut_short: bool,
    problems: Vec<Problem>,
    taken: Vec<Taken>,
    steps: Vec<TraceStep>,
    /// The index of each open element among its namesakes, the root's first.
    within: Vec<usize>,
    record: Option<usize>,
    refused: usize,
    /// Set if [`Outcome::listed`] is wanted, and filled by the first thing that is listed.
    listing: Option<Option<DefaultHasher>>,
}

impl Run<'_> {
    fn member<'e>(&mut self, plan: &'e Plan, focus: Focus<'e, '_>, parent: &mut Draft) {
        match &plan.task {
            Task::Rule(body, target) => self.rule(plan, body, *target, focus, parent),
            Task::Block(block) => self.block(plan, block, focus, parent),
            Task::Call(call, errand) => self.call(plan, call, *errand, focus, parent),
        }
    }

    fn call<'e>(
        &mut self,
        plan: &Plan,
        call: &'e Call,
        errand: usize,
        focus: Focus<'e, '_>,
        parent: &mut Draft,
    ) {
        let argument = |(name, body): &'e (String, RuleBody)| {
            Some((name.clone(), body.evaluate(focus, false, self.notes).pop()?.text))
        };
        // A record that lacks an argument has nothing to ask about.
        if let Some(values) = call.arguments.iter().map(argument).collect::<Option<Params>>() {
            let links = match &call.link {
                Some(link) => self.links(link, plan.repeats, focus),
                None => vec![None],
            };
            self.allowance.check_arguments(bytes_in(&values));
            parent.has_read |= call.reads_page() && !links.is_empty();
            self.ask(errand, links, &values, parent);
        }
        self.take_notes(plan);
    }

    fn follow<'e>(&mut self, follow: &'e FollowPlan, focus: Focus<'e, '_>, draft: &mut Draft) {
        let links = self.links(&follow.link, follow.takes_all, focus);
        let carried = |&slot: &usize| (slot.to_string(), focus.session.bound(slot).text());
        draft.has_read |= follow.link.reads_page() && !links.is_empty();
        self.ask(follow.errand, links, &follow.carried.iter().map(carried).collect(), draft);
    }

    /// A picture and a title often link to the same page, which counts once.
    fn links<'e>(
        &mut self,
        rule: &'e RuleBody,
        takes_all: bool,
        focus: Focus<'e, '_>,
    ) -> Vec<Option<String>> {
        let mut seen = HashSet::new();
        let is_new = |link: &String| seen.insert(link.split('#').next().map(str::to_owned));
        let links = rule.links(focus, self.notes).into_iter().filter(is_new);
        let links: Vec<_> = links.take(if takes_all { usize::MAX } else { 1 }).map(Some).collect();
        if rule.reads_page() && !links.is_empty() {
            self.note_listed(takes_all, || &links);
        }
        links
    }

    fn ask(&self, errand: usize, links: Vec<Option<String>>, values: &Params, draft: &mut Draft) {
        let record = self.record;
        let request =
            |link| Request { errand, link, values: values.clone(), record, at: Vec::new() };
        let bytes = bytes_in(values);
        let fits = |link: &Option<String>| {
            self.allowance.spend(bytes + link.as_ref().map_or(0, String::len))
        };
        draft.requests.extend(links.into_iter().take_while(fits).map(request));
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
        let allowance = self.allowance;
        if values.is_empty() {
            self.notes.record(&plan.span, || Event::Nothing);
        }
        for value in values.into_iter().take_while(|it| allowance.spend(it.text.len())) {
            self.notes.record(&plan.span, || Event::Value {
                text: value.text.clone(),
                region: value.region.map(Region::id),
                part: value.span.clone(),
            });
            self.taken
                .push(Taken { field: plan.path.clone(), region: value.region.map(Region::id) });
            if value.origin != Origin::Constant {
                self.note_listed(plan.repeats, || &value.text);
            }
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
        if self.notes.is_tracing() && !focus.boolean(records) {
            self.notes.record(&plan.span, || Event::Nothing);
        }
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
        if self.is_cut_short {
            return false;
        }
        for variable in &block.variables {
            focus.session.bind(variable.slot, variable.body.bound(focus, self.notes));
        }
        let is_wanted = block.conditions.iter().all(|condition| focus.boolean(condition));
        if !is_wanted {
            self.refused += 1;
            self.note_listed(plan.repeats, || focus.region.text());
            self.notes
                .record(&plan.span, || Event::Enter { region: focus.region.id(), kept: false });
            self.within.push(index);
            self.take_notes(plan);
            self.within.pop();
            return false;
        }
        if !self.allowance.spend(0) {
            self.take_notes(plan);
            return false;
        }
        let (first_step, first_problem, outer_record) =
            (self.steps.len(), self.problems.len(), self.record);
        self.record = outer_record.or(plan.repeats.then_some(index + 1));
        self.within.push(index);
        let first_taken = self.taken.len();
        self.taken.push(Taken { field: plan.path.clone(), region: Some(focus.region.id()) });
        self.notes.record(&plan.span, || Event::Enter { region: focus.region.id(), kept: true });
        self.take_notes(plan);

        let mut draft = Draft::for_block(block);
        for member in &block.members {
            self.member(member, focus, &mut draft);
        }
        for follow in &block.follows {
            self.follow(follow, focus, &mut draft);
            self.take_notes(plan);
        }
        self.within.pop();
        self.record = outer_record;

        // A wrapper that the DTD demands is written even when it is empty, since it may be valid so.
        let is_demanded = !plan.is_optional && !plan.repeats && block.records.is_none();
        let kept = draft.has_read || block.is_constant || is_demanded;
        if kept {
            parent.add_element(plan, block, focus.region, draft);
        } else {
            if !self.is_cut_short {
                self.problems.truncate(first_problem);
            }
            self.allowance.refund();
            self.taken.truncate(first_taken);
            self.retract(first_step);
        }
        kept
    }

    fn note_listed<T: Hash>(&mut self, repeats: bool, thing: impl FnOnce() -> T) {
        if let Some(hasher) = self.listing.as_mut().filter(|_| repeats || self.record.is_some()) {
            thing().hash(hasher.get_or_insert_default());
        }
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
        if let Some(excess) = self.allowance.excess().filter(|_| !self.is_cut_short) {
            self.is_cut_short = true;
            self.notes.faults.push(excess.to_string());
        }
        if self.notes.faults.is_empty() && !self.notes.is_tracing() {
            return;
        }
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
