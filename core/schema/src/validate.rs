//! Holds output against the DTD.

use std::{collections::HashSet, fmt};

use crate::{
    Element, FieldPath, Schema, is_name,
    members::{Kind, Shape},
    model::{Attribute, AttributeKind, ContentModel, ElementType, Presence, Token},
    names::{is_name_token, is_space},
};

/// A way in which output breaks the DTD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The record's number within its page, from 1. `None` outside the records.
    pub record: Option<usize>,
    pub field: FieldPath,
    pub problem: Problem,
}

/// Each reads as the rest of a sentence that starts with the field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("is missing, but the DTD requires it")]
    Missing,
    #[error("stands {0} times, but the DTD allows one")]
    Repeated(usize),
    #[error("is not allowed here by the DTD")]
    NotAllowed,
    #[error("holds text, but the DTD allows none")]
    Text,
    #[error("holds ({found}), but the DTD wants {wanted}")]
    Content { found: String, wanted: String },
    #[error("is {value:?}, but the DTD wants {wanted}")]
    Value { value: String, wanted: String },
    #[error("is {0:?}, an ID that is already taken")]
    DuplicateId(String),
    #[error("refers to {0:?}, which is the ID of nothing")]
    UnknownId(String),
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(record) = self.record {
            write!(f, "record {record}: ")?;
        }
        write!(f, "{} {}", self.field, self.problem)
    }
}

impl Schema {
    /// Every way in which a page's output breaks the DTD.
    pub fn validate(&self, root: &Element) -> Vec<Violation> {
        self.validate_with_ids(root).0
    }

    /// Also returns each ID of the page, with the violation to report if another page in the document has it too.
    pub fn validate_with_ids(&self, root: &Element) -> (Vec<Violation>, Vec<(String, Violation)>) {
        let mut check = Check {
            schema: self,
            records: self.records(root),
            records_seen: 0,
            record: None,
            steps: Vec::new(),
            accepted: None,
            ids: Vec::new(),
            references: Vec::new(),
            violations: Vec::new(),
        };
        check.element(root);
        if root.name != self.element_type(self.root_number()).name {
            let field = FieldPath::root(&root.name);
            check.violations.push(Violation { record: None, field, problem: Problem::NotAllowed });
        }
        let Check { ids, references, mut violations, .. } = check;
        let mut taken = HashSet::new();
        violations
            .extend(ids.iter().filter(|(id, _)| !taken.insert(id)).map(|(_, clash)| clash.clone()));
        violations.extend(
            references
                .into_iter()
                .filter(|(id, _)| !taken.contains(id))
                .map(|(_, unknown)| unknown),
        );
        (violations, ids)
    }
}

struct Check<'a> {
    schema: &'a Schema,
    records: Vec<&'a Element>,
    records_seen: usize,
    record: Option<usize>,
    steps: Vec<&'a str>,
    /// The last element whose children an automaton accepted.
    accepted: Option<&'a Element>,
    ids: Vec<(String, Violation)>,
    references: Vec<(String, Violation)>,
    violations: Vec<Violation>,
}

impl<'a> Check<'a> {
    /// A violation by the current element, or by its `child`.
    fn violation(&self, child: Option<&str>, problem: Problem) -> Violation {
        let steps = self.steps[1..].iter().copied().chain(child);
        let field = steps.fold(FieldPath::root(self.steps[0]), |path, step| path.child(step));
        Violation { record: self.record, field, problem }
    }

    fn report(&mut self, child: Option<&str>, problem: Problem) {
        self.violations.push(self.violation(child, problem));
    }

    fn element(&mut self, element: &'a Element) {
        let outer_record = self.record;
        if self.records.get(self.records_seen).is_some_and(|&next| std::ptr::eq(next, element)) {
            self.records_seen += 1;
            self.record = Some(self.records_seen);
        }
        self.steps.push(&element.name);
        match self.schema.number_of(&element.name) {
            Some(number) => {
                let declared = self.schema.element_type(number);
                self.attributes(element, declared);
                self.content(element, declared, self.schema.shape(number));
            }
            None => self.report(None, Problem::NotAllowed),
        }
        element.children().for_each(|child| self.element(child));
        self.steps.pop();
        self.record = outer_record;
    }

    fn content(&mut self, element: &'a Element, declared: &ElementType, shape: &Shape) {
        let has_text = match declared.content {
            ContentModel::Any => return,
            ContentModel::Mixed(_) => false,
            ContentModel::Empty => element.texts().any(|text| !text.is_empty()),
            ContentModel::Elements(_) => element.texts().any(|text| !text.chars().all(is_space)),
        };
        if has_text {
            self.report(None, Problem::Text);
        }
        let names = element.children().map(|child| &*child.name);
        // Records are mostly alike, and the automaton is slow.
        let is_as_last = |last: &Element| {
            last.name == element.name && last.children().map(|it| &*it.name).eq(names.clone())
        };
        if self.accepted.is_some_and(is_as_last) {
            return;
        }
        if shape.automaton.as_ref().is_some_and(|automaton| automaton.accepts(names.clone())) {
            self.accepted = Some(element);
            return;
        }
        // Name a field where one is to blame, and else describe the whole content.
        let reported = self.violations.len();
        let mut is_explained = false;
        for name in
            names.clone().filter(|&name| !shape.members.iter().any(|member| &*member.name == name))
        {
            is_explained = true;
            // An element that is declared nowhere reports itself.
            if self.schema.number_of(name).is_some() {
                self.report(Some(name), Problem::NotAllowed);
            }
        }
        for member in shape.members.iter().filter(|member| matches!(member.kind, Kind::Element(_)))
        {
            match names.clone().filter(|&name| name == &*member.name).count() {
                0 if !member.occurs.is_optional() => {
                    self.report(Some(&member.name), Problem::Missing)
                }
                count @ 2.. if !member.occurs.repeats() => {
                    self.report(Some(&member.name), Problem::Repeated(count))
                }
                _ => {}
            }
        }
        if shape.automaton.is_some() && !is_explained && self.violations.len() == reported {
            self.report(
                None,
                Problem::Content { found: abridged(names), wanted: declared.content.to_string() },
            );
        }
    }

    fn attributes(&mut self, element: &Element, declared: &ElementType) {
        for (name, _) in &element.attributes {
            if !declared.attributes.iter().any(|attribute| attribute.name == *name) {
                self.report(Some(&format!("@{name}")), Problem::NotAllowed);
            }
        }
        for (number, attribute) in declared.attributes.iter().enumerate() {
            match declared.attribute_value(number, element) {
                Some(value) => self.attribute(attribute, value),
                None if attribute.presence == Presence::Required => {
                    self.report(Some(&format!("@{}", attribute.name)), Problem::Missing);
                }
                None => {}
            }
        }
    }

    fn attribute(&mut self, attribute: &Attribute, value: &str) {
        let violation =
            |check: &Self, problem| check.violation(Some(&format!("@{}", attribute.name)), problem);
        let entities = &self.schema.dtd().unparsed_entities;
        let wanted = match (&attribute.presence, &attribute.kind) {
            (Presence::Fixed(fixed), _) if fixed != value => Some(format!("{fixed:?}")),
            (_, AttributeKind::Tokens { token: Token::Entity, .. })
                if !tokens(value).all(|name| entities.contains(name)) =>
            {
                Some("the name of an unparsed entity".into())
            }
            (_, kind) => kind.unmet_by(value),
        };
        if let Some(wanted) = wanted {
            self.violations.push(violation(self, Problem::Value { value: value.into(), wanted }));
        } else if attribute.kind == AttributeKind::Id {
            self.ids.push((value.into(), violation(self, Problem::DuplicateId(value.into()))));
        } else if let AttributeKind::Tokens { token: Token::Reference, .. } = attribute.kind {
            for id in tokens(value) {
                self.references.push((id.into(), violation(self, Problem::UnknownId(id.into()))));
            }
        }
    }
}

fn tokens(value: &str) -> impl Iterator<Item = &str> {
    value.split(' ').filter(|token| !token.is_empty())
}

fn abridged<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let mut names: Vec<_> = names.take(SHOWN + 1).collect();
    if let Some(last) = names.get_mut(SHOWN) {
        *last = "...";
    }
    names.join(", ")
}

impl AttributeKind {
    /// What a value of this kind must be, in words, if `value` is not that.
    pub(crate) fn unmet_by(&self, value: &str) -> Option<String> {
        let (accepts, list, wanted): (fn(&str) -> bool, _, _) = match self {
            Self::Text => return None,
            Self::OneOf(choices) if choices.iter().any(|choice| choice == value) => return None,
            Self::OneOf(choices) => return Some(format!("one of ({})", choices.join(" | "))),
            Self::Tokens { token: Token::Word, list } => {
                (is_name_token, *list, "a word of letters and digits")
            }
            Self::Tokens { list, .. } => (is_name, *list, "a name that starts with a letter"),
            Self::Id => (is_name, false, "a name that starts with a letter"),
        };
        if list {
            (tokens(value).next().is_none() || !tokens(value).all(accepts))
                .then(|| format!("{wanted}, or several"))
        } else {
            (!accepts(value)).then(|| format!("{wanted}, without spaces"))
        }
    }
}
