use std::{cmp::Ordering, fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::is_name;

/// The way from the root to a field: `hotels/hotel/name`, `hotels/@city` or `hotels/hotel/price/#text`.
///
/// Paths sort step by step, so a parent comes directly before its descendants.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FieldPath(Arc<str>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not the path of a field, such as hotels/hotel/name")]
pub struct InvalidPath(String);

impl FieldPath {
    /// The name of the field that holds the text of an element with attributes or children.
    pub const TEXT: &'static str = "#text";

    pub fn root(name: &str) -> Self {
        Self(name.into())
    }

    /// `name` is an element's name, `@` and an attribute's name, or [`Self::TEXT`].
    pub fn child(&self, name: &str) -> Self {
        Self(format!("{self}/{name}").into())
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.rsplit_once('/').map(|(parent, _)| Self(parent.into()))
    }

    /// The last step, with the `@` of an attribute.
    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// The last step without `@`. [`Field::key`](crate::Field::key) also settles clashes between keys.
    pub fn key(&self) -> &str {
        self.name().trim_start_matches('@')
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.split('/')
    }

    /// Whether this is `other` or lies within it.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.strip_prefix(&*other.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Ord for FieldPath {
    fn cmp(&self, other: &Self) -> Ordering {
        self.steps().cmp(other.steps())
    }
}

impl PartialOrd for FieldPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl FromStr for FieldPath {
    type Err = InvalidPath;

    fn from_str(text: &str) -> Result<Self, InvalidPath> {
        let valid = match text.rsplit_once('/') {
            None => is_name(text),
            Some((parents, last)) => {
                parents.split('/').all(is_name)
                    && (last == Self::TEXT || is_name(last.strip_prefix('@').unwrap_or(last)))
            }
        };
        if valid { Ok(Self(text.into())) } else { Err(InvalidPath(text.into())) }
    }
}

impl TryFrom<String> for FieldPath {
    type Error = InvalidPath;

    fn try_from(text: String) -> Result<Self, InvalidPath> {
        text.parse()
    }
}
