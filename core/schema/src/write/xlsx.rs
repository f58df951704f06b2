//! A workbook, compressed and handed on as its rows come.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    sync::mpsc::{self, Receiver, Sender},
};

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::{Column, Table, ValueType};

const MAX_ROWS: u32 = 1_048_576;
/// Excel counts UTF-16 units.
const MAX_CELL: usize = 32_767;
/// Excel would round a number with more digits.
const MAX_DIGITS: usize = 15;
const LONG_VALUES: &str = "Long values";
/// Much faster than the usual level, for a file that is a little larger.
const COMPRESSION: u8 = 2;

pub(super) struct Book {
    workbook: Workbook,
    /// What the workbook has written since it was last handed on.
    written: Receiver<Vec<u8>>,
    name: String,
    columns: Vec<Column>,
    widths: Vec<usize>,
    sheets: usize,
    next_row: u32,
    /// The texts that did not fit into their cells.
    long_values: Vec<String>,
    date: Format,
    time: Format,
}

/// The library wants to own its writer, and ours is borrowed.
struct Pipe(Sender<Vec<u8>>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Nobody listens once the run has been given up.
        let _ = self.0.send(bytes.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Book {
    /// The columns are made wide enough for the `first_rows`.
    pub fn new(table: &Table, first_rows: &[Vec<String>]) -> io::Result<Self> {
        let width = |(index, column): (usize, &Column)| {
            let texts = first_rows.iter().take(200).map(|row| &row[index]).chain([&column.name]);
            let least = if column.value_type == ValueType::Date { 19 } else { 10 };
            texts.map(|text| text.chars().count() + 3).max().unwrap_or_default().clamp(least, 60)
        };
        let (pipe, written) = mpsc::channel();
        let mut book = Self {
            workbook: Workbook::new(),
            written,
            name: table.name().replace(':', "_").chars().take(24).collect(),
            columns: table.columns().into(),
            widths: table.columns().iter().enumerate().map(width).collect(),
            sheets: 0,
            next_row: 0,
            long_values: Vec::new(),
            date: Format::new().set_num_format("yyyy-mm-dd"),
            time: Format::new().set_num_format("yyyy-mm-dd hh:mm:ss"),
        };
        book.workbook.set_zip_compression_level(COMPRESSION);
        book.workbook
            .save_to_writer_start(Pipe(pipe))
            .and_then(|()| book.open_sheet())
            .map_err(io::Error::other)?;
        Ok(book)
    }

    pub fn add(
        &mut self,
        rows: Vec<Vec<String>>,
        untyped: &BTreeSet<usize>,
        writer: &mut impl Write,
    ) -> io::Result<()> {
        rows.into_iter()
            .try_for_each(|row| self.add_row(row, untyped))
            .map_err(io::Error::other)?;
        self.hand_on(writer)
    }

    pub fn finish(mut self, writer: &mut impl Write) -> io::Result<()> {
        let closed = self.close_sheet().and_then(|()| self.add_long_values());
        closed.and_then(|()| self.workbook.save_to_writer_finish()).map_err(io::Error::other)?;
        self.hand_on(writer)
    }

    fn hand_on(&self, writer: &mut impl Write) -> io::Result<()> {
        self.written.try_iter().try_for_each(|bytes| writer.write_all(&bytes))
    }

    fn open_sheet(&mut self) -> Result<(), XlsxError> {
        (self.sheets, self.next_row) = (self.sheets + 1, 1);
        // Excel keeps the name "History" for itself.
        let is_numbered = self.sheets > 1 || self.name.eq_ignore_ascii_case("history");
        let name =
            if is_numbered { format!("{} {}", self.name, self.sheets) } else { self.name.clone() };
        let sheet =
            self.workbook.add_worksheet_with_streaming()?.set_name(name)?.set_freeze_panes(1, 0)?;
        for (index, &width) in (0..=u16::MAX).zip(&self.widths) {
            sheet.set_column_width(index, width as f64)?;
        }
        let names = self.columns.iter().map(|column| &column.name);
        sheet.write_row_with_format(0, 0, names, &Format::new().set_bold()).map(drop)
    }

    fn close_sheet(&mut self) -> Result<(), XlsxError> {
        let last_column = self.columns.len().saturating_sub(1) as u16;
        self.workbook
            .worksheet_from_index(self.sheets - 1)?
            .autofilter(0, 0, self.next_row - 1, last_column)
            .map(drop)
    }

    fn add_row(&mut self, cells: Vec<String>, untyped: &BTreeSet<usize>) -> Result<(), XlsxError> {
        if self.next_row == MAX_ROWS {
            self.close_sheet()?;
            self.open_sheet()?;
        }
        let (sheet, row) = (self.workbook.worksheet_from_index(self.sheets - 1)?, self.next_row);
        self.next_row += 1;
        for ((index, column), text) in (0..).zip(&self.columns).zip(cells) {
            let is_untyped = untyped.contains(&usize::from(index));
            match if is_untyped { ValueType::Text } else { column.value_type } {
                ValueType::Number if let Some(number) = number(&text) => {
                    sheet.write_number(row, index, number)
                }
                ValueType::Date if let Some(date) = date(&text) => {
                    let format = if text.contains('T') { &self.time } else { &self.date };
                    sheet.write_datetime_with_format(row, index, date, format)
                }
                _ if fitting(&text, MAX_CELL).len() == text.len() => {
                    sheet.write_string(row, index, text)
                }
                _ => {
                    let pointer = format!(
                        "… [all of it is in row {} of the sheet \"{LONG_VALUES}\"]",
                        self.long_values.len() + 1
                    );
                    let start = format!("{}{pointer}", fitting(&text, MAX_CELL - pointer.len()));
                    self.long_values.push(text);
                    sheet.write_string(row, index, start)
                }
            }?;
        }
        Ok(())
    }

    fn add_long_values(&mut self) -> Result<(), XlsxError> {
        if self.long_values.is_empty() {
            return Ok(());
        }
        let sheet: &mut Worksheet =
            self.workbook.add_worksheet_with_streaming()?.set_name(LONG_VALUES)?;
        for (row, text) in (0..).zip(&self.long_values) {
            let mut rest = text.as_str();
            let parts = std::iter::from_fn(|| {
                let part;
                (part, rest) = rest.split_at(fitting(rest, MAX_CELL).len());
                (!part.is_empty()).then_some(part)
            });
            sheet.write_row(row, 0, parts)?;
        }
        Ok(())
    }
}

/// As much of `text` as takes at most `units` in UTF-16.
fn fitting(text: &str, units: usize) -> &str {
    if text.len() <= units {
        return text;
    }
    let mut used = 0;
    let beyond = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > units
    });
    beyond.map_or(text, |(end, _)| &text[..end])
}

/// Only what `number` writes: any other text in the column is one that it could not read.
fn number(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text).replacen('.', "", 1);
    let is_exact = digits.bytes().all(|byte| byte.is_ascii_digit())
        && digits.trim_start_matches('0').len() <= MAX_DIGITS;
    text.parse().ok().filter(|_| is_exact)
}

/// Excel has no time zones, and miscounts the days before March 1900.
fn date(text: &str) -> Option<ExcelDateTime> {
    let shape: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let is_local = matches!(shape.as_str(), "0000-00-00" | "0000-00-00T00:00:00");
    (is_local && text >= "1900-03").then(|| ExcelDateTime::parse_from_str(text).ok())?
}
