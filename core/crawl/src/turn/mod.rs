//! One job on the queue: some pages of one host. It is plain data, and so is what comes of it.

mod crawler;
mod detour;
mod links;
mod matching;
mod visit;

pub use crawler::Crawler;
use serde::{Deserialize, Serialize};
use wrapsmith_fetch::{Landing, Seen};
use wrapsmith_learn::Hint;
use wrapsmith_store::Job;

use crate::Address;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub(crate) crawl: String,
    /// The digest of the plan.
    pub(crate) plan: u64,
    /// That of a page which led to the host. It says whether a private address may be reached.
    pub(crate) landing: Option<Landing>,
    pub(crate) seeks_sitemaps: bool,
    pub(crate) orders: Vec<Order>,
    /// The names of the planner's.
    pub(crate) headers: Vec<String>,
}

impl Job for Turn {
    const KIND: &'static str = "crawl";
    type Outcome = Harvest;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Order {
    pub page: u64,
    pub address: Address,
    pub role: Role,
    /// The edition of the wrapper to try first.
    pub wrapper: Option<u64>,
    pub seen: Option<Seen>,
}

/// How the crawl came by an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    Link,
    Start,
    /// Where a start leads, or what once was one. It may be a page or a sitemap.
    Entrance,
    /// With the number of indexes that led to it.
    Sitemap(u8),
    /// The usual place of a sitemap, where robots.txt names none.
    Guess,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Harvest {
    pub(crate) plan: u64,
    /// Orders that are not among them were left for another turn.
    pub(crate) visits: Vec<Visit>,
    /// Each once, however many of the pages have it.
    pub(crate) links: Vec<Link>,
    /// Those that robots.txt names, if they were sought.
    pub(crate) sitemaps: Option<Vec<u32>>,
    pub(crate) landing: Option<Landing>,
    /// Why the host was left before its time.
    pub(crate) trouble: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Link {
    pub page: u64,
    /// Most links are known already, and need never be parsed.
    pub address: String,
    pub role: Role,
    /// When a sitemap says that it last changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed: Option<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub page: u64,
    pub found: Found,
    /// Places in the harvest's.
    pub links: Vec<u32>,
    pub seen: Option<Seen>,
    /// Set if the site prefers another spelling of the address, as `https` for `http`.
    pub address: Option<Address>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Found {
    Records(Records),
    /// No wrapper gives a record. There are reasons unless it is a list that says that it is empty.
    Page {
        content: u64,
        reasons: Vec<String>,
        was_meant: bool,
    },
    Sitemap,
    /// The server says so, and sends no page.
    Unchanged,
    /// Its one link, if any, is where it went.
    Moved,
    /// There is no such page, or it is no HTML.
    Nothing,
    /// By robots.txt, so no request was made.
    Forbidden,
    Failed(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Records {
    /// The wrapper's edition.
    pub wrapper: u64,
    /// Equal for two addresses of one page.
    pub content: u64,
    /// The wrapper's output, as it is stored.
    pub root: String,
    pub count: u64,
    /// A digest of each record of a list.
    pub marks: Vec<u64>,
    /// Most of its fields were found. Otherwise it may be any page that has a heading.
    pub is_clear: bool,
    pub hints: Option<Vec<Hint>>,
}
