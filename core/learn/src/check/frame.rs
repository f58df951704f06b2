//! The page around the records: is it still the same site, and is it a page of content at all?

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use wrapsmith_page::{Node, Page, Region};
use wrapsmith_schema::FieldPath;

use super::{
    SymptomKind,
    clue::{NAMING_ATTRIBUTES, names_of, with_name},
    reading::Reading,
    symptom::name_of,
    values::form,
    wording,
};
use crate::{lesson::spread, outcome::quoted};

/// Stands for the attribute in a landmark that is a text.
const TEXT: &str = "text";
const MOST_LANDMARKS: usize = 40;
const MOST_TEMPLATES: usize = 4;
/// The longest text that is read as a notice or a title.
const SHORT: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Frame {
    /// For each of the latest pages, names and texts from outside its records.
    templates: Vec<Vec<String>>,
    /// The name of the records, if a page had several.
    listed: Option<String>,
    /// The name of the element around the list.
    container: Option<String>,
    /// The keys that lead to the records in JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    array: Option<String>,
    /// The most bytes of text outside the records, and the least in one record.
    text_around: usize,
    text_of_record: usize,
    figures_around: usize,
    scripts: usize,
    nodes: usize,
    /// The titles and main headings of the latest pages.
    titles: Vec<String>,
    /// Texts that sound like "no results" or an error, but stood on pages with records.
    harmless: BTreeSet<String>,
    has_password: bool,
    /// A page without records was approved.
    may_be_empty: bool,
}

impl Frame {
    pub fn of(reading: &Reading, record: &FieldPath, has_records: bool) -> Self {
        let page = reading.page;
        let records: Vec<_> =
            reading.column(record).into_iter().flat_map(|it| it.regions()).collect();
        let list = if records.len() > 1 { &records[..] } else { &[] };
        let map = page.text_map();
        let sizes = list.iter().map(|record| record.page().text_map().range(*record).len());
        let around =
            list.first().zip(list.last()).map(|(a, b)| a.first().common_ancestor(b.first()));
        let sounds_bad = |text: &String| {
            wording::says_no_results(text, None)
                || wording::says_no_results(text, Some(name_of(record)))
                || wording::says_error(text)
        };
        Self {
            templates: vec![landmarks(page, list)],
            listed: (!list.is_empty()).then(|| name_of(record).to_owned()),
            container: around
                .and_then(|it| it.self_and_ancestors().take(3).flat_map(names_of).next()),
            array: list.first().and_then(|record| record.first().json_keys()),
            text_around: if list.is_empty() && has_records {
                0
            } else {
                map.text().len().saturating_sub(sizes.clone().sum())
            },
            text_of_record: sizes.min().unwrap_or(0),
            figures_around: figures(page, list),
            nodes: page.node_count(),
            scripts: elements(page, "script").count(),
            titles: titles(page).collect(),
            harmless: notices(page, list)
                .filter(|text| has_records && sounds_bad(text))
                .take(20)
                .collect(),
            has_password: has_password(page),
            may_be_empty: !has_records,
        }
    }

    pub fn merge(&mut self, later: Self) {
        self.templates.retain(|template| !later.templates.contains(template));
        self.templates.extend(later.templates);
        self.templates.drain(..self.templates.len().saturating_sub(MOST_TEMPLATES));
        self.listed = later.listed.or(self.listed.take());
        self.container = later.container.or(self.container.take());
        self.array = later.array.or(self.array.take());
        self.text_around = self.text_around.max(later.text_around);
        self.text_of_record = self.text_of_record.max(later.text_of_record);
        self.figures_around = self.figures_around.max(later.figures_around);
        self.nodes = self.nodes.max(later.nodes);
        self.scripts = self.scripts.max(later.scripts);
        self.titles.extend(later.titles);
        self.titles.drain(..self.titles.len().saturating_sub(3 * MOST_TEMPLATES));
        self.harmless.extend(later.harmless);
        self.has_password |= later.has_password;
        self.may_be_empty |= later.may_be_empty;
    }

    pub fn is_list(&self) -> bool {
        self.listed.is_some()
    }

    /// From 0 to 1: how much of an approved page's template this page has.
    pub fn share_kept<'a>(&'a self, page: &'a Page) -> f32 {
        let landmarks =
            |template: &'a Vec<String>| template.iter().filter_map(|it| it.split_once('='));
        let mut missing: foldhash::HashSet<_> = self.templates.iter().flat_map(landmarks).collect();
        let (whole, mut seen) = (page.root().region(), foldhash::HashSet::default());
        for attribute in whole.attributes_named(NAMING_ATTRIBUTES) {
            let (attribute, names) = (attribute.name(), attribute.value());
            if seen.insert((attribute, names)) {
                names
                    .split_ascii_whitespace()
                    .for_each(|name| _ = missing.remove(&(attribute, name)));
            }
        }
        if missing.iter().any(|(attribute, _)| *attribute == TEXT) {
            whole.visible_texts().for_each(|text| _ = missing.remove(&(TEXT, text.value().trim())));
        }
        let share = |template: &'a Vec<String>| {
            let lost = landmarks(template).filter(|it| missing.contains(it)).count();
            1.0 - lost as f32 / template.len().max(1) as f32
        };
        self.templates.iter().map(share).fold(0.0, f32::max)
    }

    /// Whether the page says that it has none of a field: "No reviews yet".
    pub fn denies(&self, page: &Page, field: &FieldPath) -> bool {
        self.news(page).any(|text| wording::says_no_results(&text, Some(name_of(field))))
    }

    /// Why a page without records is not an honest "no results"; `None` if it is.
    pub fn doubt_about_empty(&self, page: &Page) -> Option<String> {
        let doubt = |reason: &str| Some(format!("no record was found{reason}"));
        if self.listed.is_none() && !self.may_be_empty {
            return doubt("");
        }
        let is_said = self.news(page).any(|text| {
            wording::says_no_results(&text, None)
                || self
                    .listed
                    .as_deref()
                    .is_some_and(|name| wording::says_no_results(&text, Some(name)))
        });
        // A page without results often drops its pager and filters, and gains a few hints.
        let (least_kept, room) = if is_said { (0.4, 300) } else { (0.7, self.text_of_record / 2) };
        if self.share_kept(page) < least_kept {
            return doubt(", and the page is built otherwise than before");
        }
        if page.text_map().text().len() > self.text_around + self.text_around / 20 + room
            || figures(page, &[]) > self.figures_around + 1
        {
            return doubt(", though the page has text where the records were");
        }
        if let Some(error) = self.news(page).find(|it| is_brief(it) && wording::says_error(it)) {
            return doubt(&format!(", and the page says {}", quoted(&error)));
        }
        let is_emptied = self.container.as_ref().is_some_and(|name| {
            with_name(page.root().region(), name).next().is_some_and(|list| {
                list.region()
                    .visible_texts()
                    .all(|text| text.ancestors().any(|it| it.name() == "th"))
            })
        });
        // A new script may be what fills the list now.
        if is_said
            || self.may_be_empty
            || self.array.as_ref().is_some_and(|keys| page.has_empty_json_array(keys))
            || is_emptied && elements(page, "script").count() <= self.scripts
        {
            return None;
        }
        doubt(", and the page does not say that there are none")
    }

    /// Whether the site served a login form or an error. Unless the output `is_suspect`, little of the site must be left.
    pub fn wall(&self, page: &Page, is_suspect: bool) -> Option<(SymptomKind, String)> {
        // A page of the usual size that gives good output is no wall.
        if !is_suspect && (self.is_list() || 2 * page.node_count() > self.nodes) {
            return None;
        }
        let fresh: Vec<_> = titles(page)
            .filter(|it| !self.titles.contains(it) && !self.harmless.contains(it))
            .collect();
        let says = |test: fn(&str) -> bool| {
            let is_usual = self.titles.iter().any(|title| test(title));
            fresh.iter().find(|title| !is_usual && is_brief(title) && test(title))
        };
        let is_bare = || self.share_kept(page) < 0.6;
        let login =
            |sign: &str| (SymptomKind::LoginWall, format!("this looks like a login wall: {sign}"));
        if let Some(title) = says(wording::says_error).filter(|_| is_suspect || is_bare()) {
            return Some((
                SymptomKind::ErrorPage,
                format!("this looks like an error page: it says {}", quoted(title)),
            ));
        }
        if let Some(title) = says(wording::says_login).filter(|_| is_suspect || is_bare()) {
            return Some(login(&format!("it says {}", quoted(title))));
        }
        // A redesign may well add a login box to each page, but keeps its content.
        let is_short = || page.text_map().text().len() < 600 + self.text_around;
        (!self.has_password && has_password(page) && is_short() && (is_suspect || is_bare()))
            .then(|| login("it asks for a password"))
    }

    fn news(&self, page: &Page) -> impl Iterator<Item = String> {
        notices(page, &[]).filter(|text| !self.harmless.contains(text))
    }
}

fn is_brief(text: &str) -> bool {
    text.split(' ').count() <= 12
}

/// How many texts outside the records are prices, dates and the like.
fn figures<'p>(page: &'p Page, records: &[Region<'p>]) -> usize {
    let texts = outside(page, records).filter(|node| node.is_visible_text());
    texts.filter(|text| form(text.value().trim()).len() > 2).count()
}

fn elements<'p>(page: &'p Page, name: &'p str) -> impl Iterator<Item = Node<'p>> {
    page.root().descendants().filter(move |node| node.is_element() && node.name() == name)
}

fn has_password(page: &Page) -> bool {
    elements(page, "input")
        .any(|it| it.attribute("type").is_some_and(|it| it.eq_ignore_ascii_case("password")))
}

fn titles(page: &Page) -> impl Iterator<Item = String> {
    let main_headings = elements(page, "title").take(1).chain(elements(page, "h1").take(2));
    main_headings.map(Node::text).filter(|text| text.len() <= SHORT)
}

fn outside<'p>(page: &'p Page, records: &[Region<'p>]) -> impl Iterator<Item = Node<'p>> {
    page.root().descendants().filter(move |node| {
        let started = records.partition_point(|record| record.first() <= *node);
        !records[..started].last().is_some_and(|record| record.contains(*node))
    })
}

/// The short lines of text outside the records.
fn notices<'p>(page: &'p Page, records: &[Region<'p>]) -> impl Iterator<Item = String> {
    let texts = outside(page, records).filter(|node| node.is_visible_text());
    texts.filter_map(move |text| {
        let whole = |node: Node<'p>| page.text_map().text_of(node.region());
        let line = text.ancestors().find(|node| node.is_block()).map(whole);
        line.into_iter().chain([whole(text)]).find(|line| line.len() <= SHORT).map(str::to_owned)
    })
}

/// Names in the markup, and on a page with few of those, short texts such as its menu's.
fn landmarks<'p>(page: &'p Page, records: &[Region<'p>]) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut all: Vec<_> =
        outside(page, records).flat_map(names_of).filter(|it| seen.insert(it.clone())).collect();
    if all.len() < 10 {
        let texts = outside(page, records).filter(|node| {
            node.is_visible_text()
                && node
                    .parent()
                    .is_some_and(|it| matches!(it.name(), "a" | "th" | "label" | "footer"))
        });
        let texts = texts.map(|text| text.value().trim()).filter(|text| text.len() < 40);
        all.extend(texts.map(|text| format!("{TEXT}={text}")).filter(|it| seen.insert(it.clone())));
    }
    spread(&all, MOST_LANDMARKS).cloned().collect()
}
