//! From marks to the script, without touching what the author wrote.

use std::collections::BTreeMap;

use wrapsmith_learn::{LearnedRule, MarkedPage, Question, learn};
use wrapsmith_schema::FieldPath;

use super::Project;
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
        next.remove_marks(|_, mark| self.schema.field(&mark.field).is_none());
        if next.samples.iter().any(|sample| !sample.marks.is_empty()) {
            let pages = next
                .samples
                .iter()
                .map(|sample| MarkedPage { page: &sample.page, marks: &sample.marks });
            let learned =
                learn(&self.schema, &pages.collect::<Vec<_>>(), &self.hand_written_blocks())?;
            (lesson.rules, lesson.question) = (learned.rules, learned.question);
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
        *self = next;
        Ok(lesson)
    }

    /// Puts a proposed rule in place of the author's own. Relearning may change it again.
    pub fn accept(&mut self, proposal: &Proposal) -> Result<(), Error> {
        self.put_rule(&proposal.field, &proposal.proposed)
    }

    fn put_rule(&mut self, field: &FieldPath, body: &str) -> Result<(), Error> {
        if self.script.rule(field) != Some(body) {
            let edited = self.script.with_rule(&self.schema, field, body);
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
