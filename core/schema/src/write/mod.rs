//! Output as a stream: any thread renders a page's [`Piece`], and one [`Output`] joins the pieces in order.

mod json;
mod xml;

use std::io::{self, Write};

use crate::{Element, Schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Xml,
    /// One array of records.
    Json,
    /// A record on each line.
    JsonLines,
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
}

/// One page's share of the output.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// Written before the first piece only.
    opening: Vec<u8>,
    body: Vec<u8>,
    /// That of the first piece is written after the last.
    closing: Vec<u8>,
}

impl Renderer {
    pub fn render(&self, root: &Element) -> Piece {
        match self.format {
            Format::Xml => xml::piece(&self.schema, root, self.layout),
            Format::Json => json::array_piece(&self.schema, root),
            Format::JsonLines => json::lines_piece(&self.schema, root),
        }
    }

    pub fn output<W: Write>(&self, writer: W) -> Output<W> {
        Output { renderer: self.clone(), writer, closing: None, has_body: false }
    }
}

pub struct Output<W> {
    renderer: Renderer,
    writer: W,
    /// Set once the opening is written.
    closing: Option<Vec<u8>>,
    has_body: bool,
}

impl<W: Write> Output<W> {
    pub fn push(&mut self, piece: Piece) -> io::Result<()> {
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
            self.push(Piece { body: Vec::new(), ..blank })?;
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
    /// One page's output as a whole document.
    pub fn render(&self, root: &Element, format: Format) -> String {
        let renderer = Renderer { schema: self.clone(), format, layout: Layout::OneRoot };
        let mut output = renderer.output(Vec::new());
        let bytes =
            output.push(renderer.render(root)).and_then(|()| output.finish()).expect(IN_MEMORY);
        String::from_utf8(bytes).expect("the writers give UTF-8")
    }
}

const IN_MEMORY: &str = "writing to memory cannot fail";
