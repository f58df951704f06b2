//! Tells a page whose "Next" has changed from the last page of a list.

use wrapsmith_page::{Node, Page, Url};
use wrapsmith_script::RuleBody;

use super::{TELLING, counter::Counted, page_number, says_current, says_next};
use crate::names::words;

const ONWARD: &str = "next older more weiter nächste suivant suivante siguiente successiva successivo avanti \
    próxima próximo seguinte volgende nästa næste neste następna dalej далее следующая 次へ 次のページ 下一页 下一頁 다음";
/// What may stand beside such a word.
const BESIDE: &str =
    "page results posts entries items show load see go to the seite página pagina strona страница";
const ARROWS: [&str; 5] = ["›", "»", ">", "→", "❯"];
/// What else has a "Next".
const OTHER_WIDGETS: &str =
    "carousel slider slideshow gallery swiper slick calendar datepicker disabled";

/// The link that leads to the next page of the list, if the page plainly has one. `own` is where the page is.
pub fn onward_link<'p>(page: &'p Page, own: Option<&Url>) -> Option<Node<'p>> {
    let href = RuleBody::parse("@href").ok()?;
    let (own, here) = (page.base().or(own), page.address().or(own).map(Counted::of));
    let is_link = |node: &Node| matches!(node.name(), "a" | "link") && node.is_element();
    let with_target = |link: Node<'p>| Some((link, href.links_in(link.region()).pop()?));
    let links: Vec<(Node, String)> = page
        .root()
        .descendants()
        .filter(is_link)
        .filter(|it| !is_other_widget(*it))
        .filter_map(with_target)
        .collect();
    let counted = |target: &str| Some(Counted::of(&own?.join(target).ok()?));
    let may_follow = |target: &str| {
        here.as_ref().is_none_or(|here| counted(target).is_some_and(|it| it.may_follow(here)))
    };

    let by_counter = || {
        let numbered =
            links.iter().filter_map(|it| Some((counted(&it.1)?.after(here.as_ref()?)?, it)));
        numbered.min_by_key(|(number, _)| *number).map(|(_, link)| link)
    };
    let worded = || links.iter().find(|(link, target)| is_worded(*link) && may_follow(target));
    let by_pager =
        || links.iter().find(|(link, target)| is_after_current(*link) && may_follow(target));
    let (_, target) = worded().or_else(by_counter).or_else(by_pager)?;
    // Of the links to that page, the one in words is the likeliest to be on every page.
    let same = links.iter().filter(|it| it.1 == *target).map(|it| it.0);
    same.min_by_key(|link| (!is_worded(*link), link.name() != "a", page_number(*link).is_some()))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word.to_lowercase())
}

fn is_other_widget(link: Node<'_>) -> bool {
    let is_other = |node: Node<'_>| {
        node.classes().flat_map(words).any(|word| is_among(OTHER_WIDGETS, word))
            || node.attribute("aria-disabled") == Some("true")
    };
    link.self_and_ancestors().take(3).any(is_other)
}

fn is_worded(link: Node<'_>) -> bool {
    let told = ["rel"].into_iter().chain(TELLING).filter_map(|name| link.attribute(name));
    let classes = link.self_and_ancestors().take(2).flat_map(Node::classes);
    let text = link.text();
    let is_onward = words(&text).any(|word| is_among(ONWARD, word))
        && words(&text).all(|word| is_among(ONWARD, word) || is_among(BESIDE, word))
        // Alone, it is what a record's own link says.
        && !text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase().ends_with("more");
    told.chain(classes).any(says_next) || is_onward || ARROWS.contains(&text.as_str())
}

/// Whether this is a page's number, and the one before it in the pager is marked as current or is no link.
fn is_after_current(link: Node<'_>) -> bool {
    let Some(before) =
        page_number(link).and_then(|number| number.checked_sub(1)).filter(|&it| it > 0)
    else {
        return false;
    };
    let item =
        link.self_and_ancestors().take_while(|it| page_number(*it) == Some(before + 1)).last();
    let is_worded = |node: &Node| node.text().contains(char::is_alphanumeric);
    let previous = item.and_then(|it| it.preceding_siblings().find(is_worded));
    previous.filter(|it| page_number(*it) == Some(before)).is_some_and(|previous| {
        let parts = || std::iter::once(previous).chain(previous.descendants());
        let is_marked =
            |it: Node<'_>| it.attribute("aria-current").is_some() || it.classes().any(says_current);
        parts().any(is_marked)
            || parts().all(|it| it.attribute("href").is_none_or(|href| href == "#"))
    })
}
