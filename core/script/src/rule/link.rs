//! Rules that give the address of another page.

use url::Url;
use wrapsmith_page::{Node, Region};

use super::{Notes, RuleBody, Source};
use crate::xpath::tree::{Expr, Type};
use crate::xpath::{Focus, Session};

/// What follows `next`.
#[derive(Debug)]
pub(crate) struct Pager {
    pub turn: Turn,
    /// True on the last page that is wanted.
    pub until: Option<Expr>,
}

#[derive(Debug)]
pub(crate) enum Turn {
    Link(RuleBody),
    /// A parameter of the address's query goes up.
    Counting {
        parameter: String,
        step: u64,
    },
}

impl RuleBody {
    /// The pages that the rule leads to from one record, as `next` and `follow` read it.
    pub fn links_in(&self, record: Region<'_>) -> Vec<String> {
        let session = Session::default();
        Notes::settled(false, |notes| self.links(session.at(record), notes))
    }

    pub(crate) fn links<'e>(&'e self, focus: Focus<'e, '_>, notes: &mut Notes) -> Vec<String> {
        let links_by = |source: &'e Source| -> Vec<String> {
            let is_bare = source.filters.is_empty() && self.annotation.is_none();
            let written: Vec<String> = if is_bare && source.expr.result_type() == Type::Nodes {
                focus.nodes(&source.expr).into_iter().filter_map(written_link).collect()
            } else {
                let values = self.evaluate_source(source, focus, true, notes);
                values.into_iter().map(|value| value.text).collect()
            };
            let page = focus.region.page();
            written.iter().filter(|link| leads_on(link)).map(|link| page.resolve(link)).collect()
        };
        self.sources.iter().map(links_by).find(|links| !links.is_empty()).unwrap_or_default()
    }
}

/// An attribute's or JSON's value, or the `href` of the link that an element or a text is, lies in or holds.
fn written_link(region: Region<'_>) -> Option<String> {
    let node = region.first();
    if node.kind() == wrapsmith_page::NodeKind::Attribute {
        return Some(node.value().to_owned());
    }
    if region.page().is_json() {
        let text = if node.is_element() { node.first_child()? } else { node };
        return text.is_visible_text().then(|| text.value().to_owned());
    }
    let inside = region.descendants().filter_map(Region::as_node);
    let href = |node: Node<'_>| node.attribute("href").map(str::to_owned);
    node.self_and_ancestors().chain(inside).find_map(href)
}

/// Not a place on the same page, a script, or someone to write to.
fn leads_on(link: &str) -> bool {
    let link = link.trim();
    let scheme = link.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    !link.is_empty()
        && !link.starts_with('#')
        && !matches!(scheme.as_deref(), Some("javascript" | "mailto" | "tel" | "sms" | "data"))
}

impl Pager {
    /// Whether the address is made up, so that there may be no such page.
    pub fn guesses(&self) -> bool {
        !matches!(&self.turn, Turn::Link(body) if body.reads_page())
    }

    pub fn is_done<'e>(&'e self, focus: Focus<'e, '_>) -> bool {
        self.until.as_ref().is_some_and(|until| focus.boolean(until))
    }

    pub fn link<'e>(&'e self, focus: Focus<'e, '_>, notes: &mut Notes) -> Option<String> {
        match &self.turn {
            Turn::Link(body) => body.links(focus, notes).into_iter().next(),
            Turn::Counting { parameter, step } => {
                let counted = counted_on(focus.region.page().address(), parameter, *step);
                counted.map_err(|fault| notes.faults.push(fault)).ok()
            }
        }
    }
}

/// An address without the parameter is page 1, or offset 0 where the step is larger.
fn counted_on(address: Option<&Url>, parameter: &str, step: u64) -> Result<String, String> {
    let mut address = address.ok_or("`next counting` needs a page with a web address")?.clone();
    let query = address.query().unwrap_or_default();
    let mut pairs: Vec<String> =
        query.split('&').filter(|pair| !pair.is_empty()).map(str::to_owned).collect();
    let is_counter = |pair: &String| {
        url::form_urlencoded::parse(pair.as_bytes()).any(|(name, _)| name == parameter)
    };
    let at = pairs.iter().position(is_counter).unwrap_or_else(|| {
        pairs.push(format!("{parameter}={}", u64::from(step == 1)));
        pairs.len() - 1
    });
    let (name, value) = pairs[at].split_once('=').unwrap_or((&pairs[at], ""));
    let current: u64 =
        value.parse().map_err(|_| format!("`next` cannot count on from {name}={value}"))?;
    pairs[at] = format!("{name}={}", current.saturating_add(step));
    address.set_query(Some(&pairs.join("&")));
    Ok(address.into())
}
