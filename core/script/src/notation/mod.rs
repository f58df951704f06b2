//! Paths in the notations of other tools, as rules of ours.

mod dotted;
mod route;
mod scanner;

use wrapsmith_page::CssSelector;

use crate::diagnostic::Diagnostic;
use crate::{RuleBody, literal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// With our own functions and filters, as in a script.
    XPath,
    /// It may end in `::text` or `::attr(name)`, as in Scrapy.
    Css,
    /// Dotted. A step without an index takes every such node.
    Norfolk,
    /// Dotted. A step without an index takes the first.
    W4f,
}

impl Notation {
    /// What `text` looks like. Text that is both CSS and XPath, such as `div.card` or `ul > li`, is CSS.
    pub fn of(text: &str) -> Self {
        let text = text.trim();
        let is_css = Self::Css.translate(text).is_ok();
        match dotted::dialect(text) {
            // `html.no-js body` has a class.
            Some(dialect)
                if !is_css || (!text.contains(' ') && dialect.translate(text).is_ok()) =>
            {
                dialect
            }
            _ if is_css => Self::Css,
            _ if text.contains(['/', '@', '(']) || RuleBody::parse(text).is_ok() => Self::XPath,
            _ => Self::Css,
        }
    }

    /// The body of a rule that takes the same values. A fault's place is in `text`.
    pub fn translate(self, text: &str) -> Result<String, Diagnostic> {
        let rule = match self {
            Self::XPath => return RuleBody::parse(text).map(|_| text.trim().into()),
            Self::Css => css(text)?,
            Self::Norfolk | Self::W4f => dotted::translate(text, self)?,
        };
        let whole = |fault| Diagnostic { span: 0..text.len(), ..fault };
        RuleBody::parse(&rule).map_err(whole).and(Ok(rule))
    }
}

fn css(text: &str) -> Result<String, Diagnostic> {
    let (selector, ending) = match text.trim().rsplit_once("::") {
        Some((selector, "text")) => (selector, "/text()".into()),
        Some((selector, end))
            if let Some(name) = end.strip_prefix("attr(").and_then(|it| it.strip_suffix(')')) =>
        {
            (selector, format!("/@{name}"))
        }
        _ => (text.trim(), String::new()),
    };
    // A blank before the ending takes in what lies deeper.
    let depth = if selector.ends_with(' ') { "/" } else { "" };
    CssSelector::parse(selector)
        .map_err(|fault| Diagnostic::new(0..text.len(), fault.to_string()))?;
    // Our strings have no escapes, and CSS takes either quote.
    let selector = if selector.contains('"') && selector.contains('\'') {
        requoted(selector)
    } else {
        selector.into()
    };
    Ok(format!("css({}){depth}{ending}", literal(selector.trim())))
}

/// The selector with double quotes only.
fn requoted(selector: &str) -> String {
    let mut open = None;
    let rewrite = |c: char| match (c, open) {
        ('"' | '\'', None) => {
            open = Some(c);
            "\"".into()
        }
        ('"' | '\'', Some(quote)) if quote == c => {
            open = None;
            "\"".into()
        }
        ('"' | '\'', _) => format!("\\{:x} ", u32::from(c)),
        _ => c.to_string(),
    };
    selector.chars().map(rewrite).collect()
}
