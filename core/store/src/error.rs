use std::path::PathBuf;

use crate::Location;

/// Each message is complete in itself: it names the place and the cause, and never a password.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use the store {location}: {cause}")]
    Failed { location: Location, cause: String },
    /// The same may work once the database is back.
    #[error("cannot reach the store {location}: {cause}")]
    Lost { location: Location, cause: String },
    #[error(
        "the disk that holds {0} is full; what was stored before is safe, and the next run goes on from there"
    )]
    DiskFull(Location),
    #[error("{0} is not a store of Wrapsmith's; name another file as the store")]
    NotAStore(PathBuf),
    #[error("there is no store in {0} yet")]
    Missing(Location),
    #[error("the store has format {found}, and this Wrapsmith reads formats up to {known}")]
    Format { found: u64, known: u64 },
    #[error("the store is damaged: {0}")]
    Damaged(String),
    #[error("another `wrapsmith {part}` is at work on {location}")]
    Busy { part: String, location: Location },
    #[error("another `wrapsmith {part}` took over {location} while this one could not reach it")]
    Superseded { part: String, location: Location },
}

impl Error {
    pub fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(crate) fn failed(location: &Location, cause: impl ToString) -> Self {
        Self::Failed { location: location.clone(), cause: cause.to_string() }
    }

    pub(crate) fn lost(location: &Location, cause: impl ToString) -> Self {
        Self::Lost { location: location.clone(), cause: cause.to_string() }
    }

    pub(crate) fn of_file(location: &Location, cause: &std::io::Error) -> Self {
        match cause.kind() {
            std::io::ErrorKind::StorageFull => Self::DiskFull(location.clone()),
            _ => Self::failed(location, cause),
        }
    }

    pub(crate) fn of_sqlx(location: &Location, cause: sqlx::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, NotFound};
        match cause {
            // A certificate that is refused, or whose file is missing, comes as an I/O error.
            sqlx::Error::Io(cause) if cause.kind() == InvalidData => Self::failed(
                location,
                format!("{cause}; name the authority that signed the certificate in sslrootcert"),
            ),
            sqlx::Error::Io(cause) if cause.kind() == NotFound && !location.is_socket() => {
                Self::failed(location, cause)
            }
            sqlx::Error::Io(cause) => Self::lost(location, cause),
            sqlx::Error::Tls(cause) if cause.to_string().contains("does not support TLS") => {
                Self::failed(location, "the server has no TLS; sslmode=disable does without")
            }
            sqlx::Error::PoolTimedOut => Self::lost(location, "it gives no connection"),
            sqlx::Error::Database(cause) => match (location, &*cause.code().unwrap_or_default()) {
                (Location::File(_), SQLITE_FULL | SQLITE_NO_ROOM_FOR_INDEX)
                | (Location::Postgres(_), "53100") => Self::DiskFull(location.clone()),
                (Location::Postgres(_), code) if PASSING.iter().any(|it| code.starts_with(it)) => {
                    Self::lost(location, cause.message())
                }
                _ => Self::failed(location, cause.message()),
            },
            cause => Self::failed(location, cause),
        }
    }
}

const SQLITE_FULL: &str = "13";
const SQLITE_NO_ROOM_FOR_INDEX: &str = "4874";

/// PostgreSQL's codes for a broken connection, a server that stops or starts, one that has become a standby, one with
/// no free connection, and a deadlock.
const PASSING: [&str; 5] = ["080", "57P0", "25006", "53300", "40P01"];
