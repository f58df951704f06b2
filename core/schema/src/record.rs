//! Which element is "the record", and which fields make up its JSON object.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use crate::{Element, Field, FieldPath, Schema, members::Member};

/// Holds no [`Field`], since a field holds its schema, which holds this.
pub(crate) struct RecordPlan {
    pub path: FieldPath,
    /// The record's name and those of the blocks that alternate with it, as in `(book | film)*`.
    pub kinds: Vec<Arc<str>>,
    /// The fields of the elements around the record, outermost first.
    pub shared: Vec<SharedField>,
}

pub(crate) struct SharedField {
    pub key: Arc<str>,
    pub path: FieldPath,
    pub owner: usize,
    pub member: Member,
}

impl RecordPlan {
    pub fn new(schema: &Schema) -> Self {
        let record = outermost_list(schema).unwrap_or_else(|| schema.root());
        let around: Vec<Field> = std::iter::successors(record.path.parent(), FieldPath::parent)
            .filter_map(|path| schema.field(&path))
            .collect();
        let alternates = |field: &Field| is_list(field) && field.slot() == record.slot();
        let kinds = match around.first() {
            Some(parent) => parent.children().into_iter().filter(alternates).collect(),
            None => vec![record.clone()],
        };

        // Where two fields want one key, the one nearer to the record gets it and the other goes by its path.
        let mut taken: HashSet<_> =
            kinds.iter().flat_map(Field::children).map(|field| field.member.key).collect();
        let mut shared = Vec::new();
        for field in around.iter().flat_map(|element| element.children().into_iter().rev()) {
            if !kinds.iter().any(|kind| kind.path.starts_with(&field.path)) {
                let key = field.member.key.clone();
                let key = if taken.insert(key.clone()) { key } else { field.path.as_str().into() };
                shared.push(SharedField {
                    key,
                    path: field.path,
                    owner: field.owner,
                    member: field.member,
                });
            }
        }
        shared.reverse();
        Self {
            path: record.path,
            kinds: kinds.into_iter().map(|kind| kind.member.name).collect(),
            shared,
        }
    }
}

fn is_list(field: &Field) -> bool {
    field.repeats() && field.is_block()
}

fn outermost_list(schema: &Schema) -> Option<Field> {
    let mut pending = VecDeque::from([schema.root()]);
    let mut seen = HashSet::from([schema.root_number()]);
    while let Some(field) = pending.pop_front() {
        // A root that holds more of itself is a tree, with itself as the one record.
        for child in field.children().into_iter().filter(|child| !child.is_recursive()) {
            if is_list(&child) {
                return Some(child);
            }
            if child.element().is_some_and(|number| seen.insert(number)) {
                pending.push_back(child);
            }
        }
    }
    None
}

/// The elements at `path`, given the `root` of the output.
pub(crate) fn elements_at<'e>(root: &'e Element, path: &FieldPath) -> Vec<&'e Element> {
    root.below(path.steps().skip(1))
}

impl Schema {
    /// The outermost repeating element that has elements or attributes of its own, or else the root.
    pub fn record(&self) -> FieldPath {
        self.record_plan().path.clone()
    }

    /// The keys of a record's JSON object with their fields: those of the elements around it, then its own.
    pub fn record_fields(&self) -> Vec<(String, Field)> {
        let plan = self.record_plan();
        let shared = plan
            .shared
            .iter()
            .filter_map(|field| Some((field.key.to_string(), self.field(&field.path)?)));
        let own = self.field(&plan.path).into_iter();
        let own =
            own.flat_map(|record| if record.is_block() { record.children() } else { vec![record] });
        shared.chain(own.map(|field| (field.key().to_owned(), field))).collect()
    }

    /// The records within the `root` of a page's output, in order.
    pub fn records<'e>(&self, root: &'e Element) -> Vec<&'e Element> {
        let plan = self.record_plan();
        match plan.path.parent() {
            Some(parent) => (elements_at(root, &parent).into_iter().flat_map(Element::children))
                .filter(|child| plan.kinds.contains(&child.name))
                .collect(),
            // A root with nothing in it says nothing about the page.
            None if root.content.is_empty() && root.attributes.is_empty() => Vec::new(),
            None => vec![root],
        }
    }
}
