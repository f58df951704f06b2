//! The pages behind a wrapper's `follow`s may have changed along with those that link to them.

use wrapsmith_fetch::Fetcher;
use wrapsmith_script::{FollowId, Params, Program, View, Visit};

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
            for page in self.after.pages_behind(&reached, &follow, fetcher, TRIED) {
                match page {
                    Ok(page) => fetched.push(page),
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
