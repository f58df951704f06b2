use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use wrapsmith_fetch::{Fetcher, Source, Target, WebArchive};
use wrapsmith_script::{Params, counted};

use super::{
    captures::{CaptureChoice, Selection},
    listing::Listing,
};
use crate::{Error, Wrapper};

/// The pages of a run, in order.
#[derive(Debug, Default)]
pub struct Pages {
    pub sources: Vec<Source>,
    /// Files in the folders that are not named as pages are.
    pub skipped: Vec<PathBuf>,
    /// Whether several pages were asked for. A folder or an archive always counts as several, so that the output has
    /// the same shape however many it holds today.
    pub(crate) is_several: bool,
    /// In a run for each row of a table, all the parameters of each source. Otherwise empty.
    pub(crate) own_params: Vec<Arc<Params>>,
    /// Set if the one page was not named by the user, but stood in a link.
    pub(crate) linked: Option<Target>,
    /// If pages come from an archive, one for each row of a table. They all have the same archive.
    pub(crate) selections: Vec<Selection>,
}

impl Pages {
    /// Puts the pages of each folder and its subfolders in its place, with `2.html` before `10.html`. Web archives give
    /// the latest capture of each page.
    pub fn list(sources: Vec<Source>) -> Result<Self, Error> {
        Listing::of(sources)?.pages(&CaptureChoice::default(), None)
    }

    /// As [`Self::list`], but of web archives only the chosen captures that `wrapper` starts on.
    pub fn list_for(
        wrapper: &Wrapper,
        params: &Params,
        sources: Vec<Source>,
        choice: &CaptureChoice,
    ) -> Result<Self, Error> {
        Listing::of(sources)?.pages(choice, Some((wrapper, params)))
    }

    /// The WARC files among `paths` and in their folders, as one.
    pub fn archive_of(paths: &[PathBuf]) -> Result<Arc<WebArchive>, Error> {
        Listing::of(paths.iter().cloned().map(Source::File).collect())?
            .archive
            .ok_or(Error::NoArchive)
    }

    /// The page that a link from `start` leads to, within the bounds of a `follow`. This reads `start` to find them.
    pub fn behind(start: &Source, link: &str, fetcher: &Fetcher) -> Result<Self, Error> {
        let from = Target::named(start.clone(), None);
        let landing = fetcher.get(&from).map_err(Error::fetching(start))?.landing;
        let refused = |cause| Error::Fetch { page: link.into(), cause };
        let target = from.follow(&landing, link).map_err(refused)?;
        let source = target.source().clone();
        Ok(Self { linked: Some(target), ..Self::one(source) })
    }

    /// What a user should know of the files that were `skipped` for all of `pages`.
    pub fn skipped_note<'p>(pages: impl IntoIterator<Item = &'p Self>) -> Option<String> {
        let skipped: Vec<_> = pages.into_iter().flat_map(|it| &it.skipped).collect();
        let (first, count) = (skipped.first()?.display(), counted(skipped.len(), "file"));
        Some(format!("skipped {count} without a page's extension, such as {first}"))
    }

    /// The files that the pages are read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let archived = self.archive().into_iter().flat_map(WebArchive::files);
        self.sources.iter().filter_map(Source::as_file).chain(archived)
    }

    /// One page as it is: no folder, and no archive.
    pub fn one(source: Source) -> Self {
        Self { sources: vec![source], ..Self::default() }
    }

    pub(crate) fn archive(&self) -> Option<&WebArchive> {
        self.selections.first().map(|it| &*it.archive)
    }

    /// Whether they may be the same pages at several times.
    pub(crate) fn span_time(&self) -> bool {
        self.selections.iter().any(|it| it.choice.is_every)
    }

    pub(crate) fn append(&mut self, mut pages: Self, params: Params) {
        self.is_several |= pages.is_several || !self.sources.is_empty();
        self.sources.append(&mut pages.sources);
        self.skipped.append(&mut pages.skipped);
        self.selections.append(&mut pages.selections);
        self.own_params.resize(self.sources.len(), params.into());
    }
}
