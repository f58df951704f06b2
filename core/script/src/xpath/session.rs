//! What evaluation remembers while it is on one page, and where on the page it is.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use wrapsmith_page::{Node, Page, Region, composed};

use super::Allowance;
use super::axis::Flow;
use super::index::Indexes;
use super::select::{Visit, collect};
use super::summary::Summary;
use super::tree::{Expr, Step};
use super::variable::{Bound, JoinIndex};
use crate::script::params::Params;

pub(crate) type Shared<'p> = Rc<[Region<'p>]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Search {
    /// An absolute path, or a call whose nodes follow from the place alone.
    Whole(*const Expr),
    /// The first step, and how many are taken.
    Steps(*const Step, usize),
}

/// Serves one page, and must not outlive the expressions, which it knows by their addresses.
#[derive(Default)]
pub(crate) struct Session<'p> {
    params: Params,
    pub pages_before: usize,
    pub fetch_time: String,
    pub allowance: Allowance,
    /// By slot.
    variables: RefCell<BTreeMap<usize, Bound<'p>>>,
    /// For each step that joins, where its path last started.
    joins: RefCell<BTreeMap<*const Step, (Region<'p>, Rc<JoinIndex<'p>>)>>,
    /// Where each search last started, and its nodes once it has started there twice.
    searches: RefCell<BTreeMap<Search, (Region<'p>, Option<Shared<'p>>)>>,
    /// For each side of a comparison, the nodes that it last had.
    summaries: RefCell<BTreeMap<*const Expr, (Shared<'p>, Rc<Summary<'p>>)>>,
    ids: OnceCell<HashMap<&'p str, Node<'p>>>,
    pub(super) indexes: Indexes<'p>,
}

/// XPath's context. `'e` is the life of the expressions and the session.
#[derive(Clone, Copy)]
pub(crate) struct Focus<'e, 'p> {
    pub session: &'e Session<'p>,
    pub region: Region<'p>,
    pub(super) position: usize,
    pub(super) size: usize,
}

impl<'p> Session<'p> {
    pub fn with_params(mut params: Params) -> Self {
        params.values_mut().for_each(|value| *value = composed(value).into());
        Self { params, ..Self::default() }
    }

    pub fn at(&self, region: Region<'p>) -> Focus<'_, 'p> {
        Focus { session: self, region, position: 1, size: 1 }
    }

    pub fn param(&self, name: &str) -> &str {
        self.params.get(name).map_or("", String::as_str)
    }

    pub fn bind(&self, slot: usize, value: Bound<'p>) {
        self.variables.borrow_mut().insert(slot, value);
    }

    pub fn bound(&self, slot: usize) -> Bound<'p> {
        self.variables.borrow().get(&slot).cloned().unwrap_or(Bound::Text(String::new()))
    }

    pub(super) fn join_index(
        &self,
        step: &Step,
        from: Region<'p>,
        build: impl FnOnce() -> JoinIndex<'p>,
    ) -> Rc<JoinIndex<'p>> {
        let key = std::ptr::from_ref(step);
        let known = self.joins.borrow().get(&key).filter(|(place, _)| *place == from).cloned();
        known.map(|(_, index)| index).unwrap_or_else(|| {
            let index = Rc::new(build());
            self.joins.borrow_mut().insert(key, (from, index.clone()));
            index
        })
    }

    /// The nodes of a search that the records of a page have in common, such as `//h1` or the rest
    /// of `../h2`. The first time from a place gives nothing, so that the caller can stop early.
    pub(super) fn remembered(
        &self,
        key: Search,
        from: Region<'p>,
        search: impl FnOnce(Visit<'_, 'p>) -> Flow,
    ) -> Option<Shared<'p>> {
        let known = self.searches.borrow().get(&key).filter(|(place, _)| *place == from).cloned();
        if let Some((_, Some(nodes))) = known {
            return Some(nodes);
        }
        let nodes: Option<Shared> = known.map(|_| collect(search).into());
        self.searches.borrow_mut().insert(key, (from, nodes.clone()));
        nodes
    }

    /// Nothing for a few nodes, which are sooner gone through.
    pub(super) fn summary(&self, expr: &Expr, nodes: &Shared<'p>) -> Option<Rc<Summary<'p>>> {
        const FEW: usize = 4;
        if nodes.len() <= FEW {
            return None;
        }
        let (key, mut summaries) = (std::ptr::from_ref(expr), self.summaries.borrow_mut());
        if summaries.get(&key).is_none_or(|(known, _)| !Rc::ptr_eq(known, nodes)) {
            summaries.insert(key, (nodes.clone(), Summary::of(nodes).into()));
        }
        Some(summaries[&key].1.clone())
    }

    pub(super) fn element_with_id(&self, page: &'p Page, id: &str) -> Option<Node<'p>> {
        // Backwards, so that the first of several wins.
        let all = || {
            page.root()
                .descendants()
                .rev()
                .filter_map(|node| Some((node.attribute("id")?, node)))
                .collect()
        };
        self.ids.get_or_init(all).get(id).copied()
    }
}

impl<'p> Focus<'_, 'p> {
    pub fn on(self, region: Region<'p>, position: usize, size: usize) -> Self {
        Self { session: self.session, region, position, size }
    }
}
