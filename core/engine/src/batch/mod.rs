//! One wrapper over many pages, as a stream.

mod ordered;
mod pages;

use std::{collections::HashSet, io::Write};

pub use pages::Pages;
use wrapsmith_fetch::{Fetcher, Source, without_secrets};
use wrapsmith_page::{Page, Url};
use wrapsmith_schema::{Format, Layout, Piece, Renderer, Violation};
use wrapsmith_script::Params;

use crate::{Error, Extraction, Finding, Wrapper, extraction::Checker};

pub struct Batch<'a> {
    pub wrapper: &'a Wrapper,
    pub fetcher: &'a Fetcher,
    pub pages: &'a Pages,
    pub params: &'a Params,
    /// The address of pages that come from a file or from standard input.
    pub base: Option<&'a Url>,
    pub format: Format,
}

/// How one page went.
#[derive(Debug)]
pub enum PageReport {
    Fits,
    DoesNotFit(Vec<Finding>),
    Unreadable(Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub records: usize,
    /// Pages that the wrapper does not fit.
    pub unfit: usize,
    pub unreadable: usize,
}

/// What a worker hands back. The page and its output tree are gone by then.
struct Done {
    piece: Piece,
    records: usize,
    findings: Vec<Finding>,
    ids: Vec<(String, Violation)>,
}

impl Batch<'_> {
    /// Writes each page's records, in order, as soon as the pages before it are done, and tells `report` of each page.
    pub fn run(
        &self,
        writer: impl Write,
        mut report: impl FnMut(&Source, PageReport),
    ) -> Result<Summary, Error> {
        let Wrapper { schema, program, .. } = self.wrapper;
        program.check_params(self.params)?;
        let renderer =
            Renderer { schema: schema.clone(), format: self.format, layout: self.layout() };
        let checker = Checker::new(schema, program, self.params).against(self.wrapper.profile());
        let work = |source: &Source| {
            let page = self.read(source)?;
            let Extraction { root, records, findings, ids } =
                checker.check(program.run(&page, self.params));
            Ok(Done { piece: renderer.render(&root), records, findings, ids })
        };

        let mut output = renderer.output(writer);
        let mut summary = Summary::default();
        let mut taken_ids =
            (self.format == Format::Xml && renderer.layout == Layout::OneRoot).then(HashSet::new);
        ordered::for_each(&self.pages.sources, work, |source, result: Result<Done, Error>| {
            let page_report = match result {
                Ok(Done { piece, records, mut findings, ids }) => {
                    output.push(piece).map_err(Error::Output)?;
                    if let Some(taken) = &mut taken_ids {
                        findings.extend(clashes(taken, ids));
                    }
                    summary.records += records;
                    summary.unfit += usize::from(!findings.is_empty());
                    if findings.is_empty() {
                        PageReport::Fits
                    } else {
                        PageReport::DoesNotFit(findings)
                    }
                }
                Err(error) => {
                    summary.unreadable += 1;
                    PageReport::Unreadable(error)
                }
            };
            report(source, page_report);
            Ok(())
        })?;
        output.finish().map_err(Error::Output)?;
        Ok(summary)
    }

    fn read(&self, source: &Source) -> Result<Page, Error> {
        let mut document = self.fetcher.fetch(source).map_err(Error::fetching(source))?;
        // A link such as `#top` would copy the address, secrets and all, into the output.
        document.origin.address =
            document.origin.address.as_ref().or(self.base).map(without_secrets);
        Page::parse(&document.bytes, &document.origin).map_err(Error::parsing(source))
    }

    /// Pages share one root only where that loses nothing and still follows the DTD.
    fn layout(&self) -> Layout {
        let Wrapper { schema, script, .. } = self.wrapper;
        let root_varies = || {
            schema
                .root()
                .children()
                .iter()
                .any(|field| field.is_attribute() && script.reads_page(&field.path))
        };
        if !self.pages.is_several || (schema.root_is_a_list() && !root_varies()) {
            Layout::OneRoot
        } else {
            Layout::RootPerPage
        }
    }
}

/// The IDs of a page that earlier pages have `taken`. The root is written once, so its own ID clashes with nothing.
fn clashes(taken: &mut HashSet<String>, mut ids: Vec<(String, Violation)>) -> Vec<Finding> {
    ids.retain(|(_, clash)| clash.field.steps().count() > 2);
    let found = ids
        .iter()
        .filter(|(id, _)| taken.contains(id))
        .map(|(_, clash)| Finding::Violation(clash.clone()))
        .collect();
    taken.extend(ids.into_iter().map(|(id, _)| id));
    found
}
