//! The last sound output of each page.

use wrapsmith_store::{Cell, Error};

use super::{Ledger, Marks, PIECE};
use crate::{Address, Extracted, turn::Records};

pub(crate) struct Kept {
    pub page: u64,
    pub address: Vec<u8>,
    pub marks: Marks,
    pub root: String,
}

impl Ledger<'_> {
    /// `None` takes a page's records away.
    pub fn set_records(self, pages: Vec<(u64, &Address, Option<Records>)>) -> Result<(), Error> {
        let gone = pages
            .iter()
            .filter(|(.., records)| records.is_none())
            .map(|(page, ..)| [(*page).into()]);
        self.store.many("DELETE FROM crawl_records WHERE page IN ({rows})", [], gone)?;
        let sql = "INSERT INTO crawl_records VALUES {rows} ON CONFLICT (page) DO UPDATE SET
            wrapper = excluded.wrapper, address = excluded.address, records = excluded.records, root = excluded.root";
        let row = |(page, address, records): (u64, &Address, Option<Records>)| {
            let Records { wrapper, count, root, .. } = records?;
            let address = Cell::Bytes(address.as_str().into());
            Some([
                page.into(),
                self.crawl.into(),
                wrapper.into(),
                address,
                count.into(),
                root.into(),
            ])
        };
        self.store.many(sql, [], pages.into_iter().filter_map(row))
    }

    /// The next few of one wrapper's pages, by their addresses. As bytes these sort alike in every database.
    pub fn kept_after(self, wrapper: u64, address: Vec<u8>) -> Result<Vec<Kept>, Error> {
        let sql = "SELECT page, r.address, pattern, due, kind, fault, root
            FROM crawl_records AS r JOIN crawl_pages AS p ON p.id = r.page
            WHERE r.crawl = $1 AND wrapper = $2 AND r.address > $3 ORDER BY r.address LIMIT $4";
        let arguments = [self.crawl.into(), wrapper.into(), address.into(), (PIECE / 4).into()];
        self.store.all(sql, arguments, |row| {
            Ok(Kept {
                page: row.count()?,
                address: row.bytes()?,
                marks: Marks::read(row)?,
                root: row.text()?,
            })
        })
    }

    /// The number of records for each wrapper's edition and each kind of page.
    pub fn record_counts(self) -> Result<Vec<(u64, Marks, u64)>, Error> {
        let sql = "SELECT wrapper, pattern, due, kind, fault, CAST(SUM(records) AS BIGINT)
            FROM crawl_records AS r JOIN crawl_pages AS p ON p.id = r.page WHERE r.crawl = $1
            GROUP BY wrapper, pattern, due, kind, fault";
        self.store.all(sql, [self.crawl.into()], |row| {
            Ok((row.count()?, Marks::read(row)?, row.count()?))
        })
    }
}

impl Kept {
    pub fn extracted(self) -> Result<Extracted, Error> {
        Ok(Extracted {
            page: self.page,
            address: Address::stored(&String::from_utf8_lossy(&self.address))
                .map_err(Error::damaged)?,
            root: serde_json::from_str(&self.root).map_err(Error::damaged)?,
        })
    }
}
