//! Which redirects are followed at once.
//!
//! Most are links: their target is fetched in its own turn, and so only once. But a site may send a visitor to get a
//! cookie and then back, and such a page can only be had in one go. To find the way back the site has to note it, in a
//! cookie or in the address that it leads to.

use std::cell::RefCell;

use url::Url;
use wrapsmith_fetch::Redirect;

use super::Order;
use crate::{Address, Plan};

const MOST_STEPS: usize = 5;

pub(super) struct Detour<'a> {
    plan: &'a Plan,
    order: &'a Order,
    /// Where the last redirect that was followed has led.
    end: RefCell<Option<Address>>,
}

impl<'a> Detour<'a> {
    pub fn new(plan: &'a Plan, order: &'a Order) -> Self {
        Self { plan, order, end: RefCell::default() }
    }

    pub fn follows(&self, redirect: &Redirect) -> bool {
        let is_taken = |to: &Address| self.is_the_page(to) || self.may_lead_back(redirect, to);
        let Some(to) = Address::of(redirect.to.clone()).filter(is_taken) else { return false };
        self.end.replace(Some(to));
        true
    }

    /// In any spelling.
    pub fn is_the_page(&self, address: &Address) -> bool {
        self.plan.id_of(address) == self.order.page
    }

    /// Where it has ended, unless that is the page, at most with a parameter more such as `cookie=set`.
    pub fn elsewhere(&self) -> Option<Url> {
        let (own, end) = (&self.order.address, self.end.take()?);
        let is_marked = (own.host(), own.url().path()) == (end.host(), end.url().path())
            && own.parameters().all(|parameter| end.parameters().any(|it| it == parameter));
        (!is_marked && !self.is_the_page(&end)).then(|| end.url().clone())
    }

    fn may_lead_back(&self, redirect: &Redirect, to: &Address) -> bool {
        let Order { address, role, .. } = self.order;
        let may_know_the_way = redirect.has_cookies
            || to.url().query().is_some()
            || to.url().path().contains(address.url().path());
        !redirect.is_permanent
            && redirect.earlier < MOST_STEPS
            && may_know_the_way
            && to.is_worth_following()
            && self.plan.perimeter.admits(to, *role)
    }
}
