//! One planner for each part.
//!
//! A claim is a lock that ends with its connection. Another planner may come and go before that is made again, so each
//! also leaves a token of its own.

use crate::{Error, Result, Row, Store};

const PART: &str = "claims";
const MIGRATIONS: &[&str] = &["CREATE TABLE claims (part TEXT PRIMARY KEY, token BIGINT NOT NULL)"];

pub(crate) struct Claim {
    part: String,
    token: u64,
}

impl Store {
    /// Makes this the only planner of a part, for as long as it lives. Any number may read.
    pub fn claim(&self, part: &str) -> Result<()> {
        self.lock(part)?;
        self.migrate(PART, MIGRATIONS)?;
        let token = fastrand::u64(..);
        let sql = "INSERT INTO claims VALUES ($1, $2) ON CONFLICT (part) DO UPDATE SET token = excluded.token";
        self.run(sql, [part.into(), token.into()])?;
        self.claims.borrow_mut().push(Claim { part: part.into(), token });
        Ok(())
    }

    /// For a planner that waits or acts by another connection, and so would not notice the loss of this one.
    pub fn confirm_claims(&self) -> Result<()> {
        self.retrying(|| self.run("SELECT 1", []))
    }

    /// On a new connection.
    pub(crate) fn claim_again(&self) -> Result<()> {
        self.claims.borrow().iter().try_for_each(|Claim { part, token }| {
            let locked = self.lock(part);
            let sql = "SELECT token FROM claims WHERE part = $1";
            if self.first(sql, [part.as_str().into()], Row::count)? == Some(*token) {
                return locked;
            }
            Err(Error::Superseded { part: part.clone(), location: self.location().clone() })
        })
    }

    fn lock(&self, part: &str) -> Result<()> {
        match self.using(|database| database.try_claim(part))? {
            true => Ok(()),
            false => Err(Error::Busy { part: part.into(), location: self.location().clone() }),
        }
    }
}
