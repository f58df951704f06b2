use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Field, FieldPath, record::elements_at};

/// An element of the output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    pub name: Arc<str>,
    /// Names are without `@`.
    pub attributes: Vec<(Arc<str>, String)>,
    pub content: Vec<Content>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Text(String),
    Element(Element),
}

impl Element {
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), attributes: Vec::new(), content: Vec::new() }
    }

    /// An element that holds `text` and nothing else.
    pub fn with_text(name: impl Into<Arc<str>>, text: impl Into<String>) -> Self {
        Self { content: vec![Content::Text(text.into())], ..Self::new(name) }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| &**own == name).map(|(_, value)| value.as_str())
    }

    pub fn children(&self) -> impl Iterator<Item = &Element> + Clone {
        self.content.iter().filter_map(|content| match content {
            Content::Element(element) => Some(element),
            Content::Text(_) => None,
        })
    }

    /// The elements that these names lead down to, one level for each.
    pub fn below<'s>(&self, names: impl Iterator<Item = &'s str>) -> Vec<&Element> {
        names.fold(vec![self], |level, name| {
            level
                .into_iter()
                .flat_map(Self::children)
                .filter(|child| *child.name == *name)
                .collect()
        })
    }

    /// What this element holds for one of its own fields.
    pub fn values(&self, field: &Field) -> Vec<String> {
        if field.is_attribute() {
            self.attribute(field.path.key()).map(str::to_owned).into_iter().collect()
        } else if field.is_text() {
            self.texts().map(str::to_owned).collect()
        } else {
            self.children().filter(|child| *child.name == *field.name()).map(Self::text).collect()
        }
    }

    /// The pieces of text that stand directly in this element.
    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.content.iter().filter_map(|content| match content {
            Content::Text(text) => Some(text.as_str()),
            Content::Element(_) => None,
        })
    }

    /// How often a field stands in the output of which this is the root.
    pub fn count(&self, field: &FieldPath) -> usize {
        let holders =
            || field.parent().map(|parent| elements_at(self, &parent)).into_iter().flatten();
        match field.name() {
            FieldPath::TEXT => holders().flat_map(Self::texts).count(),
            name if name.starts_with('@') => {
                holders().filter_map(|holder| holder.attribute(field.key())).count()
            }
            _ => elements_at(self, field).len(),
        }
    }

    /// The text that stands directly in this element.
    pub fn text(&self) -> String {
        self.texts().collect()
    }
}
