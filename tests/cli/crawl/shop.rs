//! An invented tea shop on loopback, with every kind of trap.

use std::{
    collections::{BTreeSet, HashMap},
    io::Write,
    sync::{Arc, Mutex, MutexGuard},
};

use flate2::{Compression, write::GzEncoder};
use serde_json::Value;
use wrapsmith_tests::{Answer, Finished, Scratch, Server, Visit, answer};

pub const WRAPPER: &str = r#"
teas {
  tea in /html {
    name = //h1
    price = //span[has-class('price')]
    origin = //p[@id='origin']
  }
}
"#;
pub const DTD: &str = "<!ELEMENT teas (tea*)> <!ELEMENT tea (name, price, origin?)>
    <!ELEMENT name (#PCDATA)> <!ELEMENT price (#PCDATA)> <!ELEMENT origin (#PCDATA)>";
const HTML: &str = "Content-Type: text/html; charset=utf-8";
const PER_LIST: usize = 10;
const SHELVES: usize = 3;

#[derive(Default)]
pub struct Stock {
    pub teas: usize,
    /// The last so many are in the sitemap, and on no list.
    pub unlisted: usize,
    pub has_traps: bool,
    pub hides_origins: bool,
    pub prices: HashMap<usize, u32>,
    /// In place of the page at a path.
    pub replies: HashMap<String, fn() -> Answer>,
}

pub struct Shop {
    pub server: Server,
    pub scratch: Scratch,
    stock: Arc<Mutex<Stock>>,
    told: std::cell::Cell<usize>,
}

impl Shop {
    pub fn of(teas: usize) -> Self {
        Self::new(Stock { teas, ..Stock::default() })
    }

    pub fn new(stock: Stock) -> Self {
        let (stock, scratch) = (Arc::new(Mutex::new(stock)), Scratch::default());
        scratch.write("teas/wrapper.wrap", WRAPPER).write("teas/schema.dtd", DTD);
        let shared = stock.clone();
        let server = Server::new(move |visit| shared.lock().unwrap().reply(visit));
        let shop = Self { server, scratch, stock, told: 0.into() };
        let samples = [0, 1, 2].map(|tea| format!("{}/tea/{tea}", shop.server.address)).join(" ");
        assert_eq!(
            shop.scratch.wrapsmith(&format!("check teas {samples} --approve")).status,
            Some(0)
        );
        shop.news();
        shop
    }

    pub fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap()
    }

    pub fn arguments(&self, more: &str) -> String {
        format!("crawl teas {}/ --format json --retries 0 {more}", self.server.address)
    }

    pub fn crawl(&self, more: &str) -> Finished {
        self.scratch.wrapsmith(&self.arguments(more))
    }

    /// The paths asked for since the last call, apart from robots.txt.
    pub fn news(&self) -> Vec<String> {
        let mut paths = self.server.paths();
        let mut paths = paths.split_off(self.told.replace(paths.len()));
        paths.retain(|path| path != "/robots.txt");
        paths
    }
}

/// The numbers of the teas in JSON output. None may come twice.
#[track_caller]
pub fn teas(records: &Value) -> BTreeSet<usize> {
    let number = |record: &Value| {
        record["name"].as_str().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    };
    let all: BTreeSet<_> = records.as_array().unwrap().iter().map(number).collect();
    assert_eq!(all.len(), records.as_array().unwrap().len(), "a tea comes twice");
    all
}

pub fn page(title: &str, body: &str) -> Answer {
    answer(200, &[HTML], document(title, body))
}

fn document(title: &str, body: &str) -> String {
    let shelves: String = (0..SHELVES).map(|shelf| link(&format!("/shelf/{shelf}"))).collect();
    format!(
        "<html><title>{title}</title><nav class=menu>{}{shelves}{}</nav><main><h1>{title}</h1>{body}</main></html>",
        link("/"),
        link("/about"),
    )
}

pub fn link(to: &str) -> String {
    format!("<a href='{to}'>more</a> ")
}

impl Stock {
    fn reply(&self, visit: &Visit) -> Answer {
        if let Some(reply) = self.replies.get(&visit.path) {
            return reply();
        }
        let (path, query) = visit.path.split_once('?').unwrap_or((&visit.path, ""));
        let steps: Vec<_> = path.split('/').skip(1).collect();
        let number = steps.get(1).and_then(|step| step.parse::<usize>().ok());
        let trap = |links: &[String]| {
            links.iter().filter(|_| self.has_traps).map(|it| link(it)).collect::<String>()
        };
        match (steps[0], number) {
            ("robots.txt", _) => {
                answer(200, &[], "User-agent: *\nDisallow: /staff\nSitemap: /maps/index.xml\n")
            }
            ("maps", _) => self.sitemap(steps[1]),
            ("", _) => {
                let traps = [
                    "/calendar/500",
                    "/maze/",
                    "/staff",
                    "/logout",
                    "/tea.pdf",
                    "/missing",
                    "/hop/0",
                ];
                page("Teas", &trap(&traps.map(String::from)))
            }
            ("about", _) => page("About us", "<p>Since last year.</p>"),
            ("shelf", Some(shelf)) => self.list(shelf, query),
            ("tea", Some(tea)) if tea < self.teas => self.tea(tea, visit),
            ("go", Some(tea)) => answer(301, &[&format!("Location: /tea/{tea}")], ""),
            ("hop", Some(hop)) => answer(302, &[&format!("Location: /hop/{}", hop + 1)], ""),
            ("calendar", Some(month)) => {
                let days = (1..4).map(|day| format!("/calendar/{month}/{day}"));
                let months =
                    [month + 1, month.saturating_sub(1)].map(|it| format!("/calendar/{it}"));
                page(path, &trap(&days.chain(months).collect::<Vec<_>>()))
            }
            ("maze", _) => page(path, &trap(&["left/".into(), "right/".into()])),
            _ => answer(404, &[], ""),
        }
    }

    fn tea(&self, tea: usize, visit: &Visit) -> Answer {
        let price = self.prices.get(&tea).copied().unwrap_or(4 + tea as u32 % 9);
        let tag = format!("\"{price}-{}\"", self.hides_origins);
        if visit.head.contains(&format!("if-none-match: {tag}")) {
            return answer(304, &[], "");
        }
        let like = (tea * 7 + 1) % (self.teas - self.unlisted);
        let twins = [
            format!("/tea/{like}?from=tea{tea}"),
            format!("/tea/{like}?utm_source=x#top"),
            format!("/go/{like}"),
        ];
        let twins: String = twins.iter().filter(|_| self.has_traps).map(|it| link(it)).collect();
        let origin = format!("<p id=origin>Grown on hill {tea} of the valley</p>");
        let origin = if self.hides_origins { "" } else { &origin };
        let body = format!("<span class=price>${price}.50</span>{origin}{twins}");
        answer(200, &[HTML, &format!("ETag: {tag}")], document(&format!("Garden tea {tea}"), &body))
    }

    /// With traps it has no last page, and filters that combine.
    fn list(&self, shelf: usize, query: &str) -> Answer {
        let number =
            query.split('&').find_map(|it| it.strip_prefix("page=")?.parse().ok()).unwrap_or(0);
        let teas = (shelf..self.teas - self.unlisted).step_by(SHELVES).skip(number * PER_LIST);
        let mut links: Vec<_> =
            teas.clone().take(PER_LIST).map(|tea| format!("/tea/{tea}")).collect();
        if self.has_traps || teas.count() > PER_LIST {
            links.push(format!("?page={}", number + 1));
        }
        if self.has_traps {
            links.extend(
                ["leaf", "land", "year"].map(|filter| format!("?{query}&{filter}={}", query.len())),
            );
        }
        page(
            &format!("Shelf {shelf} {query}"),
            &links.iter().map(|it| link(it)).collect::<String>(),
        )
    }

    fn sitemap(&self, name: &str) -> Answer {
        if name == "index.xml" {
            return answer(
                200,
                &[],
                "<sitemapindex><sitemap><loc>teas.xml.gz</loc></sitemap></sitemapindex>",
            );
        }
        let entries = (self.teas - self.unlisted..self.teas)
            .map(|tea| format!("<url><loc>/tea/{tea}</loc></url>"));
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        write!(gzip, "<urlset>{}</urlset>", entries.collect::<String>()).unwrap();
        answer(200, &["Content-Type: application/gzip"], gzip.finish().unwrap())
    }
}
