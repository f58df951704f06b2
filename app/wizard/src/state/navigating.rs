//! From clicks to `next`, `follow`, `key` and parameters.

use std::ops::Range;
use std::sync::Arc;

use wrapsmith_engine::{FollowId, Sample, Way};
use wrapsmith_page::{Node, NodeId, Page};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Diagnostic, Event, Script};

use super::command::guarded;
use super::{Command, Dialog, Intent, Refusal, Selection, State, Tab, Take};
use crate::typed::Slot;

pub enum Navigation {
    /// Makes the next click the link to the next page.
    AwaitNext,
    /// Makes the next click a link to follow.
    AwaitFollow,
    /// Makes the selected link the way to the next page.
    UseAsNext,
    /// Follows the selected link, to fill a block from its page.
    Follow(FieldPath),
    /// Adds the page behind the selected link as one more sample of a `follow`.
    OpenLinked(FollowId),
    /// Removes the `next` of a kind of page.
    RemoveNext(Option<FollowId>),
    RemoveFollow(FollowId),
    ToggleKey(FieldPath),
    AskParameter,
    /// Makes a span of the start address a parameter.
    AddParameter(Range<usize>, String),
    RemoveParameter(String),
    /// The result of a job.
    Arrived(u64, Box<Arrival>),
}

/// The page behind a link.
pub struct Arrival {
    from: Arc<Page>,
    link: NodeId,
    purpose: Purpose,
    page: Result<Sample, Refusal>,
}

enum Purpose {
    NewFollow(FieldPath),
    Sample(FollowId),
}

const NO_LINK: &str = "that is no link to another page";

impl State {
    pub(super) fn navigate(&mut self, navigation: Navigation) -> Result<(), Refusal> {
        match navigation {
            Navigation::AwaitNext => self.await_link(Intent::Next),
            Navigation::AwaitFollow => self.await_link(Intent::Follow),
            Navigation::UseAsNext => self.set_next(self.selected_link().ok_or(NO_LINK)?)?,
            Navigation::Follow(block) => self.fetch_selected(Purpose::NewFollow(block))?,
            Navigation::OpenLinked(follow) => self.fetch_selected(Purpose::Sample(follow))?,
            Navigation::RemoveNext(page) => {
                self.rewrite(|script| Ok(script.without_next(page.as_ref())))?
            }
            Navigation::RemoveFollow(follow) => self.remove_follow(&follow)?,
            Navigation::ToggleKey(field) => self.toggle_key(field)?,
            Navigation::AskParameter => self.dialog = Some(Dialog::Parameter { fault: None }),
            Navigation::AddParameter(span, name) => {
                self.rewrite(|script| script.with_start_hole(span, &name))?;
                self.dialog = None;
                self.typed.clear(Slot::Parameter);
                self.tell(format!("Set it with --param {name}=…"));
            }
            Navigation::RemoveParameter(name) => self.rewrite(|it| it.without_param(&name))?,
            Navigation::Arrived(job, arrival) => self.arrive(job, *arrival)?,
        }
        Ok(())
    }

    fn await_link(&mut self, intent: Intent) {
        self.deselect();
        self.intent = intent;
    }

    /// Takes the click that `next` or `follow` was waiting for.
    pub(super) fn pick_link(&mut self, selection: Selection) -> Result<(), Refusal> {
        let node = selection.spot.node;
        self.project().link_at(self.sample, node).ok_or(NO_LINK)?;
        if self.intent == Intent::Next {
            return self.set_next(node);
        }
        let choices = <[FieldPath; 1]>::try_from(self.blocks_to_fill(&selection));
        let is_new = self.way_of(&selection).is_none();
        self.select(selection);
        match choices {
            Ok([block]) if is_new => self.fetch_selected(Purpose::NewFollow(block)),
            _ => Ok(()),
        }
    }

    /// Whether a click is likelier meant as a way on than as a value: "Next", or each record's "Details".
    pub(super) fn is_signpost(&self, selection: &Selection, field: &FieldPath) -> bool {
        let (project, node) = (self.project(), selection.spot.node);
        let is_in_link = |node: Node<'_>| node.self_and_ancestors().any(|it| it.name() == "a");
        self.take_of(field) == Take::Text
            && selection.spot.span.is_none()
            && self.node(node).is_some_and(is_in_link)
            && (project.namesake_links(self.sample, node) >= self.analysis.records.max(3)
                || project.leads_onward(self.sample, node))
    }

    /// The selection, if it is, lies in or holds a link to another page.
    pub fn selected_link(&self) -> Option<NodeId> {
        let node = self.selection.as_ref()?.spot.node;
        self.project().link_at(self.sample, node).map(|_| node)
    }

    /// How the script takes the selected link already.
    pub fn way_of(&self, selection: &Selection) -> Option<&Way> {
        let link = Take::Link.source(self.node(selection.spot.node)?)?.parent()?.id();
        self.analysis.links.iter().find(|(own, _)| *own == link).map(|(_, way)| way)
    }

    /// The blocks that the page behind a link could fill. A link in a record fills that record; any other may lead
    /// to one record or to a list of them.
    pub fn blocks_to_fill(&self, selection: &Selection) -> Vec<FieldPath> {
        let steps = selection.steps.iter().map(|index| &self.analysis.trace.steps[*index]);
        let mut around = steps.filter(|step| matches!(step.event, Event::Enter { .. }));
        if let Some(step) = around.find(|it| it.field.starts_with(&self.fields.record)) {
            return vec![step.field.clone()];
        }
        let (schema, record) = (self.project().schema(), &self.fields.record);
        let outer = self.followed().map_or_else(|| schema.root().path, |id| id.block.clone());
        let is_listed = *record != outer && record.starts_with(&outer);
        let blocks = is_listed.then(|| record.clone()).into_iter().chain([outer]);
        blocks.filter(|block| schema.field(block).is_some_and(|it| it.is_block())).collect()
    }

    fn set_next(&mut self, link: NodeId) -> Result<(), Refusal> {
        let sample = self.sample;
        self.try_edit(|project| project.set_next(sample, link))?;
        self.deselect();
        self.await_next_field();
        if self.has_fields() {
            self.tab = Tab::Site;
        }
        Ok(())
    }

    fn fetch_selected(&mut self, purpose: Purpose) -> Result<(), Refusal> {
        self.check_no_draft()?;
        let link = self.selected_link().ok_or(NO_LINK)?;
        let (project, sample, job) = (self.project().clone(), self.sample, self.next_serial());
        self.opening = Some((job, project.link_at(sample, link).unwrap_or_default()));
        self.deselect();
        self.await_next_field();
        self.start_job(move || {
            let from = Arc::clone(project.samples()[sample].page());
            let page = guarded(|| project.fetch_linked(sample, link));
            Navigation::Arrived(job, Box::new(Arrival { from, link, purpose, page })).into()
        });
        Ok(())
    }

    fn arrive(&mut self, job: u64, arrival: Arrival) -> Result<(), Refusal> {
        if self.opening.take_if(|(awaited, _)| *awaited == job).is_none() {
            return Ok(());
        }
        let Arrival { from, link, purpose, page } = arrival;
        let mut samples = self.project().samples().iter();
        // The author may have removed the page, or its `follow`, in the meantime.
        let Some(from) = samples.position(|it| Arc::ptr_eq(it.page(), &from)) else {
            return Ok(());
        };
        let page = page?;
        let index = match purpose {
            Purpose::NewFollow(block) => self.try_edit(|it| it.follow(from, &block, link, page))?,
            Purpose::Sample(follow) if self.script().follows().contains(&follow) => {
                self.try_edit(|it| Ok::<_, Refusal>(it.add_followed_sample(&follow, page)))?
            }
            Purpose::Sample(_) => return Ok(()),
        };
        self.show_sample(index);
        self.skipped.clear();
        self.chosen = None;
        self.await_next_field();
        Ok(())
    }

    fn remove_follow(&mut self, follow: &FollowId) -> Result<(), Refusal> {
        let list = self.script().page_of(&follow.link_field());
        self.edit(|work| work.project.remove_follow(follow))?;
        self.show_sample(self.sample_of(list.as_ref()).unwrap_or_default());
        self.await_next_field();
        Ok(())
    }

    fn toggle_key(&mut self, field: FieldPath) -> Result<(), Refusal> {
        let Some(block) = field.parent() else { return Ok(()) };
        let mut key = self.script().key(&block);
        match key.iter().position(|own| *own == field) {
            Some(index) => _ = key.remove(index),
            None => key.push(field),
        }
        self.rewrite(|script| script.with_key(&block, &key))
    }

    fn rewrite(
        &mut self,
        change: impl FnOnce(&Script) -> Result<Script, Diagnostic>,
    ) -> Result<(), Refusal> {
        let script = change(self.script()).map_err(|fault| fault.message)?;
        self.edit(|work| work.project.set_script(script))
    }
}

impl From<Navigation> for Command {
    fn from(navigation: Navigation) -> Self {
        Self::Navigate(navigation)
    }
}
