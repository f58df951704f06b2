//! From a cell of the site's preview to the page that gave it.

use std::sync::Arc;

use wrapsmith_engine::{FollowId, Project, Sample};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Event, Trace, TraceStep};

use super::command::guarded;
use super::site::SiteCommand;
use super::{Refusal, State};
use crate::analysis::SiteTable;

/// A record, as far as one kind of page fills it.
#[derive(Clone)]
pub struct Sought {
    kind: Option<FollowId>,
    /// The clicked one first, if it is filled.
    cells: Vec<(FieldPath, String)>,
}

pub enum Whereabouts {
    Sample(usize),
    Page(Box<Sample>),
    Unknown,
}

impl Sought {
    fn new(table: &SiteTable, row: usize, column: usize, project: &Project) -> Option<Self> {
        let (clicked, script) = (table.columns.get(column)?, project.script());
        let mut filled: Vec<_> =
            table.columns.iter().cloned().zip(table.rows.get(row)?.clone()).collect();
        filled.retain(|(field, text)| !text.is_empty() && script.reads_page(field));
        filled.sort_by_key(|(field, _)| {
            (field != clicked, script.page_of(field) != script.page_of(clicked))
        });
        // A page that gave nothing cannot be told from any other, so the one that links to it shows.
        let kind = script.page_of(&filled.first()?.0);
        filled.retain(|(field, _)| script.page_of(field) == kind);
        Some(Self { kind, cells: filled })
    }

    /// The step that gives the first cell, in a record that has the others too.
    fn step_in(&self, trace: &Trace) -> Option<usize> {
        let gives = |step: &TraceStep, (field, cell): &(FieldPath, String)| {
            let Event::Value { text, .. } = &step.event else { return false };
            step.field == *field
                && cell
                    .strip_prefix(text.as_str())
                    .is_some_and(|it| it.is_empty() || it.starts_with("; "))
        };
        let (first, others) = self.cells.split_first()?;
        trace.steps.iter().position(|step| {
            let is_akin =
                |other: &&TraceStep| other.within.iter().zip(&step.within).all(|(a, b)| a == b);
            gives(step, first)
                && others
                    .iter()
                    .all(|cell| trace.steps.iter().filter(is_akin).any(|it| gives(it, cell)))
        })
    }
}

impl State {
    pub(super) fn seek_cell(&mut self, row: usize, column: usize) {
        let (Some(Ok(table)), Some(fetcher)) =
            (&self.site.preview, self.site.fetcher.as_ref().map(Arc::clone))
        else {
            return;
        };
        let Some(sought) = Sought::new(table, row, column, self.project()) else { return };
        let (project, job) = (self.project().clone(), self.next_serial());
        self.opening = Some((job, "the record's page".into()));
        self.start_job(move || {
            let has_it = |at: &usize| {
                project.samples()[*at].followed() == sought.kind.as_ref()
                    && project.preview(*at).is_ok_and(|it| sought.step_in(&it.trace).is_some())
            };
            let found = guarded(|| match (0..project.samples().len()).find(has_it) {
                Some(sample) => Ok(Whereabouts::Sample(sample)),
                None => project
                    .page_giving(&fetcher, sought.kind.as_ref(), |it| {
                        sought.step_in(&it.trace).is_some()
                    })
                    .map(|page| {
                        page.map_or(Whereabouts::Unknown, |page| Whereabouts::Page(page.into()))
                    }),
            });
            SiteCommand::Found(job, sought, found).into()
        });
    }

    pub(super) fn take_found(&mut self, sought: Sought, found: Whereabouts) -> Result<(), Refusal> {
        let sample = match found {
            Whereabouts::Sample(sample) => sample,
            Whereabouts::Page(page) => {
                let sample = self.try_edit(|project| {
                    Ok::<_, Refusal>(match &sought.kind {
                        Some(follow) => project.add_followed_sample(follow, *page),
                        None => project.add_sample(*page),
                    })
                })?;
                self.tell("The record's page is now one of the samples".into());
                sample
            }
            Whereabouts::Unknown => {
                return Err("no page gives this record now; fetch the pages again".into());
            }
        };
        self.turn_to(sample);
        self.site.sought = Some(sought);
        Ok(())
    }

    /// Points at the record once its page has been analysed.
    pub(super) fn show_sought(&mut self) {
        if !self.is_analysis_stale()
            && let Some(step) =
                self.site.sought.take().and_then(|it| it.step_in(&self.analysis.trace))
        {
            self.go_to_step(step);
        }
    }
}
