//! The only places that a fetcher may go to, where strangers choose its parameters.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

use url::Url;

use crate::{FetchError, Source, target::lies_openly_in};

#[derive(Clone, Debug)]
pub struct Bounds {
    sites: Vec<Site>,
    /// Each as it is named and as links lead to it, which is by its canonical path.
    files: Option<Vec<PathBuf>>,
}

/// Read from `host`, `host:port` or `*.host`.
#[derive(Clone, Debug)]
pub struct Site {
    host: String,
    /// With none, those of `http` and `https`.
    port: Option<u16>,
    is_any_subdomain: bool,
}

impl Bounds {
    /// `files` are the files and folders that may be read. With `None`, any.
    pub fn new(sites: Vec<Site>, files: Option<Vec<PathBuf>>) -> Self {
        let spellings = |file: PathBuf| file.canonicalize().into_iter().chain([file]);
        Self { sites, files: files.map(|files| files.into_iter().flat_map(spellings).collect()) }
    }

    /// Does not look at the disk, so a refusal tells nothing of what is there.
    pub fn admit(&self, source: &Source) -> Result<(), FetchError> {
        match source {
            Source::Address(address) => self.admit_address(address),
            Source::File(path) => self.admit_file(path),
            Source::Capture(capture) => capture.files().try_for_each(|it| self.admit_file(it)),
            Source::Stdin => Err(FetchError::UnnamedFile),
        }
    }

    pub(crate) fn admit_file(&self, path: &Path) -> Result<(), FetchError> {
        match &self.files {
            Some(files) if !files.iter().any(|named| lies_openly_in(path, named)) => {
                Err(FetchError::UnnamedFile)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn admit_address(&self, address: &Url) -> Result<(), FetchError> {
        match self.sites.iter().any(|site| site.has(address)) {
            true => Ok(()),
            false => {
                let host = &address[url::Position::BeforeHost..url::Position::AfterPort];
                Err(FetchError::UnnamedHost(host.into()))
            }
        }
    }
}

impl Site {
    /// That of a web address with `{name}` holes, unless one of them is in its host or port.
    pub fn of_template(template: &str) -> Option<Self> {
        let (scheme, rest) = template.split_once("://")?;
        let authority = rest.split(['/', '\\', '?', '#']).next()?.rsplit('@').next()?;
        Self::of(scheme, authority, false)
    }

    fn of(scheme: &str, authority: &str, is_any_subdomain: bool) -> Option<Self> {
        let is_plain = !authority.contains(['{', '*', '/', '@']);
        let address = Url::parse(&format!("{scheme}://{authority}")).ok().filter(|_| is_plain)?;
        Some(Self { host: address.host_str()?.into(), port: address.port(), is_any_subdomain })
    }

    fn has(&self, address: &Url) -> bool {
        let above = address.host_str().and_then(|host| host.strip_suffix(&self.host));
        let is_host = |above: &str| match self.is_any_subdomain {
            true => above.ends_with('.'),
            false => above.is_empty(),
        };
        let port =
            if self.port.is_some() { address.port_or_known_default() } else { address.port() };
        above.is_some_and(is_host) && port == self.port
    }
}

impl FromStr for Site {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let domain = text.strip_prefix("*.");
        Self::of("http", domain.unwrap_or(text), domain.is_some())
            .ok_or("write it as in guide.example, guide.example:8080 or *.guide.example")
    }
}

#[cfg(test)]
mod tests {
    use super::Site;

    #[test]
    fn a_site_is_its_host_and_port_alone() {
        let has = |site: &Site, address: &str| site.has(&address.parse().unwrap());
        let named = Site::of_template("https://{user}@Guide.example/{city}").unwrap();
        assert!(has(&named, "http://guide.example/a") && has(&named, "https://guide.example:443"));
        let others = "guide.example:81 myguide.example www.guide.example guide.example.test guide.example@x.test";
        assert!(!others.split(' ').any(|other| has(&named, &format!("https://{other}"))));

        let below = "*.guide.example:443".parse().unwrap();
        assert!(has(&below, "https://a.b.guide.example"));
        assert!(!has(&below, "https://myguide.example") && !has(&below, "http://a.guide.example"));
        for open in
            ["https://{city}.guide.example", "http://guide.example{path}", "http://a:{port}/"]
        {
            assert!(Site::of_template(open).is_none(), "{open}");
        }
    }
}
