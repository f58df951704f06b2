//! A visit that failed leaves history alone. It is told once, with what a repair makes of it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wrapsmith_engine::{OldRules, Project};

use super::{Pulse, Report, Reporter, Work};
use crate::{Error, Event, Kind, file::Source, notice::Channel, reading::Failure};

/// Why a source's wrapper is broken, as of the last visit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    pub reasons: Vec<String>,
    /// Whether a page was read and does not fit. Otherwise pages could not be read.
    pub is_misfit: bool,
    /// The visual diff of the old page and the new.
    pub report: Option<PathBuf>,
    /// What the repair would change in the script, as a unified diff.
    pub rules: Option<String>,
    /// The mended project, if the repair is sure.
    pub mended: Option<PathBuf>,
    /// Why there is none.
    pub note: Option<String>,
}

impl std::fmt::Display for Trouble {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.reasons.iter().try_for_each(|reason| writeln!(f, "  {reason}"))?;
        self.report
            .iter()
            .try_for_each(|it| writeln!(f, "What changed is shown in {}", it.display()))?;
        self.rules.iter().try_for_each(|rules| write!(f, "The proposed repair:\n{rules}"))?;
        self.mended
            .iter()
            .try_for_each(|it| writeln!(f, "The mended wrapper is in {}", it.display()))?;
        self.note.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}

impl Work<'_> {
    pub(super) fn take_failure(
        &self,
        source: &Source,
        pulse: &mut Pulse,
        failure: &Failure,
        report: Reporter,
    ) -> Result<(), Error> {
        let known = pulse.trouble.clone().filter(|known| known.reasons == failure.reasons);
        let trouble = known.unwrap_or_else(|| self.examine(source, failure));
        self.conclude(source, pulse, |pulse| {
            if pulse.trouble.is_none() {
                self.store.begin_break(&source.name, self.now)?;
                let event = Event::new(Kind::Broken, &source.name, self.now);
                self.tell_trouble(Event { trouble: Some(trouble.clone()), ..event })?;
            }
            pulse.note_failure(trouble.clone(), self.now);
            Ok(())
        })?;
        report(Report::Broken { source: &source.name, trouble: &trouble });
        Ok(())
    }

    fn examine(&self, source: &Source, failure: &Failure) -> Trouble {
        let (reasons, is_misfit) = (failure.reasons.clone(), !failure.unfit.is_empty());
        let mut trouble = Trouble { reasons, is_misfit, ..Trouble::default() };
        if is_misfit && let Err(cause) = self.propose_repair(source, failure, &mut trouble) {
            trouble.note = Some(format!("No repair was made: {cause}"));
        }
        trouble
    }

    fn propose_repair(
        &self,
        source: &Source,
        failure: &Failure,
        trouble: &mut Trouble,
    ) -> Result<(), wrapsmith_engine::Error> {
        let fetch = |page| source.wrapper.fetch_sample(&self.fetcher, page, None, &source.params);
        let pages = failure.unfit.iter().map(fetch);
        let old_rules = if failure.some_fit { OldRules::Keep } else { OldRules::Replace };
        let mut repair =
            Project::open(&source.file)?.repair(pages.collect::<Result<_, _>>()?, old_rules)?;
        repair.follow_links(&self.fetcher)?;
        let report = self.watch.beside_store(&format!("{}.html", source.name));
        repair.compare(0, None)?.write_html(&report)?;
        trouble.report = Some(report.canonicalize().unwrap_or(report));
        trouble.rules = Some(repair.diff()).filter(|diff| !diff.is_empty());
        if repair.is_sure() && trouble.rules.is_some() {
            trouble.mended = Some(repair.save_beside(&source.file)?);
        } else {
            trouble.note = Some(
                "No sure repair was found; `wrapsmith repair` writes the best attempt.".into(),
            );
        }
        Ok(())
    }

    /// Silence from a broken wrapper would pass for no news. So unless a subscription asks for trouble, every
    /// destination of the source hears of it: once, and without waiting for a digest.
    pub(super) fn tell_trouble(&self, event: Event) -> Result<(), Error> {
        let covering = || self.watch.covering(&event.source);
        let is_asked_for = covering().any(|it| it.takes_trouble);
        let mut told = std::collections::HashSet::<&Channel>::new();
        for subscription in covering().filter(|it| it.takes_trouble == is_asked_for) {
            let channels: Vec<_> =
                subscription.channels.iter().filter(|it| told.insert(it)).collect();
            self.post(subscription, vec![event.clone()], channels)?;
        }
        Ok(())
    }
}
