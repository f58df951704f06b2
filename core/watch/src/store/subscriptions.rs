//! Whose each subscription's name is. Its events and its letters go by that name alone.

use std::collections::HashMap;

use super::{Row, Store};
use crate::Error;

#[derive(PartialEq)]
pub struct Owner {
    /// The watch file's path.
    pub watch: String,
    /// The first that the subscription covers.
    pub source: String,
}

impl Store {
    pub fn owners(&self) -> Result<HashMap<String, Owner>, Error> {
        let read =
            |row: &mut Row| Ok((row.text()?, Owner { watch: row.text()?, source: row.text()? }));
        self.all("SELECT name, watch, source FROM subscriptions", [], read).map(HashMap::from_iter)
    }

    pub fn set_owners(&self, changed: &[(&str, Owner)], dropped: &[String]) -> Result<(), Error> {
        let names = dropped.iter().map(|name| [name.as_str().into()]);
        self.database.many("DELETE FROM subscriptions WHERE name IN ({rows})", [], names)?;
        let sql = "INSERT INTO subscriptions VALUES {rows}
            ON CONFLICT (name) DO UPDATE SET watch = excluded.watch, source = excluded.source";
        let rows = changed.iter().map(|(name, it)| [*name, &it.watch, &it.source].map(Into::into));
        Ok(self.database.many(sql, [], rows)?)
    }
}
