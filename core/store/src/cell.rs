//! The values that go into statements and come out of them.

use jiff::Timestamp;

use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// PostgreSQL wants to know the type of a parameter that has no value, too.
    Null(Type),
    Integer(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer,
    Real,
    Text,
    Bytes,
}

impl Cell {
    pub fn json(value: &impl serde::Serialize) -> Self {
        Self::Text(serde_json::to_string(value).expect("every key is a string"))
    }
}

macro_rules! cells {
    ($($source:ty => $kind:ident by $convert:expr),* $(,)?) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                Self::$kind($convert(value))
            }
        }

        impl From<Option<$source>> for Cell {
            fn from(value: Option<$source>) -> Self {
                value.map_or(Self::Null(Type::$kind), Self::from)
            }
        }
    )*};
}

cells! {
    i64 => Integer by i64::from,
    u64 => Integer by u64::cast_signed,
    bool => Integer by i64::from,
    Timestamp => Integer by Timestamp::as_second,
    f64 => Real by f64::from,
    &str => Text by String::from,
    String => Text by String::from,
    Vec<u8> => Bytes by Vec::from,
}

/// Gives its cells from left to right.
pub struct Row(std::vec::IntoIter<Cell>);

impl Row {
    pub(crate) fn new(cells: Vec<Cell>) -> Self {
        Self(cells.into_iter())
    }

    pub fn integer(&mut self) -> Result<i64> {
        if let Some(Cell::Integer(number)) = self.0.next() { Ok(number) } else { Err(mistyped()) }
    }

    pub fn count(&mut self) -> Result<u64> {
        self.integer().map(i64::cast_unsigned)
    }

    pub fn flag(&mut self) -> Result<bool> {
        self.integer().map(|number| number != 0)
    }

    pub fn real(&mut self) -> Result<f64> {
        match self.0.next() {
            Some(Cell::Real(number)) => Ok(number),
            // In SQLite, an expression such as `COALESCE(x, 0)` has no one type.
            Some(Cell::Integer(number)) => Ok(number as f64),
            _ => Err(mistyped()),
        }
    }

    pub fn text(&mut self) -> Result<String> {
        if let Some(Cell::Text(text)) = self.0.next() { Ok(text) } else { Err(mistyped()) }
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        if let Some(Cell::Bytes(bytes)) = self.0.next() { Ok(bytes) } else { Err(mistyped()) }
    }

    pub fn time(&mut self) -> Result<Timestamp> {
        Timestamp::from_second(self.integer()?).map_err(Error::damaged)
    }

    pub fn json<T: serde::de::DeserializeOwned>(&mut self) -> Result<T> {
        serde_json::from_str(&self.text()?).map_err(Error::damaged)
    }

    /// As in `row.optional(Row::text)`.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if let [Cell::Null(_), ..] = self.0.as_slice() {
            self.0.next();
            return Ok(None);
        }
        read(self).map(Some)
    }
}

fn mistyped() -> Error {
    Error::damaged("a column holds a value of another type")
}
