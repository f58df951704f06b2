//! Output that was extracted earlier, page by page, written as a run would write it.

use std::io::Write;

use wrapsmith_fetch::Source;
use wrapsmith_schema::{Element, Format, Layout, Renderer, TableOptions};

use super::{Done, PageReport, Sink};
use crate::{Error, Extraction, Wrapper};

pub struct Collection<'a> {
    pub wrapper: &'a Wrapper,
    pub format: Format,
    pub table: &'a TableOptions,
}

impl Collection<'_> {
    /// The script's `key` applies across the pages, and `report` is told of IDs that clash.
    pub fn write<E: From<Error>>(
        &self,
        pages: impl Iterator<Item = Result<(Source, Element), E>>,
        writer: impl Write,
        report: impl FnMut(&Source, PageReport),
    ) -> Result<(), E> {
        let Self { wrapper, format, table } = *self;
        let layout =
            if wrapper.shares_root(|_| false) { Layout::OneRoot } else { Layout::RootPerPage };
        let renderer = Renderer::new(&wrapper.schema, format, layout).with_table(table.clone());
        let mut sink = Sink::new(wrapper, &renderer, writer, report);
        for page in pages {
            let (source, root) = page?;
            let ids = if sink.ids.is_some() {
                wrapper.schema.validate_with_ids(&root).1
            } else {
                Vec::new()
            };
            let extraction = Some(Extraction { root, records: 0, findings: Vec::new(), ids });
            sink.take(&source, Done { extraction, piece: None, unread: Vec::new(), pages: 1 })?;
        }
        sink.output.finish().map_err(Error::Output)?;
        Ok(())
    }
}
