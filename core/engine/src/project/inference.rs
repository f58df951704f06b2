//! Projects that nobody marked: the DTD and the marks are inferred from the pages.

use std::collections::VecDeque;

use wrapsmith_learn::{Discovery, Doubter, InferError, Inferred, Offer, kinds_of_pages};
use wrapsmith_page::Page;
use wrapsmith_schema::{FieldPath, Schema};

use super::{Lesson, Project, Sample};
use crate::Error;

/// What is asked of an inferred wrapper.
#[derive(Clone, Debug, Default)]
pub struct Wish {
    /// Which of the tables that are found, from 0; the best if none is named.
    pub table: Option<usize>,
    /// The DTD to map the data onto; one is made if none is given.
    pub schema: Option<Schema>,
}

/// Some pages of one kind, and what came of them.
#[derive(Debug)]
pub struct PageKind {
    /// Their places among the pages that were given.
    pub pages: Vec<usize>,
    pub outcome: Result<Inference, Error>,
}

#[derive(Clone, Debug)]
pub struct Inference {
    /// It has each page of the kind as an approved sample.
    pub project: Project,
    /// The tables of the pages, best first, and which of them the project reads.
    pub offers: Vec<Offer>,
    pub table: usize,
    /// The template as a regular expression over tags and fields.
    pub template: String,
    /// The fields that were found but left out, since no rule reads them rightly in every record.
    pub unread: Vec<FieldPath>,
    /// The fields that the wish's DTD demands and the pages lack. The project has them as optional.
    pub lacking: Vec<FieldPath>,
}

impl Project {
    /// Sorts pages into kinds, and infers a project for each. The kind with the most pages comes first.
    pub fn infer(samples: &[Sample], wish: &Wish) -> Vec<PageKind> {
        let pages_of = |numbers: &[usize]| -> Vec<&Page> {
            numbers.iter().map(|at| &*samples[*at].page).collect()
        };
        let all: Vec<usize> = (0..samples.len()).collect();
        let mut pending = VecDeque::from(kinds_of_pages(&pages_of(&all)));
        let mut kinds = Vec::new();
        while let Some(mut pages) = pending.pop_front() {
            let discovery = Discovery::of(&pages_of(&pages));
            let inferred = discovery.infer(wish.table, wish.schema.as_ref());
            let outcome = inferred.map_err(Error::from).and_then(|inferred| {
                let own: Vec<Sample> = pages.iter().map(|at| samples[*at].clone()).collect();
                // A page that gives no record is of another kind after all.
                let others: Vec<usize> = inferred.empty_pages.iter().map(|at| pages[*at]).collect();
                pages.retain(|page| others.binary_search(page).is_err());
                pending.extend((!others.is_empty()).then_some(others));
                Inference::of(own, inferred, discovery.offers())
            });
            kinds.push(PageKind { pages, outcome });
        }
        kinds.sort_by_key(|kind| (kind.outcome.is_err(), std::cmp::Reverse(kind.pages.len())));
        kinds
    }

    /// The tables of data on a sample and the others of its kind, best first.
    pub fn offers(&self, sample: usize) -> Vec<Offer> {
        self.discovery(sample).1.offers()
    }

    /// Puts one of the [`offers`](Self::offers) in place of the marks and the rules, and either
    /// maps it onto the DTD or makes a new one. On failure nothing changes.
    pub fn take_offer(
        &mut self,
        sample: usize,
        offer: usize,
        keeps_schema: bool,
    ) -> Result<Lesson, Error> {
        let (samples, discovery) = self.discovery(sample);
        let inferred = discovery.infer(Some(offer), keeps_schema.then_some(&self.schema))?;
        let mut next = self.clone();
        next.clear_field(&self.schema.root().path);
        if !keeps_schema {
            next.set_schema(inferred.schema.clone());
        }
        for (at, marks) in samples.into_iter().zip(&inferred.marks) {
            next.samples[at].marks.clone_from(marks);
        }
        next.put_rules(&inferred)?;
        *self = next;
        Ok(Lesson { rules: inferred.rules, ..Lesson::default() })
    }

    /// The samples of this one's kind, and what they hold.
    fn discovery(&self, sample: usize) -> (Vec<usize>, Discovery<'_>) {
        let pages: Vec<&Page> = self.samples.iter().map(|sample| &*sample.page).collect();
        let kind = kinds_of_pages(&pages).into_iter().find(|kind| kind.contains(&sample));
        let kind = kind.unwrap_or_default();
        let discovery = Discovery::of(&Vec::from_iter(kind.iter().map(|at| pages[*at])));
        (kind, discovery)
    }

    fn put_rules(&mut self, inferred: &Inferred) -> Result<(), Error> {
        inferred.rules.iter().try_for_each(|rule| self.put_rule(&rule.field, &rule.body))?;
        self.check_script()?;
        if !inferred.doubts.is_empty()
            && let Some(mut profile) = self.profile()
        {
            for (field, reason) in &inferred.doubts {
                profile.doubt(&self.script, field, Doubter::Inference, reason);
            }
            self.stored_profile = Some(profile.into());
        }
        Ok(())
    }
}

impl Inference {
    fn of(samples: Vec<Sample>, inferred: Inferred, offers: Vec<Offer>) -> Result<Self, Error> {
        let mut project = Project::new(inferred.schema.clone());
        for (page, (sample, marks)) in samples.into_iter().zip(&inferred.marks).enumerate() {
            if inferred.empty_pages.binary_search(&page).is_err() {
                let at = project.add_sample(sample);
                project.approve(at);
                // Of a page that was given twice, either copy's marks will do.
                if !marks.is_empty() {
                    project.samples[at].marks.clone_from(marks);
                }
            }
        }
        if project.samples.is_empty() {
            return Err(InferError::NoRules.into());
        }
        project.put_rules(&inferred)?;
        let Inferred { table, template, unread, lacking, .. } = inferred;
        Ok(Self { project, offers, table, template, unread, lacking })
    }
}
