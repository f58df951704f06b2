//! A rule's text taken apart, so that one part can be replaced and the others kept as written.

use std::fmt;

use super::RuleBody;
use super::filter::{Action, Filter};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleParts {
    /// The alternatives, which `else` parts.
    pub sources: Vec<SourceParts>,
    /// The label, with its quotes.
    pub annotation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceParts {
    pub path: String,
    /// The first filters, as far as they only pick a part of the page's text.
    pub cuts: Vec<String>,
    /// The filters after those, such as `number`.
    pub conversions: Vec<String>,
    /// Whether a conversion makes one value of many.
    pub joins: bool,
}

impl RuleParts {
    pub fn parse(body: &str) -> Result<Self, Diagnostic> {
        let RuleBody { sources, annotation, .. } = RuleBody::parse(body)?;
        let texts = |filters: &[Filter]| {
            filters.iter().map(|filter| body[filter.span.clone()].to_owned()).collect()
        };
        let is_cut =
            |filter: &&Filter| matches!(filter.action, Action::Match(_) | Action::Split(_));
        let sources = sources.iter().map(|source| {
            let (cuts, rest) =
                source.filters.split_at(source.filters.iter().take_while(is_cut).count());
            SourceParts {
                path: body[source.expr.span.clone()].to_owned(),
                cuts: texts(cuts),
                conversions: texts(rest),
                joins: rest.iter().any(|filter| matches!(filter.action, Action::Join(_))),
            }
        });
        Ok(Self {
            sources: sources.collect(),
            annotation: annotation.map(|annotation| body[annotation.span].to_owned()),
        })
    }
}

impl fmt::Display for RuleParts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, source) in self.sources.iter().enumerate() {
            write!(f, "{}{}", if at == 0 { "" } else { " else " }, source.path)?;
            for filter in source.cuts.iter().chain(&source.conversions) {
                write!(f, " => {filter}")?;
            }
        }
        self.annotation.iter().try_for_each(|label| write!(f, " annotation {label}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_comes_apart_and_together_again() {
        let body =
            r#"(a | b) => match('x') => number else (.//p)[1] => join(', ') annotation "P:""#;
        let parts = RuleParts::parse(body).unwrap();
        assert_eq!(parts.sources[0].cuts, ["match('x')"]);
        assert_eq!(parts.sources[0].conversions, ["number"]);
        assert!(parts.sources[1].joins);
        assert_eq!(parts.to_string(), body);
    }
}
