use std::fmt;

use crate::{
    FieldPath, Occurs, Schema,
    members::{Kind, Member},
    model::Attribute,
};

/// A place in the output: an element, an attribute, or the text of an element that holds more than text.
#[derive(Clone)]
pub struct Field {
    pub path: FieldPath,
    pub(crate) member: Member,
    /// The number of the element type that holds this field; the root's own for the root.
    pub(crate) owner: usize,
    schema: Schema,
}

impl Field {
    pub(crate) fn root(schema: &Schema, number: usize) -> Self {
        let name = schema.element_type(number).name.clone();
        let path = FieldPath::root(&name);
        let member = Member {
            key: name.clone(),
            name,
            kind: Kind::Element(number),
            occurs: Occurs::One,
            slot: 0,
        };
        Self { path, member, owner: number, schema: schema.clone() }
    }

    /// The last step of the path: `name`, `@city` or `#text`.
    pub fn name(&self) -> &str {
        &self.member.name
    }

    /// The key within the parent's JSON object. An attribute keeps its `@` only beside an element of the same name.
    pub fn key(&self) -> &str {
        &self.member.key
    }

    /// How often the field can stand in its parent, groups and choices taken into account.
    pub fn occurs(&self) -> Occurs {
        self.member.occurs
    }

    pub fn repeats(&self) -> bool {
        self.occurs().repeats()
    }

    pub fn is_optional(&self) -> bool {
        self.occurs().is_optional()
    }

    pub fn is_attribute(&self) -> bool {
        matches!(self.member.kind, Kind::Attribute(_))
    }

    /// Whether this is the `#text` of its parent.
    pub fn is_text(&self) -> bool {
        self.member.kind == Kind::Text
    }

    /// Whether text may stand here. A block that holds text has it as its child `#text`.
    pub fn holds_text(&self) -> bool {
        self.element().is_none_or(|number| self.schema.element_type(number).holds_text())
    }

    /// Whether this is an element with attributes or child elements.
    pub fn is_block(&self) -> bool {
        !self.members().is_empty()
    }

    /// The place that this field takes in its parent's content: children sorted by it stand in the DTD's order.
    /// Fields that may alternate, as in `(a | b)*`, `(dt, dd)+` or mixed content, share a slot.
    pub fn slot(&self) -> usize {
        self.member.slot
    }

    /// The value that the DTD gives an attribute that is left out.
    pub fn default_value(&self) -> Option<&str> {
        self.attribute()?.default_value()
    }

    /// Attributes, then `#text`, then elements in the DTD's order. In a recursive DTD they go on for ever.
    pub fn children(&self) -> Vec<Field> {
        self.members().iter().map(|member| self.with_member(member)).collect()
    }

    pub fn child(&self, name: &str) -> Option<Field> {
        self.members()
            .iter()
            .find(|member| &*member.name == name)
            .map(|member| self.with_member(member))
    }

    /// Whether this element stands within another of its own name: where a walk over the DTD should stop.
    pub fn is_recursive(&self) -> bool {
        self.path.steps().rev().skip(1).any(|step| step == self.name())
    }

    pub(crate) fn element(&self) -> Option<usize> {
        match self.member.kind {
            Kind::Element(number) => Some(number),
            Kind::Attribute(_) | Kind::Text => None,
        }
    }

    pub(crate) fn attribute(&self) -> Option<&Attribute> {
        match self.member.kind {
            Kind::Attribute(number) => {
                Some(&self.schema.element_type(self.owner).attributes[number])
            }
            Kind::Element(_) | Kind::Text => None,
        }
    }

    fn members(&self) -> &[Member] {
        self.element().map_or(&[], |number| &self.schema.shape(number).members)
    }

    fn with_member(&self, member: &Member) -> Field {
        let owner = self.element().unwrap_or(self.owner);
        Field {
            path: self.path.child(&member.name),
            member: member.clone(),
            owner,
            schema: self.schema.clone(),
        }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.path, self.occurs().suffix())
    }
}
