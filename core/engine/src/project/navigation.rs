//! `next` and `follow`, set up by clicks.

use std::num::NonZeroUsize;

use wrapsmith_fetch::{Fetcher, Source};
use wrapsmith_learn::{Mark, MarkKind, Spot, link_around, next_rule};
use wrapsmith_page::{Node, NodeId, Page};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{FollowId, Params, RuleBody};

use super::{Project, Sample};
use crate::{
    Error, Extraction,
    extraction::Checker,
    tour::{Delivery, LinkLimits, Tour},
};

/// The rule of a new `follow` until it is learned.
const ANY_LINK: &str = ".//a/@href";

/// What a short run from the first sample gives.
#[derive(Debug)]
pub struct SitePreview {
    /// `None` if the first page could not be read.
    pub extraction: Option<Extraction>,
    /// Read or tried, the followed ones too.
    pub pages: usize,
    pub unread: Vec<Error>,
}

impl Project {
    /// Where the link leads that a node of a sample is, lies in or holds.
    pub fn link_at(&self, sample: usize, node: NodeId) -> Option<String> {
        target_of(self.link(sample, node).ok()?)
    }

    /// Makes a clicked link the way to the next page of the sample's list, and returns the rule.
    pub fn set_next(&mut self, sample: usize, node: NodeId) -> Result<String, Error> {
        let list = self.samples[sample].followed.clone();
        let alike = self.samples.iter().filter(|other| other.followed == list);
        let pages: Vec<&Page> = alike.map(|other| &*other.page).collect();
        let rule = next_rule(self.link(sample, node)?, &pages).ok_or(Error::NoNextRule)?;
        self.script = self.script.with_next(list.as_ref(), &rule).map_err(Error::in_edit)?;
        Ok(rule)
    }

    /// Gets the page that a clicked link leads to, within the bounds that a run keeps. This can take seconds.
    pub fn fetch_linked(&self, sample: usize, node: NodeId) -> Result<Sample, Error> {
        let link = self.link_at(sample, node).ok_or(Error::NoLink)?;
        let from = (&self.samples[sample], &self.source_of(sample)?);
        self.page_behind(&Fetcher::browsing(), from, &link, None)
    }

    /// Adds a `follow` to `block` for a clicked link, and the `page` behind the link as a sample, whose index it
    /// returns. Fields that are marked there are learned inside the `follow`; [`Self::relearn`] learns the link's rule too.
    pub fn follow(
        &mut self,
        sample: usize,
        block: &FieldPath,
        node: NodeId,
        page: Sample,
    ) -> Result<usize, Error> {
        let href = self.link(sample, node)?.attribute_node("href").ok_or(Error::NoLink)?.id();
        let from = self.samples[sample].followed.as_ref();
        let added = self.script.with_new_follow(&self.schema, from, block, ANY_LINK);
        let (script, id) = added.map_err(Error::in_edit)?;
        self.renumber_follows(block, |nth| Some(nth + usize::from(nth >= id.nth)));
        self.script = script;
        self.learned.insert(id.link_field(), ANY_LINK.into());
        let spot = Spot { node: href, span: None };
        self.add_mark(
            sample,
            Mark { field: id.link_field(), kind: MarkKind::Value, spot, example: Vec::new() },
        );
        Ok(self.add_followed_sample(&id, page))
    }

    /// Adds one more of the pages that a `follow` leads to, and returns its index.
    pub fn add_followed_sample(&mut self, follow: &FollowId, page: Sample) -> usize {
        self.add_sample(Sample { followed: Some(follow.clone()), requested: None, ..page })
    }

    /// Removes a `follow` with all that is inside it, and its samples. Later samples move down.
    pub fn remove_follow(&mut self, follow: &FollowId) {
        let script = self.script.without_follow(follow);
        let count =
            |follows: Vec<FollowId>| follows.iter().filter(|it| it.block == follow.block).count();
        let gone = follow.nth..follow.nth + count(self.script.follows()) - count(script.follows());
        self.renumber_follows(&follow.block, |nth| match nth {
            _ if gone.contains(&nth) => None,
            _ if nth < gone.start => Some(nth),
            _ => Some(nth - gone.len()),
        });
        let follows = script.follows();
        self.samples.retain(|it| it.followed.as_ref().is_none_or(|id| follows.contains(id)));
        self.learned.retain(|field, _| script.rule(field).is_some());
        self.script = script;
    }

    /// Whether a field can be read on a sample: a followed page fills only the block that its `follow` stands in.
    pub fn can_mark(&self, sample: usize, field: &FieldPath) -> bool {
        is_read_on(self.samples[sample].followed.as_ref(), field)
    }

    /// Runs the wrapper from the first sample's page as it is now, on at most `max_pages` pages of each list and
    /// those that they link to. This can take a minute.
    pub fn preview_site(
        &self,
        fetcher: &Fetcher,
        max_pages: NonZeroUsize,
        max_links: Option<LinkLimits>,
    ) -> Result<SitePreview, Error> {
        let (wrapper, params) = (&self.wrapper()?, &Params::new());
        let first = self.samples.iter().position(|sample| sample.followed.is_none());
        let start = first.map_or_else(|| wrapper.start(params), |first| self.source_of(first))?;
        let max_pages = Some(max_pages);
        let tour = Tour {
            wrapper,
            fetcher,
            params,
            own_params: &[],
            linked: None,
            given: None,
            base: None,
            max_pages,
            max_links,
            journal: None,
            joins_lists: true,
        };
        let mut list = None;
        let findings = tour.run(
            &[start],
            |_, list| list,
            |delivery| {
                if let Delivery::Page(_, pages) = delivery {
                    list = Some(pages);
                }
                Ok(())
            },
        )?;
        let list = list.unwrap_or_default();
        let extraction = list.outcome.map(|mut outcome| {
            wrapper.program.finish(&mut outcome);
            let mut extraction =
                Checker::new(&self.schema, &wrapper.program, params).check(outcome);
            extraction.drop_repeats(&wrapper.program, &mut Default::default());
            extraction.findings.extend(findings);
            extraction
        });
        Ok(SitePreview {
            extraction,
            pages: list.pages,
            unread: list.unread.into_iter().map(Error::from).collect(),
        })
    }

    /// A project does not record where on the disk its samples came from, but its `start` may say.
    pub(super) fn source_of(&self, sample: usize) -> Result<Source, Error> {
        let Sample { source, origin, .. } = &self.samples[sample];
        // The results of a search are had through its form.
        let is_found = self.script.submits() && self.samples[sample].followed.is_none();
        let recorded = origin.address.clone().filter(|_| !is_found).map(Source::Address);
        let known = source.clone().or(recorded);
        known.map_or_else(|| self.wrapper()?.start(&Params::new()), Ok)
    }

    fn link(&self, sample: usize, node: NodeId) -> Result<Node<'_>, Error> {
        let link = self.samples[sample].page.node(node).and_then(link_around);
        link.filter(|link| target_of(*link).is_some()).ok_or(Error::NoLink)
    }

    /// Keeps samples, marks and learned rules with the follows of a block while those change places or go.
    fn renumber_follows(&mut self, block: &FieldPath, new_place: impl Fn(usize) -> Option<usize>) {
        let moved = |id: FollowId| match id.block == *block {
            true => new_place(id.nth).map(|nth| FollowId { nth, ..id }),
            false => Some(id),
        };
        let renamed = |field: FieldPath| match self.script.follow_by_link(&field) {
            Some(id) => moved(id).map(|id| id.link_field()),
            None => Some(field),
        };
        let learned = std::mem::take(&mut self.learned).into_iter();
        self.learned = learned.filter_map(|(field, rule)| Some((renamed(field)?, rule))).collect();
        self.samples.retain_mut(|sample| {
            sample
                .marks
                .retain_mut(|mark| renamed(mark.field.clone()).map(|it| mark.field = it).is_some());
            let Some(id) = sample.followed.take() else { return true };
            sample.followed = moved(id);
            sample.followed.is_some()
        });
    }
}

fn target_of(link: Node<'_>) -> Option<String> {
    RuleBody::parse("@href").ok()?.links_in(link.region()).pop()
}

/// Whether a field lies within the block that a `follow` fills. On the first page all do.
pub(super) fn is_read_on(page: Option<&FollowId>, field: &FieldPath) -> bool {
    page.is_none_or(|id| field.starts_with(&id.block) && *field != id.block)
}

/// Whether two fields, marked on different kinds of page, would have to be one element.
pub(super) fn clash(
    (one, its_page): (&FieldPath, Option<&FollowId>),
    (other, other_page): (&FieldPath, Option<&FollowId>),
) -> bool {
    let depth = its_page.into_iter().chain(other_page).map(|id| id.block.steps().count()).max();
    let top = |field: &FieldPath| {
        field.steps().take(depth.unwrap_or(0) + 1).map(str::to_owned).collect::<Vec<_>>()
    };
    its_page != other_page && top(one) == top(other)
}
