//! From marks to the script, without touching what the author wrote.

use std::collections::BTreeMap;

use wrapsmith_learn::{Learned, LearnedRule, Mark, MarkedPage, Question, learn};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::FollowId;

use super::{Project, navigation::is_read_on};
use crate::Error;

/// What relearning found.
#[derive(Clone, Debug, Default)]
pub struct Lesson {
    /// Parents before children. Those among the `proposals` are not in the script.
    pub rules: Vec<LearnedRule>,
    pub proposals: Vec<Proposal>,
    /// Its `page` is the index of a sample.
    pub question: Option<Question>,
}

/// A learned rule that waits for the author, since the script's own was written by hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    pub field: FieldPath,
    /// `None` if the author deleted the rule.
    pub current: Option<String>,
    pub proposed: String,
}

impl Project {
    /// Whether the author wrote, changed or deleted this field's rule.
    pub fn is_hand_edited(&self, field: &FieldPath) -> bool {
        self.script.rule(field) != self.learned.get(field).map(String::as_str)
    }

    /// Learns from all marks, and brings the script's learned rules up to date. On failure nothing changes.
    pub fn relearn(&mut self) -> Result<Lesson, Error> {
        let mut lesson = Lesson::default();
        let mut next = self.clone();
        // The DTD may have lost fields in an editor.
        next.remove_marks(|_, mark| {
            self.schema.field(&mark.field).is_none()
                && self.script.follow_by_link(&mark.field).is_none()
        });
        for page in self.script.pages() {
            let Learned { rules, question } = next.learn_on(page.as_ref())?;
            lesson.rules.extend(rules);
            lesson.question = lesson.question.or(question);
        }
        for rule in &mut lesson.rules {
            rule.body = self.cleaning(&rule.field).carried_to(&rule.body);
        }
        for field in self
            .learned
            .keys()
            .rev()
            .filter(|&field| lesson.rules.iter().all(|rule| rule.field != *field))
        {
            if !self.is_hand_edited(field) {
                next.script = next.script.without_rule(field);
            }
            next.learned.remove(field);
        }
        for LearnedRule { field, body, .. } in &lesson.rules {
            let current = self.script.rule(field);
            if !self.is_hand_edited(field) {
                next.put_rule(field, body)?;
            } else if current.unwrap_or_default() != body && !self.is_block(field) {
                lesson.proposals.push(Proposal {
                    field: field.clone(),
                    current: current.map(Into::into),
                    proposed: body.clone(),
                });
            }
        }
        next.render_where_needed();
        *self = next;
        Ok(lesson)
    }

    /// The rules for the fields that are marked on one kind of page.
    fn learn_on(&self, page: Option<&FollowId>) -> Result<Learned, Error> {
        let marks_of = |at: usize| {
            let marks = self.samples[at].marks.iter().filter(|it| is_read_on(page, &it.field));
            (at, marks.cloned().collect())
        };
        let alike = (0..self.samples.len()).filter(|&at| self.samples[at].followed() == page);
        let samples: Vec<(usize, Vec<Mark>)> = alike.map(marks_of).collect();
        let marked: Vec<_> = samples.iter().flat_map(|it| &it.1).map(|mark| &mark.field).collect();
        if marked.is_empty() {
            return Ok(Learned::default());
        }
        let view = self.script.view(&self.schema, page, &marked).map_err(Error::in_edit)?;
        let pages =
            samples.iter().map(|(at, marks)| MarkedPage { page: &self.samples[*at].page, marks });
        let mut kept = self.hand_written_blocks();
        kept.retain(|block, _| is_read_on(page, block));
        let mut learned = learn(&view.schema, &pages.collect::<Vec<_>>(), &kept)?;
        learned.rules.retain(|rule| is_read_on(page, &rule.field));
        learned.question.iter_mut().for_each(|it| it.page = samples[it.page].0);
        Ok(learned)
    }

    /// The kind of page on which a field, or something inside it, is marked.
    fn marked_page(&self, field: &FieldPath) -> Option<FollowId> {
        let mut samples = self.samples.iter().filter(|it| is_read_on(it.followed(), field));
        let marked = samples.find(|it| it.marks.iter().any(|mark| mark.field.starts_with(field)));
        marked.map_or_else(|| self.script.page_of(field), |sample| sample.followed.clone())
    }

    /// Puts a proposed rule in place of the author's own. Relearning may change it again.
    pub fn accept(&mut self, proposal: &Proposal) -> Result<(), Error> {
        self.put_rule(&proposal.field, &proposal.proposed)
    }

    pub(super) fn put_rule(&mut self, field: &FieldPath, body: &str) -> Result<(), Error> {
        let page = self.marked_page(field);
        if self.script.rule(field) != Some(body) || self.script.page_of(field) != page {
            let edited = self.script.with_rule_on(&self.schema, page.as_ref(), field, body);
            self.script = edited.map_err(|cause| Error::Rule { field: field.clone(), cause })?;
        }
        match self.script.rule(field) {
            Some(written) => self.learned.insert(field.clone(), written.into()),
            None => self.learned.remove(field),
        };
        Ok(())
    }

    fn is_block(&self, field: &FieldPath) -> bool {
        self.schema.field(field).is_some_and(|field| field.is_block())
    }

    /// The `in` expressions that the author set, which learned rules must be relative to.
    fn hand_written_blocks(&self) -> BTreeMap<FieldPath, String> {
        let blocks = self
            .script
            .fields()
            .into_iter()
            .filter(|field| self.is_block(field) && self.is_hand_edited(field));
        blocks
            .map(|field| (field.clone(), self.script.rule(&field).unwrap_or(".").into()))
            .collect()
    }
}
