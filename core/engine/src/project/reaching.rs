//! Samples as a run would get them: logged in, through the forms, and rendered.

use std::num::NonZeroUsize;

use wrapsmith_fetch::{Fetcher, Source, Target, are_kin};
use wrapsmith_page::{Page, Url};
use wrapsmith_script::{FollowId, Params, Start, Steps};

use super::{Project, Sample, browsing::Undrawn, sample::read};
use crate::{Error, Wrapper, access::Access};

impl Wrapper {
    /// The page that a run would read for `source`.
    pub fn fetch_page(
        &self,
        fetcher: &Fetcher,
        source: &Source,
        base: Option<&Url>,
        params: &Params,
    ) -> Result<Page, Error> {
        let got = Access::new(fetcher, &self.script, params)
            .get(&Target::named(source.clone(), base), true);
        read(&mut got.map_err(Error::fetching(source))?, source, base).map(|(_, page)| page)
    }

    /// As [`Self::fetch_page`], with its stylesheets and pictures.
    pub fn fetch_sample(
        &self,
        fetcher: &Fetcher,
        source: &Source,
        base: Option<&Url>,
        params: &Params,
    ) -> Result<Sample, Error> {
        Sample::named(Access::new(fetcher, &self.script, params), source, base)
    }
}

impl Project {
    /// As [`Wrapper::fetch_sample`].
    pub fn fetch_sample(
        &self,
        fetcher: &Fetcher,
        source: &Source,
        base: Option<&Url>,
        params: &Params,
    ) -> Result<Sample, Error> {
        Sample::named(Access::new(fetcher, &self.script, params), source, base)
    }

    /// A page that the author has named: one of the script's own site as a run would get it, and any other plainly.
    pub fn open_sample(&self, source: &Source) -> Result<Sample, Error> {
        let params = Params::new();
        match (source, self.script.start(&params)) {
            (Source::Address(address), Ok(Some(Start::Web(start)))) if are_kin(address, &start) => {
                self.fetch_sample(&Fetcher::browsing(), source, None, &params)
            }
            _ => Sample::fetch(source),
        }
    }

    /// Gets the page behind a link of `from`, for a `follow` or for one that is yet to be made. Where a link may lead
    /// depends on where `own`, the source of `from`, really is.
    pub(super) fn page_behind(
        &self,
        fetcher: &Fetcher,
        (from, own): (&Sample, &Source),
        link: &str,
        follow: Option<&FollowId>,
    ) -> Result<Sample, Error> {
        let params = Params::new();
        let access = Access::new(fetcher, &self.script, &params);
        let here = Target::named(own.clone(), from.origin.address.as_ref());
        let to_here =
            from.followed().map_or(access, |id| access.linked(self.script.steps(Some(id))));
        let to_here = to_here.up_to(Some(NonZeroUsize::MIN));
        let landing = to_here.get(&here, true).map_err(Error::fetching(own))?.landing;
        let refusal = |cause| Error::Fetch { page: landing.ticket.veil().cover_text(link), cause };
        let target = here.follow(&landing, link).map_err(refusal)?;
        let get = |steps| Sample::reach(access.linked(steps), &target, None);
        if let Some(id) = follow {
            return get(self.script.steps(Some(id)));
        }
        // A site that draws its lists may draw these pages too. What the author clicks will tell.
        let plain = get(Steps::PLAIN)?;
        let drawn = to_here.steps.is_rendered().then(|| get(Steps::RENDERED).ok()).flatten();
        let undrawn = Some(Undrawn { page: plain.page.clone(), steps: Vec::new() }.into());
        Ok(drawn.map_or(plain, |drawn| Sample { undrawn, ..drawn }))
    }
}

impl Sample {
    fn named(access: Access<'_>, source: &Source, base: Option<&Url>) -> Result<Self, Error> {
        Self::reach(access, &Target::named(source.clone(), base), base)
    }

    pub(super) fn reach(
        access: Access<'_>,
        target: &Target,
        base: Option<&Url>,
    ) -> Result<Self, Error> {
        let document = access.get(target, true).map_err(Error::fetching(target.source()))?;
        Self::of(access.fetcher, target.source(), document, base)
    }
}
