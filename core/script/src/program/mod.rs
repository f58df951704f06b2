//! A script checked against its DTD, ready to run on any number of pages and threads.

mod compile;
mod draft;
mod errand;
mod finish;
mod merge;
mod outcome;
mod plan;
mod run;
mod xquery;

use wrapsmith_page::Page;
use wrapsmith_schema::Schema;

pub use errand::{Errand, ErrandKind};
pub use finish::Gaps;
pub use outcome::{Next, Outcome, Problem, Request, Taken, Visit};
pub use xquery::page_as_xml;

use crate::diagnostic::suggestion;
use crate::rule::Notes;
use crate::script::params::{ParamError, Params, value_of};
use crate::script::{FollowId, Script};
use crate::trace::Trace;
use crate::xpath::{Bound, Session};
use plan::Plan;

#[derive(Debug)]
pub struct Program {
    script: Script,
    schema: Schema,
    root: Plan,
    errands: Vec<Errand>,
    keys: Vec<finish::Key>,
    expectations: Vec<finish::Expectation>,
}

impl Program {
    /// Refuses a value for a parameter that the script lacks, and the lack of one that its rules need.
    pub fn check_params(&self, given: &Params) -> Result<(), ParamError> {
        let declared = self.script.params();
        if let Some(name) =
            given.keys().find(|name| declared.iter().all(|param| param.name != **name))
        {
            let hint = suggestion(name, declared.iter().map(|param| param.name.as_str()));
            return Err(ParamError::Unknown {
                name: name.clone(),
                hint: hint.unwrap_or("it has none".into()),
            });
        }
        self.values_for_rules(given).try_for_each(|value| value.map(drop))
    }

    /// Each `follow` and `call`.
    pub fn errands(&self) -> &[Errand] {
        &self.errands
    }

    /// The index of a `follow` among the errands.
    pub fn errand_of(&self, follow: &FollowId) -> Option<usize> {
        self.errands
            .iter()
            .position(|it| matches!(&it.kind, ErrandKind::Follow(id) if id == follow))
    }

    /// The `follow` that led to a page.
    pub fn follow_of(&self, visit: &Visit) -> Option<&FollowId> {
        match &self.errands.get(visit.errand?)?.kind {
            ErrandKind::Follow(id) => Some(id),
            ErrandKind::Call { .. } => None,
        }
    }

    /// The finished output of one page by itself.
    pub fn run(&self, page: &Page, params: &Params) -> Outcome {
        self.finished(self.evaluate(page, params, &Visit::default(), false)).0
    }

    /// The same run, with a record of every step.
    pub fn trace(&self, page: &Page, params: &Params) -> (Outcome, Trace) {
        self.finished(self.evaluate(page, params, &Visit::default(), true))
    }

    /// One page's part of a run, to [`merge`](Self::merge) and [`finish`](Self::finish). On a
    /// followed page the outcome's root is the element that the `follow` fills.
    pub fn read(&self, page: &Page, params: &Params, visit: &Visit) -> Outcome {
        self.evaluate(page, params, visit, false).0
    }

    pub fn read_traced(&self, page: &Page, params: &Params, visit: &Visit) -> (Outcome, Trace) {
        self.evaluate(page, params, visit, true)
    }

    fn finished(&self, (mut outcome, trace): (Outcome, Trace)) -> (Outcome, Trace) {
        self.finish(&mut outcome);
        (outcome, trace)
    }

    fn evaluate(
        &self,
        page: &Page,
        given: &Params,
        visit: &Visit,
        tracing: bool,
    ) -> (Outcome, Trace) {
        let mut session = Session::with_params(self.values_for_rules(given).flatten().collect());
        (session.pages_before, session.fetch_time) = (visit.pages_before, visit.fetch_time.clone());
        for (slot, text) in visit.carried.iter().filter_map(|it| Some((it.0.parse().ok()?, it.1))) {
            session.bind(slot, Bound::Text(text.clone()));
        }
        let (plan, pager) = match visit.errand.and_then(|it| self.errands.get(it)?.there.as_ref()) {
            Some((plan, pager)) => (plan, pager.as_deref()),
            None => (&self.root, self.script.tree.next.as_ref().map(|next| &*next.value)),
        };
        let focus = session.at(page.root().region());
        let (mut outcome, trace) =
            Notes::settled(tracing, |notes| run::run(plan, pager, focus, notes));
        if let Some(missing) = self.values_for_rules(given).find_map(Result::err) {
            let Plan { path, span, .. } = &self.root;
            outcome.problems.push(Problem {
                field: path.clone(),
                record: None,
                span: span.clone(),
                message: missing.to_string(),
            });
        }
        (outcome, trace)
    }

    fn values_for_rules(
        &self,
        given: &Params,
    ) -> impl Iterator<Item = Result<(String, String), ParamError>> {
        let entry = |name: &String| {
            Ok((name.clone(), value_of(name, self.script.params(), given)?.to_owned()))
        };
        self.script.tree.params_in_rules.iter().map(entry)
    }
}
