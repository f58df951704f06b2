//! The hosts of a crawl and their patterns, with a count of the pages in each. All of this is held in memory.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use wrapsmith_fetch::Landing;
use wrapsmith_store::Error;

use crate::{
    Address,
    ledger::{Due, Fault, Kind, Ledger, Marks, Topic},
    patterns::{self, Gain, Parameters, Pattern, Shapes},
};

/// Any further addresses of a host share one pattern.
const MOST_PATTERNS: usize = 5000;
/// A pattern counts as barren once so many of its pages were read in vain.
const BARREN: u64 = 8;
/// And as failing once so many could not be read.
const FAILING: u64 = 3;

#[derive(Default)]
pub(crate) struct Sites {
    pub hosts: Vec<Host>,
    pub groups: Vec<Group>,
    /// Of hosts and of patterns, by their names. Only the second have a slash.
    numbers: HashMap<String, usize>,
    changed_hosts: BTreeSet<usize>,
    changed_groups: BTreeSet<usize>,
    /// The pages that have been read.
    pub read: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Host {
    pub name: String,
    pub landing: Option<Landing>,
    /// The pass in which robots.txt was last asked for sitemaps.
    pub mapped: u64,
    pub parameters: Parameters,
    /// Why its last turn was cut short.
    pub trouble: Option<String>,
    #[serde(skip)]
    pub groups: Vec<usize>,
    #[serde(skip)]
    shapes: Shapes,
}

/// The pages of one pattern.
#[derive(Serialize, Deserialize)]
pub(crate) struct Group {
    pub host: usize,
    pub pattern: Pattern,
    /// The pattern of the page that first led to one of these.
    finder: Option<usize>,
    #[serde(skip)]
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    due: [u64; 3],
    kinds: [u64; 7],
    faults: [u64; 4],
}

impl Group {
    pub fn due(&self, due: Due) -> u64 {
        self.tally.due[due as usize]
    }

    pub fn of_kind(&self, kind: Kind) -> u64 {
        self.tally.kinds[kind as usize]
    }

    pub fn with_fault(&self, fault: Fault) -> u64 {
        self.tally.faults[fault as usize]
    }

    pub fn read(&self) -> u64 {
        self.tally.kinds.iter().sum::<u64>() - self.of_kind(Kind::Unread)
    }

    /// Whether its pages are meant for a wrapper, so that one which does not fit is a fault.
    pub fn holds_records(&self) -> bool {
        self.of_kind(Kind::Records) > 0
    }

    /// Whether so many of its pages have few fields that the others may fit by chance.
    pub fn is_doubtful(&self) -> bool {
        self.holds_records() && self.of_kind(Kind::Thin) > 2 * self.of_kind(Kind::Records)
    }

    pub fn is_failing(&self) -> bool {
        self.with_fault(Fault::Failed) >= FAILING
    }

    /// Whether there is reason to think that nothing is lost with one of its pages.
    pub fn is_barren(&self) -> bool {
        self.pattern.gains == 0 && self.read() >= BARREN && self.of_kind(Kind::Sitemap) == 0
    }
}

impl Sites {
    pub fn load(ledger: Ledger<'_>) -> Result<Self, Error> {
        let mut sites = Self {
            hosts: ledger.notes(Topic::Host)?,
            groups: ledger.notes(Topic::Pattern)?,
            ..Self::default()
        };
        sites.numbers.extend(
            sites.hosts.iter().enumerate().map(|(number, host)| (host.name.clone(), number)),
        );
        for (number, Group { host, pattern, .. }) in sites.groups.iter().enumerate() {
            let host = sites
                .hosts
                .get_mut(*host)
                .ok_or_else(|| Error::damaged("a pattern has no host"))?;
            host.groups.push(number);
            host.shapes.recall(&pattern.name);
            sites.numbers.insert(pattern.name.clone(), number);
        }
        sites.recount(ledger).map(|()| sites)
    }

    pub fn recount(&mut self, ledger: Ledger<'_>) -> Result<(), Error> {
        self.groups.iter_mut().for_each(|group| group.tally = Tally::default());
        self.read = 0;
        for (marks, pages) in ledger.census()? {
            if marks.pattern >= self.groups.len() {
                return Err(Error::damaged("a page has no pattern"));
            }
            self.count(marks, pages.cast_signed());
        }
        Ok(())
    }

    pub fn count(&mut self, Marks { pattern, due, kind, fault }: Marks, pages: i64) {
        if due == Due::Outside {
            return;
        }
        let Tally { due: dues, kinds, faults } = &mut self.groups[pattern].tally;
        let counts =
            [&mut dues[due as usize], &mut kinds[kind as usize], &mut faults[fault as usize]];
        for count in counts.into_iter().chain((kind != Kind::Unread).then_some(&mut self.read)) {
            *count = count.saturating_add_signed(pages);
        }
    }

    pub fn save(&mut self, ledger: Ledger<'_>) -> Result<(), Error> {
        let (hosts, groups) =
            (std::mem::take(&mut self.changed_hosts), std::mem::take(&mut self.changed_groups));
        ledger.set_notes(Topic::Host, hosts.into_iter().map(|at| (at as u64, &self.hosts[at])))?;
        ledger.set_notes(Topic::Pattern, groups.into_iter().map(|at| (at as u64, &self.groups[at])))
    }

    pub fn host_mut(&mut self, number: usize) -> &mut Host {
        self.changed_hosts.insert(number);
        &mut self.hosts[number]
    }

    pub fn pattern_mut(&mut self, number: usize) -> &mut Pattern {
        self.changed_groups.insert(number);
        &mut self.groups[number].pattern
    }

    /// Nobody knew at the time that the way to a pattern was worth taking, so its first gain counts for its finder too.
    pub fn note(&mut self, number: usize, gain: Gain, is_first_visit: bool) {
        let is_first_gain = gain > Gain::Nothing && self.groups[number].pattern.gains == 0;
        self.pattern_mut(number).note(gain, is_first_visit);
        if let Some(finder) =
            self.groups[number].finder.filter(|finder| is_first_gain && *finder < number)
        {
            self.note(
                finder,
                if self.groups[number].holds_records() { Gain::Find } else { Gain::Lead },
                false,
            );
        }
    }

    /// The number of the address's pattern. It was found on a page of the pattern `finder`.
    pub fn place(&mut self, address: &Address, finder: Option<usize>) -> usize {
        let host = self.numbers.get(address.host()).copied().unwrap_or_else(|| {
            let landing = finder.and_then(|it| self.hosts[self.groups[it].host].landing.clone());
            self.numbers.insert(address.host().into(), self.hosts.len());
            self.changed_hosts.insert(self.hosts.len());
            self.hosts.push(Host { name: address.host().into(), landing, ..Host::default() });
            self.hosts.len() - 1
        });
        let Host { shapes, groups, .. } = &mut self.hosts[host];
        let has_room = groups.len() < MOST_PATTERNS;
        let mut name = shapes.pattern_of(address, has_room);
        if !has_room && !self.numbers.contains_key(&name) {
            name = format!("{}/**", address.host());
        }
        *self.numbers.entry(name).or_insert_with_key(|name| {
            let pattern = Pattern::new(name.clone(), finder.map(|it| &self.groups[it].pattern));
            groups.push(self.groups.len());
            self.changed_groups.insert(self.groups.len());
            self.groups.push(Group { host, pattern, finder, tally: Tally::default() });
            self.groups.len() - 1
        })
    }

    pub fn groups_of(&self, host: usize) -> impl Iterator<Item = (usize, &Group)> + Clone {
        self.hosts[host].groups.iter().map(|number| (*number, &self.groups[*number]))
    }

    /// Each pass but the first forgives a host a little.
    pub fn spare(&self, host: usize, pass: u64) -> u64 {
        patterns::spare(
            self.groups_of(host).map(|(_, group)| &group.pattern),
            pass.saturating_sub(1),
        )
    }

    /// For each pattern of the host, how many addresses are to be fetched, and how many are left alone.
    pub fn backlog(&self, host: usize, pass: u64) -> impl Iterator<Item = (&Group, [u64; 2])> {
        let spare = self.spare(host, pass);
        self.groups_of(host).map(move |(_, group)| {
            let (sure, perhaps) = (group.due(Due::Yes), group.due(Due::Perhaps));
            let is_left = group.pattern.is_closed() || group.pattern.gains == 0 && spare == 0;
            (group, if is_left { [sure, perhaps] } else { [sure + perhaps, 0] })
        })
    }
}
