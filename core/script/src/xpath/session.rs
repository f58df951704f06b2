//! What evaluation remembers while it is on one page, and where on the page it is.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use wrapsmith_page::{Node, Page, Region};

use super::index::Indexes;
use super::tree::Expr;
use crate::script::params::Params;

pub(super) type Shared<'p> = Rc<[Region<'p>]>;

/// An expression, and how many of its steps are taken.
type Search = (*const Expr, usize);

/// Serves one page, and must not outlive the expressions, which it knows by their addresses.
#[derive(Default)]
pub(crate) struct Session<'p> {
    params: Params,
    /// The nodes of each absolute path that was asked for more than once.
    absolute: RefCell<BTreeMap<Search, Option<Shared<'p>>>>,
    ids: OnceCell<HashMap<&'p str, Node<'p>>>,
    pub(super) indexes: Indexes<'p>,
}

/// XPath's context. `'e` is the life of the expressions and the session.
#[derive(Clone, Copy)]
pub(crate) struct Focus<'e, 'p> {
    pub(super) session: &'e Session<'p>,
    pub region: Region<'p>,
    pub(super) position: usize,
    pub(super) size: usize,
}

impl<'p> Session<'p> {
    pub fn with_params(params: Params) -> Self {
        Self { params, ..Self::default() }
    }

    pub fn at(&self, region: Region<'p>) -> Focus<'_, 'p> {
        Focus { session: self, region, position: 1, size: 1 }
    }

    pub(super) fn param(&self, name: &str) -> &str {
        self.params.get(name).map_or("", String::as_str)
    }

    /// The first use of an absolute path gets nothing, so that it can stop early. Later ones, such
    /// as `//h1` in each of a page's records, share one search.
    pub(super) fn remembered(
        &self,
        key: Search,
        search: impl FnOnce() -> Vec<Region<'p>>,
    ) -> Option<Shared<'p>> {
        let known = self.absolute.borrow().get(&key).cloned();
        if let Some(Some(nodes)) = known {
            return Some(nodes);
        }
        let nodes: Option<Shared> = known.map(|_| search().into());
        self.absolute.borrow_mut().insert(key, nodes.clone());
        nodes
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
