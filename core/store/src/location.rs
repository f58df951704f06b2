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
        let login = self.parts().1.rsplit_once('@').unwrap_or_default().0;
        self.0.contains(PASSWORD) || login.contains(':')
    }

    /// The scheme with its slashes, and the rest.
    fn parts(&self) -> (&str, &str) {
        self.0.split_at(self.0.find("://").map_or(0, |at| at + "://".len()))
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
        let (scheme, rest) = self.parts();
        let (before, parameters) = rest.split_once('?').unwrap_or((rest, ""));
        match before.rsplit_once('@') {
            // Nothing tells where the password ends.
            _ if scheme.is_empty() || parameters.contains('@') || before.contains(PASSWORD) => {
                f.write_str("postgres://…")
            }
            Some((login, place)) => {
                write!(f, "{scheme}{}@{place}", login.split(':').next().unwrap_or_default())
            }
            None if url::Url::parse(&self.0).is_err() => write!(f, "{scheme}…"),
            None => write!(f, "{scheme}{before}"),
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
