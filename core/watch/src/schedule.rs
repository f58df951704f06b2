//! When something is next due. The present is always an argument.

use croner::Cron;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

/// Spans are in seconds.
#[derive(Clone, Debug)]
pub enum Schedule {
    /// At each multiple of the span, so that a late round makes no later one late.
    Every(i64),
    Cron(Box<Cron>),
    Adaptive {
        least: i64,
        most: i64,
    },
}

impl Schedule {
    pub const ADAPTIVE: Self = Self::Adaptive { least: 15 * 60, most: 24 * 60 * 60 };

    pub fn next_after(&self, last: Timestamp, rate: Rate, zone: &TimeZone) -> Timestamp {
        match self {
            Self::Every(span) => later(last, span - last.as_second().rem_euclid(*span)),
            Self::Cron(cron) => (cron
                .find_next_occurrence(&last.to_zoned_datetime(zone.clone()), false))
            .map_or(Timestamp::MAX, |next| next.timestamp()),
            Self::Adaptive { least, most } => later(last, rate.interval().clamp(*least, *most)),
        }
    }
}

pub fn later(time: Timestamp, seconds: i64) -> Timestamp {
    time.checked_add(SignedDuration::from_secs(seconds)).unwrap_or(Timestamp::MAX)
}

/// How often a source has lately been seen to change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    changes: f64,
    seconds: f64,
    last_gap: f64,
}

impl Rate {
    /// What is left of the past at each visit.
    const MEMORY: f64 = 0.9;

    pub fn observe(&mut self, gap: i64, has_changed: bool) {
        self.last_gap = gap.max(0) as f64;
        self.seconds = self.seconds * Self::MEMORY + self.last_gap;
        self.changes = self.changes * Self::MEMORY + f64::from(has_changed);
    }

    /// Half the time between changes. Half a change is added, since none so far does not mean never.
    fn interval(self) -> i64 {
        (self.seconds / (self.changes + 0.5) / 2.0).min(2.0 * self.last_gap) as i64
    }
}
