//! The thread that takes and gives up all of a process's hosts, many in one statement.

use std::{
    collections::HashMap,
    sync::PoisonError,
    time::{Duration, Instant},
};

use wrapsmith_fetch::Rest;

use super::{Shared, Standing, State, Tenure, table::Table};
use crate::{Location, Result, lock};

const TICK: Duration = Duration::from_millis(10);
/// A host is kept so long after a request, for the next.
const LINGER: Duration = Duration::from_millis(20);
/// A host that another process waits for is given up after this time.
const SHARE: Duration = Duration::from_millis(500);
/// How often the holder looks whether one does, and at least how often that one looks whether its turn has come.
const LOOK: Duration = Duration::from_millis(100);

/// What has to be written.
#[derive(Default)]
struct Errands {
    to_give_up: Vec<(String, Rest)>,
    /// A pause that a host has asked for outlasts the death of its holder.
    to_note: Vec<(String, Rest)>,
    to_take: Vec<String>,
    holds_any: bool,
}

pub fn keep(location: &Location, shared: &Shared) {
    if let Err(failure) = Table::open(location).and_then(|table| work(&table, shared)) {
        lock(&shared.state).failure = Some(failure);
        shared.changed.notify_all();
    }
}

fn work(table: &Table, shared: &Shared) -> Result<()> {
    let mut last_look = Instant::now();
    loop {
        let state = lock(&shared.state);
        let pause = if state.tenures.is_empty() { Duration::from_secs(3600) } else { TICK };
        let waited =
            shared.asked.wait_timeout_while(state, pause, |it| !it.has_news && !it.is_closing);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let (errands, is_closing) = (state.errands(), state.is_closing);
        drop(state);
        if is_closing {
            return table.give_up(&errands.to_give_up);
        }
        table.retrying(|| {
            table.give_up(&errands.to_give_up).and_then(|()| table.note(&errands.to_note))
        })?;
        if errands.holds_any && last_look.elapsed() > LOOK {
            let held = table.retrying(|| table.held())?;
            lock(&shared.state).yield_to_others(&held);
            last_look = Instant::now();
        }
        let taken = table.retrying(|| table.take(&errands.to_take))?;
        if !taken.is_empty() {
            lock(&shared.state).hold(taken);
            shared.changed.notify_all();
        }
    }
}

impl State {
    fn errands(&mut self) -> Errands {
        let (mut errands, now, is_closing) = (Errands::default(), Instant::now(), self.is_closing);
        self.has_news = false;
        self.tenures.retain(|host, tenure| {
            if tenure.is_over(now) || is_closing {
                errands.to_give_up.push((host.clone(), tenure.rest));
                tenure.standing = Standing::wanted(now);
            }
            if let Standing::Wanted { next_try, since } = &mut tenure.standing {
                if tenure.waiting > 0 && *next_try <= now {
                    *next_try = now + ((now - *since) / 10).min(LOOK);
                    errands.to_take.push(host.clone());
                }
                return tenure.waiting > 0;
            }
            if tenure.rest.ready > tenure.stored_ready.max(now + SHARE) {
                tenure.stored_ready = tenure.rest.ready;
                errands.to_note.push((host.clone(), tenure.rest));
            }
            errands.holds_any = true;
            true
        });
        // Two statements that lock their rows in one order cannot deadlock.
        errands.to_take.sort();
        errands.to_give_up.sort_by(|a, b| a.0.cmp(&b.0));
        errands
    }

    /// A host that is not among the `held` was taken while this process had no heartbeat.
    fn yield_to_others(&mut self, held: &HashMap<String, bool>) {
        for (host, tenure) in &mut self.tenures {
            if let Standing::Held { since } = tenure.standing
                && held.get(host).is_none_or(|is_wanted| *is_wanted && since.elapsed() > SHARE)
            {
                tenure.standing = Standing::Yielding;
            }
        }
    }

    fn hold(&mut self, taken: Vec<(String, Rest)>) {
        for (host, rest) in taken {
            let tenure = self.tenure(&host);
            tenure.standing = Standing::Held { since: Instant::now() };
            (tenure.rest, tenure.stored_ready) = (tenure.rest.and(rest), rest.ready);
        }
    }
}

impl Tenure {
    fn is_over(&self, now: Instant) -> bool {
        self.under_way == 0
            && match self.standing {
                Standing::Wanted { .. } => false,
                Standing::Held { .. } => self.waiting == 0 && now - self.last_use > LINGER,
                Standing::Yielding => true,
            }
    }
}
