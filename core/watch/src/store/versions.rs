//! A source's last version in full, and for each version the delta that led to it.

use std::io::Read;

use flate2::{
    Compression,
    read::{ZlibDecoder, ZlibEncoder},
};
use jiff::Timestamp;

use super::{Cell, Row, Store};
use crate::{Counts, Delta, Error, Record, xml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// From 1.
    pub number: u64,
    pub time: Timestamp,
    pub records: u64,
    /// Against the version before.
    pub counts: Counts,
    /// The highest id given so far.
    pub(crate) last_id: u64,
}

const VERSIONS: &str = "SELECT number, time, records, inserted, deleted, updated, moved, last_id
    FROM versions WHERE source = $1";

fn version(row: &mut Row) -> super::Read<Version> {
    Ok(Version {
        number: row.count()?,
        time: row.time()?,
        records: row.count()?,
        counts: Counts {
            inserted: row.count()?,
            deleted: row.count()?,
            updated: row.count()?,
            moved: row.count()?,
        },
        last_id: row.count()?,
    })
}

impl Store {
    pub fn versions(&self, source: &str) -> Result<Vec<Version>, Error> {
        self.all(&format!("{VERSIONS} ORDER BY number"), [source.into()], version)
    }

    pub fn last_version(&self, source: &str) -> Result<Option<Version>, Error> {
        self.first(&format!("{VERSIONS} ORDER BY number DESC LIMIT 1"), [source.into()], version)
    }

    /// Undoes deltas from the last version down to `number`. Version 0 has no records.
    pub fn records(&self, source: &str, number: u64) -> Result<Vec<Record>, Error> {
        let sql = "SELECT number, records FROM heads WHERE source = $1 AND $2 > 0";
        let read = |row: &mut Row| Ok((row.count()?, row.bytes()?));
        let Some((last, packed)) = self.first(sql, [source.into(), number.into()], read)? else {
            return Ok(Vec::new());
        };
        let lines = unpack(&packed)?;
        let record = |line: &str| {
            let (id, xml) = line.split_once(' ')?;
            Some(Record { id: id.parse().ok()?, xml: xml.into() })
        };
        let records: Option<_> = lines.lines().map(record).collect();
        let mut records = records.ok_or_else(|| Error::damaged("a record has no id"))?;
        self.rewind(source, &mut records, last, number).map(|()| records)
    }

    /// Turns the `records` of one version into those of an earlier one.
    pub fn rewind(
        &self,
        source: &str,
        records: &mut Vec<Record>,
        from: u64,
        to: u64,
    ) -> Result<(), Error> {
        (to + 1..=from).rev().try_for_each(|number| self.delta(source, number)?.undo(records))
    }

    /// From the version before `number` to it.
    pub fn delta(&self, source: &str, number: u64) -> Result<Delta, Error> {
        let sql = "SELECT delta FROM versions WHERE source = $1 AND number = $2";
        let bytes = self.first(sql, [source.into(), number.into()], Row::bytes)?;
        Delta::parse(&unpack(&bytes.ok_or_else(|| Error::damaged("a delta is missing"))?)?)
    }

    /// Leaves the last version's records as they are.
    pub fn insert_version(
        &self,
        source: &str,
        version: &Version,
        delta: &Delta,
    ) -> Result<(), Error> {
        let Version { number, time, last_id, counts, .. } = *version;
        self.run(
            "INSERT INTO versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
            [
                source.into(),
                number.into(),
                time.into(),
                version.records.into(),
                last_id.into(),
                counts.inserted.into(),
                counts.deleted.into(),
                counts.updated.into(),
                counts.moved.into(),
                pack(&xml::line(&delta.element(Vec::new(), true)), Compression::default()),
            ],
        )
    }

    pub fn add_version(
        &self,
        source: &str,
        version: &Version,
        records: &[Record],
        delta: &Delta,
    ) -> Result<(), Error> {
        self.insert_version(source, version, delta)?;
        let mut lines = String::new();
        records.iter().for_each(|it| lines.extend([&it.id.to_string(), " ", it.xml(), "\n"]));
        // Deleting first lets the new copy take the old one's pages.
        self.run("DELETE FROM heads WHERE source = $1", [source.into()])?;
        let head = [source.into(), version.number.into(), pack(&lines, Compression::fast())];
        self.run("INSERT INTO heads VALUES ($1, $2, $3)", head)
    }

    /// Keeps the id of a record that has gone, by the mark that it would come back with.
    pub fn note_absent(&self, source: &str, mark: u64, id: u64) -> Result<(), Error> {
        let sql = "INSERT INTO absent VALUES ($1, $2, $3) ON CONFLICT (source, mark) DO UPDATE SET id = excluded.id";
        self.run(sql, [source.into(), mark.into(), id.into()])
    }

    pub fn take_absent(&self, source: &str, mark: u64) -> Result<Option<u64>, Error> {
        let sql = "DELETE FROM absent WHERE source = $1 AND mark = $2 RETURNING id";
        self.first(sql, [source.into(), mark.into()], Row::count)
    }
}

fn pack(text: &str, level: Compression) -> Cell {
    let mut bytes = Vec::new();
    ZlibEncoder::new(text.as_bytes(), level).read_to_end(&mut bytes).expect("it is all in memory");
    Cell::Bytes(bytes)
}

fn unpack(bytes: &[u8]) -> Result<String, Error> {
    std::io::read_to_string(ZlibDecoder::new(bytes)).map_err(Error::damaged)
}
