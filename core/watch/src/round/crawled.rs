//! A source whose records a crawl keeps fresh. Its visit reads them from the store, and tells the crawl which pages
//! the subscribers care about.

use wrapsmith_crawl::{Extracted, Status, Stored};
use wrapsmith_engine::{Collection, Source as Page};
use wrapsmith_schema::{Format, TableOptions};
use wrapsmith_script::Context;
use wrapsmith_store::Store;

use super::Work;
use crate::{file::Source, reading::Failure, xml};

/// Among many pages a few are always odd. They keep their last sound records, and `status` names them.
const FAULTY_SHARE: u64 = 100;

impl Work<'_> {
    /// The XML that `crawl --stored` would print.
    pub(super) fn crawled(&self, source: &Source, crawl: &str) -> Result<String, Failure> {
        let store = Store::existing(&self.watch.store).map_err(Failure::of)?;
        store.retrying(|| self.read_crawl(source, &store, crawl))
    }

    fn read_crawl(&self, source: &Source, store: &Store, crawl: &str) -> Result<String, Failure> {
        let stored = Stored::open(store, crawl).map_err(Failure::of)?;
        let other = || {
            Failure::of(format!(
                "the crawl {crawl} runs another wrapper, or with other parameters; run it as this source has it"
            ))
        };
        let member = stored.plan().member_for(&source.wrapper, &source.params).ok_or_else(other)?;
        judge(stored.status(self.now).map_err(Failure::of)?)?;

        let (mut document, mut wishes) = (Vec::new(), Vec::new());
        let pages = stored.extracted(member).map(|page| {
            let page = page?;
            wishes.extend(self.is_picked_out(source, &page).then_some(page.page));
            Ok((Page::Address(page.address.url().clone()), page.root))
        });
        let table = &TableOptions::default();
        let collection = Collection { wrapper: &source.wrapper, format: Format::Xml, table };
        let written: Result<(), wrapsmith_crawl::Error> =
            collection.write(pages, &mut document, |_, _| {});
        written.map_err(Failure::of)?;
        stored.set_wishes(&source.name, &wishes).map_err(Failure::of)?;
        String::from_utf8(document).map_err(Failure::of)
    }

    /// Whether the condition of any subscription holds for one of its records as they are.
    fn is_picked_out(&self, source: &Source, page: &Extracted) -> bool {
        let is_own = |member: &crate::file::Member| {
            member.mapping.is_none() && self.watch.sources[member.source].name == source.name
        };
        let scopes = self.watch.scopes.iter().filter(|scope| scope.members.iter().any(is_own));
        scopes.filter(|scope| scope.index.has_conditions()).any(|scope| {
            source.shape.records(page.root.clone()).iter().flat_map(|it| xml::tree([it])).any(
                |tree| {
                    let record = tree.root().first_child().unwrap_or(tree.root()).region();
                    scope.index.picks(&Context::new(
                        record,
                        Some(record),
                        self.watch.variables(self.now),
                    ))
                },
            )
        })
    }
}

impl From<wrapsmith_store::Error> for Failure {
    fn from(cause: wrapsmith_store::Error) -> Self {
        Self::of(cause)
    }
}

fn judge(status: Status) -> Result<(), Failure> {
    let unreached: u64 = status.failing_hosts.iter().map(|host| host.waiting).sum();
    let faulty = status.misfits.pages + status.failures.pages + unreached;
    if status.doubts.is_empty() && status.outdated == 0 && faulty * FAULTY_SHARE <= status.read {
        return Ok(());
    }
    let mut failure = Failure { reasons: status.doubts, ..Failure::default() };
    if status.outdated > 0 {
        failure
            .reasons
            .push("the crawl has yet to read every page with the changed wrapper".into());
    }
    failure
        .reasons
        .extend(status.failing_hosts.iter().take(1).map(|it| format!("{}: {}", it.host, it.cause)));
    let pages = status.misfits.examples.iter().chain(&status.failures.examples);
    failure
        .reasons
        .extend(pages.map(|page| format!("{}: {}", page.address, page.reasons.join("; "))));
    failure.unfit =
        status.misfits.examples.iter().take(3).flat_map(|it| Page::parse(&it.address)).collect();
    failure.some_fit = status.misfits.pages < status.wrappers.iter().map(|it| it.records).sum();
    Err(failure)
}
