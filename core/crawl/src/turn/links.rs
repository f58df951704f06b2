//! The links of a turn's pages. Most are the site's menu, so each is resolved once.

use std::collections::{HashMap, HashSet};

use url::Url;
use wrapsmith_page::{Node, Page};

use super::{Link, Role};
use crate::{Address, Plan, sitemap::Sitemap};

/// The protocol allows no index in an index, but sites have them.
const MAX_INDEXES: u8 = 3;

pub(super) struct Links<'a> {
    plan: &'a Plan,
    pub all: Vec<Link>,
    places: HashMap<u64, u32>,
    /// For each origin, the links that read the same on all its pages.
    resolved: HashMap<url::Origin, HashMap<String, Option<u32>>>,
}

impl<'a> Links<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, all: Vec::new(), places: HashMap::new(), resolved: HashMap::new() }
    }

    pub fn of_page(&mut self, page: &Page, written: Vec<&str>) -> Vec<u32> {
        let Some(origin) = page.base().map(Url::origin) else { return Vec::new() };
        let mut resolved = self.resolved.remove(&origin).unwrap_or_default();
        let place = |link: &str| {
            if let Some(known) = resolved.get(link) {
                return *known;
            }
            let place = self.add(&page.resolve(link), Role::Link, None);
            if ["/", "https://", "http://"].iter().any(|start| link.starts_with(start)) {
                resolved.insert(link.into(), place);
            }
            place
        };
        let mut seen = HashSet::with_capacity(written.len());
        let places = written.into_iter().filter_map(place).filter(|it| seen.insert(*it)).collect();
        self.resolved.insert(origin, resolved);
        places
    }

    pub fn of_sitemap(&mut self, sitemap: Sitemap, own: &Address, role: Role) -> Vec<u32> {
        let role = match role {
            _ if !sitemap.is_index => Role::Link,
            Role::Sitemap(MAX_INDEXES..) => return Vec::new(),
            Role::Sitemap(indexes) => Role::Sitemap(indexes + 1),
            _ => Role::Sitemap(1),
        };
        let places = sitemap.entries.into_iter().filter_map(|entry| {
            let changed = entry.changed.map(|time| time.as_second());
            self.add(own.url().join(&entry.address).ok()?.as_str(), role, changed)
        });
        places.collect()
    }

    /// `None` if the crawl does not go there.
    pub fn add(&mut self, link: &str, role: Role, changed: Option<i64>) -> Option<u32> {
        let address = Address::of(Url::parse(link).ok()?)?;
        let is_admitted = (role != Role::Link || address.is_worth_following())
            && self.plan.perimeter.admits(&address, role);
        let page = is_admitted.then(|| self.plan.id_of(&address))?;
        Some(*self.places.entry(page).or_insert_with(|| {
            self.all.push(Link { page, address: address.to_string(), role, changed });
            self.all.len() as u32 - 1
        }))
    }
}

/// The addresses that a page leads to, as they are written.
pub(super) fn written(page: &Page, obeys_robots: bool) -> Vec<&str> {
    let (mut links, mut may_follow) = (Vec::new(), true);
    for attribute in page.root().region().attributes_named(["href", "src", "content"]) {
        let (Some(element), value) = (attribute.parent(), attribute.value().trim()) else {
            continue;
        };
        match (element.name(), attribute.name()) {
            ("a" | "area", "href") if !is_a_button(element) => links.push(value),
            ("link", "href") if has_word(element.attribute("rel"), &["next"]) => links.push(value),
            ("frame" | "iframe", "src") => links.push(value),
            ("meta", "content") if has_word(element.attribute("http-equiv"), &["refresh"]) => {
                links.extend(refresh_target(value));
            }
            ("meta", "content")
                if has_word(element.attribute("name"), &["robots", "wrapsmith"]) =>
            {
                may_follow &= !has_word(Some(value), &["nofollow", "none"]);
            }
            _ => {}
        }
    }
    links.retain(|link| (may_follow || !obeys_robots) && !link.starts_with('#'));
    links
}

/// As in `0; URL='/next'`, where `URL=` may be left out.
fn refresh_target(content: &str) -> Option<&str> {
    let rest = content.split_once([';', ',', ' '])?.1.trim_start_matches([';', ',', ' ']);
    let labelled =
        rest.split_once('=').filter(|(label, _)| label.trim().eq_ignore_ascii_case("url"));
    Some(labelled.map_or(rest, |(_, link)| link).trim().trim_matches(['\'', '"']))
}

/// A script turns such a link into a POST or a DELETE.
fn is_a_button(link: Node<'_>) -> bool {
    link.attributes()
        .any(|it| matches!(it.name(), "data-method" | "data-turbo-method" | "data-confirm"))
}

fn has_word(text: Option<&str>, words: &[&str]) -> bool {
    let is_one = |word: &str| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    text.is_some_and(|text| text.split([' ', ',']).any(is_one))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_links_frames_and_refreshes_but_no_parts_or_buttons() {
        let html = r##"<meta http-equiv=Refresh content="0; URL='/1?a=b'"><link rel=next href=/2><link rel=icon href=/x>
            <a href=" /3 ">.</a><a href="#top">.</a><a href=/x data-method=delete>.</a><img src=/x><iframe src=/4></iframe>"##;
        assert_eq!(written(&Page::from_html(html).unwrap(), true), ["/1?a=b", "/2", "/3", "/4"]);
    }

    #[test]
    fn a_refresh_needs_no_label() {
        let targets = ["0; /1?a=b", "0,url = /1?a=b", "30"].map(refresh_target);
        assert_eq!(targets, [Some("/1?a=b"), Some("/1?a=b"), None]);
    }

    #[test]
    fn a_page_may_forbid_its_links() {
        let page =
            Page::from_html("<a href=/1>.</a><meta name=ROBOTS content='noindex, NoFollow'>")
                .unwrap();
        assert_eq!((written(&page, true), written(&page, false)), (vec![], vec!["/1"]));
    }
}
