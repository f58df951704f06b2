//! An element while it is being filled.

use std::sync::Arc;

use wrapsmith_page::{Region, RegionId};
use wrapsmith_schema::{Content, Element};

use super::Request;
use super::plan::{BlockPlan, Plan, Target};
use crate::rule::{Found, Origin};

#[derive(Default)]
pub(super) struct Draft {
    attributes: Vec<(Arc<str>, String)>,
    /// Each with the requests for what lies inside it.
    content: Vec<(Place, Content, Vec<Request>)>,
    /// For the element's own fields.
    pub requests: Vec<Request>,
    /// Something in it came from the page.
    pub has_read: bool,
}

/// The slot in the DTD, then the region on the page, then the byte in its text.
type Place = (usize, Option<RegionId>, usize);

impl Draft {
    pub fn for_block(block: &BlockPlan) -> Self {
        Self { content: Vec::with_capacity(block.members.len()), ..Self::default() }
    }

    /// Content without a region stays behind what came before it.
    fn place(&self, slot: usize, region: Option<Region<'_>>, byte: usize) -> Place {
        let previous = self.content.last().map(|it| it.0).filter(|place| place.0 == slot);
        region.map(|region| (slot, Some(region.id()), byte)).or(previous).unwrap_or((slot, None, 0))
    }

    pub fn add_value(&mut self, plan: &Plan, target: Target, found: Found<'_>) {
        let Found { text, region, span, origin } = found;
        self.has_read |= origin != Origin::Constant;
        let content = match target {
            Target::Attribute => return self.attributes.push((plan.name.clone(), text)),
            Target::OwnText => Content::Text(text),
            Target::Element => Content::Element(Element::with_text(plan.name.clone(), text)),
            Target::EmptyElement => Content::Element(Element::new(plan.name.clone())),
        };
        let place = self.place(plan.slot, region, span.map_or(0, |span| span.start));
        self.content.push((place, content, Vec::new()));
    }

    pub fn add_element(
        &mut self,
        plan: &Plan,
        block: &BlockPlan,
        region: Region<'_>,
        mut inner: Self,
    ) {
        if block.interleaves {
            inner.content.sort_by_key(|it| it.0);
        }
        self.has_read |= inner.has_read || (block.is_constant && block.records.is_some());
        let (mut content, mut requests) = (Vec::with_capacity(inner.content.len()), inner.requests);
        for (index, (_, part, within)) in inner.content.into_iter().enumerate() {
            content.push(part);
            for mut request in within {
                request.at.push(index);
                requests.push(request);
            }
        }
        let element = Element { name: plan.name.clone(), attributes: inner.attributes, content };
        let place = self.place(plan.slot, Some(region), 0);
        self.content.push((place, Content::Element(element), requests));
    }

    /// The element that was added last, with the requests for it.
    pub fn pop(&mut self) -> Option<(Element, Vec<Request>)> {
        match self.content.pop()? {
            (_, Content::Element(element), requests) => Some((element, requests)),
            (_, Content::Text(_), _) => None,
        }
    }
}
