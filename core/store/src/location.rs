//! Where a store is.

use std::{convert::Infallible, fmt, path::PathBuf, str::FromStr};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    File(PathBuf),
    Postgres(Address),
}

/// As it was typed. Neither `Display` nor `Debug` shows its password, however badly it is written.
#[derive(Clone, PartialEq, Eq)]
pub struct Address(pub(crate) String);

const PASSWORD: &str = "password=";

impl Location {
    pub(crate) fn is_socket(&self) -> bool {
        let is_socket = |it: &Address| it.options().is_ok_and(|it| it.get_socket().is_some());
        matches!(self, Self::Postgres(address) if is_socket(address))
    }
}

impl Address {
    pub fn has_password(&self) -> bool {
        self.0.contains(PASSWORD) || self.parts().1.is_some_and(|login| login.contains(':'))
    }

    /// What stands before the login, the login, and what follows it up to the parameters.
    fn parts(&self) -> (&str, Option<&str>, &str) {
        let text = self.0.split(PASSWORD).next().unwrap_or_default();
        let (scheme, rest) = text.split_at(text.find("://").map_or(0, |at| at + "://".len()));
        let (login, place) = rest.rsplit_once('@').map_or((None, rest), |it| (Some(it.0), it.1));
        (scheme, login, place.split('?').next().unwrap_or_default())
    }
}

/// A faulty address is refused when the store is opened: a parser of arguments would repeat it, password and all.
impl FromStr for Location {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let is_address =
            ["://", "postgres:", "postgresql:", PASSWORD].iter().any(|it| text.contains(it));
        Ok(if is_address { Self::Postgres(Address(text.into())) } else { Self::File(text.into()) })
    }
}

impl From<PathBuf> for Location {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Postgres(address) => address.fmt(f),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, login, place) = self.parts();
        match login.and_then(|login| login.split(':').next()) {
            Some(user) => write!(f, "{scheme}{user}@{place}"),
            None => write!(f, "{scheme}{place}"),
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
