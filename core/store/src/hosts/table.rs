//! Who holds each host, who is next, when it was last asked, and when it is ready again.
//!
//! A holder counts for as long as apalis has a heartbeat of its process. Times are by the database's clock, in
//! milliseconds; the time that a statement takes makes a rest longer, never shorter.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Mutex,
    time::{Duration, Instant},
};

use wrapsmith_fetch::{Rest, threads::lock};

use crate::{
    Cell, Location, Result, Row, Store,
    queue::{self, tables},
};

/// A site that asks for a longer pause is asked again after this one.
const LONGEST_REST: Duration = Duration::from_secs(24 * 3600);

/// That of one holder. A later one of this process gets it again, and so finds the entries that were left under it.
pub struct Name(usize);

static NAMES: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

impl Name {
    pub fn new() -> Self {
        let mut taken = lock(&NAMES);
        Self((0..=taken.len()).find(|number| taken.insert(*number)).unwrap_or_default())
    }
}

impl Drop for Name {
    fn drop(&mut self) {
        lock(&NAMES).remove(&self.0);
    }
}

pub struct Entry {
    /// Otherwise this process is the heir.
    pub is_held: bool,
    pub has_heir: bool,
}

pub struct Table {
    tables: Store,
    own: Cell,
    now: &'static str,
}

impl Table {
    pub fn open(store: &Location, Name(number): &Name) -> Result<Self> {
        let tables = tables::open(store)?;
        if !tables.has(tables::PART)? {
            queue::Backend::open(store)?;
        }
        tables.run(tables.dialect().unhurried_commits, [])?;
        let own = format!("{} {number}", *tables::PROCESS).into();
        Ok(Self { now: tables.dialect().now, tables, own })
    }

    /// Gives those that were free. For each of the others, this process is next unless another is.
    pub fn take(&self, hosts: &[String]) -> Result<Vec<(String, Rest)>> {
        let (now, length, is_alive) =
            (self.now, tables::PROCESS.len(), tables::is_alive(&self.tables));
        let is_no_other = |column: &str| {
            let is_its_worker =
                format!("substr(id, 1, {length}) = substr(hosts.{column}, 1, {length})");
            format!(
                "(hosts.{column} IS NULL OR hosts.{column} = $1
                    OR NOT EXISTS (SELECT 1 FROM workers WHERE {is_its_worker} AND {is_alive}))"
            )
        };
        let (is_free, is_next) = (is_no_other("holder"), is_no_other("heir"));
        let sql = format!(
            "WITH wanted (host) AS (VALUES {{rows}})
            INSERT INTO hosts SELECT host, $1, NULL, 0, 0 FROM wanted WHERE true
            ON CONFLICT (host) DO UPDATE SET
                holder = CASE WHEN {is_free} THEN $1 ELSE hosts.holder END,
                heir = CASE WHEN {is_free} THEN NULL ELSE $1 END
            WHERE {is_next} OR hosts.holder = $1
            RETURNING host, holder = $1, {now} - asked, ready - {now}"
        );
        let rows = hosts.iter().map(|host| [host.as_str().into()]);
        let taken = self.tables.all_of(&sql, [self.own.clone()], rows, |row| {
            let (host, is_taken) = (row.text()?, row.flag()?);
            Ok(Some((host, read_rest(row)?)).filter(|_| is_taken))
        });
        Ok(taken?.into_iter().flatten().collect())
    }

    pub fn own_entries(&self) -> Result<HashMap<String, Entry>> {
        let sql = "SELECT host, COALESCE(holder = $1, false), heir IS NOT NULL FROM hosts WHERE holder = $1 OR heir = $1";
        let read = |row: &mut Row| {
            Ok((row.text()?, Entry { is_held: row.flag()?, has_heir: row.flag()? }))
        };
        self.tables.all(sql, [self.own.clone()], read).map(HashMap::from_iter)
    }

    pub fn disown(&self, hosts: Vec<String>) -> Result<()> {
        let sql = "UPDATE hosts SET holder = NULLIF(holder, $1), heir = NULLIF(heir, $1) WHERE host IN ({rows})";
        self.tables.many(sql, [self.own.clone()], hosts.into_iter().map(|host| [host.into()]))
    }

    pub fn note(&self, rests: &[(String, Rest)]) -> Result<()> {
        self.write("holder", rests)
    }

    pub fn give_up(&self, rests: &[(String, Rest)]) -> Result<()> {
        self.write("NULL", rests)
    }

    fn write(&self, holder: &str, rests: &[(String, Rest)]) -> Result<()> {
        let now = self.now;
        let sql = format!(
            "WITH rests (host, ago, pause) AS (VALUES {{rows}})
            UPDATE hosts SET holder = {holder}, asked = COALESCE({now} - ago, 0), ready = {now} + pause
            FROM rests WHERE hosts.host = rests.host AND holder = $1"
        );
        let row = |(host, rest): &(String, Rest)| {
            let pause = rest.ready.saturating_duration_since(Instant::now()).min(LONGEST_REST);
            let ago = rest.asked.map(|time| time.elapsed().as_millis() as i64 - ROUNDING);
            [host.as_str().into(), ago.into(), (pause.as_millis() as i64 + ROUNDING).into()]
        };
        self.tables.many(&sql, [self.own.clone()], rests.iter().map(row))
    }
}

/// What whole milliseconds may take off a rest.
const ROUNDING: i64 = 2;

fn read_rest(row: &mut Row) -> Result<Rest> {
    let mut span = || row.integer().map(|it| Duration::from_millis(it.try_into().unwrap_or(0)));
    let (ago, pause, now) = (span()?, span()?, Instant::now());
    Ok(Rest { asked: now.checked_sub(ago.min(LONGEST_REST)), ready: now + pause.min(LONGEST_REST) })
}
