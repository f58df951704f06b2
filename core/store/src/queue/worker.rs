//! A worker for all the planners of a store.

use std::{collections::HashMap, convert::Infallible, sync::Arc, thread::sleep, time::Duration};

use super::{Backend, Duty, Handler, Job, Role, Working, on_text};
use crate::{Error, Location, Result, Row, Store, store::RETRY_PAUSE};

/// The pause between two looks for waiting jobs grows from the first to the second while there are none.
const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(200)];
/// No job is in this queue. A worker on it shows that the process is alive before any job has come.
const IDLE: &str = "idle";

pub struct Worker {
    location: Location,
    at_once: usize,
    handlers: HashMap<&'static str, Handler>,
}

/// What a worker tells as it goes.
#[derive(Debug)]
pub enum News<'a> {
    Connected,
    /// It keeps trying.
    Lost(&'a Error),
}

impl Worker {
    /// One that does so many jobs of each planner at a time.
    pub fn new(location: &Location, at_once: usize) -> Self {
        Self { location: location.clone(), at_once, handlers: HashMap::new() }
    }

    pub fn handles<J: Job>(
        mut self,
        handler: impl Fn(J) -> J::Outcome + Send + Sync + 'static,
    ) -> Self {
        self.handlers.insert(J::KIND, on_text(handler));
        self
    }

    /// Waits for the database for as long as it takes, and ends only at a fault that will not pass.
    pub fn run(&self, mut tell: impl FnMut(News<'_>)) -> Result<Infallible> {
        let (backend, tables) = until_reached(&mut tell, || Backend::open(&self.location))?;
        let start = |queue: &str, handler: Handler| {
            let (queue, role, at_once, bell) =
                (queue.into(), Role::Worker, self.at_once, Arc::default());
            Duty { queue, role, at_once, handler, bell }.start(&backend)
        };
        let mut shifts =
            HashMap::<String, Working>::from([(IDLE.into(), start(IDLE, Arc::new(Err)))]);
        let mut pause = PAUSES[0];
        loop {
            let queues = match waiting(&tables) {
                Err(loss @ Error::Lost { .. }) => {
                    let mut first = Some(loss);
                    until_reached(&mut tell, || {
                        first.take().map_or_else(|| tables.connect_again(), Err)
                    })?;
                    continue;
                }
                queues => queues?,
            };
            pause = if queues.is_empty() { pause.mul_f32(1.03).min(PAUSES[1]) } else { PAUSES[0] };
            for queue in queues {
                if let Some(handler) =
                    queue.split(' ').next().and_then(|kind| self.handlers.get(kind))
                {
                    shifts
                        .entry(queue)
                        .or_insert_with_key(|it| start(it, handler.clone()))
                        .bell()
                        .ring();
                }
            }
            shifts.values().try_for_each(|shift| shift.bell().check())?;
            sleep(pause);
        }
    }
}

/// The queues in which jobs wait.
fn waiting(tables: &Store) -> Result<Vec<String>> {
    tables.all("SELECT DISTINCT job_type FROM jobs WHERE status = 'Pending'", [], Row::text)
}

fn until_reached<T>(
    tell: &mut impl FnMut(News<'_>),
    mut connect: impl FnMut() -> Result<T>,
) -> Result<T> {
    let mut result = connect();
    if let Err(loss @ Error::Lost { .. }) = &result {
        tell(News::Lost(loss));
    }
    while let Err(Error::Lost { .. }) = result {
        sleep(RETRY_PAUSE);
        result = connect();
    }
    result.inspect(|_| tell(News::Connected))
}
