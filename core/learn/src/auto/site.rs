//! The pages of one kind, and what can only be seen by comparing them.

use std::collections::{BTreeMap, HashMap, HashSet};

use wrapsmith_page::{Name, Node, Page};

use super::tables::{Column, Role};
use crate::facts::Facts;
use crate::item::Item;
use crate::lesson::spread;

/// On how many pages a column is held against what they state to machines.
const STATING_PAGES: usize = 3;
/// From this agreement on, a property says what a column does. "4" is enough for "4 servings".
const SAYS_THE_SAME: f32 = 0.62;

pub(super) struct Site<'p> {
    pub pages: Vec<&'p Page>,
    numbers: HashMap<*const Page, usize>,
    facts: Vec<Facts>,
    /// The type of thing, such as `Product`, that the first page says it is about.
    pub subject: Option<String>,
}

impl<'p> Site<'p> {
    pub fn new(pages: &[&'p Page]) -> Self {
        let facts: Vec<Facts> = pages.iter().take(STATING_PAGES).map(|it| Facts::of(it)).collect();
        let is_thing = |kind: &&str| !kind.ends_with("List") && !kind.ends_with("Page");
        let subject = facts.first().and_then(Facts::main_kind).filter(is_thing).map(str::to_owned);
        let numbers = pages.iter().enumerate().map(|(at, page)| (std::ptr::from_ref(*page), at));
        Self { pages: pages.to_vec(), numbers: numbers.collect(), facts, subject }
    }

    pub fn page_of(&self, node: Node<'_>) -> usize {
        self.numbers[&std::ptr::from_ref(node.page())]
    }

    /// From 0, for what every page has, to 1, for values that each stand on one page alone.
    pub fn novelty(&self, column: &Column<'_>) -> f32 {
        let mut pages_of: HashMap<&str, (usize, usize)> = HashMap::new();
        for value in column.values.iter().take(2000) {
            let page = self.page_of(value.item.node);
            let (last, count) = pages_of.entry(&value.item.text).or_insert((page, 1));
            *count += usize::from(std::mem::replace(last, page) != page);
        }
        let on_one_page = pages_of.values().filter(|(_, count)| *count == 1).count();
        let is_varied =
            pages_of.len() > 1 && !column.repeats && column.values.len() <= self.pages.len();
        if is_varied { 1.0 } else { on_one_page as f32 / pages_of.len().max(1) as f32 }
    }

    /// The property that says what the column does, and from 0 to 1 how fully.
    pub fn stated(&self, column: &Column<'_>) -> Option<(String, f32)> {
        let on_page = |page: usize| -> Vec<Item> {
            let values = column.values.iter().take_while(|it| self.page_of(it.item.node) <= page);
            let values = values.filter(|it| self.page_of(it.item.node) == page);
            values.take(300).map(|value| value.item.clone()).collect()
        };
        let (mut sums, mut pages) = (BTreeMap::<&str, f32>::new(), 0.0);
        for (page, facts) in self.facts.iter().enumerate() {
            let items = on_page(page);
            if !items.is_empty() {
                pages += 1.0;
                let agreeing = facts.agreements(&items).filter(|(_, agreement)| *agreement > 0.0);
                agreeing.for_each(|(key, agreement)| *sums.entry(key).or_default() += agreement);
            }
        }
        let least = if column.role == Role::Text { SAYS_THE_SAME } else { 0.95 };
        let rank =
            |(key, sum): &(&str, f32)| sum / pages + 0.25 * f32::from(self.is_of_subject(key));
        let same = sums.into_iter().filter(|(_, sum)| sum / pages >= least);
        let (key, sum) = same.rev().max_by(|a, b| rank(a).total_cmp(&rank(b)))?;
        Some((key.to_owned(), sum / pages))
    }

    /// Whether a key such as `Product.name` is a property of what the pages are about.
    pub fn is_of_subject(&self, key: &str) -> bool {
        key.split_once('.').is_some_and(|(kind, _)| Some(kind) == self.subject.as_deref())
    }

    pub fn states_of_subject(&self, column: &Column<'_>) -> bool {
        column.stated.as_ref().is_some_and(|(key, _)| self.is_of_subject(key))
    }

    /// Whether there are enough to show what is steady and what is chance.
    pub fn has_many_pages(&self) -> bool {
        self.pages.len() >= 5
    }

    /// Whether the pages are called the same, numbers aside, as the pages of one list are.
    pub fn has_one_title(&self) -> bool {
        let title = |page: &&Page| {
            let first = |tag| page.root().region().descendants_named(&Name::new(tag)).next();
            let texts = ["title", "h1"].map(|tag| first(tag).map(Node::text).unwrap_or_default());
            texts.concat().replace(|c: char| !c.is_alphabetic(), "")
        };
        let titles: HashSet<String> = spread(&self.pages, 8).map(title).collect();
        titles.len() == 1 && !titles.contains("")
    }
}
