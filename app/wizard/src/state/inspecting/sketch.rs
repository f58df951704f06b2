//! On a very long page, a first preview from its beginning while the learner works on the whole.

use std::sync::Arc;

use wrapsmith_engine::Error;

use super::Inspect;
use crate::analysis::Analysis;
use crate::state::command::guarded;
use crate::state::{Due, State};

impl State {
    pub(super) fn sketch_if_due(&mut self) {
        let work = self.history.present();
        let subject = (work.revision, self.sample);
        if work.due != Due::Relearn || self.inspection.sketched.replace(subject) == Some(subject) {
            return;
        }
        let Some(mut project) = work.project.on_beginning_of(self.sample) else { return };
        self.start_job(move || {
            let sketch = guarded(|| {
                project.relearn()?;
                Ok::<_, Error>(Analysis::new(&project, subject.1))
            });
            Inspect::Sketched(subject, sketch.ok().map(Box::new)).into()
        });
    }

    /// Its rules are only shown. Those of the whole page go into the project.
    pub(super) fn take_sketch(&mut self, subject: (u64, usize), sketch: Option<Box<Analysis>>) {
        let is_wanted = subject == (self.history.present().revision, self.sample)
            && self.is_analysis_stale()
            && self.selection.is_none()
            && self.step.is_none();
        if let Some(sketch) = sketch.filter(|_| is_wanted) {
            self.analysis = Arc::new(sketch.into_sketch_after(&self.analysis));
        }
    }
}
