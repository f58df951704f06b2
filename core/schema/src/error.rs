use crate::FieldPath;

/// Why a DTD cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct SchemaError {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    pub cause: String,
}

impl SchemaError {
    pub(crate) fn at(source: &str, offset: usize, cause: impl Into<String>) -> Self {
        let before = source[..offset].replace("\r\n", "\n");
        let lines = || before.split(['\n', '\r']);
        let column = lines().next_back().map_or(0, |line| line.chars().count()) + 1;
        Self { line: lines().count(), column, cause: cause.into() }
    }
}

/// Why a DTD cannot be changed as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error(
        "`{0}` cannot name a field: start with a letter, and go on with letters, digits, `_`, `-` or `.`"
    )]
    BadName(String),
    #[error("the DTD has no field {0}")]
    NoSuchField(FieldPath),
    #[error("the DTD already has {0}")]
    Exists(FieldPath),
    #[error("{field} cannot be changed in this way: {reason}")]
    Unsupported { field: FieldPath, reason: &'static str },
    #[error("the change would break the DTD: {0}")]
    Broken(#[from] SchemaError),
}
