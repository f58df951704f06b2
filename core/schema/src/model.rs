//! A DTD's declarations, as parsed.

use std::{fmt, ops::Range, sync::Arc};

/// Where something stands in the DTD's text. `None` if it came out of a parameter entity.
pub(crate) type Span = Option<Range<usize>>;

/// How often a field stands in its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occurs {
    One,
    /// `?`
    Optional,
    /// `*`
    ZeroOrMore,
    /// `+`
    OneOrMore,
}

impl Occurs {
    pub fn new(optional: bool, repeats: bool) -> Self {
        match (optional, repeats) {
            (false, false) => Self::One,
            (true, false) => Self::Optional,
            (true, true) => Self::ZeroOrMore,
            (false, true) => Self::OneOrMore,
        }
    }

    pub fn is_optional(self) -> bool {
        matches!(self, Self::Optional | Self::ZeroOrMore)
    }

    pub fn repeats(self) -> bool {
        matches!(self, Self::ZeroOrMore | Self::OneOrMore)
    }

    /// The sign that follows the name in a DTD.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::One => "",
            Self::Optional => "?",
            Self::ZeroOrMore => "*",
            Self::OneOrMore => "+",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ElementType {
    pub name: Arc<str>,
    pub content: ContentModel,
    pub attributes: Vec<Attribute>,
    pub span: Span,
    pub content_span: Span,
    pub attribute_lists: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum ContentModel {
    Empty,
    Any,
    /// Text, with these elements anywhere in it.
    Mixed(Vec<Arc<str>>),
    Elements(Particle),
}

impl ContentModel {
    /// The elements that the model names, in its order and with its repeats.
    pub fn names(&self) -> Vec<&Arc<str>> {
        match self {
            Self::Empty | Self::Any => Vec::new(),
            Self::Mixed(names) => names.iter().collect(),
            Self::Elements(particle) => {
                particle.leaves().into_iter().map(|(name, _)| name).collect()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Particle {
    pub term: Term,
    pub occurs: Occurs,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Name(Arc<str>),
    Sequence(Vec<Particle>),
    Choice(Vec<Particle>),
}

impl Particle {
    pub fn leaves(&self) -> Vec<(&Arc<str>, &Particle)> {
        match &self.term {
            Term::Name(name) => vec![(name, self)],
            Term::Sequence(items) | Term::Choice(items) => {
                items.iter().flat_map(Self::leaves).collect()
            }
        }
    }

    /// The least and the most times that `name` can stand here, where 2 means "several".
    pub fn bounds(&self, name: &str) -> (u8, u8) {
        let (least, most) = match &self.term {
            Term::Name(own) => (u8::from(&**own == name), u8::from(&**own == name)),
            Term::Sequence(items) => items
                .iter()
                .map(|item| item.bounds(name))
                .fold((0, 0), |a, b| ((a.0 + b.0).min(2), (a.1 + b.1).min(2))),
            Term::Choice(items) => items
                .iter()
                .map(|item| item.bounds(name))
                .fold((2, 0), |a, b| (a.0.min(b.0), a.1.max(b.1))),
        };
        (
            if self.occurs.is_optional() { 0 } else { least },
            if self.occurs.repeats() && most > 0 { 2 } else { most },
        )
    }

    /// Whether two matches, one after the other, are a match too.
    pub fn is_one_repeating_group(&self) -> bool {
        self.occurs.repeats()
            || matches!(&self.term, Term::Sequence(items) if items.len() == 1 && items[0].is_one_repeating_group())
    }
}

impl fmt::Display for Particle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined =
            |items: &[Self], sign| items.iter().map(Self::to_string).collect::<Vec<_>>().join(sign);
        match &self.term {
            Term::Name(name) => f.write_str(name)?,
            Term::Sequence(items) => write!(f, "({})", joined(items, ", "))?,
            Term::Choice(items) => write!(f, "({})", joined(items, " | "))?,
        }
        f.write_str(self.occurs.suffix())
    }
}

impl fmt::Display for ContentModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("EMPTY"),
            Self::Any => f.write_str("ANY"),
            Self::Mixed(names) if names.is_empty() => f.write_str("(#PCDATA)"),
            Self::Mixed(names) => write!(f, "(#PCDATA | {})*", names.join(" | ")),
            Self::Elements(particle) => particle.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: Arc<str>,
    pub kind: AttributeKind,
    pub presence: Presence,
    /// What to delete to be rid of it: the whole `ATTLIST` if it is the only one there.
    pub span: Span,
    /// From its name to its default.
    pub definition: Span,
    pub presence_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AttributeKind {
    Text,
    Id,
    /// One token or, as a `list`, several with spaces between.
    Tokens {
        token: Token,
        list: bool,
    },
    OneOf(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Reference,
    Entity,
    Word,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Required,
    Implied,
    Default(String),
    Fixed(String),
}

impl Attribute {
    pub fn default_value(&self) -> Option<&str> {
        match &self.presence {
            Presence::Default(value) | Presence::Fixed(value) => Some(value),
            Presence::Required | Presence::Implied => None,
        }
    }
}
