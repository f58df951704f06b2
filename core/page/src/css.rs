//! CSS selectors: parsed by scraper, matched against our tree.

use html5ever::Namespace as NamespaceUrl;
use scraper::error::SelectorErrorKind;
use scraper::selector::{CssLocalName, CssString, NonTSPseudoClass, Parser, PseudoElement, Simple};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{self, ElementSelectorFlags, MatchingContext};
use selectors::parser::{ParseRelative, SelectorList};
use selectors::{Element, OpaqueElement};

use crate::{Namespace, Node, NodeKind, Region};

/// Parsing and matching recurse once for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 1000;
const MAX_SELECTOR_BRACKETS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CssError {
    #[error("this is not a CSS selector: {0}")]
    Syntax(String),
    #[error(
        "a CSS selector may have at most {MAX_SELECTOR_BYTES} characters and {MAX_SELECTOR_BRACKETS} brackets"
    )]
    TooLong,
}

#[derive(Clone, Debug)]
pub struct CssSelector(SelectorList<Simple>);

impl CssSelector {
    pub fn parse(selector: &str) -> Result<Self, CssError> {
        if selector.len() > MAX_SELECTOR_BYTES
            || selector.matches('(').count() > MAX_SELECTOR_BRACKETS
        {
            return Err(CssError::TooLong);
        }
        let list =
            SelectorList::parse(&Parser, &mut cssparser::Parser::new(selector), ParseRelative::No);
        list.map(Self).map_err(|error| match SelectorErrorKind::from(error) {
            // scraper words this kind as a bug of its own, though it is the author's mistake.
            SelectorErrorKind::UnexpectedSelectorParseError(kind) => {
                CssError::Syntax(format!("{kind:?}"))
            }
            kind => CssError::Syntax(kind.to_string()),
        })
    }
}

impl<'p> Region<'p> {
    /// The elements inside this region that match, in document order. `:scope` is the region.
    pub fn select(self, selector: &CssSelector) -> Vec<Self> {
        let mut caches = matching::SelectorCaches::default();
        let mut context = MatchingContext::new(
            matching::MatchingMode::Normal,
            None,
            &mut caches,
            matching::QuirksMode::NoQuirks,
            matching::NeedsSelectorFlags::No,
            matching::MatchingForInvalidation::No,
        );
        let scope = self.as_node().or(self.first().parent()).filter(|node| node.is_element());
        context.scope_element = scope.map(|node| Matched(node).opaque());
        let matches = |region: &Self| {
            let node = region.first();
            node.is_element()
                && matching::matches_selector_list(&selector.0, &Matched(node), &mut context)
        };
        self.descendants().filter(matches).collect()
    }
}

#[derive(Clone, Debug)]
struct Matched<'p>(Node<'p>);

fn first_element<'p>(mut nodes: impl Iterator<Item = Node<'p>>) -> Option<Matched<'p>> {
    nodes.find(|node| node.is_element()).map(Matched)
}

impl Element for Matched<'_> {
    type Impl = Simple;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.0.slot())
    }

    fn parent_element(&self) -> Option<Self> {
        first_element(self.0.ancestors())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        first_element(self.0.preceding_siblings())
    }

    fn next_sibling_element(&self) -> Option<Self> {
        first_element(self.0.following_siblings())
    }

    fn first_element_child(&self) -> Option<Self> {
        first_element(self.0.children())
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.0.namespace() == Namespace::Html
    }

    fn has_local_name(&self, name: &CssLocalName) -> bool {
        *self.0.atom() == name.0
    }

    fn has_namespace(&self, namespace: &NamespaceUrl) -> bool {
        self.0.namespace().uri() == &**namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.0.slot().name == other.0.slot().name
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&NamespaceUrl>,
        name: &CssLocalName,
        operation: &AttrSelectorOperation<&CssString>,
    ) -> bool {
        self.0.attribute(&name.0).is_some_and(|value| operation.eval_str(value))
    }

    fn has_id(&self, id: &CssLocalName, case: CaseSensitivity) -> bool {
        self.0.attribute("id").is_some_and(|own| case.eq(own.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, class: &CssLocalName, case: CaseSensitivity) -> bool {
        self.0.classes().any(|own| case.eq(own.as_bytes(), class.0.as_bytes()))
    }

    fn is_link(&self) -> bool {
        matches!(self.0.name(), "a" | "area") && self.0.attribute("href").is_some()
    }

    fn is_empty(&self) -> bool {
        self.0.children().all(|child| child.kind() == NodeKind::Comment)
    }

    fn is_root(&self) -> bool {
        self.parent_element().is_none()
    }

    // A parsed page has no shadow trees, pseudo-elements or interactive state.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_non_ts_pseudo_class(
        &self,
        _: &NonTSPseudoClass,
        _: &mut MatchingContext<Simple>,
    ) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<Simple>) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &CssLocalName) -> bool {
        false
    }

    fn imported_part(&self, _: &CssLocalName) -> Option<CssLocalName> {
        None
    }

    fn is_part(&self, _: &CssLocalName) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
