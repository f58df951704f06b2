//! The pages of one list, as `next` leads from each to the following, and where the list ends.

use std::collections::HashSet;

use futures_util::{
    FutureExt, Stream,
    future::{self, LocalBoxFuture},
    stream,
};
use wrapsmith_fetch::{Source, without_secrets};
use wrapsmith_page::Url;
use wrapsmith_script::{Next, Visit};

use super::{
    Scheduler,
    visit::{Order, Reading, Unread, Visited, identity},
};
use crate::{Wrapper, symptoms::problem_of_next};

/// A site that filters its pages can leave some empty, and another links on for ever.
const MAX_EMPTY_PAGES: usize = 10;

/// A page that has been asked for.
pub(super) struct Pending<'s> {
    pub order: Order,
    pub reading: LocalBoxFuture<'s, Visited>,
    /// Its address was made up.
    pub is_guess: bool,
}

/// What a list has been through.
#[derive(Default)]
struct Trail {
    sources: HashSet<String>,
    contents: HashSet<u64>,
}

impl<'s> Scheduler<'s, '_, '_> {
    /// Each page is asked for as soon as the one before it is read, and so ahead of that page's links.
    pub(super) fn list(&'s self, first: Pending<'s>) -> impl Stream<Item = (Order, Visited)> + 's {
        stream::unfold((Some(first), Trail::default()), move |(pending, mut trail)| async move {
            let mut pending = pending?;
            for tries_left in (0..MAX_EMPTY_PAGES).rev() {
                let Pending { order, reading, is_guess } = pending;
                let visited = reading.await;
                let is_past =
                    trail.is_past_the_end(&visited, is_guess) && order.visit.pages_before > 0;
                if is_past && tries_left == 0 {
                    let last = self.given_up(&order, visited.ok()?)?;
                    return Some(((order, Ok(last)), (None, trail)));
                }
                let leads_on = |it: &&Reading| match it.outcome.listed {
                    Some(_) => !is_past,
                    None => is_past || order.visit.pages_before == 0,
                };
                let next = visited
                    .as_ref()
                    .ok()
                    .filter(leads_on)
                    .and_then(|it| self.next(&order, it, &mut trail));
                if !is_past {
                    return Some(((order, visited), (next, trail)));
                }
                pending = next?;
            }
            None
        })
    }

    /// The last of too many empty pages, if it still links on. Nobody can tell whether records lie behind it.
    fn given_up(&self, order: &Order, mut reading: Reading) -> Option<Reading> {
        let outcome = &mut reading.outcome;
        if outcome.listed.is_some() || !matches!(outcome.next, Next::Page { is_guess: false, .. }) {
            return None;
        }
        let Wrapper { script, program, .. } = self.tour.wrapper.member(order.wrapper);
        let message = format!(
            "`next` still leads on after the limit of {MAX_EMPTY_PAGES} empty pages; if an empty page ends the \
             list, say so with `next ... until`"
        );
        outcome.problems.extend(problem_of_next(script, program, &order.visit, message));
        Some(reading)
    }

    fn next(&'s self, order: &Order, reading: &Reading, trail: &mut Trail) -> Option<Pending<'s>> {
        let Next::Page { link, is_guess } = &reading.outcome.next else { return None };
        let pages_before = order.visit.pages_before + 1;
        let has_run_dry = reading.outcome.listed.is_none() && *is_guess;
        if has_run_dry || self.tour.max_pages.is_some_and(|most| pages_before >= most.get()) {
            return None;
        }
        let mut next =
            Order { visit: Visit { pages_before, ..order.visit.clone() }, ..order.clone() };
        let link =
            &if *is_guess { with_secrets_of(order.target.source(), link) } else { link.clone() };
        next.target = match order.target.follow(&reading.landing, link) {
            Ok(target) => target,
            Err(cause) => {
                let reading = future::err(Unread::of_link(link)(cause)).boxed_local();
                return Some(Pending { order: next, reading, is_guess: *is_guess });
            }
        };
        trail.sources.insert(identity(order.target.source()));
        let page = identity(next.target.source());
        let is_given = order.wrapper == 0
            && order.visit.errand.is_none()
            && self.is_given(order, &next, &page);
        (!is_given && !trail.sources.contains(&page))
            .then(|| Pending { is_guess: *is_guess, ..self.ask(next) })
    }

    /// Whether the run reads that page anyway. Several saved pages are taken to be the whole list.
    fn is_given(&self, from: &Order, to: &Order, page: &String) -> bool {
        let is_saved = |order: &Order| !matches!(order.target.source(), Source::Address(_));
        self.starts.len() > 1 && (self.starts.contains(page) || (is_saved(from) && !is_saved(to)))
    }
}

/// A script sees its page's address without parameters such as `apikey`, which the next page needs too.
fn with_secrets_of(page: &Source, link: &str) -> String {
    let Source::Address(own) = page else { return link.into() };
    let Some(mut next) = own.join(link).ok().filter(|it| it.origin() == own.origin()) else {
        return link.into();
    };
    let (seen, given) = (without_secrets(own), next.clone());
    let lacks = |address: &Url, name: &str| address.query_pairs().all(|(other, _)| other != name);
    let secrets: Vec<_> =
        own.query_pairs().filter(|(name, _)| lacks(&seen, name) && lacks(&given, name)).collect();
    if secrets.is_empty() {
        return link.into();
    }
    next.query_pairs_mut().extend_pairs(secrets);
    next.into()
}

impl Trail {
    /// Sites answer a number past the last page with an error, an empty list, or an earlier page.
    /// An empty page without a pager, or one that fails the check, may be a login wall, so it is no end.
    fn is_past_the_end(&mut self, visited: &Visited, is_guess: bool) -> bool {
        match visited {
            Err(unread) => is_guess && unread.is_absent(),
            Ok(Reading { outcome, symptoms, .. }) => match outcome.listed {
                Some(digest) => !self.contents.insert(digest),
                None => symptoms.is_empty() && (is_guess || outcome.next != Next::Missing),
            },
        }
    }
}
