//! What a crawl is after. It is kept in the store, where each worker finds it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use wrapsmith_engine::Wrapper;
use wrapsmith_script::Params;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Address, Error, Glob, perimeter::Perimeter};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub(crate) name: String,
    pub(crate) members: Vec<Member>,
    pub(crate) perimeter: Perimeter,
    mixed: Vec<Glob>,
    raises: Vec<Raise>,
}

/// One of a crawl's wrappers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    /// As it is exported.
    text: String,
    pub params: Params,
    /// The pages that are meant for it. With none, those that it fits.
    pub(crate) pages: Vec<Glob>,
    /// Changes with anything that could change its records.
    pub(crate) edition: u64,
}

/// Pages that count for more than their links say, read from `PATTERN` or `PATTERN=FACTOR`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Raise {
    pages: Glob,
    factor: f64,
}

/// Which pages a crawl may fetch, and which it must.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub within: Vec<Glob>,
    pub except: Vec<Glob>,
    /// Pages of many kinds, of which only those count that a wrapper clearly fits.
    pub mixed: Vec<Glob>,
    pub raises: Vec<Raise>,
}

impl Plan {
    pub fn new(name: String, members: Vec<Member>, starts: &[Address], scope: Scope) -> Self {
        let Scope { within, except, mixed, raises } = scope;
        Self { name, members, perimeter: Perimeter::new(starts, within, except), mixed, raises }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The one that was made of this wrapper as it is now, and has the same value for each of these parameters.
    pub fn member_for(&self, wrapper: &Wrapper, params: &Params) -> Option<&Member> {
        let text = wrapper.exported().ok()?;
        let member = self.members.iter().find(|member| member.text == text)?;
        let default =
            |name: &str| wrapper.params().iter().find(|it| it.name == name)?.default.as_ref();
        let agrees =
            |(name, value): (&String, _)| member.params.get(name).or(default(name)) == Some(value);
        params.iter().all(agrees).then_some(member)
    }

    pub(crate) fn member(&self, edition: u64) -> Option<&Member> {
        self.members.iter().find(|member| member.edition == edition)
    }

    /// A page's key in the store, which other crawls share.
    pub(crate) fn id_of(&self, address: &Address) -> u64 {
        xxh3_64_with_seed(&address.identity(), crawl_id(&self.name))
    }

    pub(crate) fn is_mixed(&self, address: &Address) -> bool {
        self.mixed.iter().any(|glob| glob.matches(address))
    }

    /// `None` unless the author has raised the page.
    pub(crate) fn raise_of(&self, address: &Address) -> Option<f64> {
        let raises = self.raises.iter().filter(|raise| raise.pages.matches(address));
        raises.map(|raise| raise.factor).reduce(f64::max)
    }
}

pub(crate) fn crawl_id(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

/// The same on every machine and in every version.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    xxh3_64(&serde_json::to_vec(value).expect("every key is a string"))
}

impl Member {
    /// Its text and its parameters are stored, so it must hold no password or key.
    pub fn new(
        name: String,
        wrapper: &Wrapper,
        params: Params,
        pages: Vec<Glob>,
    ) -> Result<Self, Error> {
        wrapper.check_params(&params)?;
        if let Some(what) = wrapper.credential(&params) {
            return Err(Error::Credential { wrapper: name, what });
        }
        let text = wrapper.exported()?;
        Ok(Self { edition: digest(&(&text, &params, &pages)), name, text, params, pages })
    }

    pub fn wrapper(&self) -> Result<Wrapper, Error> {
        Ok(Wrapper::from_exported(&self.text, &self.name)?)
    }

    /// `None` if the author has not said which pages are meant for it.
    pub(crate) fn is_meant_for(&self, address: &Address) -> Option<bool> {
        (!self.pages.is_empty()).then(|| self.pages.iter().any(|glob| glob.matches(address)))
    }
}

impl FromStr for Raise {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const USUAL: f64 = 10.0;
        let ends_in_a_name =
            |pages: &str| pages.rsplit('=').next().is_some_and(|end| end.contains(['?', '&']));
        let parts = text.rsplit_once('=').filter(|(pages, _)| !ends_in_a_name(pages));
        let (pages, factor) =
            parts.map_or((text, Ok(USUAL)), |(pages, factor)| (pages, factor.parse()));
        let factor = factor.ok().filter(|factor| (1.0..=1e9).contains(factor));
        Ok(Self {
            pages: pages.parse()?,
            factor: factor.ok_or("the factor after = is a number from 1 up")?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_factor_is_told_from_the_value_of_a_parameter() {
        let read =
            |text: &str| text.parse::<Raise>().map(|it| (String::from(it.pages), it.factor)).ok();
        assert_eq!(read("/tea/=2.5"), Some(("/tea/".into(), 2.5)));
        assert_eq!(read("/item?id=7"), Some(("/item?id=7".into(), 10.0)));
        assert_eq!(read("/item?id=7=50"), Some(("/item?id=7".into(), 50.0)));
        assert_eq!(read("/tea/=0"), None);
    }
}
