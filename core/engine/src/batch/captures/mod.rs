//! Which captures of a web archive a run starts on.

mod notes;
mod trial;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jiff::Timestamp;
use wrapsmith_fetch::{Capture, Content, Source, WebArchive};
use wrapsmith_page::Url;
use wrapsmith_script::Params;

use crate::{Error, Wrapper};

/// Which captures of an archive are wanted. The default is the latest of each page that the wrapper is for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaptureChoice {
    /// Whole addresses, in which `*` stands for any text. With none, the wrapper decides.
    pub only: Vec<String>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// Every capture in the order of time, and not only the latest of each page.
    pub is_every: bool,
}

/// How the pages of a run came out of an archive.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub archive: Arc<WebArchive>,
    pub choice: CaptureChoice,
    /// How many earlier captures of the chosen pages were left out.
    older: usize,
}

/// A wrapper with the parameters that it is run with.
pub(crate) type Reader<'a> = (&'a Wrapper, &'a Params);

impl Selection {
    pub(super) fn make(
        archive: &Arc<WebArchive>,
        choice: &CaptureChoice,
        reader: Option<Reader>,
    ) -> Result<(Self, Vec<Source>), Error> {
        let mut selection = Self { archive: archive.clone(), choice: choice.clone(), older: 0 };
        let captures = match reader.map(|reader| selection.visits(reader)).transpose()?.flatten() {
            Some(mut visits) if !choice.is_every => {
                selection.older = visits.len() - 1;
                visits.split_off(selection.older)
            }
            Some(visits) => visits,
            None => selection.pages(reader),
        };
        if captures.is_empty() {
            return Err(selection.emptiness());
        }
        Ok((selection, captures.into_iter().map(Source::Capture).collect()))
    }

    /// Those of its own start, for a wrapper that finds its pages from there, or whose output depends on which it is.
    fn visits(&self, (wrapper, params): Reader) -> Result<Option<Vec<Capture>>, Error> {
        // A parameter that only names a saved page chooses nothing here, and any page would pass for that one.
        if let Ok(start @ Source::File(_)) = wrapper.start(params)
            && self.choice.only.is_empty()
            && params.keys().any(|name| !wrapper.script.reads_param(name))
        {
            return Err(lacking(&start));
        }
        let has_params = !wrapper.script.params().is_empty();
        let is_bound = (has_params || wrapper.navigates()) && !wrapper.script.submits();
        let Some(start) =
            start_of((wrapper, params)).filter(|_| is_bound && self.choice.only.is_empty())
        else {
            return Ok(None);
        };
        let mut visits = self.archive.visits(&start);
        visits.retain(|visit| self.is_in_time(visit));
        let site = format!("{}/", start.origin().ascii_serialization());
        // Another page of that site would be given parameters that are not its own.
        if visits.is_empty()
            && has_params
            && self.archive.captures().any(|it| it.address().starts_with(&site))
        {
            return Err(lacking(&Source::Address(start)));
        }
        Ok(Some(visits).filter(|it| !it.is_empty()))
    }

    fn pages(&mut self, reader: Option<Reader>) -> Vec<Capture> {
        let mut all = self.candidates(reader);
        let mut wanted = if self.choice.is_every { all.clone() } else { latest(&all) };
        wanted.retain(|it| it.content().is_some() || it.is_failure());
        all.retain(|it| it.content().is_some());
        match reader {
            Some(reader) => trial::narrow(self, reader, &all, &mut wanted),
            None => wanted.retain(|it| it.content().is_some()),
        }
        if !self.choice.is_every {
            let pages: HashSet<_> = wanted.iter().map(Capture::page).collect();
            let taken = wanted.iter().filter(|it| it.content().is_some()).count();
            self.older = all.iter().filter(|it| pages.contains(&it.page())).count() - taken;
            wanted.sort_by(|a, b| alphanumeric_sort::compare_str(a.address(), b.address()));
        }
        wanted
    }

    /// Pages, with the redirects and failures that may have taken their place. The earliest is first.
    fn candidates(&self, reader: Option<Reader>) -> Vec<Capture> {
        let starts =
            reader.and_then(start_of).map(|it| self.archive.visits(&it)).unwrap_or_default();
        let starts: HashSet<_> = starts.iter().map(Capture::page).collect();
        let has_json =
            |it: Capture| it.content() == Some(Content::Json) && starts.contains(&it.page());
        // The JSON beside pages is mostly what their scripts asked for.
        let takes_json = !self.choice.only.is_empty()
            || self.archive.captures().any(has_json)
            || self.archive.captures().all(|it| it.content() != Some(Content::Html));
        let starts_on_form = reader.is_some_and(|(wrapper, _)| {
            wrapper.script.submits() && !wrapper.script.steps(None).is_rendered()
        });
        let is_page = |capture: &Capture| match capture.content() {
            _ if starts.contains(&capture.page()) => !starts_on_form,
            Some(Content::Json) => takes_json,
            Some(Content::Other) => false,
            Some(Content::Html) | None => true,
        };
        let is_chosen = |capture: &Capture| {
            let only = &self.choice.only;
            only.is_empty() || only.iter().any(|pattern| matches(pattern, capture.address()))
        };
        self.archive
            .captures()
            .filter(|it| self.is_in_time(it) && is_page(it) && is_chosen(it))
            .collect()
    }

    fn is_in_time(&self, capture: &Capture) -> bool {
        let CaptureChoice { since, until, .. } = self.choice;
        let second = capture.time().as_second();
        since.is_none_or(|it| it.as_second() <= second)
            && until.is_none_or(|it| second <= it.as_second())
    }

    fn emptiness(&self) -> Error {
        let example = self.archive.captures().find(|it| it.content() == Some(Content::Html));
        match (example, self.archive.damage()) {
            (None, [(path, cause), ..]) => Error::Read { path: path.clone(), cause: cause.clone() },
            (None, []) => Error::Archive("any page".into()),
            (Some(page), _) => {
                Error::Archive(format!("a page as it was asked for; its first is {page}"))
            }
        }
    }
}

fn lacking(start: &Source) -> Error {
    Error::Archive(format!("{start}, where the wrapper starts; --only chooses other pages"))
}

fn start_of((wrapper, params): Reader) -> Option<Url> {
    if let Ok(Source::Address(address)) = wrapper.start(params) { Some(address) } else { None }
}

/// The last of each page, in their order.
fn latest(captures: &[Capture]) -> Vec<Capture> {
    let last: HashMap<_, _> = captures.iter().map(|it| (it.page(), it)).collect();
    captures.iter().filter(|it| last[&it.page()] == *it).cloned().collect()
}

fn matches(pattern: &str, address: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == address };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = address.strip_prefix(first).and_then(|it| it.strip_suffix(last));
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    })
}
