use std::{
    collections::HashMap,
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use encoding_rs::UTF_8;
use rayon::prelude::*;
use url::Url;
use wrapsmith_page::{Node, Page};

use super::{
    Assets, css,
    place::{Loaded, Place},
};
use crate::{Document, Fetcher, Source};

const MAX_FILES: usize = 500;
const MAX_TOTAL_BYTES: usize = 50 << 20;
const TOTAL_TIME: Duration = Duration::from_secs(15);
const FILE_TIME: Duration = Duration::from_secs(5);
const AT_ONCE: usize = 12;

impl Fetcher {
    /// Gathers the assets of the `page` that came from `source` as this `document`.
    ///
    /// Only a page opened by its address reaches the network, and a saved page reaches nothing outside its own folder
    /// or archive.
    /// What cannot be had within the limits of number, size and time is left out; stylesheets come first.
    pub fn gather_assets(&self, source: &Source, document: &Document, page: &Page) -> Assets {
        let place = match (source, &document.origin.address) {
            _ if let Some(archive) = &document.archive => Place::in_archive(archive, page),
            (Source::Address(_), Some(address)) => {
                let session = document.landing.ticket.session.as_deref();
                Place::on_the_web(&self.web, address, session, page)
            }
            (Source::File(file), _) => Place::beside(file),
            _ => None,
        };
        let (Some((place, base)), Ok(pool)) =
            (place, rayon::ThreadPoolBuilder::new().num_threads(AT_ONCE).build())
        else {
            return Assets::default();
        };
        let links: Vec<_> = page.root().descendants().flat_map(links_of).collect();
        let mut gathering =
            Gathering { place, deadline: Instant::now() + TOTAL_TIME, loaded: HashMap::new() };
        pool.install(|| {
            gathering.load_all(links.iter().filter_map(|link| link.relative_to(&base)).collect())
        });
        gathering.into_assets(&links, &base)
    }
}

struct Link {
    written: String,
    /// Unlike `written` for a `srcset`, of which one picture is taken.
    target: String,
    is_stylesheet: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Wanted {
    address: Url,
    is_stylesheet: bool,
}

impl Link {
    fn relative_to(&self, base: &Url) -> Option<Wanted> {
        Some(Wanted { address: resolve(base, &self.target)?, is_stylesheet: self.is_stylesheet })
    }
}

fn resolve(base: &Url, link: &str) -> Option<Url> {
    let mut address = base.join(link).ok().filter(|_| !link.trim().is_empty())?;
    address.set_fragment(None);
    Some(address)
}

fn links_of(element: Node) -> Vec<Link> {
    let mut links: Vec<_> = element.attribute("style").into_iter().flat_map(links_in_css).collect();
    let plain = |link: &str, is_stylesheet| Link {
        written: link.into(),
        target: link.into(),
        is_stylesheet,
    };
    let has_rel = |rel: &str| {
        rel.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case("stylesheet"))
    };
    match element.name() {
        "style" => links.extend(links_in_css(&element.string_value())),
        "link" if element.attribute("rel").is_some_and(has_rel) => {
            links.extend(element.attribute("href").map(|link| plain(link, true)));
        }
        "img" | "input" => links.extend(element.picture().map(|attribute| {
            let link = plain(attribute.value(), false);
            if attribute.name().ends_with("srcset") {
                Link { target: attribute.region().value(), ..link }
            } else {
                link
            }
        })),
        "video" => links.extend(element.attribute("poster").map(|link| plain(link, false))),
        _ => links.extend(element.attribute("background").map(|link| plain(link, false))),
    }
    links
}

fn links_in_css(text: &str) -> impl Iterator<Item = Link> + use<> {
    let link = |link: css::CssLink| Link {
        written: link.target.clone(),
        target: link.target,
        is_stylesheet: link.is_import,
    };
    css::links(text).into_iter().map(link)
}

struct Gathering<'a> {
    place: Place<'a>,
    deadline: Instant,
    /// Every address that was tried, with the name and content of what came.
    loaded: HashMap<Url, Option<(String, Loaded)>>,
}

impl Gathering<'_> {
    /// Loads the stylesheets, level by level of `@import`, and then everything else.
    fn load_all(&mut self, mut pending: Vec<Wanted>) {
        let total_bytes = AtomicUsize::new(0);
        while !pending.is_empty() {
            let mut round: Vec<_> = pending.extract_if(.., |wanted| wanted.is_stylesheet).collect();
            if round.is_empty() {
                round = std::mem::take(&mut pending);
            }
            let first_number = self.loaded.len() + 1;
            round.retain(|wanted| self.claim(&wanted.address));
            let results: Vec<_> = round
                .par_iter()
                .with_max_len(1)
                .map(|wanted| self.load(wanted, &total_bytes))
                .collect();
            for ((wanted, result), number) in round.into_iter().zip(results).zip(first_number..) {
                let Some(loaded) = result else { continue };
                if wanted.is_stylesheet {
                    let links = links_in_css(&UTF_8.decode(&loaded.bytes).0);
                    pending.extend(links.filter_map(|link| link.relative_to(&loaded.address)));
                }
                let extension = if wanted.is_stylesheet {
                    Some("css")
                } else {
                    loaded.extension.filter(|&e| e != "css")
                };
                let name = format!("{number}.{}", extension.unwrap_or("bin"));
                self.loaded.insert(wanted.address, Some((name, loaded)));
            }
        }
    }

    /// Whether `address` is to be loaded now. It is then noted as tried.
    fn claim(&mut self, address: &Url) -> bool {
        let is_due = self.loaded.len() < MAX_FILES
            && self.place.may_hold(address)
            && !self.loaded.contains_key(address);
        if is_due {
            self.loaded.insert(address.clone(), None);
        }
        is_due
    }

    fn load(&self, wanted: &Wanted, total_bytes: &AtomicUsize) -> Option<Loaded> {
        let time_left = self.deadline.checked_duration_since(Instant::now())?;
        (total_bytes.load(Ordering::Relaxed) < MAX_TOTAL_BYTES).then_some(())?;
        let loaded = self.place.load(&wanted.address, time_left.min(FILE_TIME))?;
        let size = loaded.bytes.len();
        (total_bytes.fetch_add(size, Ordering::Relaxed) + size <= MAX_TOTAL_BYTES).then_some(loaded)
    }

    fn name_of(&self, base: &Url, link: &str) -> Option<String> {
        self.loaded.get(&resolve(base, link)?)?.as_ref().map(|(name, _)| name.clone())
    }

    fn into_assets(self, links: &[Link], base: &Url) -> Assets {
        let files = self.loaded.values().flatten().map(|(name, loaded)| {
            let bytes = if name.ends_with(".css") {
                css::rewrite(&UTF_8.decode(&loaded.bytes).0, |link| {
                    self.name_of(&loaded.address, link)
                })
                .as_bytes()
                .into()
            } else {
                loaded.bytes.as_slice().into()
            };
            (name.clone(), bytes)
        });
        let links = links
            .iter()
            .filter_map(|link| Some((link.written.clone(), self.name_of(base, &link.target)?)));
        Assets { links: links.collect(), files: files.collect() }
    }
}
