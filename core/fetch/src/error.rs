use std::{io, path::PathBuf, sync::Arc, time::Duration};

use http::StatusCode;

/// Why a page could not be had. The caller names the page.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FetchError {
    #[error("no such file or folder")]
    NoSuchFile,
    #[error("{0}")]
    Io(Arc<io::Error>),
    #[error("not a valid address: {0}")]
    BadAddress(#[from] url::ParseError),
    #[error("only http and https addresses can be fetched, not {0}:")]
    Scheme(String),
    #[error("cannot find the host {0}; check the address and the network")]
    UnknownHost(String),
    #[error("cannot connect to the server: {0}")]
    Connect(String),
    #[error("cannot connect securely: {0}")]
    Insecure(String),
    #[error("the server gave no complete answer within {} seconds", .0.as_secs_f32())]
    Timeout(Duration),
    #[error("the server answered with HTTP status {0}")]
    Status(StatusCode),
    #[error("the server redirected more than {0} times")]
    Redirects(usize),
    #[error("a public page may not lead to the private address {0}")]
    Private(String),
    #[error("a saved page may lead only to files in its own folder, and to no hidden one")]
    OutsideFolder,
    #[error("the page has no address for this link to be relative to; give one with --base")]
    NoBase,
    #[error("this {kind} file is damaged: {cause}")]
    Damaged { kind: &'static str, cause: String },
    #[error("larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("the run was stopped")]
    Stopped,
    #[error("the transfer failed: {0}")]
    Transfer(String),
    #[error("the site's robots.txt forbids it")]
    Forbidden,
    #[error("the site's robots.txt cannot be read, which forbids all its pages: {0}")]
    NoRobots(Box<FetchError>),
    #[error("the site asks for a pause of {} minutes, which is too long to wait", .0.as_secs().div_ceil(60))]
    LongPause(Duration),
    #[error("write a header as 'Name: value', on one line")]
    BadHeader,
    #[error("the header {0} is the fetcher's own, and cannot be set")]
    ReservedHeader(String),
    #[error("a proxy's address starts with http://, https://, socks5:// or socks5h://")]
    BadProxy,
    #[error("cannot keep the cache in {0}: {1}")]
    Cache(PathBuf, Arc<io::Error>),
}

impl FetchError {
    /// Whether asking again may help.
    pub(crate) fn may_pass(&self) -> bool {
        match self {
            Self::Connect(_) | Self::Timeout(_) | Self::Transfer(_) => true,
            // From 520 on they are a CDN's words for a server that it cannot reach.
            Self::Status(status) => {
                matches!(status.as_u16(), 408 | 425 | 429 | 500 | 502..=504 | 520..=524)
            }
            _ => false,
        }
    }
}

impl From<io::Error> for FetchError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound {
            Self::NoSuchFile
        } else {
            Self::Io(error.into())
        }
    }
}
