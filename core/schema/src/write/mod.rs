//! Output as a stream: any thread renders a page's [`Piece`], and one [`Output`] joins the pieces in order.

mod csv;
mod json;
mod table;
mod xlsx;
mod xml;

use std::{
    collections::BTreeSet,
    io::{self, Write},
    sync::{Arc, OnceLock},
};

pub use table::{Column, Table, TableOptions, ValueType};
pub use xml::allowed_in_xml;

use crate::{Element, FieldPath, Schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Xml,
    /// One array of records.
    Json,
    /// A record on each line.
    JsonLines,
    Csv,
    Xlsx,
}

/// How the pages of a run share one XML document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One root, with the attributes that the first page gave it and the content of every page.
    OneRoot,
    /// Each page's own root, within `<pages>`.
    RootPerPage,
}

#[derive(Clone, Debug)]
pub struct Renderer {
    pub schema: Schema,
    pub format: Format,
    pub layout: Layout,
    table_options: TableOptions,
    table: Arc<OnceLock<Table>>,
}

/// One page's share of the output.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// Written before the first piece only.
    opening: Vec<u8>,
    body: Vec<u8>,
    /// That of the first piece is written after the last.
    closing: Vec<u8>,
    /// A workbook is compressed as a whole, so its rows cannot be bytes yet.
    rows: Vec<Vec<String>>,
    /// The columns whose cells are text in these rows, whatever their type.
    untyped: BTreeSet<usize>,
}

impl Renderer {
    pub fn new(schema: &Schema, format: Format, layout: Layout) -> Self {
        Self {
            schema: schema.clone(),
            format,
            layout,
            table_options: TableOptions::default(),
            table: Arc::default(),
        }
    }

    pub fn with_table(self, table_options: TableOptions) -> Self {
        Self { table_options, table: Arc::default(), ..self }
    }

    /// The columns and rows of CSV and XLSX.
    pub fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::new(&self.schema, &self.table_options))
    }

    pub fn render(&self, root: &Element) -> Piece {
        match self.format {
            Format::Xml => xml::piece(&self.schema, root, self.layout),
            Format::Json => json::array_piece(&self.schema, root),
            Format::JsonLines => json::lines_piece(&self.schema, root),
            Format::Csv => csv::piece(self.table(), &self.table_options, root),
            Format::Xlsx => Piece { rows: self.table().rows(root), ..Piece::default() },
        }
    }

    /// As [`Self::render`], with the values of these `fields` as text.
    pub fn render_with_untyped<'f>(
        &self,
        root: &Element,
        fields: impl Iterator<Item = &'f FieldPath>,
    ) -> Piece {
        let is_typed = self.format == Format::Xlsx;
        let untyped = fields.filter(|_| is_typed).filter_map(|field| self.table().column_of(field));
        Piece { untyped: untyped.collect(), ..self.render(root) }
    }

    /// One page's output as a whole file.
    pub fn document(&self, root: &Element) -> io::Result<Vec<u8>> {
        let mut output = self.output(Vec::new());
        output.push(self.render(root))?;
        output.finish()
    }

    pub fn output<W: Write>(&self, writer: W) -> Output<W> {
        Output { renderer: self.clone(), writer, closing: None, has_body: false, workbook: None }
    }
}

pub struct Output<W> {
    renderer: Renderer,
    writer: W,
    /// Set once the opening is written.
    closing: Option<Vec<u8>>,
    has_body: bool,
    workbook: Option<xlsx::Book>,
}

impl<W: Write> Output<W> {
    pub fn push(&mut self, piece: Piece) -> io::Result<()> {
        if self.renderer.format == Format::Xlsx {
            let book = match &mut self.workbook {
                Some(book) => book,
                none => none.insert(xlsx::Book::new(self.renderer.table(), &piece.rows)?),
            };
            book.add(piece.rows, &piece.untyped, &mut self.writer)?;
        }
        if self.closing.is_none() {
            self.writer.write_all(&piece.opening)?;
            self.closing = Some(piece.closing);
        }
        if !piece.body.is_empty()
            && std::mem::replace(&mut self.has_body, true)
            && self.renderer.format == Format::Json
        {
            self.writer.write_all(b",")?;
        }
        self.writer.write_all(&piece.body)
    }

    /// Ends the document, which is well-formed even if no page was pushed, and flushes it.
    pub fn finish(mut self) -> io::Result<W> {
        if self.closing.is_none() {
            let blank = self.renderer.render(&Element::new(self.renderer.schema.root().name()));
            self.push(Piece { body: Vec::new(), rows: Vec::new(), ..blank })?;
        }
        if let Some(book) = self.workbook {
            book.finish(&mut self.writer)?;
        }
        if self.renderer.format == Format::Json && self.has_body {
            self.writer.write_all(b"\n")?;
        }
        self.writer.write_all(&self.closing.unwrap_or_default())?;
        self.writer.flush()?;
        Ok(self.writer)
    }
}

impl Schema {
    /// One page's output as text to show; a workbook shows as CSV. [`Renderer::document`] gives a file's bytes.
    pub fn render(&self, root: &Element, format: Format) -> String {
        let format = if format == Format::Xlsx { Format::Csv } else { format };
        let bytes = Renderer::new(self, format, Layout::OneRoot).document(root).expect(IN_MEMORY);
        String::from_utf8(bytes).expect("the writers give UTF-8")
    }
}

const IN_MEMORY: &str = "writing to memory cannot fail";
