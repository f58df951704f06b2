//! Links and pictures, and the address that they are relative to.

use std::borrow::Cow;

use html5ever::local_name;
use url::Url;

use crate::{Node, NodeKind, Page};

fn is_web(address: &Url) -> bool {
    matches!(address.scheme(), "http" | "https")
}

impl Page {
    pub(crate) fn find_address(&self, given: Option<&Url>) -> Option<Url> {
        let mut address =
            given.cloned().filter(is_web).or_else(|| self.recorded_address().filter(is_web))?;
        // A password in the address would otherwise be copied into every link of the output.
        address.set_username("").and(address.set_password(None)).ok()?;
        Some(address)
    }

    /// Browsers start a saved page with `<!-- saved from url=(0022)https://guide.example/ -->`.
    fn recorded_address(&self) -> Option<Url> {
        let top = self.root().descendants().take_while(|node| *node.tag() != local_name!("body"));
        top.filter(|node| node.kind() == NodeKind::Comment).find_map(|comment| {
            let (_, address) =
                comment.value().trim().strip_prefix("saved from url=(")?.split_once(')')?;
            Url::parse(address).ok()
        })
    }

    pub(crate) fn find_base(&self) -> Option<Url> {
        let bases = self.root().region().elements(&local_name!("base"));
        let stated = bases.filter_map(|base| base.attribute("href")).next();
        let base = stated.and_then(|href| Url::options().base_url(self.address()).parse(href).ok());
        base.filter(is_web).or_else(|| self.address.clone())
    }

    /// Whether `link` leads to a file that the browser saved beside the page, and so to nothing at the site.
    fn is_saved_copy(&self, link: &str) -> bool {
        let folder = link.strip_prefix("./").and_then(|path| path.split_once('/'));
        folder.is_some_and(|(folder, _)| folder.ends_with("_files"))
            && self.recorded_address().is_some()
    }

    /// The link made absolute as a browser would, or as written if the page has no web address.
    pub fn resolve(&self, link: &str) -> String {
        let link = link.trim();
        if self.is_saved_copy(link) {
            return link.to_owned();
        }
        let encoding = self.encoding;
        let encode_query: &dyn Fn(&str) -> Cow<[u8]> = &|query| encoding.encode(query).0;
        let options = Url::options().base_url(self.base()).encoding_override(Some(encode_query));
        match self.base().filter(|_| !link.is_empty()).and_then(|_| options.parse(link).ok()) {
            Some(address) if is_web(&address) => address.into(),
            _ => link.to_owned(),
        }
    }
}

/// Where scripts that load pictures late keep the real address.
const LATE_PICTURES: [&str; 4] = ["data-src", "data-lazy-src", "data-original", "data-lazy"];
const PICTURE_SETS: [&str; 3] = ["data-srcset", "data-lazy-srcset", "srcset"];

impl<'p> Node<'p> {
    /// Whether this is an attribute that holds an address.
    pub fn is_link(self) -> bool {
        let name = self.name();
        self.kind() == NodeKind::Attribute
            && (matches!(name, "href" | "src" | "action" | "poster" | "data-href" | "xlink:href")
                || LATE_PICTURES.contains(&name)
                || PICTURE_SETS.contains(&name))
    }

    /// The address in this attribute; of a `srcset`, that of the largest picture.
    pub(crate) fn link(self) -> Option<String> {
        let written = || {
            if PICTURE_SETS.contains(&self.name()) {
                largest_picture(self.value())
            } else {
                self.value()
            }
        };
        self.is_link().then(|| self.page().resolve(written()))
    }

    /// The attribute of this element that holds its picture's real address, not a placeholder's.
    pub fn picture(self) -> Option<Self> {
        let names = LATE_PICTURES.iter().chain(&["src"]).chain(&PICTURE_SETS).chain(&["poster"]);
        let is_real = |value: &str| !value.is_empty() && !value.starts_with("data:");
        names
            .filter_map(|name| self.attribute_node(name))
            .find(|attribute| is_real(attribute.value().trim()))
    }
}

/// Reads a `srcset` as the standard does: an address may hold commas, but no white space.
fn largest_picture(srcset: &str) -> &str {
    let mut largest = ("", 0.0);
    let mut rest = srcset;
    loop {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        if rest.is_empty() {
            return largest.0;
        }
        let (address, after) =
            rest.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((rest, ""));
        let descriptor;
        (descriptor, rest) = if address.ends_with(',') {
            ("", after)
        } else {
            after.split_once(',').unwrap_or((after, ""))
        };
        let size: f64 = descriptor.trim().trim_end_matches(['w', 'x']).parse().unwrap_or(1.0);
        if size > largest.1 && !address.starts_with("data:") {
            largest = (address.trim_end_matches(','), size);
        }
    }
}
