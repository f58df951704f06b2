//! Runs a wrapper. Its records count only if every page was read and fits.

use wrapsmith_engine::{Batch, Fetcher, PageReport, Pages, Wrapper};
use wrapsmith_schema::{Content, Element, Format, TableOptions};
use wrapsmith_script::Params;

use crate::{file::Source, shape::Shape, xml};

const MOST_REASONS: usize = 8;
/// A repair looks at so many pages.
const MOST_UNFIT: usize = 3;

#[derive(Default)]
pub struct Failure {
    /// The first few, each complete in itself.
    pub reasons: Vec<String>,
    pub unfit: Vec<wrapsmith_engine::Source>,
    pub some_fit: bool,
}

impl Failure {
    pub fn of(cause: impl ToString) -> Self {
        Self { reasons: vec![cause.to_string()], ..Self::default() }
    }

    fn note(&mut self, page: &wrapsmith_engine::Source, report: PageReport) {
        match report {
            PageReport::Fits => self.some_fit = true,
            PageReport::Unreadable(error) => self.reasons.push(error.to_string()),
            PageReport::DoesNotFit(findings) => {
                self.reasons.extend(findings.iter().map(|finding| format!("{page}: {finding}")));
                if self.unfit.len() < MOST_UNFIT && !self.unfit.contains(page) {
                    self.unfit.push(page.clone());
                }
            }
        }
        self.reasons.truncate(MOST_REASONS);
    }
}

impl Source {
    pub(crate) fn document(&self, fetcher: &Fetcher) -> Result<String, Failure> {
        let pages = Pages::list(vec![self.start.clone()]).map_err(Failure::of)?;
        document(&self.wrapper, &pages, &self.params, fetcher)
    }

    /// Without the fields that are ignored.
    pub(crate) fn records(&self, document: &str) -> Result<Vec<Element>, Failure> {
        let mut records = records(document, &self.shape)?;
        for field in &self.ignored {
            records.iter_mut().for_each(|record| remove(record, field));
        }
        Ok(records)
    }
}

/// Records are read back from this XML, so that history holds just what `run` would print.
pub fn document(
    wrapper: &Wrapper,
    pages: &Pages,
    params: &Params,
    fetcher: &Fetcher,
) -> Result<String, Failure> {
    let batch = Batch {
        wrapper,
        fetcher,
        pages,
        params,
        base: None,
        format: Format::Xml,
        table: &TableOptions::default(),
        max_pages: None,
        journal: None,
    };
    let (mut output, mut failure) = (Vec::new(), Failure::default());
    batch.run(&mut output, |page, report| failure.note(page, report)).map_err(Failure::of)?;
    if !failure.reasons.is_empty() {
        return Err(failure);
    }
    String::from_utf8(output).map_err(Failure::of)
}

pub fn records(document: &str, shape: &Shape) -> Result<Vec<Element>, Failure> {
    let document = xml::parse(document).map_err(Failure::of)?;
    let root = shape.schema.root();
    let holds_roots = &*document.name == "pages"
        && document.children().next().is_some_and(|first| &*first.name == root.name());
    let roots = if holds_roots { xml::into_children(document).collect() } else { vec![document] };
    Ok(roots.into_iter().flat_map(|root| shape.records(root)).collect())
}

fn remove(record: &mut Element, field: &str) {
    record.attributes.retain(|(name, _)| field.strip_prefix('@') != Some(name));
    record.content.retain(|content| match content {
        Content::Element(child) => &*child.name != field,
        Content::Text(_) => !field.starts_with('#'),
    });
}
