use std::{
    cmp::Reverse,
    collections::HashSet,
    fmt,
    sync::{Arc, OnceLock},
};

use crate::{
    Field, FieldPath, SchemaError,
    dtd::{self, Dtd},
    members::Shape,
    model::{ContentModel, ElementType},
    record::RecordPlan,
};

/// A DTD and its text. Immutable, and cheap to clone.
#[derive(Clone)]
pub struct Schema(Arc<Inner>);

struct Inner {
    source: String,
    dtd: Dtd,
    root: usize,
    /// Elements that no content model names, and that can thus stand in `ANY` alone.
    loose: Vec<Arc<str>>,
    shapes: Vec<OnceLock<Shape>>,
    record: OnceLock<RecordPlan>,
}

impl Schema {
    pub fn parse(source: &str) -> Result<Self, SchemaError> {
        let dtd = dtd::parse(source)?;
        let mut unnamed = unnamed_elements(&dtd);
        let root =
            dtd.root.as_ref().map_or_else(|| likely_root(&dtd, &unnamed), |name| dtd.index[name]);
        unnamed.retain(|&number| number != root);
        Ok(Self(Arc::new(Inner {
            source: source.into(),
            root,
            loose: unnamed.into_iter().map(|number| dtd.elements[number].name.clone()).collect(),
            shapes: dtd.elements.iter().map(|_| OnceLock::new()).collect(),
            record: OnceLock::new(),
            dtd,
        })))
    }

    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// The element that the `DOCTYPE` names, or else the one that holds the others.
    pub fn root(&self) -> Field {
        Field::root(self, self.0.root)
    }

    pub fn field(&self, path: &FieldPath) -> Option<Field> {
        let (root, mut steps) = (self.root(), path.steps());
        let root = (steps.next() == Some(root.name())).then_some(root)?;
        steps.try_fold(root, |field, step| field.child(step))
    }

    /// Whether the root's content is one repeating group, so that several pages' content fits in one root.
    pub fn root_is_a_list(&self) -> bool {
        match &self.element_type(self.0.root).content {
            ContentModel::Elements(model) => model.is_one_repeating_group(),
            ContentModel::Any => !self.0.loose.is_empty(),
            ContentModel::Empty | ContentModel::Mixed(_) => false,
        }
    }

    pub(crate) fn dtd(&self) -> &Dtd {
        &self.0.dtd
    }

    pub(crate) fn root_number(&self) -> usize {
        self.0.root
    }

    pub(crate) fn number_of(&self, name: &str) -> Option<usize> {
        self.0.dtd.index.get(name).copied()
    }

    pub(crate) fn element_type(&self, number: usize) -> &ElementType {
        &self.0.dtd.elements[number]
    }

    pub(crate) fn shape(&self, number: usize) -> &Shape {
        self.0.shapes[number].get_or_init(|| {
            Shape::new(self.element_type(number), &self.0.loose, |name| self.0.dtd.index[name])
        })
    }

    pub(crate) fn record_plan(&self) -> &RecordPlan {
        self.0.record.get_or_init(|| RecordPlan::new(self))
    }
}

/// The elements that no other element's content model names.
fn unnamed_elements(dtd: &Dtd) -> Vec<usize> {
    let named: HashSet<_> = (dtd.elements.iter())
        .flat_map(|element| {
            element.content.names().into_iter().filter(|&name| *name != element.name)
        })
        .collect();
    (0..dtd.elements.len()).filter(|&number| !named.contains(&dtd.elements[number].name)).collect()
}

/// Of the first element and those that no other holds, the one from which the most are reached.
fn likely_root(dtd: &Dtd, unnamed: &[usize]) -> usize {
    /// A DTD with more unused elements than this is a library of parts, and any choice is a guess.
    const CANDIDATES: usize = 100;
    if unnamed.first() == Some(&0) && matches!(dtd.elements[0].content, ContentModel::Any) {
        return 0;
    }
    let reach = |start: usize| {
        let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
        while let Some(number) = pending.pop() {
            let children =
                dtd.elements[number].content.names().into_iter().map(|name| dtd.index[name]);
            pending.extend(children.filter(|&child| seen.insert(child)));
        }
        seen.len()
    };
    unnamed
        .iter()
        .copied()
        .take(CANDIDATES)
        .chain([0])
        .min_by_key(|&number| Reverse(reach(number)))
        .unwrap_or(0)
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Schema {}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Schema").field(&self.source()).finish()
    }
}
