//! Where a crawl may go.

use std::{collections::BTreeSet, str::FromStr};

use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Address, turn::Role};

/// A host, the start of a path, or both, in which `*` stands for any text: `*.shop.example/tea/`, `/*?sort=`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Glob {
    written: String,
    host: Option<Regex>,
    rest: Regex,
}

impl Glob {
    pub fn matches(&self, address: &Address) -> bool {
        self.has_host(address.host()) != Some(false) && self.rest.is_match(address.rest())
    }

    /// `None` if it names no host.
    fn has_host(&self, host: &str) -> Option<bool> {
        self.host.as_ref().map(|pattern| pattern.is_match(host))
    }
}

impl FromStr for Glob {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let fault = || "write it as in shop.example/tea/, *.shop.example or /*?sort=".to_owned();
        let text = written.trim();
        let text =
            ["https://", "http://"].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
        let (host, rest) = text.split_at(text.find('/').unwrap_or(text.len()));
        // Addresses are matched as they are sent: in lower case and Punycode, and with escapes.
        let sent =
            Url::parse(&format!("http://{}{rest}", if host.is_empty() { "*" } else { host }));
        let sent = sent
            .ok()
            .filter(|_| !text.is_empty() && !host.contains(['?', '@']))
            .ok_or_else(fault)?;
        let regex = |text: &str, end: &str| {
            let text = regex::escape(text).replace(r"\*", ".*");
            Regex::new(&format!("^{text}{end}")).map_err(|_| fault())
        };
        let sent_host = &sent[url::Position::BeforeHost..url::Position::AfterPort];
        Ok(Self {
            written: written.into(),
            host: (!matches!(host, "" | "*")).then(|| regex(sent_host, "$")).transpose()?,
            rest: regex(&sent[url::Position::BeforePath..], "")?,
        })
    }
}

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Glob> for String {
    fn from(glob: Glob) -> Self {
        glob.written
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Perimeter {
    /// Those of the starts. They alone get the user's headers.
    homes: BTreeSet<String>,
    /// Those of them that a start reaches by plain `http`.
    #[serde(default)]
    plain_homes: BTreeSet<String>,
    /// With none, all of the homes. One without a host is about the homes.
    within: Vec<Glob>,
    except: Vec<Glob>,
}

impl Perimeter {
    pub fn new(starts: &[Address], within: Vec<Glob>, except: Vec<Glob>) -> Self {
        let host = |start: &Address| start.host().into();
        let plain = starts.iter().filter(|start| start.url().scheme() == "http");
        let (homes, plain_homes) = (starts.iter().map(host).collect(), plain.map(host).collect());
        Self { homes, plain_homes, within, except }
    }

    /// What to ask for, if the address is on the host of a start. No link takes the user's headers from `https` to
    /// plain `http`.
    pub fn at_home(&self, address: &Address) -> Option<Url> {
        let mut url = self.homes.contains(address.host()).then(|| address.url().clone())?;
        if !self.plain_homes.contains(address.host()) {
            url.set_scheme("https").ok()?;
        }
        Some(url)
    }

    pub fn first_home(&self) -> &str {
        self.homes.first().map_or("", String::as_str)
    }

    /// A start or a sitemap may lie outside the part of a site that is wanted.
    pub fn admits(&self, address: &Address, role: Role) -> bool {
        let is_home = self.is_home(address.host());
        let holds = |glob: &Glob| glob.matches(address) && (is_home || glob.host.is_some());
        let is_within = match role {
            Role::Link if !self.within.is_empty() => self.within.iter().any(holds),
            _ => self.admits_host(address.host()),
        };
        is_within && !self.except.iter().any(|glob| glob.matches(address))
    }

    pub fn admits_host(&self, host: &str) -> bool {
        self.is_home(host) || self.within.iter().any(|glob| glob.has_host(host) == Some(true))
    }

    fn is_home(&self, host: &str) -> bool {
        let twin = || host.strip_prefix("www.").map_or_else(|| format!("www.{host}"), Into::into);
        self.homes.contains(host) || self.homes.contains(&twin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted(within: &[&str], except: &[&str]) -> String {
        let globs = |texts: &[&str]| texts.iter().map(|text| text.parse().unwrap()).collect();
        let start = "https://shop.example/".parse().unwrap();
        let perimeter = Perimeter::new(&[start], globs(within), globs(except));
        let addresses = [
            ('a', "shop.example/tea/1"),
            ('b', "www.shop.example/th%C3%A9/2?sort=up"),
            ('c', "blog.shop.example/tea/"),
            ('d', "shop.example.test/tea/.shop.example/"),
            ('e', "shop.example:81/tea/"),
        ];
        let admits =
            |text| perimeter.admits(&format!("https://{text}").parse().unwrap(), Role::Link);
        addresses.into_iter().filter(|(_, text)| admits(*text)).map(|(name, _)| name).collect()
    }

    #[test]
    fn by_default_it_is_the_hosts_of_the_starts_with_and_without_www() {
        assert_eq!(admitted(&[], &[]), "ab");
        assert_eq!(admitted(&[], &["/*sort="]), "a");
    }

    #[test]
    fn a_pattern_widens_it_only_by_the_hosts_that_it_names() {
        assert_eq!(admitted(&["/tea/"], &[]), "a");
        assert_eq!(admitted(&["*/thé/"], &[]), "b");
        assert_eq!(admitted(&["*.Shop.example"], &[]), "bc");
        assert_eq!(admitted(&["https://shop.example:81/tea"], &[]), "e");
    }

    #[test]
    fn a_home_is_asked_by_plain_http_only_if_a_start_is() {
        let starts =
            ["https://safe.example/", "http://open.example/"].map(|it| it.parse().unwrap());
        let perimeter = Perimeter::new(&starts, Vec::new(), Vec::new());
        let asked = |link: &str| perimeter.at_home(&link.parse().unwrap()).map(String::from);
        assert_eq!(asked("http://safe.example/a").unwrap(), "https://safe.example/a");
        assert_eq!(asked("http://open.example/a").unwrap(), "http://open.example/a");
        assert_eq!(asked("https://www.safe.example/a"), None);
    }

    #[test]
    fn what_is_no_pattern_is_refused() {
        assert!(["", "*?sort=", "a b/c"].iter().all(|text| text.parse::<Glob>().is_err()));
    }
}
