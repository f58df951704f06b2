//! Pieces of a query, with their types and the brackets that they need.

use std::fmt;

use wrapsmith_schema::allowed_in_xml;

#[derive(Clone, Debug)]
pub(super) struct Code {
    pub text: String,
    pub kind: Kind,
    pub binds: Binds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Nodes,
    /// Nodes, or the maps that stand for runs and for texts without their label.
    Parts,
    Text,
    Number,
    Boolean,
}

/// How firmly an expression holds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binds {
    Loosely,
    AsComparison,
    AsPath,
    /// A predicate may follow it.
    Wholly,
}

/// XPath's context, as expressions.
pub(super) struct Focus {
    pub item: Code,
    pub position: String,
    pub size: String,
}

impl Focus {
    pub fn on(item: &Code) -> Self {
        Self { item: item.clone(), position: "1".into(), size: "1".into() }
    }

    pub fn in_predicate(kind: Kind) -> Self {
        Self { item: Code::whole(".", kind), position: "position()".into(), size: "last()".into() }
    }
}

impl Code {
    pub fn new(text: impl Into<String>, kind: Kind, binds: Binds) -> Self {
        Self { text: text.into(), kind, binds }
    }

    pub fn whole(text: impl Into<String>, kind: Kind) -> Self {
        Self::new(text, kind, Binds::Wholly)
    }

    pub fn nodes(text: impl Into<String>) -> Self {
        Self::whole(text, Kind::Nodes)
    }

    /// In brackets, unless it holds together as firmly as that.
    pub fn bound(&self, binds: Binds) -> String {
        if self.binds < binds { format!("({self})") } else { self.text.clone() }
    }

    pub fn operand(&self) -> String {
        self.bound(Binds::AsPath)
    }

    pub fn primary(&self) -> String {
        self.bound(Binds::Wholly)
    }

    pub fn is_selection(&self) -> bool {
        matches!(self.kind, Kind::Nodes | Kind::Parts)
    }

    /// The string value of each node, or the text itself.
    pub fn texts(&self) -> String {
        match self.kind {
            Kind::Parts => format!("({} ! local:string(.))", self.operand()),
            _ => self.operand(),
        }
    }

    /// The number in each node, or in the value itself.
    pub fn numbers(&self) -> String {
        match self.is_selection() {
            true => format!("({} ! local:to-number(.))", self.texts()),
            false => self.to_number().operand(),
        }
    }

    /// XPath 1.0 takes the first of several nodes, where XQuery would fail.
    pub fn to_text(&self) -> Self {
        let is_attribute = self.text.starts_with('@') && !self.text.contains(['*', '/', ' ']);
        let text = match self.kind {
            Kind::Text => return self.clone(),
            Kind::Nodes if self.text != "." && !is_attribute => format!("string(head({self}))"),
            Kind::Nodes | Kind::Boolean => format!("string({self})"),
            Kind::Parts => format!("local:string({self})"),
            Kind::Number => format!("local:number-text({self})"),
        };
        Self::whole(text, Kind::Text)
    }

    pub fn to_number(&self) -> Self {
        match self.kind {
            Kind::Number => self.clone(),
            Kind::Boolean => Self::whole(format!("number({self})"), Kind::Number),
            _ => Self::whole(format!("local:to-number({})", self.to_text()), Kind::Number),
        }
    }

    pub fn to_boolean(&self) -> Self {
        match self.kind {
            Kind::Boolean => self.clone(),
            Kind::Nodes | Kind::Parts => Self::whole(format!("exists({self})"), Kind::Boolean),
            Kind::Text | Kind::Number => Self::whole(format!("boolean({self})"), Kind::Boolean),
        }
    }

    /// For a place that takes a value for true or false by itself, as it does not a map.
    pub fn to_test(&self) -> Self {
        if self.kind == Kind::Parts { self.to_boolean() } else { self.clone() }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A string on one line.
pub(super) fn literal(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escaped = |c: char| match c {
        '&' => "&amp;".into(),
        _ if c == quote => format!("{c}{c}"),
        _ if c.is_control() || (c.is_whitespace() && c != ' ') => format!("&#x{:X};", c as u32),
        _ => c.to_string(),
    };
    format!("{quote}{}{quote}", allowed_in_xml(text).chars().map(escaped).collect::<String>())
}

pub(super) fn indented(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}

/// `lead` and `rest` on one line if `rest` has but one.
pub(super) fn hanging(lead: &str, rest: &str) -> String {
    if rest.contains('\n') {
        format!("{lead}\n{}", indented(rest))
    } else {
        format!("{lead} {rest}")
    }
}

pub(super) fn flwor(clauses: &[String], result: &str) -> String {
    if clauses.is_empty() {
        result.into()
    } else {
        format!("{}\n{}", clauses.join("\n"), hanging("return", result))
    }
}
