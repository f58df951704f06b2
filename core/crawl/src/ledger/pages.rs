//! The table of addresses.

use std::collections::{BTreeSet, HashSet};

use wrapsmith_store::{Cell, Error, Row};

use super::{Due, Fault, Kind, Ledger, Marks, PIECE, Page};

/// Each once: many keys take several statements, which would each give the row.
fn keys(keys: impl IntoIterator<Item = u64>) -> impl Iterator<Item = [Cell; 1]> {
    BTreeSet::from_iter(keys).into_iter().map(|key| [key.into()])
}

fn select(condition: &str) -> String {
    format!("SELECT {} FROM crawl_pages WHERE {condition}", Page::COLUMNS)
}

impl Ledger<'_> {
    pub fn pages(self, ids: impl IntoIterator<Item = u64>) -> Result<Vec<Page>, Error> {
        self.store.all_of(&select("id IN ({rows})"), [], keys(ids), Page::read)
    }

    pub fn pages_with(self, contents: impl IntoIterator<Item = u64>) -> Result<Vec<Page>, Error> {
        self.store.all_of(
            &select("content <> 0 AND content IN ({rows})"),
            [],
            keys(contents),
            Page::read,
        )
    }

    pub fn existing(self, ids: impl IntoIterator<Item = u64>) -> Result<HashSet<u64>, Error> {
        let sql = "SELECT id FROM crawl_pages WHERE id IN ({rows})";
        Ok(self.store.all_of(sql, [], keys(ids), Row::count)?.into_iter().collect())
    }

    /// Those with the most cash, or with the least.
    pub fn due_pages(
        self,
        pattern: usize,
        due: Due,
        count: u64,
        are_richest: bool,
    ) -> Result<Vec<Page>, Error> {
        let order = if are_richest { "DESC" } else { "ASC" };
        let sql = select(&format!(
            "due > 0 AND crawl = $1 AND pattern = $2 AND due = $3 ORDER BY cash {order} LIMIT $4"
        ));
        let arguments =
            [self.crawl.into(), (pattern as u64).into(), (due as i64).into(), count.into()];
        self.store.all(&sql, arguments, Page::read)
    }

    pub fn faulty_pages(
        self,
        pattern: usize,
        fault: Fault,
        count: u64,
    ) -> Result<Vec<Page>, Error> {
        let sql = select("crawl = $1 AND pattern = $2 AND fault = $3 AND due >= 0 LIMIT $4");
        let arguments =
            [self.crawl.into(), (pattern as u64).into(), (fault as i64).into(), count.into()];
        self.store.all(&sql, arguments, Page::read)
    }

    /// All of the crawl's pages, a few at a time.
    pub fn scan<E: From<Error>>(
        self,
        mut take: impl FnMut(Vec<Page>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (sql, mut from) =
            (select("id >= $1 AND crawl = $2 ORDER BY id LIMIT $3"), Some(i64::MIN));
        while let Some(first) = from {
            let pages = self.store.all(
                &sql,
                [first.into(), self.crawl.into(), PIECE.into()],
                Page::read,
            )?;
            from = pages.last().and_then(|last| last.id.cast_signed().checked_add(1));
            take(pages)?;
        }
        Ok(())
    }

    pub fn census(self) -> Result<Vec<(Marks, u64)>, Error> {
        let sql = "SELECT pattern, due, kind, fault, COUNT(*) FROM crawl_pages WHERE crawl = $1
            GROUP BY pattern, due, kind, fault";
        self.store.all(sql, [self.crawl.into()], |row| Ok((Marks::read(row)?, row.count()?)))
    }

    pub fn save<'p>(self, pages: impl IntoIterator<Item = &'p Page>) -> Result<(), Error> {
        let changes: Vec<_> =
            Page::COLUMNS.split(", ").skip(1).map(|it| format!("{it} = excluded.{it}")).collect();
        let sql = format!(
            "INSERT INTO crawl_pages VALUES {{rows}} ON CONFLICT (id) DO UPDATE SET {}",
            changes.join(", ")
        );
        self.store.many(&sql, [], pages.into_iter().map(|page| page.cells(self.crawl)))
    }

    pub fn delete(self, ids: impl IntoIterator<Item = u64>) -> Result<(), Error> {
        self.store.many("DELETE FROM crawl_pages WHERE id IN ({rows})", [], keys(ids))
    }

    pub fn pay(self, cash: impl IntoIterator<Item = (u64, f64)>) -> Result<(), Error> {
        let sql = "WITH paid (id, cash) AS (VALUES {rows})
            UPDATE crawl_pages SET cash = crawl_pages.cash + paid.cash FROM paid WHERE crawl_pages.id = paid.id";
        self.store.many(sql, [], cash.into_iter().map(|(id, cash)| [id.into(), cash.into()]))
    }

    /// Takes the times at which pages are said to have changed.
    pub fn note_changes(self, changes: impl IntoIterator<Item = (u64, i64)>) -> Result<(), Error> {
        let sql = "WITH said (id, changed) AS (VALUES {rows})
            UPDATE crawl_pages SET is_stale = 1 FROM said
            WHERE crawl_pages.id = said.id AND visited < said.changed AND is_stale = 0 AND due = 0";
        self.store.many(sql, [], changes.into_iter().map(|(id, time)| [id.into(), time.into()]))
    }

    pub fn make_due(self, ids: impl IntoIterator<Item = u64>) -> Result<(), Error> {
        self.store.many("UPDATE crawl_pages SET due = 2 WHERE id IN ({rows})", [], keys(ids))
    }

    /// Those that this pass has yet to visit. A page that was gone is asked for only while links lead to it.
    pub fn make_rest_due(self, pass: u64) -> Result<(), Error> {
        let sql = "UPDATE crawl_pages SET due = 2
            WHERE crawl = $1 AND due = 0 AND pass < $2 AND (kind <> $3 OR cash > 0 OR fault <> 0)";
        self.store.run(sql, [self.crawl.into(), pass.into(), (Kind::Gone as i64).into()])
    }

    pub fn make_failed_due(self) -> Result<(), Error> {
        let sql = "UPDATE crawl_pages SET due = 2 WHERE crawl = $1 AND due = 0 AND fault = $2";
        self.store.run(sql, [self.crawl.into(), (Fault::Failed as i64).into()])
    }
}
