//! The thread that takes and gives up all of a process's hosts, many in one statement.

use std::{
    collections::HashMap,
    sync::{MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use wrapsmith_fetch::{Rest, threads::lock};

use super::{
    Shared, Standing, State, Tenure,
    table::{Entry, Name, Table},
};
use crate::{
    Error, Location, Result,
    store::{LONGEST_OUTAGE, RETRY_PAUSE},
};

const TICK: Duration = Duration::from_millis(10);
/// Without any host, the keeper only looks for entries of its own that a crash of the database has brought back.
const IDLE_TICK: Duration = Duration::from_secs(2);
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
}

/// While the database is away, hosts that are held stay so, and requests for others wait.
pub fn keep(location: &Location, shared: &Shared) {
    let (name, mut last_sound) = (Name::new(), Instant::now());
    let open = || Table::open(location, &name);
    while let Err(failure) = open().and_then(|table| work(&table, shared, &mut last_sound)) {
        let mut state = lock(&shared.state);
        if !matches!(failure, Error::Lost { .. }) || last_sound.elapsed() > LONGEST_OUTAGE {
            state.failure = Some(failure);
            shared.changed.notify_all();
        }
        if shared.wait(state, RETRY_PAUSE, |state| state.is_closing).is_closing {
            return;
        }
    }
}

fn work(table: &Table, shared: &Shared, last_sound: &mut Instant) -> Result<()> {
    let mut last_look = Instant::now();
    loop {
        let state = lock(&shared.state);
        let pause = if state.tenures.is_empty() { IDLE_TICK } else { TICK };
        let mut state = shared.wait(state, pause, |state| state.has_news || state.is_closing);
        let (errands, is_closing) = (state.errands(), state.is_closing);
        drop(state);
        table.give_up(&errands.to_give_up)?;
        if is_closing {
            return Ok(());
        }
        table.note(&errands.to_note)?;
        if last_look.elapsed() > LOOK {
            let entries = table.own_entries()?;
            let strays = lock(&shared.state).compare(entries);
            table.disown(strays)?;
            (last_look, *last_sound) = (Instant::now(), Instant::now());
        }
        let taken = table.take(&errands.to_take)?;
        if !taken.is_empty() {
            lock(&shared.state).hold(taken);
            shared.changed.notify_all();
        }
    }
}

impl Shared {
    fn wait<'s>(
        &self,
        state: MutexGuard<'s, State>,
        limit: Duration,
        until: fn(&State) -> bool,
    ) -> MutexGuard<'s, State> {
        let waited = self.asked.wait_timeout_while(state, limit, |state| !until(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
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
            true
        });
        // Statements that lock their rows in one order do not deadlock.
        errands.to_take.sort();
        errands.to_give_up.sort_by(|a, b| a.0.cmp(&b.0));
        errands
    }

    /// Yields what another has waited for, or has taken while this process had no heartbeat. Gives the entries of
    /// hosts that this process neither holds nor wants.
    fn compare(&mut self, mut entries: HashMap<String, Entry>) -> Vec<String> {
        self.failure = None;
        for (host, tenure) in &mut self.tenures {
            let entry = entries.remove(host).filter(|entry| entry.is_held);
            if let Standing::Held { since } = tenure.standing
                && entry.is_none_or(|entry| entry.has_heir && since.elapsed() > SHARE)
            {
                tenure.standing = Standing::Yielding;
            }
        }
        entries.into_keys().collect()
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
