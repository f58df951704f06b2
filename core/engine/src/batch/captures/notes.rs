//! What a user should know of a run over an archive.

use wrapsmith_fetch::{Capture, Content, Usage};
use wrapsmith_script::counted;

use super::{Selection, latest};
use crate::Pages;

impl Pages {
    /// After a run over all of `pages`: what was left out of their archive, and what was taken from another time.
    pub fn notes<'p>(pages: impl IntoIterator<Item = &'p Self>) -> Vec<String> {
        let selections: Vec<_> = pages.into_iter().flat_map(|it| &it.selections).collect();
        let Some(first) = selections.first() else { return Vec::new() };
        let usage = first.archive.take_usage();
        let older = selections.iter().map(|it| it.older).sum();
        let older = (older > 0).then(|| {
            format!(
                "left out {} of these pages; --all-captures reads them too",
                counted(older, "earlier capture")
            )
        });
        [older, first.unread(&usage), far(&usage)].into_iter().flatten().collect()
    }
}

impl Selection {
    fn unread(&self, usage: &Usage) -> Option<String> {
        let captures: Vec<_> = self.archive.captures().filter(|it| self.is_in_time(it)).collect();
        let is_unread = |it: &Capture| {
            it.content() == Some(Content::Html) && !usage.addresses.contains(it.address())
        };
        let unread: Vec<_> = latest(&captures).into_iter().filter(is_unread).collect();
        let example = unread.first().filter(|_| self.choice.only.is_empty())?;
        let count = counted(unread.len(), "other page");
        Some(format!("left out {count} of the archive, such as {example}; --only chooses pages"))
    }
}

fn far(usage: &Usage) -> Option<String> {
    let farthest = usage.far.values().max()?;
    let distance = match farthest.as_hours() as usize {
        hours @ ..48 => counted(hours, "hour"),
        hours => counted(hours / 24, "day"),
    };
    let count = counted(usage.far.len(), "linked page");
    Some(format!("took {count} from another visit, up to {distance} before or after"))
}
