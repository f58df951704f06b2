//! The links of a sample: those that the script takes, and those that look like a way on.

use std::collections::HashSet;

use wrapsmith_fetch::Source;
use wrapsmith_learn::{link_around, onward_link};
use wrapsmith_page::{Node, NodeId, Region};
use wrapsmith_script::{FollowId, RuleBody, Trace};

use super::{Project, Sample};

/// How a run goes on from a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Way {
    Next,
    Follow(FollowId),
}

impl Project {
    /// The links that the script takes from a sample, given the trace of its preview. A rule that reads a variable
    /// shows none.
    pub fn links_taken(&self, sample: usize, trace: &Trace) -> Vec<(NodeId, Way)> {
        let (page, here) = (&self.samples[sample].page, self.samples[sample].followed());
        let whole = || vec![page.root().region()];
        let next = self.script.next_rule(here).map(|rule| (Way::Next, rule, whole()));
        let follows = self.script.follows().into_iter();
        let follows = follows.filter(|id| self.script.page_of(&id.link_field()).as_ref() == here);
        let follows = follows.filter_map(|id| {
            let holders = match here.is_some_and(|here| here.block == id.block) {
                true => whole(),
                false => trace.records(&id.block).filter_map(|it| page.region(it)).collect(),
            };
            Some((Way::Follow(id.clone()), self.script.follow_rule(&id)?, holders))
        });
        let mut taken = Vec::new();
        for (way, rule, holders) in next.into_iter().chain(follows) {
            let Ok(rule) = RuleBody::parse(rule) else { continue };
            let links = holders.into_iter().flat_map(|holder| links_by(&rule, holder));
            taken.extend(links.map(|link| (link, way.clone())));
        }
        taken
    }

    /// Whether a node is, lies in or holds a link that plainly leads to the next page of the list.
    pub fn leads_onward(&self, sample: usize, node: NodeId) -> bool {
        let onward = onward_link(&self.samples[sample].page, None);
        let target = onward.and_then(|link| self.link_at(sample, link.id()));
        target.is_some() && target == self.link_at(sample, node)
    }

    /// To how many pages the links lead that read like the one at a node, as "Details" does in each record.
    pub fn namesake_links(&self, sample: usize, node: NodeId) -> usize {
        let page = &self.samples[sample].page;
        let link = page.node(node).and_then(link_around).filter(|it| it.region().has_text());
        let Some(link) = link else { return 0 };
        let words = |link: Node<'_>| page.text_map().text_of(link.region());
        let alike = page.root().descendants().filter(|it| it.name() == "a");
        let alike = alike.filter(|it| words(*it) == words(link));
        alike.filter_map(|it| it.attribute("href")).collect::<HashSet<_>>().len()
    }
}

impl Sample {
    /// Whether it has just come from the web, and not from a file or a project's folder.
    pub fn is_live(&self) -> bool {
        matches!(self.source, Some(Source::Address(_)))
    }
}

/// One link to each page that a rule leads to from a region.
fn links_by(rule: &RuleBody, holder: Region<'_>) -> Vec<NodeId> {
    let mut targets: HashSet<String> = rule.links_in(holder).into_iter().collect();
    let mut nodes: Vec<_> = holder.descendants().filter_map(Region::as_node).collect();
    nodes.extend(holder.first().self_and_ancestors().find(|it| it.name() == "a"));
    // "Next" stands after the number that leads to the same page.
    let links = nodes.into_iter().rev().filter(|it| it.name() == "a");
    let mut is_taken = |href| targets.remove(&*holder.page().resolve(href));
    let mut links: Vec<_> =
        links.filter(|it| it.attribute("href").is_some_and(&mut is_taken)).map(Node::id).collect();
    links.reverse();
    links
}
