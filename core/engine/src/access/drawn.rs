//! The steps in the browser. Their paths are evaluated on our own tree of the page, as all paths are.

use std::{
    thread,
    time::{Duration, Instant},
};

use wrapsmith_fetch::{Document, FetchError, Tab};
use wrapsmith_page::Page;
use wrapsmith_script::{Probe, Step, StepKind, Submit};

use super::Walk;

const POLL: Duration = Duration::from_millis(100);

impl Walk<'_> {
    pub(super) fn in_browser(&self, steps: &[Step]) -> Result<Document, FetchError> {
        let (tab, params) = (self.access.fetcher.open(self.target)?, self.access.params);
        for step in steps {
            self.check_login(&tab, |page| self.pass(page))?;
            match &step.kind {
                StepKind::Submit(submit) => self.submit(&tab, submit)?,
                StepKind::Wait(probe) => {
                    self.wait(&tab, probe, |page| Ok(probe.holds(page, params)))?
                }
                StepKind::Click(probe) => {
                    self.wait(&tab, probe, |page| tab.click(&probe.elements(page, params)))?
                }
                StepKind::More(probe) => self.press_for_more(&tab, probe)?,
                StepKind::Scroll => self.scroll_for_more(&tab)?,
            }
        }
        self.check_login(&tab, self.gate).map_err(|cause| match tab.mishap() {
            Some((leak @ FetchError::Leak { .. }, _)) => leak,
            _ => cause,
        })?;
        tab.document()
    }

    /// A page whose data is refused may look as it does with no results.
    pub(super) fn check_login(
        &self,
        tab: &Tab,
        gate: impl Fn(&Page) -> Result<(), FetchError>,
    ) -> Result<(), FetchError> {
        if self.access.script.login().is_none() {
            return Ok(());
        }
        if let (None, Some((FetchError::Part(_, cause), true))) = (self.login, tab.mishap())
            && matches!(*cause, FetchError::Status(status) if status == 401)
        {
            return Err(*cause);
        }
        gate(&tab.snapshot()?)
    }

    /// Fills one field at a time, since a choice in one can bring the choices of the next.
    fn submit(&self, tab: &Tab, submit: &Submit) -> Result<(), FetchError> {
        for (name, filling) in &submit.fields {
            let page = tab.snapshot()?;
            let mut form = self.form(submit, &page)?;
            self.fill(&mut form, name, filling, &page)?;
            tab.fill(&form)?;
        }
        let page = tab.snapshot()?;
        match self.form(submit, &page) {
            Ok(form) => tab.submit(&form).map_err(|cause| self.as_refusal(cause)),
            // A list has submitted its form by itself.
            Err(_) if !submit.fields.is_empty() => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn wait(
        &self,
        tab: &Tab,
        probe: &Probe,
        is_done: impl Fn(&Page) -> Result<bool, FetchError>,
    ) -> Result<(), FetchError> {
        let (start, patience) = (Instant::now(), self.access.fetcher.options().timeout);
        while !is_done(&tab.snapshot()?)? {
            if start.elapsed() > patience {
                let seconds = patience.as_secs_f32();
                let vain = format!("waited {seconds} seconds in vain for {}", probe.text);
                return Err(match tab.mishap() {
                    Some((mishap, true)) => mishap,
                    _ => FetchError::Misfit(vain),
                });
            }
            thread::sleep(POLL);
            tab.settle()?;
        }
        Ok(())
    }
}
