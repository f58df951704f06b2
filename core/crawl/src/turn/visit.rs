//! One page: fetched, and searched for links.

use std::sync::Mutex;

use url::Url;
use wrapsmith_engine::Candidate;
use wrapsmith_fetch::{
    Answer, Document, FetchError, Fetcher, Landing, Source, Target, threads::lock,
};

use super::{
    Found, Order, Role, Visit,
    crawler::Prepared,
    detour::Detour,
    links::{self, Links},
};
use crate::{Address, sitemap::Sitemap};

pub(super) struct Visitor<'a> {
    pub crawl: &'a Prepared,
    pub fetcher: &'a Fetcher,
    pub landing: Option<Landing>,
    pub links: Mutex<Links<'a>>,
}

pub(super) struct Visited {
    pub visit: Visit,
    pub landing: Option<Landing>,
    /// It failed in a way that may pass.
    pub is_unanswered: bool,
}

impl Visitor<'_> {
    pub fn seek_sitemaps(&self, page: &Address) -> Result<Vec<u32>, FetchError> {
        let named = match self.fetcher.sitemaps(&self.target(page)?) {
            Err(cause) if !concerns_the_host(&cause) => Vec::new(),
            named => named?,
        };
        let (mut links, usual) = (lock(&self.links), page.url().join("/sitemap.xml")?);
        let mut places: Vec<_> =
            named.iter().filter_map(|it| links.add(it, Role::Sitemap(0), None)).collect();
        if places.is_empty() {
            places.extend(links.add(usual.as_str(), Role::Guess, None));
        }
        Ok(places)
    }

    /// An error is one that any page of the host would meet.
    pub fn visit(&self, order: &Order) -> Result<Visited, FetchError> {
        let visit = Visit {
            page: order.page,
            found: Found::Nothing,
            links: Vec::new(),
            seen: None,
            address: None,
        };
        let mut visited = Visited { visit, landing: None, is_unanswered: false };
        visited.visit.found = match self.fetch(order, &mut visited) {
            Ok(found) => found,
            Err(cause) if concerns_the_host(&cause) => return Err(cause),
            Err(cause) => {
                visited.is_unanswered = cause.may_pass();
                match (order.role, cause) {
                    (Role::Start, cause) => Found::Failed(cause.to_string()),
                    (_, FetchError::Forbidden) => Found::Forbidden,
                    (role, cause) if role == Role::Guess || cause.is_absent() => Found::Nothing,
                    (_, cause) => Found::Failed(cause.to_string()),
                }
            }
        };
        Ok(visited)
    }

    fn fetch(&self, order: &Order, visited: &mut Visited) -> Result<Found, FetchError> {
        let (target, detour) = (self.target(&order.address)?, Detour::new(&self.crawl.plan, order));
        let answer = match self.crawl.way_to(order) {
            Some((member, wrapper)) => {
                Answer::Page(wrapper.reach(self.fetcher, &target, &member.params)?.into(), None)
            }
            None => self.refresh(order, &target, &detour, visited)?,
        };
        let Visited { visit, landing, .. } = visited;
        let (document, media_type) = match answer {
            Answer::Page(document, media_type) => (document, media_type),
            Answer::Unchanged => return Ok(Found::Unchanged),
            Answer::Moved(url) => return Ok(self.moved(order, &url, visit)),
        };
        let last = document.origin.address.clone().and_then(Address::of);
        visit.address = last.filter(|last| *last != order.address && detour.is_the_page(last));
        landing.get_or_insert_with(|| document.landing.clone());
        if let Some(found) = self.as_sitemap(order, &document, media_type.as_deref(), visit) {
            return Ok(found);
        }
        let is_page =
            |media: &str| ["html", "json", "text/plain"].iter().any(|it| media.contains(it));
        if !media_type.as_deref().is_none_or(is_page) {
            return Ok(Found::Nothing);
        }
        let candidate = Candidate::new(target, *document)?;
        let mut written = links::written(candidate.page(), self.fetcher.options().obey_robots);
        candidate.drop_secret_links(&mut written);
        visit.links = lock(&self.links).of_page(candidate.page(), written);
        Ok(self.crawl.find_records(order, &candidate, self.fetcher))
    }

    fn refresh(
        &self,
        order: &Order,
        target: &Target,
        detour: &Detour<'_>,
        visited: &mut Visited,
    ) -> Result<Answer, FetchError> {
        // A page says nothing of the pages behind its `follow`.
        let is_whole = !self.crawl.wrappers.iter().any(|it| it.sends_for_pages());
        let seen = order.seen.clone().map(|it| if is_whole { it } else { it.unconditional() });
        let answer =
            self.fetcher.refresh(target, seen.as_ref(), &|it| detour.follows(it)).map(|it| {
                (visited.visit.seen, visited.landing) = (Some(it.seen), Some(it.landing));
                it.answer
            });
        match (answer, detour.elsewhere()) {
            (Err(cause), _) if cause.may_pass() || concerns_the_host(&cause) => Err(cause),
            // Another page is read, or found faulty, in its own turn.
            (Ok(Answer::Moved(url)), _) | (_, Some(url)) => Ok(Answer::Moved(url)),
            (answer, None) => answer,
        }
    }

    /// A redirect is a link, so that its target is fetched once, and only within the perimeter.
    fn moved(&self, order: &Order, url: &Url, visit: &mut Visit) -> Found {
        let stays = Address::of(url.clone())
            .is_some_and(|it| self.crawl.plan.perimeter.admits_host(it.host()));
        if order.role == Role::Start && !stays {
            let url = wrapsmith_fetch::without_secrets(url);
            return Found::Failed(format!(
                "it leads to {url}, outside the perimeter; start from there"
            ));
        }
        let role = if order.role == Role::Start { Role::Entrance } else { order.role };
        visit.links.extend(lock(&self.links).add(url.as_str(), role, None));
        Found::Moved
    }

    /// `None` if it is to be read as a page.
    fn as_sitemap(
        &self,
        order: &Order,
        document: &Document,
        media_type: Option<&str>,
        visit: &mut Visit,
    ) -> Option<Found> {
        let may_be_one = match order.role {
            Role::Link => media_type.is_some_and(|it| it.ends_with("/xml")),
            _ => true,
        };
        match (may_be_one.then(|| Sitemap::read(&document.bytes))?, order.role) {
            (Ok(Some(sitemap)), role) => {
                visit.links = lock(&self.links).of_sitemap(sitemap, &order.address, role);
                Some(Found::Sitemap)
            }
            (Err(cause), _) => Some(Found::Failed(cause)),
            (Ok(None), Role::Link | Role::Start | Role::Entrance) => None,
            (Ok(None), Role::Sitemap(_) | Role::Guess) => Some(Found::Nothing),
        }
    }

    /// Only the hosts of the starts are the user's own choice. Any other is reached as a link is.
    fn target(&self, address: &Address) -> Result<Target, FetchError> {
        let named = |url| Target::named(Source::Address(url), None);
        let perimeter = &self.crawl.plan.perimeter;
        if let Some(url) = perimeter.at_home(address) {
            return Ok(named(url));
        }
        let home = named(format!("https://{}/", perimeter.first_home()).parse()?);
        home.follow(&self.landing.clone().unwrap_or(Landing::SAVED), address.as_str())
    }
}

fn concerns_the_host(cause: &FetchError) -> bool {
    use FetchError::{Connect, Insecure, LongPause, NoRobots, UnknownHost};
    cause.ends_run()
        || matches!(cause, Connect(_) | Insecure(_) | LongPause(_) | NoRobots(_) | UnknownHost(_))
}
