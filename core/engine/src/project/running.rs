//! Running a project as it stands, saved or not.

use wrapsmith_fetch::Fetcher;
use wrapsmith_learn::Profile;
use wrapsmith_page::Page;
use wrapsmith_script::{FollowId, Params};

use super::{Preview, Project, Sample};
use crate::{Error, Wrapper, access::Access};

impl Project {
    /// What `wrapsmith run` would open if the project were saved, profile and all.
    pub fn runnable(&self) -> Result<Wrapper, Error> {
        self.unlinked(self.profile())?.linked()
    }

    /// The script as it stands, without a profile.
    pub(super) fn wrapper(&self) -> Result<Wrapper, Error> {
        self.unlinked(None)?.linked()
    }

    pub(crate) fn unlinked(&self, profile: Option<Profile>) -> Result<Wrapper, Error> {
        Wrapper::unlinked(
            self.script.clone(),
            self.schema.clone(),
            profile,
            self.script_file.clone(),
        )
    }

    /// The first page that a remembering fetcher has got whose output, as a page of this kind, is `wanted`.
    pub fn page_giving(
        &self,
        fetcher: &Fetcher,
        kind: Option<&FollowId>,
        wanted: impl Fn(&Preview) -> bool,
    ) -> Result<Option<Sample>, Error> {
        let Some(at) = self.samples.iter().position(|it| it.followed() == kind) else {
            return Ok(None);
        };
        let (mut trial, params) = (self.clone(), Params::new());
        let access = Access::new(fetcher, &self.script, &params);
        let access = kind.map_or(access, |_| access.linked(self.script.steps(kind)));
        let found = fetcher.remembered().into_iter().find(|target| {
            let page = access
                .get(target, true)
                .ok()
                .and_then(|it| Page::parse(&it.bytes, &it.origin).ok());
            page.is_some_and(|page| {
                trial.samples[at].page = page.into();
                trial.preview(at).is_ok_and(|preview| wanted(&preview))
            })
        });
        found.map(|target| Sample::reach(access, &target, None)).transpose()
    }
}
