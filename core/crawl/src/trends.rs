//! Judges each wrapper by what many of its pages show together. A small round is judged with those before it.

use std::collections::BTreeMap;

use wrapsmith_learn::{Hint, Trend};
use wrapsmith_store::Error;

use crate::ledger::{Ledger, Topic};

/// So many pages are enough to judge by, and are kept for later rounds.
const SAMPLE: usize = 50;

/// What one page has shown.
pub(crate) struct Showing {
    /// The wrapper's edition.
    pub wrapper: u64,
    pub page: u64,
    pub hints: Vec<Hint>,
}

/// Those of one run, for each wrapper's edition.
#[derive(Default)]
pub(crate) struct Trends(BTreeMap<u64, Evidence>);

#[derive(Default)]
struct Evidence {
    /// The pages with the lowest ids, which are as good as drawn by lot.
    sample: BTreeMap<u64, Vec<Hint>>,
    others: Trend,
}

/// Pages by their ids, the latest last.
type Sample = Vec<(u64, Vec<Hint>)>;

/// What one run has found of one wrapper.
pub(crate) struct Finding {
    wrapper: u64,
    symptoms: Vec<String>,
    sample: Sample,
}

impl Trends {
    pub fn add(&mut self, Showing { wrapper, page, hints }: Showing) {
        let Evidence { sample, others } = self.0.entry(wrapper).or_default();
        sample.insert(page, hints);
        if sample.len() > SAMPLE
            && let Some((_, hints)) = sample.pop_last()
        {
            others.add(hints);
        }
    }

    pub fn findings(self) -> Vec<Finding> {
        let finding = |(wrapper, Evidence { sample, others }): (u64, Evidence)| {
            let sample = Sample::from_iter(sample);
            Finding { wrapper, symptoms: symptoms(others, &sample), sample }
        };
        self.0.into_iter().map(finding).collect()
    }
}

/// Renews the `verdicts` on the wrappers that have read a page.
pub(crate) fn judge(
    findings: &[Finding],
    verdicts: &mut BTreeMap<u64, Vec<String>>,
    ledger: Ledger<'_>,
) -> Result<(), Error> {
    let mut samples: BTreeMap<u64, Sample> = ledger.notes(Topic::Hints)?.pop().unwrap_or_default();
    for Finding { wrapper, symptoms: own, sample } in findings {
        let kept = samples.entry(*wrapper).or_default();
        kept.retain(|(page, _)| sample.iter().all(|(again, _)| again != page));
        kept.extend_from_slice(sample);
        kept.drain(..kept.len().saturating_sub(SAMPLE));
        let is_enough = sample.len() == SAMPLE || !own.is_empty();
        verdicts.insert(
            *wrapper,
            if is_enough { own.clone() } else { symptoms(Trend::default(), kept) },
        );
    }
    samples.retain(|wrapper, _| verdicts.contains_key(wrapper));
    ledger.set_notes(Topic::Hints, [(0, &samples)])
}

fn symptoms(mut trend: Trend, more: &Sample) -> Vec<String> {
    more.iter().for_each(|(_, hints)| trend.add(hints.clone()));
    trend.symptoms().map(|it| it.to_string()).collect()
}
