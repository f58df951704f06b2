//! Addresses as a crawl keeps them: spellings of one address are one, and some are never worth asking for.

use std::{fmt, str::FromStr};

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::{Position, Url};
use wrapsmith_fetch::has_credentials;

use crate::Error;

/// Well below the 2,704 bytes that an entry of an index may have in PostgreSQL.
const MAX_ADDRESS_BYTES: usize = 2048;
/// A relative link that leads ever deeper repeats a step of the path.
const MAX_REPEATS: usize = 3;

/// Parameters that name the visitor or the campaign, and not the page. So does any that starts with `utm_`.
const TRACKERS: [&str; 14] = [
    "_ga",
    "_gl",
    "cfid",
    "cftoken",
    "fbclid",
    "gclid",
    "jsessionid",
    "mc_cid",
    "mc_eid",
    "msclkid",
    "oscsid",
    "phpsessid",
    "sessionid",
    "srsltid",
];
const NOT_PAGES: &str = "7z apk avi avif bmp css dmg doc docx eot epub exe flac gif gz ico ics iso jpeg jpg js mov mp3 \
    mp4 odt ogg otf pdf png ppt pptx rar svg tar tgz tif tiff ttf wav webm webp woff woff2 xls xlsx zip";
/// Without hyphens and underscores. Asking for such a link would do something, in the user's name.
const ACTIONS: [&str; 8] =
    ["addtobasket", "addtocart", "delete", "logoff", "logout", "remove", "signout", "unsubscribe"];

/// An `http` or `https` address without a fragment, a password or a tracker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Address(Url);

impl Address {
    pub(crate) fn of(mut url: Url) -> Option<Self> {
        if !matches!(url.scheme(), "http" | "https") {
            return None;
        }
        url.set_fragment(None);
        url.set_username("").and(url.set_password(None)).ok()?;
        if let Some(at) = url.path().to_ascii_lowercase().find(";jsessionid=") {
            let path = url.path()[..at].to_owned();
            url.set_path(&path);
        }
        let is_tracker = |name: &str| name.starts_with("utm_") || TRACKERS.contains(&name);
        let address = Self(url).without(|name, _| is_tracker(&name.to_ascii_lowercase()));
        (address.as_str().len() <= MAX_ADDRESS_BYTES).then_some(address)
    }

    pub(crate) fn stored(text: &str) -> Result<Self, url::ParseError> {
        Url::parse(text).map(Self)
    }

    pub fn url(&self) -> &Url {
        &self.0
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// With any port that is not the scheme's own.
    pub fn host(&self) -> &str {
        &self.0[Position::BeforeHost..Position::AfterPort]
    }

    /// The path and the query.
    pub(crate) fn rest(&self) -> &str {
        &self.0[Position::BeforePath..]
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.path().split('/').skip(1)
    }

    /// Names and values as they are written.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.pairs().map(name_and_value)
    }

    fn pairs(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty())
    }

    pub(crate) fn without(mut self, is_dropped: impl Fn(&str, &str) -> bool) -> Self {
        if self.0.query().is_some() {
            let is_kept = |(name, value)| !is_dropped(name, value);
            let kept: Vec<_> = self.pairs().filter(|pair| is_kept(name_and_value(pair))).collect();
            let query = kept.join("&");
            self.0.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        }
        self
    }

    /// The same for `http` and `https`, for parameters in any order, and for a character and its escape.
    pub(crate) fn identity(&self) -> Vec<u8> {
        let mut parameters: Vec<_> = self.parameters().collect();
        parameters.sort_by_key(|(name, _)| *name);
        let parts = parameters.into_iter().flat_map(|(name, value)| [('&', name), ('=', value)]);
        let mut identity = self.host().as_bytes().to_vec();
        for (mark, part) in self.steps().map(|step| ('/', step)).chain(parts) {
            // The zero tells a mark from the same character escaped.
            identity.extend([0, mark as u8]);
            identity.extend(percent_decode_str(part));
        }
        identity
    }

    /// Whether a link to it may lead to a page, and does no more than that.
    pub(crate) fn is_worth_following(&self) -> bool {
        let last = self.steps().last().unwrap_or_default();
        let (stem, extension) = last.rsplit_once('.').unwrap_or((last, ""));
        let is_file = NOT_PAGES.split(' ').any(|known| known.eq_ignore_ascii_case(extension));
        let repeats = |step: &str| self.steps().filter(|other| *other == step).count();
        let is_loop = self.steps().any(|step| step.len() > 2 && repeats(step) > MAX_REPEATS);
        let parameters = self.parameters().flat_map(|(name, value)| [name, value]);
        let is_action = self.steps().chain([stem]).chain(parameters).any(names_an_action);
        !(is_file || is_loop || is_action)
    }
}

fn name_and_value(pair: &str) -> (&str, &str) {
    pair.split_once('=').unwrap_or((pair, ""))
}

fn names_an_action(word: &str) -> bool {
    let letters =
        || word.bytes().filter(|it| !b"-_".contains(it)).map(|it| it.to_ascii_lowercase());
    ACTIONS.iter().any(|action| action.bytes().eq(letters()))
}

/// As a user gives it. The store keeps every address, so one with a secret is refused.
impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refusal = |shown: &str, cause: &str| Error::Start(shown.into(), cause.into());
        let url = Url::parse(text.trim());
        let url = url.map_err(|_| refusal(text, "an address starts with http:// or https://"))?;
        let shown = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let has_password = !url.username().is_empty() || url.password().is_some();
        let address = Self::of(url).ok_or_else(|| {
            refusal(
                &shown,
                &format!("it is not http or https, or over {MAX_ADDRESS_BYTES} bytes long"),
            )
        })?;
        if has_password || has_credentials(&address.0) {
            let cause = "its password or key would be stored; send that with --header";
            return Err(refusal(&shown, cause));
        }
        Ok(address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(rest: &str) -> Address {
        Address::of(Url::parse("https://shop.example").unwrap().join(rest).unwrap()).unwrap()
    }

    #[test]
    fn spellings_of_one_address_are_one() {
        let plain = address("/tea/~green?a=1&b=2").identity();
        for other in [
            "http://SHOP.example:80/tea/~green?a=1&b=2#reviews",
            "/tea/./%7Egreen?b=2&a=%31",
            "/tea/~green;jsessionid=F00?a=1&utm_source=mail&&b=2&PHPSESSID=x",
        ] {
            assert_eq!(address(other).identity(), plain, "{other}");
        }
    }

    #[test]
    fn addresses_that_a_server_may_tell_apart_stay_apart() {
        let all =
            ["/a/b", "/a%2Fb", "/a/b/", "/A/b", "/a/b?x=1&x=2", "/a/b?x=2&x=1", "/a/b?x=1%26x=2"];
        let identities: std::collections::HashSet<_> = all.map(|it| address(it).identity()).into();
        assert_eq!(identities.len(), all.len());
    }

    #[test]
    fn files_loops_and_actions_are_not_followed() {
        for link in [
            "/a.JPG",
            "/tea/tea/tea/tea/",
            "/log-out",
            "/logout.php",
            "/?action=delete&id=3",
            "/?add-to-cart=7",
        ] {
            assert!(!address(link).is_worth_following(), "{link}");
        }
        for link in ["/v1.2", "/how-to-remove-stains", "/1/1/1/1/1", "/view?file=a.jpg"] {
            assert!(address(link).is_worth_following(), "{link}");
        }
    }

    #[test]
    fn a_start_with_a_secret_is_refused_without_showing_it() {
        for start in ["https://me:hush@shop.example/", "https://shop.example/?apikey=hush"] {
            let message = start.parse::<Address>().unwrap_err().to_string();
            assert!(message.contains("--header") && !message.contains("hush"), "{message}");
        }
    }
}
