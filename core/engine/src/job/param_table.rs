//! Parameters from a CSV file, as people and spreadsheets save it.

use std::{
    cmp::Reverse,
    collections::HashSet,
    path::{Path, PathBuf},
};

use wrapsmith_script::{Param, Params};

use crate::{Error, text::read_spreadsheet_text};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows of titles and notes may stand above the heading.
const MAX_TITLE_ROWS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("the wrapper has no `param` for it to set")]
    NoParams,
    #[error("no row names its columns after the wrapper's parameters: {0}")]
    NoHeading(String),
    #[error("line {line}: two columns are named `{name}`")]
    Twice { line: u64, name: String },
    #[error("line {line}: the column `{name}` is no parameter; did you mean `{meant}`?")]
    Misspelt { line: u64, name: String, meant: String },
    #[error(
        "line {0} has more cells than the heading; put a value that holds the separator in quotes"
    )]
    TooWide(u64),
    #[error("line {0} has a value of several lines; is a quote left open?")]
    OpenQuote(u64),
    #[error("line {line} has no `{name}`, which has no default")]
    Blank { line: u64, name: String },
    #[error("line {0} looks like a row of totals; delete it, or move it up if it is meant")]
    Totals(u64),
    #[error("it has no rows under its heading")]
    NoRows,
}

#[derive(Clone, Debug)]
pub struct ParamTable {
    pub path: PathBuf,
    /// The parameters that it has columns for.
    pub columns: Vec<String>,
    /// The headings that are no parameters.
    pub ignored: Vec<String>,
    /// Each with its line, and each once. An empty cell is left out.
    pub rows: Vec<(u64, Params)>,
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl ParamTable {
    pub(crate) fn read(path: &Path, declared: &[Param]) -> Result<Self, Error> {
        let text = read_spreadsheet_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
        Self::parse(&text, path, declared)
            .map_err(|cause| Error::Table { path: path.into(), cause })
    }

    fn parse(text: &str, path: &Path, declared: &[Param]) -> Result<Self, TableError> {
        let (delimiter, heading) = find_heading(text, declared)?;
        let params = check_heading(&heading, declared)?;
        // A table that was copied out of Markdown keeps its fence.
        let is_data = |row: &Row| {
            row.line > heading.line
                && row.cells != heading.cells
                && !row.cells[0].starts_with("```")
        };
        let (mut found, mut seen, mut last) = (Vec::new(), HashSet::new(), None);
        for row in rows(text, delimiter).filter(is_data) {
            let values = row.values(&params)?;
            if !values.is_empty() && seen.insert(values.clone()) {
                found.push((row.line, values));
                last = Some(row);
            }
        }
        if let Some(row) = last {
            row.check_as_last(text)?;
        }
        let ignored = heading
            .cells
            .iter()
            .zip(&params)
            .filter(|(name, param)| param.is_none() && !name.is_empty());
        let table = Self {
            path: path.into(),
            columns: params.iter().flatten().map(|param| param.name.clone()).collect(),
            ignored: ignored.map(|(name, _)| name.clone()).collect(),
            rows: found,
        };
        if table.rows.is_empty() { Err(TableError::NoRows) } else { Ok(table) }
    }
}

impl Row {
    /// `params` are those of the columns.
    fn values(&self, params: &[Option<&Param>]) -> Result<Params, TableError> {
        let Self { line, ref cells } = *self;
        if cells.iter().skip(params.len()).any(|cell| !cell.is_empty()) {
            return Err(TableError::TooWide(line));
        }
        let filled = params.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
        let values: Params = filled
            .filter_map(|(param, cell)| Some(((*param)?.name.clone(), cell.clone())))
            .collect();
        if values.values().any(|value| value.contains('\n')) {
            return Err(TableError::OpenQuote(line));
        }
        let is_lacking =
            |param: &&&Param| param.default.is_none() && !values.contains_key(&param.name);
        match params.iter().flatten().find(is_lacking) {
            Some(param) if !values.is_empty() => {
                Err(TableError::Blank { line, name: param.name.clone() })
            }
            _ => Ok(values),
        }
    }

    fn check_as_last(&self, text: &str) -> Result<(), TableError> {
        // A note may well have several lines, but a quote left open swallows all the rows below.
        let is_open = !text.matches('"').count().is_multiple_of(2);
        if is_open && self.cells.iter().any(|cell| cell.contains('\n')) {
            Err(TableError::OpenQuote(self.line))
        } else if is_totals(&self.cells) {
            Err(TableError::Totals(self.line))
        } else {
            Ok(())
        }
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Nothing can fail: the text is UTF-8 and in memory, and rows may be of any length.
    reader.into_records().flatten().map(move |record| {
        // The reader's position is before any empty lines.
        let start = record.position().map_or((1, 0), |at| (at.line(), at.byte() as usize));
        let empty_lines = text.bytes().skip(start.1).take_while(|&byte| byte == b'\n').count();
        Row { line: start.0 + empty_lines as u64, cells: record.iter().map(clean).collect() }
    })
}

fn is_totals(cells: &[String]) -> bool {
    let words = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal"];
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    filled.next().is_some_and(|first| words.contains(&first.to_lowercase().trim_end_matches(':')))
        && cells.len() > 1
        && filled.all(|cell| !cell.contains(char::is_alphabetic))
}

/// The reader keeps the quotes of a cell that is typed with a blank before them, or written as Excel's `="007"`.
fn clean(cell: &str) -> String {
    let cell = cell.trim();
    let quoted =
        cell.strip_prefix("=\"").or(cell.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|inner| !inner.contains('"')).unwrap_or(cell).trim().into()
}

/// The first row that names the most parameters, with the delimiter that makes it do so.
fn find_heading(text: &str, declared: &[Param]) -> Result<(u8, Row), TableError> {
    let named =
        |row: &Row| row.cells.iter().filter(|cell| param_for(cell, declared).is_some()).count();
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        rows(text, delimiter).take(MAX_TITLE_ROWS).map(move |row| (delimiter, row))
    });
    let best = candidates
        .filter(|(_, row)| named(row) > 0)
        .min_by_key(|(_, row)| Reverse((named(row), row.cells.len())));
    best.ok_or_else(|| match declared.iter().map(|param| &*param.name).collect::<Vec<_>>() {
        names if names.is_empty() => TableError::NoParams,
        names => TableError::NoHeading(names.join(", ")),
    })
}

/// The parameter of each column.
fn check_heading<'p>(
    heading: &Row,
    declared: &'p [Param],
) -> Result<Vec<Option<&'p Param>>, TableError> {
    let params: Vec<_> = heading.cells.iter().map(|cell| param_for(cell, declared)).collect();
    let count =
        |wanted: &Param| params.iter().flatten().filter(|param| param.name == wanted.name).count();
    if let Some(param) = declared.iter().find(|param| count(param) > 1) {
        return Err(TableError::Twice { line: heading.line, name: param.name.clone() });
    }
    // Its parameter would silently keep its default.
    for (name, _) in heading.cells.iter().zip(&params).filter(|(_, param)| param.is_none()) {
        let is_near = |param: &&Param| {
            strsim::normalized_damerau_levenshtein(&folded(name), &folded(&param.name)) >= 0.75
        };
        if let Some(param) = declared.iter().filter(|param| count(param) == 0).find(is_near) {
            return Err(TableError::Misspelt {
                line: heading.line,
                name: name.clone(),
                meant: param.name.clone(),
            });
        }
    }
    Ok(params)
}

fn param_for<'p>(heading: &str, declared: &'p [Param]) -> Option<&'p Param> {
    let exact = declared.iter().find(|param| param.name == heading);
    exact.or_else(|| declared.iter().find(|param| folded(&param.name) == folded(heading)))
}

/// `Check in` names `check-in`.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || c == '-' || c == '_', "")
}
