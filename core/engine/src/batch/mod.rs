//! One wrapper over many pages, as a stream.

mod captures;
mod collection;
mod listing;
mod pages;
mod unfound;

use std::{collections::HashSet, io::Write, num::NonZeroUsize, sync::LazyLock};

pub use captures::CaptureChoice;
pub use collection::Collection;
pub(crate) use listing::{Listing, page_stem};
pub use pages::Pages;
pub(crate) use unfound::Unfound;
use wrapsmith_fetch::{Fetcher, Source, WebArchive};
use wrapsmith_page::Url;
use wrapsmith_schema::{
    Field, FieldPath, Format, Layout, Output, Piece, Renderer, TableOptions, Violation,
};
use wrapsmith_script::Params;

use crate::{
    Error, Extraction, Finding, Journal, Wrapper,
    tour::{Delivery, Gathered, Tour},
};

/// One run of a wrapper. Begin with [`Batch::new`], and set what is to differ.
pub struct Batch<'a> {
    pub wrapper: &'a Wrapper,
    pub fetcher: &'a Fetcher,
    pub pages: &'a Pages,
    /// Unless the pages have their own.
    pub params: &'a Params,
    /// The address of pages that come from a file or from standard input.
    pub base: Option<&'a Url>,
    pub format: Format,
    /// For CSV and XLSX. [`Wrapper::table_options`] gives the types of the cells.
    pub table: &'a TableOptions,
    /// The most pages that `next` reads of one list.
    pub max_pages: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub journal: Option<&'a Journal>,
}

/// How one page went.
#[derive(Debug)]
pub enum PageReport {
    Fits,
    DoesNotFit(Vec<Finding>),
    Unreadable(Error),
}

/// The counts of a whole run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub records: usize,
    /// Read or tried, the followed ones too.
    pub pages: usize,
    /// Pages that the wrapper does not fit.
    pub unfit: usize,
    pub unreadable: usize,
    /// Of a wrapper without a profile, the fields whose rules gave nothing on any page.
    pub never_found: Vec<FieldPath>,
}

/// A page with all that it links to, judged.
struct Done {
    extraction: Option<Extraction>,
    /// In place of the extraction's root, unless a `key` has yet to be applied to that.
    piece: Option<Piece>,
    unread: Vec<Error>,
    pages: usize,
}

/// Takes the pages of a run in order.
struct Sink<'a, W, R> {
    wrapper: &'a Wrapper,
    renderer: &'a Renderer,
    output: Output<W>,
    report: R,
    summary: Summary,
    keys: HashSet<String>,
    /// Set where the pages share one XML document.
    ids: Option<HashSet<String>>,
    /// The records of the current list so far. `None` once a page of it could not be read.
    listed: Option<usize>,
}

impl<'a> Batch<'a> {
    /// A run that writes JSON, with the wrapper's own parameters and no limit on its pages.
    pub fn new(wrapper: &'a Wrapper, fetcher: &'a Fetcher, pages: &'a Pages) -> Self {
        static DEFAULTS: LazyLock<(Params, TableOptions)> = LazyLock::new(Default::default);
        let (params, table) = &*DEFAULTS;
        let format = Format::Json;
        Self {
            wrapper,
            fetcher,
            pages,
            params,
            base: None,
            format,
            table,
            max_pages: None,
            journal: None,
        }
    }

    /// Writes each page's records, in order, as soon as the pages before it are done, and tells `report` of each page.
    /// What goes wrong on a followed page is told under the page that led there.
    pub fn run(
        &self,
        writer: impl Write,
        report: impl FnMut(&Source, PageReport),
    ) -> Result<Summary, Error> {
        let Self { wrapper, fetcher, params, base, max_pages, journal, .. } = *self;
        let Wrapper { schema, program, .. } = wrapper;
        let own_params = &self.pages.own_params;
        program.check_params(own_params.first().map_or(params, |own| own))?;
        let renderer =
            Renderer::new(schema, self.format, self.layout()).with_table(self.table.clone());
        let common_checker = wrapper.checker(params);
        let unfound = Unfound::new(&wrapper.script, |_| wrapper.profile().is_none());
        let prepare = |start: usize, Gathered { outcome, symptoms, unread, pages }| {
            let own_checker = own_params.get(start).map(|own| wrapper.checker(own));
            let checker = own_checker.as_ref().unwrap_or(&common_checker);
            let mut extraction = outcome.map(|mut outcome| {
                program.finish(&mut outcome);
                unfound.note(&outcome.root);
                checker.judge(outcome, symptoms)
            });
            let piece = extraction.as_mut().filter(|_| !program.has_key()).map(|extraction| {
                let piece = render(&renderer, extraction);
                extraction.root.content = Vec::new();
                piece
            });
            Done { extraction, piece, unread: unread.into_iter().map(Error::from).collect(), pages }
        };
        let mut sink = Sink::new(wrapper, &renderer, writer, report);
        let joins_lists = self.joins_lists();
        let tour = Tour {
            wrapper,
            fetcher,
            params,
            own_params,
            base,
            max_pages,
            linked: self.pages.linked.as_ref(),
            given: None,
            max_links: None,
            journal,
            joins_lists,
        };
        let findings = tour.run(&self.pages.sources, prepare, |delivery| match delivery {
            Delivery::Page(source, done) => sink.take(&source, done),
            Delivery::EndOfList(start) => {
                let records = sink.listed.replace(0).filter(|_| max_pages.is_none());
                let problems = records.into_iter().flat_map(|it| program.judge_list(it));
                sink.complain(&start, problems.map(Finding::Problem).collect());
                if self.pages.span_time() {
                    sink.keys.clear();
                }
                Ok(())
            }
        })?;
        if let Some(start) = self.pages.sources.first() {
            sink.complain(start, findings);
        }
        for (path, cause) in self.pages.archive().into_iter().flat_map(WebArchive::damage).cloned()
        {
            sink.miss(&Source::File(path.clone()), Error::Read { path, cause });
        }
        sink.output.finish().map_err(Error::Output)?;
        Ok(Summary { never_found: unfound.fields(), ..sink.summary })
    }

    /// Whether the pages of a list cannot be written one by one, since they make up one element.
    fn joins_lists(&self) -> bool {
        let Wrapper { schema, script, .. } = self.wrapper;
        let is_streamed = match self.format {
            Format::Xml => schema.root_is_a_list() && self.layout() == Layout::OneRoot,
            _ => schema.record() != schema.root().path,
        };
        script.has_next() && !is_streamed
    }

    fn layout(&self) -> Layout {
        let is_per_row = |field: &FieldPath| {
            !self.pages.own_params.is_empty()
                && self.wrapper.script.rule(field).is_some_and(|rule| rule.contains('$'))
        };
        if !self.pages.is_several || self.wrapper.shares_root(is_per_row) {
            Layout::OneRoot
        } else {
            Layout::RootPerPage
        }
    }
}

impl Wrapper {
    /// Whether several pages can have one root: that loses nothing, and still follows the DTD.
    fn shares_root(&self, varies: impl Fn(&FieldPath) -> bool) -> bool {
        let differs = |field: &Field| {
            field.is_attribute() && (self.script.reads_page(&field.path) || varies(&field.path))
        };
        self.schema.root_is_a_list() && !self.schema.root().children().iter().any(differs)
    }
}

impl<'a, W: Write, R: FnMut(&Source, PageReport)> Sink<'a, W, R> {
    fn new(wrapper: &'a Wrapper, renderer: &'a Renderer, writer: W, report: R) -> Self {
        let shares_ids = renderer.format == Format::Xml && renderer.layout == Layout::OneRoot;
        Self {
            wrapper,
            renderer,
            output: renderer.output(writer),
            report,
            summary: Summary::default(),
            keys: HashSet::new(),
            ids: shares_ids.then(HashSet::new),
            listed: Some(0),
        }
    }

    fn take(&mut self, source: &Source, done: Done) -> Result<(), Error> {
        let Done { extraction, piece, unread, pages } = done;
        self.summary.pages += pages;
        if let Some(mut extraction) = extraction {
            let piece = piece.unwrap_or_else(|| {
                extraction.drop_repeats(&self.wrapper.program, &mut self.keys);
                render(self.renderer, &extraction)
            });
            self.output.push(piece).map_err(Error::Output)?;
            let Extraction { records, mut findings, ids, .. } = extraction;
            if let Some(taken) = &mut self.ids {
                findings.extend(clashes(taken, ids));
            }
            self.summary.records += records;
            self.listed = self.listed.map(|earlier| earlier + records);
            self.tell(source, findings);
        }
        unread.into_iter().for_each(|error| self.miss(source, error));
        Ok(())
    }

    fn miss(&mut self, source: &Source, error: Error) {
        self.summary.unreadable += 1;
        self.listed = None;
        (self.report)(source, PageReport::Unreadable(error));
    }

    fn complain(&mut self, start: &Source, findings: Vec<Finding>) {
        if !findings.is_empty() {
            self.tell(start, findings);
        }
    }

    fn tell(&mut self, source: &Source, findings: Vec<Finding>) {
        self.summary.unfit += usize::from(!findings.is_empty());
        let report =
            if findings.is_empty() { PageReport::Fits } else { PageReport::DoesNotFit(findings) };
        (self.report)(source, report);
    }
}

/// What a filter could not read must not pass for its result, as an ambiguous `1.299` would in a cell.
fn render(renderer: &Renderer, Extraction { root, findings, .. }: &Extraction) -> Piece {
    let problems = findings.iter().filter(|finding| matches!(finding, Finding::Problem(_)));
    renderer.render_with_untyped(root, problems.map(Finding::field))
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
