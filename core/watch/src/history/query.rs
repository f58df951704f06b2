//! A query is a path over one tree: the records at some moment, or the deltas up to it.

use jiff::Timestamp;
use serde_json::Value as Json;
use wrapsmith_page::{Node, NodeKind, Page};
use wrapsmith_schema::Element;
use wrapsmith_script::{Context, Formula, Params, Reading, Value};

use super::{History, Moment, delta_attributes, formula};
use crate::{Error, Watch, file::Scope, notice::plain, shape::Shape, store::Store, xml};

/// The names in each kind of tree, beside the DTD's.
pub const RECORD_NAMES: &[&str] = &["records", "@watch:id", "@watch:source", "@watch:added"];
#[rustfmt::skip]
pub const DELTA_NAMES: &[&str] = &[
    "deltas", "delta", "insert", "delete", "update", "move", "old", "new",
    "@source", "@time", "@id", "@from", "@to", "@fields",
];
const NAMESPACE: &str = "urn:wrapsmith:watch";

#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// A source or a domain.
    pub scope: &'a str,
    pub path: &'a str,
    pub over_deltas: bool,
    /// Leaves out the records that were first seen, or the deltas that were made, before then.
    pub since: Option<Timestamp>,
    /// `None` is the present.
    pub at: Option<Moment>,
}

pub struct Selection<'a> {
    pub scope: &'a Scope,
    pub over_deltas: bool,
    pub since: Option<Timestamp>,
    pub at: Option<Moment>,
}

pub struct Answer<'w> {
    /// What is no element, such as a number or an attribute, is the text of a `value`.
    items: Vec<Element>,
    shape: &'w Shape,
    /// Why it may be wrong.
    pub doubt: Option<String>,
}

impl<'w> History<'w> {
    pub fn ask(&self, question: &Question, now: Timestamp) -> Result<Answer<'w>, Error> {
        let Question { over_deltas, since, at, .. } = *question;
        let scope = self.watch.scope(question.scope)?;
        if scope.is_domain && matches!(at, Some(Moment::Version(_))) {
            return Err(Error::VersionOfDomain(scope.name.clone()));
        }
        let path =
            formula(question.path, scope, if over_deltas { DELTA_NAMES } else { RECORD_NAMES })?;
        let _snapshot = self.store.snapshot()?;
        let tree = Selection { scope, over_deltas, since, at }.tree(self.watch, &self.store)?;
        Ok(Answer::of(&path, &tree, self.watch.variables(now), &scope.shape))
    }
}

impl Selection<'_> {
    pub fn tree(&self, watch: &Watch, store: &Store) -> Result<Page, Error> {
        let (at, since) =
            (self.at.unwrap_or(Moment::Time(Timestamp::MAX)), self.since.unwrap_or(Timestamp::MIN));
        let mut children = Vec::new();
        for member in &self.scope.members {
            let source = &watch.sources[member.source].name;
            let versions = store.versions(source)?;
            let last = match at.among(&versions) {
                Some(last) => last.number,
                None if self.at.is_some() && !self.scope.is_domain => {
                    return Err(at.missing_in(source));
                }
                None => 0,
            };
            if self.over_deltas {
                for version in versions.iter().filter(|it| it.number <= last && it.time >= since) {
                    let delta = store.delta(source, version.number)?.mapped(|it| member.view(it));
                    children.push(
                        delta.element(delta_attributes(source, version.number - 1, version), true),
                    );
                }
                continue;
            }
            let sightings = store.sightings(source)?;
            for record in store.records(source, last)?.iter().filter_map(|it| member.view(it)) {
                let first = versions.get(versions.partition_point(|it| it.last_id < record.id));
                let Some(added) = first
                    .map(|it| it.time)
                    .iter()
                    .chain(sightings.get(&record.id))
                    .min()
                    .copied()
                    .filter(|added| *added >= since)
                else {
                    continue;
                };
                let marks = [record.id.to_string(), source.clone(), added.to_string()];
                let names = RECORD_NAMES.iter().filter_map(|name| name.strip_prefix('@'));
                let mut element = record.element();
                element.attributes.extend(names.map(Into::into).zip(marks));
                children.push(element);
            }
        }
        // Those of several sources, in the order of time.
        children.sort_by_cached_key(|it| {
            it.attribute("time").filter(|_| self.over_deltas).map(str::to_owned)
        });
        let root = if self.over_deltas { "deltas" } else { "records" };
        Ok(xml::tree([&xml::element::<&str>(root, [], children)])?)
    }
}

impl<'w> Answer<'w> {
    pub(crate) fn of(path: &Formula, tree: &Page, variables: Params, shape: &'w Shape) -> Self {
        let root = tree.root().first_child().unwrap_or(tree.root());
        let context = Context::new(root.region(), None, variables);
        let items = match context.value(path) {
            Value::Nodes(regions) => (regions.into_iter())
                .map(|region| match region.as_node().filter(|node| node.is_element()) {
                    Some(node) => xml::element_at(node),
                    None => Element::with_text("value", region.string_value()),
                })
                .collect(),
            other => vec![Element::with_text("value", other.into_text())],
        };
        Self { items, shape, doubt: doubt_about(path, tree) }
    }

    pub fn json(&self) -> Vec<Json> {
        self.items.iter().map(|item| self.shape.json(item)).collect()
    }

    /// A line for each item.
    pub fn text(&self) -> String {
        self.json().iter().map(|item| plain(item) + "\n").collect()
    }

    pub fn xml(&self) -> String {
        xml::document(&xml::element(
            "answer",
            [("xmlns:watch", NAMESPACE.into())],
            self.items.clone(),
        ))
    }
}

pub fn doubt_about(formula: &Formula, tree: &Page) -> Option<String> {
    formula.numbers().into_iter().find_map(|(name, reading)| unreadable(tree, &name, reading))
}

/// In XPath, whatever is asked of `$12.50` as a number is false. Text without digits, such as "sold out", passes.
pub fn unreadable(tree: &Page, field: &str, reading: Reading) -> Option<String> {
    let holder = |node| match field.strip_prefix('@') {
        Some(name) => Node::attribute_node(node, name),
        None => Some(node).filter(|it| it.kind() == NodeKind::Element && it.name() == field),
    };
    let mut values = tree.root().descendants().filter_map(holder).map(Node::string_value);
    let value = values.find(|it| it.contains(char::is_numeric) && !reading.can_read(it))?;
    let advice = match reading {
        Reading::Plain if Reading::Time.can_read(&value) => {
            format!("no number; write time({field})")
        }
        Reading::Plain => format!("no plain number; write amount({field})"),
        Reading::Amount => "not clearly one number; give its rule `=> number`".into(),
        Reading::Time => "no time in ISO 8601; give its rule `=> date`".into(),
    };
    Some(format!("{field} holds “{value:.60}”, which is {advice}"))
}
