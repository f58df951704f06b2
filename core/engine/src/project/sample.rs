use std::{borrow::Cow, sync::Arc};

use wrapsmith_fetch::{Assets, Document, Fetcher, Source, Target, without_secrets};
use wrapsmith_learn::{Mark, MarkKind};
use wrapsmith_page::{Origin, Page, Url};
use wrapsmith_script::FollowId;

use super::browsing::Undrawn;
use crate::{Error, batch::page_stem};

/// A page that the wrapper is taught on, with the author's marks. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Sample {
    pub(super) name: String,
    pub(super) bytes: Arc<[u8]>,
    pub(super) origin: Origin,
    pub(super) page: Arc<Page>,
    pub(super) assets: Arc<Assets>,
    pub(super) marks: Vec<Mark>,
    /// The author said that its output is right.
    pub(super) is_approved: bool,
    /// The address that the author asked for, before any redirect.
    pub(super) requested: Option<Url>,
    /// Where it was read from, unless that was the project's folder.
    pub(super) source: Option<Source>,
    pub(super) followed: Option<FollowId>,
    /// Set if a browser drew it, until it is known that the script needs one.
    pub(super) undrawn: Option<Arc<Undrawn>>,
}

impl Sample {
    /// Gets the page with its stylesheets and pictures, which can take seconds.
    pub fn fetch(source: &Source) -> Result<Self, Error> {
        Self::fetch_with_base(source, None)
    }

    /// `base` is the address of a page that comes from a file or from standard input.
    pub fn fetch_with_base(source: &Source, base: Option<&Url>) -> Result<Self, Error> {
        Self::fetch_with(&Fetcher::browsing(), source, base)
    }

    pub fn fetch_with(
        fetcher: &Fetcher,
        source: &Source,
        base: Option<&Url>,
    ) -> Result<Self, Error> {
        Self::of(fetcher, source, get(fetcher, source, base)?, base)
    }

    pub(super) fn of(
        fetcher: &Fetcher,
        source: &Source,
        mut document: Document,
        base: Option<&Url>,
    ) -> Result<Self, Error> {
        let veil = document.landing.ticket.veil();
        let (origin, page) = read(&mut document, source, base)?;
        Ok(Self {
            name: veil.cover_text(&name_for(source)),
            assets: fetcher.gather_assets(source, &document, &page).into(),
            bytes: document.bytes.into(),
            origin,
            page: page.into(),
            marks: Vec::new(),
            is_approved: false,
            source: Some(source.clone()).filter(|source| *source != Source::Stdin),
            followed: None,
            undrawn: None,
            requested: if let Source::Address(address) = source {
                Some(without_secrets(&veil.cover_address(address)))
            } else {
                None
            },
        })
    }

    /// The page as a sample would have it, without the wait for its stylesheets and pictures.
    pub fn page_alone(source: &Source, base: Option<&Url>) -> Result<Page, Error> {
        read(&mut get(&Fetcher::browsing(), source, base)?, source, base).map(|(_, page)| page)
    }

    /// Unique within a project, and the stem of the sample's files there.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn page(&self) -> &Arc<Page> {
        &self.page
    }

    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }

    /// The `follow` that leads to such a page; none if a run starts on it.
    pub fn followed(&self) -> Option<&FollowId> {
        self.followed.as_ref()
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub(super) fn add_mark(&mut self, mark: Mark) {
        let both_label = |old: &Mark| old.kind == MarkKind::Label && mark.kind == MarkKind::Label;
        self.marks
            .retain(|old| old.field != mark.field || !(old.spot == mark.spot || both_label(old)));
        self.marks.push(mark);
    }

    /// Whether the author marked or approved it, so that it counts towards the profile.
    pub fn is_vouched_for(&self) -> bool {
        self.is_approved || !self.marks.is_empty()
    }
}

fn get(fetcher: &Fetcher, source: &Source, base: Option<&Url>) -> Result<Document, Error> {
    fetcher.get(&Target::named(source.clone(), base)).map_err(Error::fetching(source))
}

/// A page may repeat the password or the cookie of its login, which must not be kept or shown.
pub(super) fn read(
    document: &mut Document,
    source: &Source,
    base: Option<&Url>,
) -> Result<(Origin, Page), Error> {
    let veil = document.landing.ticket.veil();
    if let Cow::Owned(covered) = veil.cover(&document.bytes) {
        document.bytes = covered;
    }
    document.origin.address = document.origin.address.as_ref().map(|it| veil.cover_address(it));
    let address = document.origin.address.as_ref().or(base).map(without_secrets);
    let origin = Origin { address, charset: document.origin.charset.clone() };
    let page = Page::parse(&document.bytes, &origin).map_err(Error::parsing(source))?;
    Ok((origin, page))
}

/// A few words from the end of the page's address or file name, safe as a file's name on any system.
fn name_for(source: &Source) -> String {
    let last_step = |address: &Url| -> String {
        let step = address.path().rsplit('/').find(|step| !step.is_empty());
        let stem = step.and_then(|step| step.split('.').next());
        stem.or(address.host_str()).unwrap_or_default().into()
    };
    let text = match source {
        Source::File(path) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            page_stem(&name).unwrap_or(&name).into()
        }
        Source::Address(address) => last_step(address),
        Source::Capture(capture) => {
            capture.address().parse().as_ref().map(last_step).unwrap_or_default()
        }
        Source::Stdin => String::new(),
    };
    let text: String = text.to_lowercase().chars().take(48).collect();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "page".into() } else { words.join("-") }
}
