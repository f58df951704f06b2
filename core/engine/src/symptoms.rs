//! What only the page itself can tell of a break, asked while the page is still at hand.

use wrapsmith_fetch::Source;
use wrapsmith_learn::{Examination, Symptom, onward_link};
use wrapsmith_page::{Node, Page, Url};
use wrapsmith_schema::Schema;
use wrapsmith_script::{FollowId, Next, Outcome, Params, Problem, Program, Script, Visit};

use crate::Wrapper;

/// The view of one kind of page, which is what the profile describes.
pub(crate) struct Examiner {
    page: Option<FollowId>,
    schema: Schema,
    program: Program,
}

impl Examiner {
    /// None if the script is its own view.
    pub fn all(script: &Script, schema: &Schema) -> Vec<Self> {
        let of = |page: Option<FollowId>| {
            let view = script.view(schema, page.as_ref(), &[]).ok()?;
            Some(Self {
                page,
                program: Program::compile(&view.script, &view.schema).ok()?,
                schema: view.schema,
            })
        };
        script.pages().into_iter().filter(|_| !script.is_flat()).filter_map(of).collect()
    }
}

impl Wrapper {
    pub(crate) fn examine(
        &self,
        page: &Page,
        outcome: &Outcome,
        params: &Params,
        visit: &Visit,
    ) -> Examination {
        let follow = self.program.follow_of(visit);
        let Some(profile) = self.profile().and_then(|it| it.of_page(follow)) else {
            return Examination::default();
        };
        let Some(view) = self.examiners.iter().find(|it| it.page.as_ref() == follow) else {
            return profile.examine(&self.schema, page, outcome);
        };
        let outcome =
            view.program.read(page, &self.script.view_params(params, &visit.carried), visit);
        let mut examination = profile.examine(&view.schema, page, &outcome);
        // A `key` is there to drop copies.
        examination.symptoms.retain(|it| {
            it.kind != wrapsmith_learn::SymptomKind::Repeated || !self.program.has_key()
        });
        examination
    }

    /// What speaks against any output of this wrapper, or of one that it calls.
    pub fn doubts(&self) -> impl Iterator<Item = Symptom> {
        self.members().filter_map(|it| Some(it.profile()?.doubts(&it.script))).flatten()
    }
}

/// The link to the next page of the list, as far as can be told without a rule.
pub(crate) fn onward<'p>(page: &'p Page, source: Option<&Source>) -> Option<Node<'p>> {
    let file = source.and_then(Source::as_file).and_then(|file| file.canonicalize().ok());
    onward_link(page, file.and_then(|file| Url::from_file_path(file).ok()).as_ref())
}

/// A `next` that finds nothing is right on the last page, and wrong on one that plainly leads on.
pub(crate) fn lost_next(
    script: &Script,
    program: &Program,
    page: &Page,
    source: Option<&Source>,
    outcome: &Outcome,
    visit: &Visit,
) -> Option<Problem> {
    script.next_span(program.follow_of(visit)).filter(|_| outcome.next == Next::Missing)?;
    let (text, target) = match page.json_onward() {
        Some(told) => (String::new(), told.name()),
        None => onward(page, source).and_then(|it| Some((it.text(), it.attribute("href")?)))?,
    };
    let name: String = if text.is_empty() { target } else { &text }.chars().take(60).collect();
    let message = format!("`next` finds no link, but the list goes on behind \"{name}\"");
    problem_of_next(script, program, visit, message)
}

pub(crate) fn problem_of_next(
    script: &Script,
    program: &Program,
    visit: &Visit,
    message: String,
) -> Option<Problem> {
    let follow = program.follow_of(visit);
    Some(Problem {
        field: follow.map(|id| id.block.clone()).or(script.fields().into_iter().next())?,
        record: None,
        span: script.next_span(follow)?,
        message,
    })
}
