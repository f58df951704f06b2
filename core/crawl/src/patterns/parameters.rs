//! Learns which parameters leave a page as it is, so that the page is not fetched under each of their values.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Address;

/// So many different pages must come twice before a parameter counts as idle.
const PROOFS: usize = 12;

/// Those of one host, by the stem of a pattern and the parameter's name.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Parameters(BTreeMap<String, BTreeMap<String, Evidence>>);

#[derive(Debug, Serialize, Deserialize)]
enum Evidence {
    /// The content of each page that it left as it was.
    Idle(BTreeSet<u64>),
    /// It has changed a page. That outweighs all else.
    Matters,
}

impl Parameters {
    /// Two addresses gave the same `content`. Returns whether a parameter is idle from now on.
    pub fn note_twins(&mut self, stem: &str, [one, other]: [&Address; 2], content: u64) -> bool {
        let [ones, others] = [one, other].map(|it| it.parameters().collect::<BTreeSet<_>>());
        let differing = || ones.symmetric_difference(&others);
        if one.url().path() != other.url().path()
            || !differing().all(|(_, value)| may_be_idle(value))
        {
            return false;
        }
        let mut is_news = false;
        for (name, _) in differing() {
            if let Evidence::Idle(pages) = self.evidence(stem, name) {
                is_news |= pages.len() < PROOFS && pages.insert(content) && pages.len() == PROOFS;
            }
        }
        is_news
    }

    pub fn note_difference(&mut self, stem: &str, name: &str) {
        *self.evidence(stem, name) = Evidence::Matters;
    }

    /// `None` if the address has no idle parameter.
    pub fn simplify(&self, stem: &str, address: &Address) -> Option<Address> {
        let known = self.0.get(stem)?;
        let is_idle = |name: &str, value: &str| {
            may_be_idle(value)
                && matches!(known.get(name), Some(Evidence::Idle(pages)) if pages.len() == PROOFS)
        };
        address
            .parameters()
            .any(|(name, value)| is_idle(name, value))
            .then(|| address.clone().without(is_idle))
    }

    fn evidence(&mut self, stem: &str, name: &str) -> &mut Evidence {
        let known = self.0.entry(stem.into()).or_default();
        known.entry(name.into()).or_insert(Evidence::Idle(BTreeSet::new()))
    }
}

/// A short number may be that of a page, an item or a variant, which is idle only where there happens to be one.
pub(crate) fn may_be_idle(value: &str) -> bool {
    !(1..10).contains(&value.len()) || !value.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(rest: &str) -> Address {
        format!("https://s.example{rest}").parse().unwrap()
    }

    fn taught(query: &str, content: impl Fn(u64) -> u64) -> Parameters {
        let mut parameters = Parameters::default();
        for page in 0..PROOFS as u64 {
            let twins = [&address(&format!("/{page}")), &address(&format!("/{page}?{query}"))];
            parameters.note_twins("stem", twins, content(page));
        }
        parameters
    }

    #[test]
    fn a_parameter_is_idle_until_it_changes_a_page() {
        let (mut parameters, link) =
            (taught("from=home", |page| page), address("/99?from=mail&size=l"));
        assert_eq!(parameters.simplify("stem", &link), Some(address("/99?size=l")));
        assert_eq!(parameters.simplify("another stem", &link), None);
        parameters.note_difference("stem", "from");
        assert_eq!(parameters.simplify("stem", &link), None);
    }

    #[test]
    fn neither_numbers_nor_one_page_under_many_addresses_prove_anything() {
        assert_eq!(taught("page=2", |page| page).simplify("stem", &address("/9?page=2")), None);
        assert_eq!(taught("name=x", |_| 0).simplify("stem", &address("/9?name=x")), None);
    }
}
