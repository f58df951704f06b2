use std::{
    ffi::OsStr,
    fmt,
    path::{Path, PathBuf},
};

use url::Url;

use crate::{Capture, FetchError};

/// Where a page comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    File(PathBuf),
    Stdin,
    Address(Url),
    /// A page in a web archive.
    Capture(Capture),
}

impl Source {
    pub fn as_file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn as_capture(&self) -> Option<&Capture> {
        if let Self::Capture(capture) = self { Some(capture) } else { None }
    }

    /// Reads what a user typed: `-`, an address with `://`, or else the path of a file.
    pub fn parse(text: impl AsRef<OsStr>) -> Result<Self, FetchError> {
        let is_scheme =
            |scheme: &str| scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphabetic());
        let is_address =
            |text: &str| text.trim().split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme));
        match text.as_ref().to_str() {
            Some("-") => Ok(Self::Stdin),
            Some(text) if is_address(text) => {
                let address = Url::parse(text)?;
                match address.to_file_path() {
                    Ok(path) if address.scheme() == "file" => Ok(Self::File(path)),
                    _ => check_scheme(&address).map(|()| Self::Address(address)),
                }
            }
            _ => Ok(Self::File(text.as_ref().into())),
        }
    }
}

/// Shows no secret, so that messages are safe to log.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
            Self::Address(address) => without_secrets(address).fmt(f),
            Self::Capture(capture) => capture.fmt(f),
        }
    }
}

pub(crate) fn check_scheme(address: &Url) -> Result<(), FetchError> {
    match address.scheme() {
        "http" | "https" => Ok(()),
        other => Err(FetchError::Scheme(other.into())),
    }
}

/// The address without its user name and password, and without query parameters that are named as credentials.
pub fn without_secrets(address: &Url) -> Url {
    const SECRETS: [&str; 12] = [
        "password",
        "passwd",
        "pwd",
        "secret",
        "clientsecret",
        "token",
        "accesstoken",
        "authtoken",
        "apikey",
        "sessionid",
        "jsessionid",
        "phpsessid",
    ];
    let is_secret = |pair: &&str| {
        let name = pair.split('=').next().unwrap_or_default();
        SECRETS.contains(&name.replace(['_', '-'], "").to_ascii_lowercase().as_str())
    };
    let mut clean = address.clone();
    copy_credentials(None, &mut clean);
    let pairs: Vec<_> = address.query().into_iter().flat_map(|query| query.split('&')).collect();
    let kept: Vec<_> = pairs.into_iter().filter(|pair| !is_secret(pair)).collect();
    clean.set_query((!kept.is_empty()).then(|| kept.join("&")).as_deref());
    clean
}

/// Whether an address must not be stored.
pub fn has_credentials(address: &Url) -> bool {
    !address.username().is_empty()
        || address.password().is_some()
        || address.query_pairs().any(|(name, value)| is_credential(&name, &value))
}

/// Whether the value of a parameter or a field must not be stored. Some names say so only of a value that looks random.
pub fn is_credential(name: &str, value: &str) -> bool {
    const SURE: [&str; 8] =
        ["password", "passwd", "pwd", "secret", "token", "apikey", "sessionid", "sessid"];
    const LIKELY: [&str; 4] = ["key", "auth", "sig", "signature"];
    const SHORTEST_KEY: usize = 16;
    let name = name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let ends_in = |words: &[&str]| words.iter().any(|word| name.ends_with(word));
    let looks_random = value.len() >= SHORTEST_KEY
        && value.contains(char::is_alphabetic)
        && value.contains(char::is_numeric);
    !value.is_empty() && (name == "pass" || ends_in(&SURE) || ends_in(&LIKELY) && looks_random)
}

/// Gives `to` the user name and password of `from`, or none.
pub(crate) fn copy_credentials(from: Option<&Url>, to: &mut Url) {
    // Only an address without a host refuses, and it has no credentials either.
    let _ = to
        .set_username(from.map_or("", Url::username))
        .and(to.set_password(from.and_then(Url::password)));
}
