//! Changes to a DTD that leave the rest of its text, comments and layout as they are.

use std::ops::Range;

use crate::{
    EditError, Field, FieldPath, Occurs, Schema, is_name,
    model::{ContentModel, ElementType, Particle, Span, Term},
};

/// Text to put in place of a range of the DTD's text.
pub(crate) type Splice = (Range<usize>, String);

impl Schema {
    /// A `root` that holds any number of `record`s, which have no fields yet.
    pub fn starter(root: &str, record: &str) -> Result<Self, EditError> {
        check_name(root)?;
        check_name(record)?;
        Ok(Self::parse(&format!("<!ELEMENT {root} ({record}*)>\n<!ELEMENT {record} EMPTY>\n"))?)
    }

    /// Adds the element `name`, or the attribute `@name`, as the last field of `parent`.
    ///
    /// A new element holds text; one that is already declared is used as it is. A `parent` that was plain text
    /// becomes a group when it gets its first element.
    pub fn with_field(
        &self,
        parent: &FieldPath,
        name: &str,
        occurs: Occurs,
    ) -> Result<Self, EditError> {
        check_name(name.strip_prefix('@').unwrap_or(name))?;
        let (holder, path) = (self.existing(parent)?, parent.child(name));
        if holder.child(name).is_some() {
            return Err(EditError::Exists(path));
        }
        let number = holder
            .element()
            .ok_or_else(|| unsupported(parent, "only an element can hold fields"))?;
        let owner = self.element_type(number);
        if let Some(name) = name.strip_prefix('@') {
            let list =
                format!("<!ATTLIST {} {name} CDATA {}>", owner.name, presence(&path, occurs)?);
            return self
                .spliced(vec![self.declaration_after(own_text(&owner.span, parent)?, &list)]);
        }
        let mut splices = Vec::new();
        if !matches!(owner.content, ContentModel::Any) {
            let span = own_text(&owner.content_span, parent)?;
            splices
                .push((span.clone(), extended(&owner.content, &self.source()[span], name, occurs)));
        }
        if self.number_of(name).is_none() {
            let declaration = format!("<!ELEMENT {name} (#PCDATA)>");
            splices
                .push(self.declaration_after(self.last_declaration(owner, parent)?, &declaration));
        }
        self.spliced(splices)
    }

    /// Makes a field required, optional or repeating.
    pub fn with_occurs(&self, path: &FieldPath, occurs: Occurs) -> Result<Self, EditError> {
        let field = self.inner_field(path)?;
        if field.occurs() == occurs {
            return Ok(self.clone());
        }
        let owner = self.element_type(field.owner);
        let in_a_group = || {
            unsupported(
                path,
                "its group in the DTD decides how often it stands; edit the DTD's text",
            )
        };
        let marked = format!("{}{}", field.name(), occurs.suffix());
        let splice = match (field.attribute(), &owner.content) {
            (Some(attribute), _) => {
                (own_text(&attribute.presence_span, path)?, presence(path, occurs)?.into())
            }
            (None, ContentModel::Elements(model)) => match &model.leaves()[..] {
                [_] => (own_text(&owner.content_span, path)?, format!("({marked})")),
                leaves => {
                    let (_, leaf) = leaves
                        .iter()
                        .find(|(name, _)| &***name == field.name())
                        .ok_or_else(in_a_group)?;
                    (own_text(&leaf.span, path)?, marked)
                }
            },
            (None, _) => return Err(in_a_group()),
        };
        let edited = self.spliced(vec![splice])?;
        if edited.existing(path)?.occurs() == occurs { Ok(edited) } else { Err(in_a_group()) }
    }

    /// Takes a field out of its parent, along with the declarations that nothing else then uses.
    pub fn without_field(&self, path: &FieldPath) -> Result<Self, EditError> {
        let field = self.inner_field(path)?;
        if let Some(attribute) = field.attribute() {
            return self.spliced(vec![self.deletion(own_text(&attribute.span, path)?)]);
        }
        let owner = self.element_type(field.owner);
        let name = field.name();
        let rest = match &owner.content {
            ContentModel::Elements(model) => {
                without(model, name).map_or(ContentModel::Empty, ContentModel::Elements)
            }
            ContentModel::Mixed(names) => {
                ContentModel::Mixed(names.iter().filter(|n| &***n != name).cloned().collect())
            }
            ContentModel::Any | ContentModel::Empty => return self.without_unused(name),
        };
        self.spliced(vec![(own_text(&owner.content_span, path)?, rest.to_string())])?
            .without_unused(name)
    }

    pub(crate) fn without_unused(&self, name: &str) -> Result<Self, EditError> {
        let elements = &self.dtd().elements;
        let holds_it = |other: &ElementType| {
            &*other.name != name && other.content.names().contains(&&name.into())
        };
        let Some(element) = self.number_of(name).map(|number| self.element_type(number)) else {
            return Ok(self.clone());
        };
        if elements.iter().any(holds_it) {
            return Ok(self.clone());
        }
        let path = FieldPath::root(name);
        let mut deletions = vec![self.deletion(own_text(&element.span, &path)?)];
        for list in &element.attribute_lists {
            deletions.push(self.deletion(own_text(list, &path)?));
        }
        let root = self.root();
        let mut children =
            element.content.names().into_iter().filter(|&child| &**child != root.name());
        children.try_fold(self.spliced(deletions)?, |schema, child| schema.without_unused(child))
    }

    pub(crate) fn existing(&self, path: &FieldPath) -> Result<Field, EditError> {
        self.field(path).ok_or_else(|| EditError::NoSuchField(path.clone()))
    }

    pub(crate) fn inner_field(&self, path: &FieldPath) -> Result<Field, EditError> {
        match self.existing(path)? {
            _ if path.parent().is_none() => Err(unsupported(path, "it is the root")),
            field if field.is_text() => Err(unsupported(path, "it is the text of its element")),
            field => Ok(field),
        }
    }

    /// The last declaration among those of `owner`, its attributes and its children.
    fn last_declaration(
        &self,
        owner: &ElementType,
        path: &FieldPath,
    ) -> Result<Range<usize>, EditError> {
        let children = owner.content.names().into_iter().filter_map(|name| self.number_of(name));
        let family = children.map(|number| self.element_type(number)).chain([owner]);
        let spans =
            family.flat_map(|element| element.attribute_lists.iter().chain([&element.span]));
        own_text(&spans.flatten().max_by_key(|span| span.end).cloned(), path)
    }

    /// Puts a declaration on a line of its own after the one at `span`, indented alike.
    pub(crate) fn declaration_after(&self, span: Range<usize>, declaration: &str) -> Splice {
        let source = self.source();
        let before = &source[..span.start];
        let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
        let line_rest = source[span.end..].split(['\r', '\n']).next().unwrap_or_default();
        let is_remark = line_rest.trim().starts_with("<!--") && line_rest.trim().ends_with("-->");
        let end = span.end + if is_remark { line_rest.len() } else { 0 };
        let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
        (end..end, format!("{newline}{indent}{declaration}"))
    }

    /// Deletes `span`, and its line if nothing else stands there.
    fn deletion(&self, span: Range<usize>) -> Splice {
        let before = self.source()[..span.start].trim_end_matches([' ', '\t']);
        let after = self.source()[span.end..].trim_start_matches([' ', '\t', '\r']);
        let is_alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
        (
            if is_alone { before.len()..self.source().len() - after.len() + 1 } else { span },
            String::new(),
        )
    }

    pub(crate) fn spliced(&self, mut splices: Vec<Splice>) -> Result<Self, EditError> {
        splices.sort_by_key(|(range, _)| range.start);
        let mut source = self.source().to_owned();
        for (range, text) in splices.into_iter().rev() {
            source.replace_range(range, &text);
        }
        Ok(Self::parse(&source)?)
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), EditError> {
    if is_name(name) { Ok(()) } else { Err(EditError::BadName(name.into())) }
}

pub(crate) fn unsupported(field: &FieldPath, reason: &'static str) -> EditError {
    EditError::Unsupported { field: field.clone(), reason }
}

pub(crate) fn own_text(span: &Span, field: &FieldPath) -> Result<Range<usize>, EditError> {
    span.clone()
        .ok_or_else(|| unsupported(field, "it comes from a parameter entity; edit the DTD's text"))
}

fn presence(attribute: &FieldPath, occurs: Occurs) -> Result<&'static str, EditError> {
    match occurs {
        Occurs::One => Ok("#REQUIRED"),
        Occurs::Optional => Ok("#IMPLIED"),
        Occurs::ZeroOrMore | Occurs::OneOrMore => {
            Err(unsupported(attribute, "an attribute cannot repeat"))
        }
    }
}

/// The `text` of a content model, with one more element at its end.
fn extended(model: &ContentModel, text: &str, name: &str, occurs: Occurs) -> String {
    let item = format!("{name}{}", occurs.suffix());
    let inserted = |addition: String| {
        let (list, _) = text.rsplit_once(')').unwrap_or((text, ""));
        let (list, end) = text.split_at(list.trim_end().len());
        format!("{list}{addition}{end}")
    };
    match model {
        ContentModel::Mixed(names) if !names.is_empty() => inserted(format!(" | {name}")),
        ContentModel::Elements(Particle {
            term: Term::Sequence(_), occurs: Occurs::One, ..
        }) if text.ends_with(')') => {
            let last = text.rsplit_once(',').map_or(" ", |(_, last)| last);
            inserted(format!(",{}{item}", &last[..last.len() - last.trim_start().len()]))
        }
        ContentModel::Elements(_) => format!("({text}, {item})"),
        ContentModel::Empty | ContentModel::Any | ContentModel::Mixed(_) => format!("({item})"),
    }
}

/// What is left of `particle` without the element `name`.
fn without(particle: &Particle, name: &str) -> Option<Particle> {
    let rest = |items: &[Particle]| {
        let items: Vec<_> = items.iter().filter_map(|item| without(item, name)).collect();
        (!items.is_empty()).then_some(items)
    };
    let term = match &particle.term {
        Term::Name(own) if &**own == name => return None,
        Term::Name(own) => Term::Name(own.clone()),
        Term::Sequence(items) => Term::Sequence(rest(items)?),
        Term::Choice(items) => Term::Choice(rest(items)?),
    };
    Some(Particle { term, occurs: particle.occurs, span: None })
}
