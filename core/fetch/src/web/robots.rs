//! robots.txt, by RFC 9309, and its Crawl-delay.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use texting_robots::Robot;
use url::Url;

use super::{Errand, Purpose, Web, robots_text};
use crate::{FetchError, threads::lock};

/// The standard asks for at least 500 KiB. What lies beyond is ignored.
pub(super) const MAX_BYTES: usize = 512 << 10;
const AGENT: &str = "Wrapsmith";
const RULES_LAST: Duration = Duration::from_secs(24 * 3600);
const FAILURE_LASTS: Duration = Duration::from_secs(60);

/// Locked while the file is fetched, so that it is fetched once.
pub(super) type Robots = Mutex<Option<Known>>;

pub(super) struct Known {
    rules: Result<Option<Robot>, FetchError>,
    until: Instant,
}

impl Web {
    pub(super) fn check_robots(&self, address: &Url, errand: Errand) -> Result<(), FetchError> {
        match self.ask_robots(address, errand, |rules| {
            rules.allowed(&robots_text::plain_address(address))
        })? {
            Some(false) => Err(FetchError::Forbidden),
            _ => Ok(()),
        }
    }

    /// A relative address is against the standard, but plain in its meaning.
    pub fn sitemaps(&self, page: &Url, mut errand: Errand) -> Result<Vec<String>, FetchError> {
        errand.reach = self.hosts.admit(page, errand.reach)?;
        let absolute = |link: &String| Some(page.join("/").ok()?.join(link).ok()?.into());
        let named = self
            .ask_robots(page, errand, |rules| rules.sitemaps.iter().filter_map(absolute).collect());
        Ok(named?.unwrap_or_default())
    }

    /// `None` if the site has no rules.
    fn ask_robots<T>(
        &self,
        address: &Url,
        errand: Errand,
        ask: impl FnOnce(&Robot) -> T,
    ) -> Result<Option<T>, FetchError> {
        let robots = lock(&self.robots).entry(address.origin()).or_default().clone();
        let mut known = lock(&robots);
        known.take_if(|known| known.until <= Instant::now());
        let known = known.get_or_insert_with(|| {
            let rules = self.read_robots(address, errand);
            Known {
                until: Instant::now() + if rules.is_ok() { RULES_LAST } else { FAILURE_LASTS },
                rules,
            }
        });
        Ok(known.rules.as_ref().map_err(Clone::clone)?.as_ref().map(ask))
    }

    fn read_robots(&self, page: &Url, errand: Errand) -> Result<Option<Robot>, FetchError> {
        let rules = match self.get(
            &page.join("/robots.txt")?,
            Errand { purpose: Purpose::Robots, session: None, ..errand },
        ) {
            Ok(arrival) => parse(&arrival.reply.body),
            // A file that is not there for us sets no rules.
            Err(
                FetchError::Redirects(_)
                | FetchError::Private(_)
                | FetchError::Scheme(_)
                | FetchError::BadAddress(_),
            ) => None,
            Err(error @ FetchError::Status(status))
                if !status.is_server_error() && !error.may_pass() =>
            {
                None
            }
            // The page itself would fail in the same way.
            Err(
                error @ (FetchError::UnknownHost(_)
                | FetchError::Connect(_)
                | FetchError::Insecure(_)
                | FetchError::LongPause(_)),
            ) => {
                return Err(error);
            }
            Err(error) => return Err(FetchError::NoRobots(error.into())),
        };
        if let Some(delay) =
            rules.as_ref().and_then(|rules| Duration::try_from_secs_f32(rules.delay?).ok())
        {
            self.gate(page).space(delay);
        }
        Ok(rules)
    }
}

fn parse(bytes: &[u8]) -> Option<Robot> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // A line that the limit cut in two would say something else.
    let text = if bytes.len() > MAX_BYTES { text.rsplit_once(['\r', '\n'])?.0 } else { &text };
    let text = &robots_text::plain_file(text);
    let read = |text: &str| Robot::new(AGENT, text.as_bytes()).ok();
    // One rule that is too intricate must not void the others.
    read(text).or_else(|| {
        read(&text.split_inclusive('\n').filter(|line| read(line).is_some()).collect::<String>())
    })
}
