//! A value, and where on the page it came from.

use std::ops::Range;

use wrapsmith_page::Region;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<'p> {
    pub text: String,
    /// None for a constant, and for text that XPath computed.
    pub region: Option<Region<'p>>,
    /// The bytes of `region.value()` that a filter kept, if it kept only a part.
    pub span: Option<Range<usize>>,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The text stands on the page letter for letter.
    Verbatim,
    Computed,
    Constant,
}

impl<'p> Found<'p> {
    pub(crate) fn on_page(region: Region<'p>) -> Self {
        Self { text: region.value(), region: Some(region), span: None, origin: Origin::Verbatim }
    }

    pub(super) fn computed(text: &str) -> Self {
        Self { text: text.trim().to_owned(), region: None, span: None, origin: Origin::Computed }
    }

    pub(super) fn constant(text: String) -> Self {
        Self { text, region: None, span: None, origin: Origin::Constant }
    }

    /// A range of the text without its outer blanks, unless that leaves nothing.
    pub(super) fn part(&self, range: Range<usize>) -> Option<Self> {
        let rest = self.text[range.clone()].trim_start();
        let text = rest.trim_end();
        let start = self.span.as_ref().map_or(0, |span| span.start) + range.end - rest.len();
        let is_narrower = self.origin == Origin::Verbatim && text.len() < self.text.len();
        let span = if is_narrower { Some(start..start + text.len()) } else { self.span.clone() };
        (!text.is_empty()).then(|| Self { text: text.to_owned(), span, ..*self })
    }

    pub(super) fn rewrite(&mut self, text: String) {
        self.text = text;
        if self.origin == Origin::Verbatim {
            self.origin = Origin::Computed;
        }
    }
}
