//! What is remembered of a source from visit to visit, beside its versions.

use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::Trouble;
use crate::schedule::{Rate, Schedule, later};

/// A *swing* is a return to records that were seen within so many visits. Two swings as close together are flapping.
const SWING: usize = 4;
/// Flapping ends after so many visits without a swing.
const CALM: usize = 8;
/// While a source flaps, its states are known again for so many visits.
const MEMORY: usize = 16;
/// After a first swing, the visit that confirms it comes this soon.
const SECOND_LOOK: i64 = 5 * 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pulse {
    /// In seconds since 1970.
    visited: Option<i64>,
    rate: Rate,
    /// A hash of the records of each recent sound visit, whatever their order. The newest is first.
    recent: Vec<u64>,
    visits_since_swing: Option<usize>,
    pub is_flapping: bool,
    /// The version that the subscribers know.
    pub announced: u64,
    pub trouble: Option<Trouble>,
}

/// What the subscribers hear of a visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Changes,
    Nothing,
    Flapping,
}

impl Pulse {
    pub fn visited(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.visited?).ok()
    }

    pub fn next_visit(
        &self,
        schedule: Option<&Schedule>,
        now: Timestamp,
        zone: &TimeZone,
    ) -> Timestamp {
        // A visit in the future was timed by a wrong clock, and is not waited for.
        let Some(last) = self.visited().filter(|last| *last <= now) else { return now };
        let planned = schedule.unwrap_or(&Schedule::ADAPTIVE).next_after(last, self.rate, zone);
        let is_waiting = self.visits_since_swing == Some(0) && !self.is_flapping;
        if is_waiting && self.trouble.is_none() {
            planned.min(later(last, SECOND_LOOK))
        } else {
            planned
        }
    }

    pub fn note_failure(&mut self, trouble: Trouble, now: Timestamp) {
        (self.visited, self.trouble) = (Some(now.as_second()), Some(trouble));
    }

    pub fn note_records(&mut self, content: u64, now: Timestamp) -> Verdict {
        let age = self.recent.iter().position(|seen| *seen == content);
        if let Some(last) = self.visited.replace(now.as_second()) {
            self.rate.observe(now.as_second() - last, age != Some(0));
        }
        self.recent.insert(0, content);
        self.recent.truncate(MEMORY);

        let is_swing = age.is_some_and(|age| age > 0 && (age < SWING || self.is_flapping));
        let calm = self.visits_since_swing.map(|visits| visits + 1);
        self.visits_since_swing = if is_swing { Some(0) } else { calm };
        self.is_flapping &= is_swing || calm < Some(CALM);
        match (self.is_flapping, is_swing) {
            (false, true) if calm.is_some_and(|visits| visits <= SWING) => {
                self.is_flapping = true;
                Verdict::Flapping
            }
            (false, true) => Verdict::Nothing,
            (true, _) if age.is_some() => Verdict::Nothing,
            _ => Verdict::Changes,
        }
    }
}
