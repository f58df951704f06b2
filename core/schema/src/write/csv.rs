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
    write_row(&mut head, table.columns().iter().map(|column| &*column.name), options.marked);
    let mut body = writer("");
    table.each_row(root, &mut |row| {
        write_row(&mut body, row.iter().map(|cell| &**cell), options.marked)
    });
    let [opening, body] = [head, body].map(|writer| writer.into_inner().expect(IN_MEMORY));
    Piece { opening, body, ..Piece::default() }
}

fn write_row<'a>(
    writer: &mut ::csv::Writer<Vec<u8>>,
    cells: impl Iterator<Item = &'a str>,
    is_for_excel: bool,
) {
    writer.write_record(cells.map(|cell| defused(cell, is_for_excel))).expect(IN_MEMORY);
}

/// An apostrophe keeps a spreadsheet from running the text as a formula. A signed number or a phone number can call
/// nothing, but Excel would work out `+1-555-0100`.
fn defused(text: &str, is_for_excel: bool) -> Cow<'_, [u8]> {
    let is_harmless = |byte: u8| match byte {
        b'-' | b'/' => !is_for_excel,
        _ => matches!(byte, b'0'..=b'9' | b'.' | b',' | b' ' | b'(' | b')'),
    };
    let is_formula = |start: &str| match start.strip_prefix(['+', '-']) {
        Some(rest) => !rest.bytes().all(is_harmless),
        None => start.starts_with(['=', '@', '＝', '＋', '－', '＠']),
    };
    if is_formula(text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control())) {
        format!("'{text}").into_bytes().into()
    } else {
        text.as_bytes().into()
    }
}
