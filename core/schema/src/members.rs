//! What an element type can hold, as a flat list. It is worked out once, when first asked for.

use std::{collections::HashSet, sync::Arc};

use crate::{
    Element, FieldPath, Occurs,
    automaton::Automaton,
    model::{ContentModel, ElementType, Presence},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The number of the attribute within its element type.
    Attribute(usize),
    Text,
    /// The number of the element type.
    Element(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// The step in a [`FieldPath`].
    pub name: Arc<str>,
    /// The key in JSON, unlike that of any other member.
    pub key: Arc<str>,
    pub kind: Kind,
    pub occurs: Occurs,
    pub slot: usize,
}

pub(crate) struct Shape {
    /// Empty for an element that is a plain value.
    pub members: Vec<Member>,
    pub automaton: Option<Automaton>,
}

impl Shape {
    /// `loose` are the elements that `ANY` stands for.
    pub fn new(
        element: &ElementType,
        loose: &[Arc<str>],
        number_of: impl Fn(&str) -> usize,
    ) -> Self {
        let mut names = match element.content {
            ContentModel::Any => loose.iter().collect(),
            _ => element.content.names(),
        };
        let mut seen = HashSet::new();
        names.retain(|&name| seen.insert(name));

        let mut members = attribute_members(element, &seen);
        if element.holds_text() && !(members.is_empty() && names.is_empty()) {
            let occurs = Occurs::new(true, !names.is_empty());
            let name: Arc<str> = FieldPath::TEXT.into();
            members.push(Member { key: name.clone(), name, kind: Kind::Text, occurs, slot: 0 });
        }
        let model = match &element.content {
            ContentModel::Elements(model) => Some(model),
            _ => None,
        };
        let automaton = model.map(Automaton::new);
        let slots = automaton
            .as_ref()
            .map_or_else(|| vec![0; names.len()], |automaton| automaton.slots(&names));
        members.extend(names.into_iter().zip(slots).map(|(name, slot)| {
            let (least, most) = model.map_or((0, 2), |model| model.bounds(name));
            let occurs = Occurs::new(least == 0, most > 1);
            Member {
                name: name.clone(),
                key: name.clone(),
                kind: Kind::Element(number_of(name)),
                occurs,
                slot,
            }
        }));
        Self { members, automaton }
    }
}

fn attribute_members(element: &ElementType, children: &HashSet<&Arc<str>>) -> Vec<Member> {
    let members = element.attributes.iter().enumerate().map(|(number, attribute)| {
        let name: Arc<str> = format!("@{}", attribute.name).into();
        let key =
            if children.contains(&attribute.name) { name.clone() } else { attribute.name.clone() };
        let occurs = Occurs::new(attribute.presence != Presence::Required, false);
        Member { name, key, kind: Kind::Attribute(number), occurs, slot: 0 }
    });
    members.collect()
}

impl ElementType {
    pub fn holds_text(&self) -> bool {
        matches!(self.content, ContentModel::Any | ContentModel::Mixed(_))
    }

    /// The value that `element` gives the attribute of this number, or else the DTD's default.
    pub fn attribute_value<'a>(&'a self, number: usize, element: &'a Element) -> Option<&'a str> {
        let attribute = &self.attributes[number];
        element.attribute(&attribute.name).or(attribute.default_value())
    }
}
