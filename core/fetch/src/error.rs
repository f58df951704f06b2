use std::{io, time::Duration};

/// Why a page could not be had. The caller names the page.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("no such file or folder")]
    NoSuchFile,
    #[error("{0}")]
    Io(io::Error),
    #[error("not a valid address: {0}")]
    BadAddress(#[from] url::ParseError),
    #[error("only http and https addresses can be fetched, not {0}:")]
    Scheme(String),
    #[error("cannot find the host {0}; check the address and the network")]
    UnknownHost(String),
    #[error("cannot connect to the server: {0}")]
    Connect(String),
    #[error("the server gave no complete answer within {} seconds", .0.as_secs())]
    Timeout(Duration),
    #[error("the server answered with HTTP status {0}")]
    Status(reqwest::StatusCode),
    #[error("the server redirected more than {0} times")]
    Redirects(usize),
    #[error("a public page may not lead to the private address {0}")]
    Private(String),
    #[error("larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("the transfer failed: {0}")]
    Transfer(String),
}

impl From<io::Error> for FetchError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::NoSuchFile } else { Self::Io(error) }
    }
}
