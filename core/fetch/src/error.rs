use std::{io, path::PathBuf, sync::Arc, time::Duration};

use http::StatusCode;
use url::Url;
use wrapsmith_page::PageError;

use crate::FormError;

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
    #[error("the reply has not ended after {} seconds; a longer --timeout allows more", .0.as_secs_f32())]
    Endless(Duration),
    #[error(
        "the reply only drips, with {bytes} bytes in {:.1} seconds or more, and may never end; a longer --timeout allows that",
        .time.as_secs_f32()
    )]
    Drips { bytes: usize, time: Duration },
    #[error("the server answered with HTTP status {0}")]
    Status(StatusCode),
    #[error("the server redirected more than {0} times")]
    Redirects(usize),
    #[error("a public page may not lead to the private address {0}")]
    Private(String),
    #[error("the wrapper does not name the host {0}; the server's --allow-host would allow it")]
    UnnamedHost(String),
    #[error("a caller may not choose a file; the server's --allow-files would allow it")]
    UnnamedFile,
    #[error("a worker reads no files of its machine")]
    NoFiles,
    #[error("a worker lacks the header {0}, which its planner has; give it one with --header")]
    NoHeader(String),
    #[error("{0}")]
    Rota(String),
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
    #[error("the server compressed the page with {0}, which was not asked for")]
    Coding(String),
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
    #[error("it is not in the archive")]
    NotArchived,
    #[error("the archive has no capture of it from this visit")]
    NotInVisit,
    #[error("it redirects to {0}, whose page is not in the archive")]
    LostRedirect(String),
    #[error("the archive has only a part of it")]
    PartlyArchived,
    #[error("the archive refers to an earlier capture of it, which is in none of the given files")]
    NoOriginal,
    #[error(
        "this is a web archive: its name must end in .warc or .warc.gz, and FILE#ADDRESS names one of its pages"
    )]
    WholeArchive,
    #[error("cannot keep the archive in {0}: {1}")]
    Warc(PathBuf, Arc<io::Error>),
    #[error(transparent)]
    Page(#[from] PageError),
    /// A step of the script cannot be taken on the page.
    #[error("{0}")]
    Misfit(String),
    #[error("the login needs the secret {secret}; {remedy}")]
    NoSecret { secret: String, remedy: String },
    #[error("cannot use the secrets in {0}: {1}")]
    SecretsFile(PathBuf, String),
    #[error("a secret of {site} was not sent to {other}, which is another site")]
    Leak { site: String, other: String },
    #[error("the login was refused: {0}")]
    LoginRefused(String),
    #[error("the login has expired, and a new one was refused: {0}")]
    LoginExpired(String),
    #[error("the login has expired: {0}")]
    LoggedOut(String),
    #[error("cannot log in at {0}: {1}")]
    Login(String, Box<FetchError>),
    #[error(
        "`render` needs Chromium or Chrome, and none is on PATH; install one, or name it in WRAPSMITH_CHROMIUM"
    )]
    NoBrowser,
    #[error("cannot start the browser: {0}")]
    BrowserStart(String),
    #[error("the browser failed: {0}")]
    Browser(String),
    #[error("the page needs {0}: {1}")]
    Part(String, Box<FetchError>),
}

impl From<FormError> for FetchError {
    fn from(error: FormError) -> Self {
        Self::Misfit(error.to_string())
    }
}

impl FetchError {
    pub(crate) fn leak(site: &Url, other: &Url) -> Self {
        let [site, other] = [site, other].map(|it| it.origin().ascii_serialization());
        Self::Leak { site, other }
    }

    /// Whether only the user can help, so that a run need not try its other pages.
    pub fn ends_run(&self) -> bool {
        match self {
            Self::NoSecret { .. }
            | Self::SecretsFile(..)
            | Self::LoginRefused(_)
            | Self::Warc(..)
            | Self::Rota(_)
            | Self::NoBrowser
            | Self::BrowserStart(_) => true,
            Self::Login(_, cause) => matches!(**cause, Self::Leak { .. }),
            _ => false,
        }
    }

    /// Whether the server has turned the request away, so that a form may be sent again.
    pub(crate) fn is_turned_away(&self) -> bool {
        let statuses = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE];
        matches!(self, Self::Connect(_))
            || matches!(self, Self::Status(it) if statuses.contains(it))
    }

    /// Whether there is said to be no such page.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::NoSuchFile | Self::Status(StatusCode::NOT_FOUND | StatusCode::GONE))
    }

    /// Whether asking again may help.
    pub fn may_pass(&self) -> bool {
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
