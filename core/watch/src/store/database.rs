//! All that the store asks of a database. Its SQL keeps to what SQLite and PostgreSQL both accept.

use crate::Error;

pub trait Database: Send {
    /// Runs one statement, in which `$1` stands for the first argument.
    fn query(&self, sql: &str, arguments: &[Cell]) -> Result<Vec<Row>, Error>;

    /// Makes this the only writer for as long as it lives.
    fn claim(&mut self) -> Result<(), Error>;
}

#[derive(Clone, Debug)]
pub enum Cell {
    Null,
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// Gives its cells from left to right.
pub struct Row(pub std::vec::IntoIter<Cell>);

impl Row {
    pub fn integer(&mut self) -> Result<i64, Error> {
        if let Some(Cell::Integer(number)) = self.0.next() { Ok(number) } else { Err(mistyped()) }
    }

    pub fn count(&mut self) -> Result<u64, Error> {
        self.integer().map(i64::cast_unsigned)
    }

    pub fn text(&mut self) -> Result<String, Error> {
        if let Some(Cell::Text(text)) = self.0.next() { Ok(text) } else { Err(mistyped()) }
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>, Error> {
        if let Some(Cell::Bytes(bytes)) = self.0.next() { Ok(bytes) } else { Err(mistyped()) }
    }

    pub fn time(&mut self) -> Result<jiff::Timestamp, Error> {
        jiff::Timestamp::from_second(self.integer()?).map_err(Error::damaged)
    }

    pub fn json<T: serde::de::DeserializeOwned>(&mut self) -> Result<T, Error> {
        serde_json::from_str(&self.text()?).map_err(Error::damaged)
    }
}

fn mistyped() -> Error {
    Error::damaged("a column holds a value of another type")
}

impl Cell {
    pub fn json(value: &impl serde::Serialize) -> Self {
        Self::Text(serde_json::to_string(value).expect("every key is a string"))
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<u64> for Cell {
    fn from(number: u64) -> Self {
        Self::Integer(number.cast_signed())
    }
}

impl From<jiff::Timestamp> for Cell {
    fn from(time: jiff::Timestamp) -> Self {
        Self::Integer(time.as_second())
    }
}
