//! The link to the next page of a list: a rule for one that was clicked, and the search for one that a rule has lost.

mod counter;
mod onward;
#[cfg(test)]
mod tests;

pub use onward::onward_link;
use wrapsmith_page::{Node, Page};
use wrapsmith_script::{RuleBody, literal};

use crate::names::{Naming, naming, words};

/// The attributes in which a link may say what it is.
const TELLING: [&str; 4] = ["aria-label", "title", "id", "data-testid"];
const CURRENT: &str = "active current selected";

/// The link that a node is, lies in or holds.
pub fn link_around(node: Node<'_>) -> Option<Node<'_>> {
    node.self_and_ancestors().chain(node.descendants()).find(|it| it.attribute("href").is_some())
}

/// The rule for `next` that finds this link, and its like on the other pages of the list. It never
/// counts the pager's links if it can help it, as later pages have more of them.
pub fn next_rule(link: Node<'_>, other_pages: &[&Page]) -> Option<String> {
    let wanted = RuleBody::parse("@href").ok()?.links_in(link.region()).pop()?;
    let fits = |rule: &String| {
        let Ok(body) = RuleBody::parse(rule) else { return false };
        // A pager may stand both above and below the list.
        let targets = |page: &Page| {
            let mut links = body.links_in(page.root().region());
            links.dedup();
            links
        };
        targets(link.page()) == [wanted.as_str()]
            && other_pages.iter().all(|it| targets(it).len() < 2)
    };
    let scopes = scopes(link);
    let anywhere = || std::iter::once("").chain(scopes.iter().map(String::as_str));
    let steps = named_steps(link);
    let named =
        steps.iter().flat_map(|step| anywhere().map(move |scope| format!("{scope}//{step}")));
    let is_numbered = page_number(link).is_some();
    let numbered =
        scopes.iter().filter(|_| is_numbered).flat_map(|scope| after_current(scope, link));
    let last = scopes.iter().map(|scope| format!("({scope}//{})[last()]", link.node_test()));
    named.chain(numbered).chain(last).find(fits)
}

fn says_next(name: &str) -> bool {
    words(name).any(|word| word.eq_ignore_ascii_case("next"))
}

/// The number that is all of a node's text.
fn page_number(node: Node<'_>) -> Option<u64> {
    let text = node.page().text_map().text_of(node.region());
    (text.len() < 12).then(|| text.trim_matches(|c: char| !c.is_alphanumeric()).parse().ok())?
}

/// Steps that end at the link, from the surest: what the markup says, then what a person reads.
fn named_steps(link: Node<'_>) -> Vec<String> {
    let (tag, text) = (link.node_test(), link.text());
    let saying_next = |node: Node<'_>| -> Vec<String> {
        let classes = node
            .classes()
            .filter(|it| says_next(it))
            .map(|it| format!("has-class({})", literal(it)));
        let is_steady = |value: &&str| says_next(value) && !value.contains(char::is_numeric);
        let attributes = std::iter::once("rel").chain(TELLING);
        let told = attributes
            .filter_map(|name| Some(equal(name, node.attribute(name).filter(is_steady)?)));
        told.chain(classes).collect()
    };
    let mut steps: Vec<String> =
        saying_next(link).iter().map(|it| format!("{tag}[{it}]")).collect();
    for holder in link.ancestors().take(2) {
        steps.extend(
            saying_next(holder).iter().map(|it| format!("{}[{it}]//{tag}", holder.node_test())),
        );
    }
    if page_number(link).is_some() {
        return steps;
    }
    // "Next 20" is "Next 7" on the page before the last.
    match text.split_once(char::is_numeric).map(|(start, _)| start.trim()) {
        None if !text.is_empty() => {
            steps.push(format!("{tag}[visible-text() = {}]", literal(&text)))
        }
        Some(start) if start.len() > 2 => {
            steps.push(format!("{tag}[starts-with(visible-text(), {})]", literal(start)))
        }
        _ => {}
    }
    let labels = TELLING.iter().filter_map(|name| Some(equal(name, link.attribute(name)?)));
    steps.extend(
        labels.filter(|it| !it.contains(char::is_numeric)).map(|it| format!("{tag}[{it}]")),
    );
    for icon in link.descendants().filter(|it| it.is_element()).take(3) {
        let told = ["alt", "aria-label", "src"]
            .into_iter()
            .filter_map(|name| Some(equal(name, icon.attribute(name)?)));
        // The longest class is the one that names it: `icon-chevron-right`, not `icon`.
        let classes = icon
            .classes()
            .max_by_key(|it| it.len())
            .map(|it| format!("has-class({})", literal(it)));
        steps.extend(told.chain(classes).map(|it| format!("{tag}[.//{}[{it}]]", icon.node_test())));
    }
    steps.extend(meaningful(link).map(|it| format!("{tag}[{it}]")));
    steps
}

fn equal(attribute: &str, value: &str) -> String {
    format!("@{attribute}={}", literal(value))
}

fn meaningful<'p>(node: Node<'p>) -> impl Iterator<Item = String> + 'p {
    let is_meaningful = |name: &&str| naming(name) == Naming::Meaningful;
    let classes =
        node.classes().filter(is_meaningful).map(|it| format!("has-class({})", literal(it)));
    let told = TELLING
        .into_iter()
        .filter_map(move |name| Some(equal(name, node.attribute(name).filter(is_meaningful)?)));
    classes.chain(told)
}

/// Paths to what the link stands in, from the nearest.
fn scopes(link: Node<'_>) -> Vec<String> {
    let holders = || link.ancestors().filter(|it| it.is_element()).take(5);
    let named = holders()
        .flat_map(|it| meaningful(it).map(move |name| format!("//{}[{name}]", it.node_test())));
    let with_numbers = holders()
        .take(2)
        .map(|it| format!("//{}[.//a[number(.) > 0]][not(.//{0})]", it.node_test()));
    named.chain(with_numbers).collect()
}

/// Rules for the link whose number is one more than that of the page itself.
fn after_current(pager: &str, link: Node<'_>) -> Vec<String> {
    let around = link.ancestors().take(3).last().into_iter().flat_map(Node::descendants);
    let number = page_number(link).and_then(|number| number.checked_sub(1));
    let classes = around.filter(|it| page_number(*it) == number).flat_map(Node::classes);
    let marked =
        classes.filter(|it| says_current(it)).map(|it| format!("*[has-class({})]", literal(it)));
    let unlinked = "text()[number(.) > 0][not(ancestor::a[@href])]".to_owned();
    let currents = ["*[@aria-current]".to_owned()].into_iter().chain(marked).chain([unlinked]);
    let numbers =
        currents.map(|it| format!("number({pager}//{it})")).chain(["page-number()".into()]);
    numbers.map(|current| format!("{pager}//a[number(.) = {current} + 1]")).collect()
}

fn says_current(name: &str) -> bool {
    words(name).any(|word| CURRENT.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
}
