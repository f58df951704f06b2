//! Keeps credentials out of an archive.

use std::borrow::Cow;

use http::{HeaderMap, HeaderName, HeaderValue, header};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::{Header, Veil, warc::target_uri, without_secrets};

/// What the user has told a site in confidence. Its pages and headers may repeat that.
pub(crate) struct Screen {
    veil: Veil,
    /// The names of the parameters that hold it. A `token` that only the site's own links have tells pages apart.
    parameters: Vec<String>,
}

impl Screen {
    /// `home` is the address that the user named.
    pub fn new(home: Option<&Url>, headers: &[Header]) -> Self {
        let mut screen = Self { veil: Veil::default(), parameters: Vec::new() };
        for header in headers.iter().filter(|header| is_credential(&header.name)) {
            let value = String::from_utf8_lossy(header.value.as_bytes());
            for word in value.split([' ', ';']) {
                let cookie = word.split_once('=').filter(|_| header.name == header::COOKIE);
                screen.veil.add_cookie(cookie.map_or(word, |(_, value)| value));
            }
        }
        let Some(home) = home else { return screen };
        let mut add = |value: &str| screen.veil.add_password(value);
        add(&percent_decode_str(home.password().unwrap_or_default()).decode_utf8_lossy());
        let open = without_secrets(home);
        for (name, value) in home.query_pairs() {
            if open.query_pairs().all(|(other, _)| other != name) {
                add(&value);
                screen.parameters.push(name.into());
            }
        }
        screen
    }

    pub(super) fn address(&self, address: &Url) -> String {
        let mut address = self.veil.cover_address(address);
        if let Some(query) = address.query().filter(|_| !self.parameters.is_empty()) {
            let is_secret =
                |pair: &str| self.parameters.iter().any(|it| pair.split('=').next() == Some(it));
            let kept: Vec<_> = query.split('&').filter(|pair| !is_secret(pair)).collect();
            let kept = kept.join("&");
            address.set_query(Some(kept.as_str()).filter(|it| !it.is_empty()));
        }
        target_uri(&address)
    }

    pub(super) fn body<'b>(&self, body: &'b [u8]) -> Cow<'b, [u8]> {
        self.veil.cover(body)
    }

    /// The header lines of a reply from `address`, but for those that tell how its body was sent.
    pub(super) fn headers(&self, headers: &HeaderMap, address: &Url) -> Vec<u8> {
        const OF_THE_TRANSFER: [&str; 6] = [
            "content-length",
            "transfer-encoding",
            "content-md5",
            "digest",
            "content-digest",
            "repr-digest",
        ];
        let mut lines = Vec::new();
        for (name, value) in headers {
            if !is_credential(name) && !OF_THE_TRANSFER.contains(&name.as_str()) {
                let value = self.value(name, value, address);
                lines.extend([name.as_str().as_bytes(), b": ", &value, b"\r\n"].concat());
            }
        }
        lines
    }

    fn value<'v>(&self, name: &HeaderName, value: &'v HeaderValue, address: &Url) -> Cow<'v, [u8]> {
        let location = value.to_str().ok().filter(|_| name == header::LOCATION);
        match location.and_then(|location| address.join(location).ok()) {
            Some(to) if to != without_secrets(&to) => self.address(&to).into_bytes().into(),
            _ => self.veil.cover(value.as_bytes()),
        }
    }
}

fn is_credential(name: &HeaderName) -> bool {
    const SIGNS: [&str; 9] =
        ["auth", "cookie", "csrf", "key", "password", "secret", "session", "token", "xsrf"];
    SIGNS.iter().any(|sign| name.as_str().contains(sign))
}
