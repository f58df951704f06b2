//! Hands a page to the wrapper that fits it.

use wrapsmith_engine::{Candidate, Fetcher, Fit, Wrapper};
use wrapsmith_page::{Name, Page};
use wrapsmith_schema::Element;

use super::{Found, Order, Records, Role, crawler::Prepared};
use crate::{Member, plan::digest};

const MOST_REASONS: usize = 3;
/// Records with less text than this do not tell one page from another.
const TELLING_BYTES: usize = 32;

impl Prepared {
    /// Those that may be tried on the page, the likeliest first.
    fn candidates(&self, order: &Order) -> Vec<(&Member, &Wrapper)> {
        let meaning = |member: &Member| member.is_meant_for(&order.address);
        let mut all: Vec<_> = self.plan.members.iter().zip(&self.wrappers).collect();
        let is_named = all.iter().any(|(member, _)| meaning(member) == Some(true));
        all.retain(|(member, _)| meaning(member).unwrap_or(!is_named));
        all.sort_by_key(|(member, _)| Some(member.edition) != order.wrapper);
        all
    }

    /// The wrapper whose login, cookies or browser it takes to get at the page.
    pub fn way_to(&self, order: &Order) -> Option<(&Member, &Wrapper)> {
        let mut all = self.plan.members.iter().zip(&self.wrappers);
        let is_page = matches!(order.role, Role::Link | Role::Start | Role::Entrance);
        // Behind a login, the pages that lead to a wrapper's own need it too.
        let is_needed = |(member, wrapper): &(&Member, &Wrapper)| {
            wrapper.script().keeps_cookies()
                || wrapper.script().steps(None).is_rendered()
                    && member.is_meant_for(&order.address) != Some(false)
        };
        all.find(is_needed).filter(|_| is_page)
    }

    pub fn find_records(&self, order: &Order, page: &Candidate, fetcher: &Fetcher) -> Found {
        let rank = |fit: &Fit| (fit.is_clear, fit.findings.is_empty(), fit.fields_found);
        let mut best: Option<(&Member, &Wrapper, Fit)> = None;
        for (member, wrapper) in self.candidates(order) {
            let fit = wrapper.try_on(page, fetcher, &member.params);
            if best.as_ref().is_none_or(|(.., best)| rank(&fit) > rank(best)) {
                best = Some((member, wrapper, fit));
            }
        }
        // Two shops may well sell the same thing, and each of them counts.
        let site = order.address.host().trim_start_matches("www.");
        let content = || digest(&(site, page.page().text_map().text()));
        let Some((member, wrapper, fit)) = best else {
            return Found::Page { content: content(), reasons: Vec::new(), was_meant: false };
        };
        let was_meant = member.is_meant_for(&order.address).is_some();
        if let Some(cause) = fit.unread.first() {
            return Found::Failed(cause.to_string());
        }
        let is_stray = !fit.is_clear && !was_meant && self.plan.is_mixed(&order.address);
        if !fit.findings.is_empty() || fit.records == 0 || is_stray {
            let reasons = fit.findings.iter().take(MOST_REASONS).map(ToString::to_string).collect();
            return Found::Page { content: content(), reasons, was_meant };
        }
        let root = serde_json::to_string(&fit.root).expect("every key is a string");
        let timeless = |json: &str| json.replace(page.fetch_time(), "");
        let listed = if fit.records > 1 { wrapper.schema().records(&fit.root) } else { Vec::new() };
        let mark =
            |record| digest(&(site, timeless(&serde_json::to_string(record).unwrap_or_default())));
        Found::Records(Records {
            wrapper: member.edition,
            content: digest(&(site, timeless(&root), distinction(page.page(), &fit.root))),
            marks: listed.into_iter().map(mark).collect(),
            root,
            count: fit.records as u64,
            is_clear: fit.is_clear || was_meant,
            hints: fit.hints,
        })
    }
}

/// What tells apart two pages with the same records. All their text would too, but it may hold a clock or an advert.
fn distinction(page: &Page, root: &Element) -> String {
    let first =
        |name| Some(page.root().region().descendants_named(&Name::new(name)).next()?.text());
    match text_bytes(root) < TELLING_BYTES {
        true => page.text_map().text().into(),
        false => ["title", "h1"].into_iter().filter_map(first).collect(),
    }
}

fn text_bytes(element: &Element) -> usize {
    let own = element.texts().chain(element.attributes.iter().map(|(_, value)| value.as_str()));
    own.map(str::len).sum::<usize>() + element.children().map(text_bytes).sum::<usize>()
}
