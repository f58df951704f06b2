//! A few of the pages that a script's `follow`s lead to, as samples.

use wrapsmith_fetch::Fetcher;
use wrapsmith_learn::spread;
use wrapsmith_script::{ErrandKind, FollowId, Params, Program, Visit};

use super::{Project, Sample};
use crate::Error;

impl Project {
    /// Gets up to `most` of the pages that one `follow` leads to from `pages`, spread evenly over their links.
    pub(crate) fn pages_behind(
        &self,
        pages: &[Sample],
        follow: &FollowId,
        fetcher: &Fetcher,
        most: usize,
    ) -> Vec<Result<Sample, Error>> {
        let links = self.links_of(pages, follow);
        let get = |(from, link): &(&Sample, String)| {
            let page = self.page_behind(fetcher, (from, from.source.as_ref()?), link, Some(follow));
            Some(page.map(|it| Sample { followed: Some(follow.clone()), requested: None, ..it }))
        };
        spread(&links, most).filter_map(get).collect()
    }

    fn links_of<'s>(&self, pages: &'s [Sample], follow: &FollowId) -> Vec<(&'s Sample, String)> {
        let Ok(program) = Program::compile(&self.script, &self.schema) else { return Vec::new() };
        let is_own = |errand: usize| matches!(&program.errands()[errand].kind, ErrandKind::Follow(id) if id == follow);
        let links_on = |sample: &'s Sample| {
            let visit = Visit {
                errand: sample.followed().and_then(|id| program.errand_of(id)),
                ..Visit::default()
            };
            let requests = program.read(&sample.page, &Params::new(), &visit).requests.into_iter();
            requests.filter(|it| is_own(it.errand)).filter_map(move |it| Some((sample, it.link?)))
        };
        let mut seen = std::collections::HashSet::new();
        pages.iter().flat_map(links_on).filter(|(_, link)| seen.insert(link.clone())).collect()
    }
}
