//! Answers a page's `follow`s and `call`s, and merges the replies in the page's order.

use std::{cell::RefCell, collections::HashSet, pin::pin, rc::Rc, sync::Arc};

use futures_util::{
    FutureExt, StreamExt,
    future::{LocalBoxFuture, join_all},
    stream,
};
use wrapsmith_fetch::{Landing, Target};
use wrapsmith_learn::Symptom;
use wrapsmith_script::{Errand, Outcome, Problem, Request, Visit};

use super::{
    Gathered, PAGES_AHEAD, Scheduler,
    list::Pending,
    visit::{Order, OrderKey, Reading, Unread, Visited},
};
use crate::{Error, Wrapper};

/// How deep wrappers may call each other.
const MAX_DEPTH: usize = 64;

/// The calls that led to a page.
#[derive(Clone, Default)]
pub(super) struct Callers {
    depth: usize,
    /// What has been called since a wrapper was entered that can come to call itself.
    called: Option<Rc<RefCell<Called>>>,
}

#[derive(Default)]
struct Called {
    orders: HashSet<OrderKey>,
    /// No more calls are made then. A wrapper that calls itself twice would go on for ever, never deeper than allowed.
    has_gone_too_deep: bool,
}

enum Begun<'s> {
    Asked(Pending<'s>),
    /// This very call is under way or done.
    Cycle,
    TooDeep,
    /// It is past the limits of a preview, or comes after calls that nested too deep.
    Skipped,
    Failed(Unread),
}

impl<'s> Scheduler<'s, '_, '_> {
    /// A page with all that it asks for.
    pub(super) fn gather(
        &'s self,
        order: Order,
        visited: Visited,
        mut callers: Callers,
    ) -> LocalBoxFuture<'s, Gathered> {
        let Reading { mut outcome, symptoms, landing, .. } = match visited {
            Ok(reading) => reading,
            Err(unread) => return std::future::ready(Gathered::unread(unread)).boxed_local(),
        };
        let wrapper = self.tour.wrapper.member(order.wrapper);
        if wrapper.calls.is_recursive {
            callers.called.get_or_insert_default().borrow_mut().orders.insert(order.key());
        }
        let mut allowed = self.links_allowed(wrapper);
        let begin = |request: &Request| {
            match allowed.as_mut().map(|allowed| &mut allowed[request.errand]) {
                Some(0) => return Begun::Skipped,
                Some(left) => *left -= 1,
                None => {}
            }
            self.begin(&order, &landing, request, &callers)
        };
        let begun: Vec<_> = outcome.requests.iter().map(begin).collect();
        Box::pin(async move {
            let replies = (outcome.requests.iter().zip(begun))
                .map(|(request, begun)| self.reply(order.wrapper, request, begun, callers.clone()));
            // Which call is the first of its kind must not depend on which page answers first.
            let replies: Vec<Gathered> = match callers.called {
                Some(_) => stream::iter(replies).then(|reply| reply).collect().await,
                None => join_all(replies).await,
            };
            let mut page = Gathered { outcome: None, symptoms, unread: Vec::new(), pages: 1 };
            let replies = replies.into_iter().map(|reply| page.add(reply)).collect();
            wrapper.program.merge(&mut outcome, replies);
            Gathered { outcome: Some(outcome), ..page }
        })
    }

    /// For each errand of a page, if there are limits.
    fn links_allowed(&self, wrapper: &Wrapper) -> Option<Vec<usize>> {
        let (limits, record) = (self.tour.max_links?, wrapper.schema.record());
        let limit = |errand: &Errand| match errand.block.starts_with(&record) {
            true => limits.others,
            false => limits.lists,
        };
        Some(wrapper.program.errands().iter().map(limit).collect())
    }

    /// All the pages of a list as one.
    pub(super) async fn gather_list(&'s self, first: Pending<'s>, callers: Callers) -> Gathered {
        let wrapper = self.tour.wrapper.member(first.order.wrapper);
        let (errand, is_own) = (first.order.visit.errand, callers.depth == 0);
        let is_in_order = callers.called.is_some() || wrapper.calls.is_recursive;
        let record = wrapper.schema.record();
        let gives_records = errand.is_none_or(|errand| {
            wrapper.program.errands()[errand].fields.iter().any(|it| record.starts_with(it))
        });
        let gathered = |(order, mut visited): (Order, Visited)| {
            let is_named = is_own && errand.is_none() && order.visit.pages_before == 0;
            if let (Ok(reading), false) = (&mut visited, is_named) {
                reading.name_page(&order);
                if !is_own || !gives_records {
                    let mut doubts = self.doubts.borrow_mut();
                    doubts.entry((order.wrapper, errand)).or_default().take(&mut reading.symptoms);
                }
            }
            self.gather(order, visited, callers.clone())
        };
        let ahead = if is_in_order { 1 } else { PAGES_AHEAD };
        let mut pages = pin!(self.list(first).map(gathered).buffered(ahead));
        let mut list = Gathered::default();
        while let Some(page) = pages.next().await {
            match (list.add(page), &mut list.outcome) {
                (Some(page), Some(earlier)) => wrapper.program.append(errand, earlier, page),
                (page, None) => list.outcome = page,
                (None, Some(_)) => {}
            }
        }
        list
    }

    fn begin(
        &'s self,
        from: &Order,
        landing: &Landing,
        request: &Request,
        callers: &Callers,
    ) -> Begun<'s> {
        let callee = self.tour.wrapper.member(from.wrapper).calls.callee(request.errand);
        let target = match (&request.link, callee) {
            (Some(link), _) => from.target.follow(landing, link).map_err(Unread::of_link(link)),
            (None, callee) => self.start_of(from, callee.unwrap_or(from.wrapper), request),
        };
        let target = match target {
            Ok(target) => target,
            Err(unread) => return Begun::Failed(unread),
        };
        let Some(wrapper) = callee else {
            let visit = Visit {
                errand: Some(request.errand),
                carried: request.values.clone(),
                ..Visit::default()
            };
            let order = Order { target, visit, wrapper: from.wrapper, params: from.params.clone() };
            return Begun::Asked(self.ask_once(order));
        };
        let params = Arc::new(
            self.tour.wrapper.member(wrapper).script.params_with_defaults(&request.values),
        );
        let order = Order { target, wrapper, params, visit: Visit::default() };
        let called = callers
            .called
            .as_ref()
            .filter(|_| self.tour.wrapper.member(wrapper).calls.is_recursive);
        if called.is_some_and(|called| !called.borrow_mut().orders.insert(order.key())) {
            Begun::Cycle
        } else if called.is_some_and(|called| called.borrow().has_gone_too_deep) {
            Begun::Skipped
        } else if callers.depth == MAX_DEPTH {
            called.inspect(|called| called.borrow_mut().has_gone_too_deep = true);
            Begun::TooDeep
        } else {
            Begun::Asked(self.ask_once(order))
        }
    }

    fn start_of(&self, from: &Order, wrapper: usize, request: &Request) -> Result<Target, Unread> {
        match self.tour.wrapper.member(wrapper).start(&request.values) {
            Ok(start) => from
                .target
                .call(start.clone())
                .map_err(|cause| Unread::Fetch(start.to_string(), cause)),
            Err(Error::Param(cause)) => Err(Unread::Start(cause)),
            Err(_) => unreachable!("a wrapper that is called without a link has a start"),
        }
    }

    async fn reply(
        &'s self,
        caller: usize,
        request: &Request,
        begun: Begun<'s>,
        callers: Callers,
    ) -> Gathered {
        let errand = &self.tour.wrapper.member(caller).program.errands()[request.errand];
        let at_call = |message| {
            let field = errand.fields.first().unwrap_or(&errand.block).clone();
            Problem { field, record: request.record, span: errand.span.clone(), message }
        };
        let nothing = |problems| Gathered {
            outcome: Some(Outcome::of_no_page(problems)),
            ..Gathered::default()
        };
        let first = match begun {
            Begun::Asked(first) => first,
            Begun::Cycle => return nothing(Vec::new()),
            Begun::Skipped => return Gathered::default(),
            Begun::TooDeep => {
                return nothing(vec![at_call(format!("calls nest more than {MAX_DEPTH} deep"))]);
            }
            Begun::Failed(unread) => return Gathered::unread(unread),
        };
        if first.order.visit.errand.is_some() {
            let reply = self.gather_list(first, callers).await;
            if caller == 0 {
                self.tally.borrow_mut()[request.errand].count(reply.outcome.as_ref());
            }
            return reply;
        }
        let callee = self.tour.wrapper.member(first.order.wrapper);
        let mut reply =
            self.gather_list(first, Callers { depth: callers.depth + 1, ..callers }).await;
        if let Some(outcome) = &mut reply.outcome {
            callee.program.finish(outcome);
            callee.program.drop_repeats(&mut outcome.root, &mut HashSet::new());
            let unmet = callee.program.judge_list(callee.schema.records(&outcome.root).len());
            let own = |it: Problem| Problem { field: it.field.clone(), ..at_call(it.message) };
            outcome.problems = outcome.problems.drain(..).chain(unmet).map(own).collect();
        }
        reply
    }
}

impl Reading {
    /// What is wrong here is reported under the page that led here, so it must say where it is.
    fn name_page(&mut self, order: &Order) {
        let problems = self.outcome.problems.iter_mut().map(|problem| &mut problem.message);
        for text in problems.chain(self.symptoms.iter_mut().map(|Symptom { text, .. }| text)) {
            *text += &format!(" (on {})", order.target.shown());
        }
    }
}
