//! The pages behind a wrapper's `follow`s may have changed along with those that link to them.

use wrapsmith_fetch::Fetcher;
use wrapsmith_script::{ErrandKind, FollowId, Params, Program, View, Visit};

use super::Repair;
use crate::{Error, Sample};

/// How many of the pages behind each `follow` are looked at.
const TRIED: usize = 3;

impl Repair {
    /// Gets a few of the pages that the mended links lead to, and repairs again with those that the wrapper does not
    /// fit. This can take seconds. It returns the errors of the pages that could not be read.
    pub fn follow_links(&mut self, fetcher: &Fetcher) -> Result<Vec<Error>, Error> {
        let (mut reached, mut unread) = (self.pages.clone(), Vec::new());
        for follow in self.before.script.follows() {
            let mut fetched = Vec::new();
            for (from, link) in self.links(&reached, &follow).into_iter().take(TRIED) {
                let Some(source) = &from.source else { continue };
                match from.linked_by(fetcher, source, &link) {
                    Ok(page) => fetched.push(Sample {
                        followed: Some(follow.clone()),
                        requested: None,
                        ..page
                    }),
                    Err(error) => unread.push(error),
                }
            }
            if !fetched.iter().all(|page| self.fits(page, &follow)) {
                let mut next = self.clone();
                next.pages.extend(fetched.iter().cloned());
                *self = next.mended_again()?;
            }
            reached.append(&mut fetched);
        }
        Ok(unread)
    }

    fn links<'s>(&self, pages: &'s [Sample], follow: &FollowId) -> Vec<(&'s Sample, String)> {
        let Ok(program) = Program::compile(&self.after.script, &self.after.schema) else {
            return Vec::new();
        };
        let is_own = |errand: usize| matches!(&program.errands()[errand].kind, ErrandKind::Follow(id) if id == follow);
        let links_on = |sample: &'s Sample| {
            let visit = Visit {
                errand: sample.followed().and_then(|id| program.errand_of(id)),
                ..Visit::default()
            };
            let requests = program.read(&sample.page, &Params::new(), &visit).requests.into_iter();
            requests.filter(|it| is_own(it.errand)).filter_map(move |it| Some((sample, it.link?)))
        };
        pages.iter().flat_map(links_on).collect()
    }

    /// Whether the old rules still give output that is valid and like the profile.
    fn fits(&self, sample: &Sample, follow: &FollowId) -> bool {
        let Ok(View { script, schema }) =
            self.before.script.view(&self.before.schema, Some(follow), &[])
        else {
            return true;
        };
        let (Ok(program), Some(profile)) =
            (Program::compile(&script, &schema), self.profile.of_page(Some(follow)))
        else {
            return true;
        };
        let outcome = program.read(&sample.page, &Params::new(), &Visit::default());
        schema.validate(&outcome.root).is_empty()
            && profile.check(&schema, &sample.page, &outcome).is_empty()
    }
}
