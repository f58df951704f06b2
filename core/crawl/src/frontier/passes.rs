//! A pass visits each page once.

use std::collections::BTreeSet;

use wrapsmith_fetch::Seen;
use wrapsmith_store::Error;

use super::{Frontier, discovery::Sighting};
use crate::{
    Address, Plan,
    ledger::{Due, Fault, Kind, Page},
    sites::Group,
    state::{DAY, Stage},
    trends::{self, Finding},
    turn::{Link, Role},
};

impl Frontier<'_> {
    /// Takes up the plan. Returns whether its wrappers are other than before, so that every page must be read again.
    pub fn adopt_plan(&mut self) -> Result<bool, Error> {
        let earlier = self.ledger.plan()?;
        if earlier.as_ref().is_some_and(|(_, digest)| *digest == self.digest) {
            return Ok(false);
        }
        let editions =
            |plan: &Plan| plan.members.iter().map(|it| it.edition).collect::<BTreeSet<_>>();
        let are_other = earlier.is_some_and(|(plan, _)| editions(&plan) != editions(self.plan));
        self.ledger.set_plan(self.plan)?;
        self.ledger.scan(|mut pages| {
            pages.retain_mut(|page| {
                let before = page.marks;
                page.marks.due = self.due_under_plan(page);
                if are_other && before.fault != Fault::Failed {
                    (page.marks.fault, page.memory.reasons) = (Fault::None, Vec::new());
                }
                // A page that is "not modified" would not show the links that the old plan passed over.
                page.memory.seen = page.memory.seen.take().map(Seen::unconditional);
                page.marks != before || page.marks.kind == Kind::Records
            });
            self.ledger.save(&pages)
        })?;
        self.recount()?;
        self.state.trends.retain(|edition, _| self.plan.member(*edition).is_some());
        if are_other {
            // What did not pay with the old wrappers may with the new.
            (0..self.sites.groups.len()).for_each(|number| self.sites.pattern_mut(number).forget());
        }
        Ok(are_other)
    }

    /// Whether it has records that no start has anything to do with, which would pass for theirs.
    pub fn began_elsewhere(&self) -> Result<bool, Error> {
        Ok(self.sites.groups.iter().any(Group::holds_records)
            && self.ledger.existing(self.starts.iter().copied())?.is_empty())
    }

    fn due_under_plan(&self, page: &Page) -> Due {
        let is_raised = self.plan.raise_of(&page.address).is_some();
        match page.marks.due {
            _ if !self.plan.perimeter.admits(&page.address, page.memory.role) => Due::Outside,
            Due::Outside | Due::Perhaps if page.marks.kind == Kind::Unread && !is_raised => {
                Due::Perhaps
            }
            Due::Outside | Due::Perhaps => Due::Yes,
            due => due,
        }
    }

    /// Goes on with a pass that its budget has stopped, or that was under way within the last day.
    pub fn begin_or_resume_pass(&mut self, is_outdated: bool, now: i64) -> Result<bool, Error> {
        let was_cut_short = self.state.stage == Stage::Running && now - self.state.active < DAY;
        let resumes = !is_outdated && (was_cut_short || self.state.stage == Stage::Stopped);
        if !resumes {
            self.begin_pass(now);
            self.make_rest_due()?;
        }
        (self.state.stage, self.state.allowance) = (Stage::Running, None);
        Ok(resumes)
    }

    pub(super) fn begin_pass(&mut self, now: i64) {
        self.state.pass += 1;
        (self.state.began, self.state.active, self.state.turnover) =
            (now, now, self.state.turnover.carried_over());
        for number in 0..self.sites.groups.len() {
            if self.sites.groups[number].pattern.is_closed() {
                self.sites.pattern_mut(number).forgive();
            }
        }
    }

    /// Each start is fetched once in each pass, whatever became of it before.
    pub fn seed(&mut self, starts: &[Address]) -> Result<(), Error> {
        const AT_ONCE: usize = 10_000;
        let link = |start: &Address| Link {
            page: self.plan.id_of(start),
            address: start.to_string(),
            role: Role::Entrance,
            changed: None,
        };
        let links: Vec<_> = starts
            .iter()
            .filter(|it| self.plan.perimeter.admits(it, Role::Start))
            .map(link)
            .collect();
        for links in links.chunks(AT_ONCE) {
            self.discover(
                links.iter().map(|link| Some(Sighting { link, finder: None, is_sure: true })),
            )?;
            self.save_found()?;
            let mut pages = self.ledger.pages(links.iter().map(|link| link.page))?;
            pages.retain(|page| page.pass < self.state.pass && page.marks.due != Due::Yes);
            pages.iter_mut().for_each(|page| self.mark(page, |marks| marks.due = Due::Yes));
            self.ledger.save(&pages)?;
        }
        Ok(())
    }

    pub fn make_rest_due(&mut self) -> Result<(), Error> {
        self.pay()?;
        self.ledger.make_rest_due(self.state.pass)?;
        self.recount()
    }

    pub fn make_failed_due(&mut self) -> Result<(), Error> {
        self.ledger.make_failed_due()?;
        self.recount()
    }

    /// Ends a run. If its budget `is_spent`, the next may go on with the pass.
    pub fn end(&mut self, findings: &[Finding], is_spent: bool) -> Result<(), Error> {
        trends::judge(findings, &mut self.state.trends, self.ledger)?;
        if self.state.stage == Stage::Running {
            self.state.stage =
                if is_spent && self.backlog() > 0 { Stage::Stopped } else { Stage::Done };
        }
        self.pay()
    }

    /// The addresses that are to be fetched.
    pub fn backlog(&self) -> u64 {
        let groups =
            (0..self.sites.hosts.len()).flat_map(|host| self.sites.backlog(host, self.state.pass));
        groups.map(|(_, [waiting, _])| waiting).sum()
    }
}
