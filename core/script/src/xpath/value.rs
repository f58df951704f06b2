//! XPath's four types, and the conversions between them.

use std::borrow::Cow;

use wrapsmith_page::Region;

/// The value of an expression. Its text may borrow from the expression or from the page.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'t, 'p: 't> {
    /// In document order, each once.
    Nodes(Vec<Region<'p>>),
    Text(Cow<'t, str>),
    Number(f64),
    Boolean(bool),
}

impl<'t, 'p> Value<'t, 'p> {
    /// XPath's `boolean()`.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Nodes(nodes) => !nodes.is_empty(),
            Self::Text(text) => !text.is_empty(),
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Boolean(truth) => *truth,
        }
    }

    /// XPath's `number()`.
    pub fn to_number(&self) -> f64 {
        match self {
            Self::Nodes(nodes) => {
                nodes.first().map_or(f64::NAN, |first| number_in(&first.string_value()))
            }
            Self::Text(text) => number_in(text),
            Self::Number(number) => *number,
            Self::Boolean(truth) => f64::from(*truth),
        }
    }

    /// XPath's `string()`.
    pub fn into_text(self) -> Cow<'t, str> {
        match self {
            Self::Nodes(nodes) => {
                nodes.first().map(|first| first.string_value()).unwrap_or_default()
            }
            Self::Text(text) => text,
            Self::Number(f64::INFINITY) => "Infinity".into(),
            Self::Number(f64::NEG_INFINITY) => "-Infinity".into(),
            // Adding zero turns -0 into 0. Rust, like XPath, writes the fewest digits and no exponent.
            Self::Number(number) => (number + 0.0).to_string().into(),
            Self::Boolean(truth) => if truth { "true" } else { "false" }.into(),
        }
    }
}

impl<'p> Value<'_, 'p> {
    pub(crate) fn into_owned<'t>(self) -> Value<'t, 'p> {
        match self {
            Self::Nodes(nodes) => Value::Nodes(nodes),
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Number(number) => Value::Number(number),
            Self::Boolean(truth) => Value::Boolean(truth),
        }
    }
}

pub(super) const XML_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// XPath knows no plus sign, exponent or spelt-out infinity, which Rust would all accept.
pub(super) fn number_in(text: &str) -> f64 {
    let text = text.trim_matches(XML_SPACE);
    let is_plain = text
        .strip_prefix('-')
        .unwrap_or(text)
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.');
    text.parse().ok().filter(|_| is_plain).unwrap_or(f64::NAN)
}
