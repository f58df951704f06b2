//! `more` and `scroll`: a list that grows on one page, and how to know that all of it has come.

use std::collections::HashMap;

use wrapsmith_fetch::{FetchError, Tab};
use wrapsmith_page::{Node, Page};
use wrapsmith_script::Probe;

use super::Walk;

/// Without `--max-pages`, a list that is still growing after this is taken for an endless feed.
const MAX_PORTIONS: usize = 1000;
/// Fewer texts than this may change with each portion, as a count and a button's label do.
const FEW_TEXTS: usize = 3;

/// Labels that can only mean the rest of a list.
const PLAIN_LABELS: [&str; 10] = [
    "load more",
    "more results",
    "show more results",
    "mehr laden",
    "weitere laden",
    "charger plus",
    "cargar más",
    "carica altri",
    "carregar mais",
    "meer laden",
];
const LIKELY_LABELS: [&str; 9] = [
    "show more",
    "view more",
    "see more",
    "mehr anzeigen",
    "voir plus",
    "afficher plus",
    "ver más",
    "mostra altri",
    "toon meer",
];

impl Walk<'_> {
    pub(super) fn press_for_more(&self, tab: &Tab, probe: &Probe) -> Result<(), FetchError> {
        let mut is_first = true;
        self.grow(tab, true, |page| {
            let buttons = probe.elements(page, self.access.params);
            if std::mem::take(&mut is_first)
                && buttons.is_empty()
                && let Some(button) = labelled(page, &PLAIN_LABELS)
            {
                let label = button.text();
                let text =
                    format!("`more` finds no button, but the page has one that says {label:?}");
                return Err(FetchError::Misfit(text));
            }
            tab.click(&buttons)
        })
    }

    pub(super) fn scroll_for_more(&self, tab: &Tab) -> Result<(), FetchError> {
        self.grow(tab, false, |_| tab.scroll().map(|()| true))
    }

    /// Asks for more until there is no way to, or nothing comes. `is_promised` if the page offers only what it has.
    fn grow(
        &self,
        tab: &Tab,
        is_promised: bool,
        mut ask: impl FnMut(&Page) -> Result<bool, FetchError>,
    ) -> Result<(), FetchError> {
        let mut page = tab.snapshot()?;
        for _ in 1..self.access.max_pages.map_or(MAX_PORTIONS, |most| most.get()) {
            if self.access.fetcher.progress().is_stopped() {
                return Err(FetchError::Stopped);
            }
            if !ask(&page)? {
                return Ok(());
            }
            self.check_login(tab, |page| self.pass(page))?;
            let before = std::mem::replace(&mut page, tab.snapshot()?);
            let (lost, gained) = change(&before, &page);
            match tab.mishap() {
                Some((mishap, is_own)) if gained < FEW_TEXTS && (is_own || is_promised) => {
                    return Err(mishap);
                }
                _ if lost >= FEW_TEXTS && gained >= FEW_TEXTS && 4 * lost >= 3 * gained => {
                    return Err(FetchError::Misfit(
                        "the page drops earlier records as it shows more, so no one page has them \
                         all; use `next`, or read the site's own data"
                            .into(),
                    ));
                }
                _ if gained <= lost => return Ok(()),
                _ => {}
            }
        }
        match self.access.max_pages {
            Some(_) => Ok(()),
            None => Err(FetchError::Misfit(format!(
                "the list is still growing after {MAX_PORTIONS} portions; set an end with --max-pages"
            ))),
        }
    }
}

/// How many texts have gone from a page, and how many have come.
fn change(before: &Page, after: &Page) -> (usize, usize) {
    let mut balance: HashMap<&str, isize> = HashMap::new();
    for (page, weight) in [(before, -1), (after, 1)] {
        let texts = page.root().region().visible_texts().map(|node| node.value().trim());
        texts.filter(|it| !it.is_empty()).for_each(|it| *balance.entry(it).or_default() += weight);
    }
    let total = |sign: isize| balance.values().map(|it| (it * sign).max(0).unsigned_abs()).sum();
    (total(-1), total(1))
}

/// The button that asks for the rest of the list, by its words.
pub(crate) fn offers_more(page: &Page) -> Option<Node<'_>> {
    labelled(page, &PLAIN_LABELS).or_else(|| labelled(page, &LIKELY_LABELS))
}

/// A label that stands several times opens each record's text, and not the list.
fn labelled<'p>(page: &'p Page, labels: &[&str]) -> Option<Node<'p>> {
    let is_button = |it: &Node<'_>| {
        it.is_element()
            && (matches!(it.name(), "button" | "a") || it.attribute("role") == Some("button"))
    };
    let says_so = |it: &Node<'_>| {
        let text = it.text().to_lowercase();
        labels.iter().any(|label| text.starts_with(label))
    };
    let mut buttons = page.root().descendants().filter(is_button).filter(says_so);
    buttons.next().filter(|_| buttons.next().is_none())
}
