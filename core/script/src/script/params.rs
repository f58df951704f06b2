//! The values given for a script's parameters.

use std::collections::BTreeMap;

use thiserror::Error;

use super::tree::Param;

/// Values by name, as given with `--param`. Defaults need not be among them.
pub type Params = BTreeMap<String, String>;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ParamError {
    #[error("the wrapper has no parameter `{name}`; {hint}")]
    Unknown { name: String, hint: String },
    #[error("the parameter `{name}` has no default; give it a value, as with --param {name}=VALUE")]
    Missing { name: String },
    #[error(
        "the parameter `{name}` cannot be \"{value}\": that would lead away from the place that `start` names"
    )]
    LeadsAway { name: String, value: String },
    #[error("`start` gives \"{address}\", which is not a web address: {cause}")]
    BadAddress { address: String, cause: url::ParseError },
}

pub(crate) fn value_of<'a>(
    name: &str,
    declared: &'a [Param],
    given: &'a Params,
) -> Result<&'a str, ParamError> {
    let default = || declared.iter().find(|param| param.name == name)?.default.as_ref();
    given
        .get(name)
        .or_else(default)
        .map(String::as_str)
        .ok_or_else(|| ParamError::Missing { name: name.to_owned() })
}
