use std::borrow::Cow;

use super::{IN_MEMORY, Piece, Table, TableOptions};
use crate::Element;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub(super) fn piece(table: &Table, options: &TableOptions, root: &Element) -> Piece {
    let writer = |start: &str| {
        ::csv::WriterBuilder::new()
            .delimiter(options.delimiter.unwrap_or(b','))
            .from_writer(Vec::from(start))
    };
    let mut head = writer(if options.marked { BYTE_ORDER_MARK } else { "" });
    write_row(&mut head, table.columns().iter().map(|column| &*column.name));
    let mut body = writer("");
    table.each_row(root, &mut |row| write_row(&mut body, row.iter().map(|cell| &**cell)));
    let [opening, body] = [head, body].map(|writer| writer.into_inner().expect(IN_MEMORY));
    Piece { opening, body, ..Piece::default() }
}

fn write_row<'a>(writer: &mut ::csv::Writer<Vec<u8>>, cells: impl Iterator<Item = &'a str>) {
    writer.write_record(cells.map(defused)).expect(IN_MEMORY);
}

/// An apostrophe keeps a spreadsheet from running the text as a formula. A signed number is none.
fn defused(text: &str) -> Cow<'_, [u8]> {
    let is_formula = |start: &str| match start.strip_prefix(['+', '-']) {
        Some(rest) => !rest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')),
        None => start.starts_with(['=', '@', '＝', '＋', '－', '＠']),
    };
    if is_formula(text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control())) {
        format!("'{text}").into_bytes().into()
    } else {
        text.as_bytes().into()
    }
}
