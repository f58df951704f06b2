//! While the author types in the script, only the preview keeps up. The learner judges the rules once the typing rests.

use std::sync::Arc;
use std::time::Duration;

use wrapsmith_engine::Lesson;

use super::command::guarded;
use super::{Command, Due, Refusal, State, Work};

const REST: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 600 });

/// The results of jobs, each for a revision.
pub enum Assessing {
    Rested(u64),
    Done(u64, Result<Arc<Lesson>, Refusal>),
}

impl Work {
    pub(super) fn awaits_rest(&self) -> bool {
        self.is_typed && self.due == Due::Assess
    }
}

impl State {
    pub(super) fn assess_after_rest(&mut self) {
        let work = self.history.present();
        if self.is_assessing || !work.awaits_rest() || self.shown.is_none() {
            return;
        }
        let revision = work.revision;
        self.is_assessing = true;
        self.start_job(move || {
            std::thread::sleep(REST);
            Command::Assess(Assessing::Rested(revision))
        });
    }

    pub(super) fn take_assessing(&mut self, assessing: Assessing) -> Result<(), Refusal> {
        self.is_assessing = false;
        let work = self.history.present_mut();
        match assessing {
            Assessing::Rested(revision) if revision == work.revision => {
                let mut work = work.clone();
                self.is_assessing = true;
                self.start_job(move || {
                    let lesson = guarded(|| work.learn(None)).map(|()| work.lesson);
                    Command::Assess(Assessing::Done(revision, lesson))
                });
            }
            Assessing::Done(revision, lesson) if revision == work.revision => {
                work.due = Due::Nothing;
                work.take_assessment(lesson?);
            }
            Assessing::Rested(_) | Assessing::Done(..) => {}
        }
        Ok(())
    }
}
