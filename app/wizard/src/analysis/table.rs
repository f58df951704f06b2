//! The output as a row for each record and a column for each field, with the cells worth a look.

use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Debugger, Event, Trace, TraceStep};

/// With fewer values, none is the odd one out.
const FEWEST_TO_COMPARE: usize = 5;

#[derive(Default)]
pub struct Table {
    pub columns: Vec<FieldPath>,
    /// The step that enters each record.
    pub rows: Vec<usize>,
    /// The rows that have a flaw.
    pub flawed_rows: Vec<usize>,
    contents: Vec<Column>,
    /// The records, counted from 1, that a `key` drops.
    repeats: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It fails a check.
    Failed,
    /// It is unlike the others of its column.
    Odd,
    Empty,
}

struct Column {
    /// The steps that gave values.
    values: Vec<usize>,
    /// How many blocks it shares with the record, the root aside.
    depth: usize,
    /// By row.
    flaws: Vec<(usize, Flaw)>,
}

impl Table {
    pub fn new(
        record: &FieldPath,
        columns: Vec<FieldPath>,
        debugger: &Debugger,
        repeats: Vec<usize>,
    ) -> Self {
        let column = |path: &FieldPath| {
            let blocks = path.steps().take(path.steps().count() - 1);
            let shared = blocks.zip(record.steps()).take_while(|(own, other)| own == other);
            Column {
                values: Vec::new(),
                depth: shared.count().saturating_sub(1),
                flaws: Vec::new(),
            }
        };
        let mut contents: Vec<_> = columns.iter().map(column).collect();
        for (index, step) in debugger.steps().iter().enumerate() {
            if text_of(step).is_some()
                && let Some(column) = columns.iter().position(|column| *column == step.field)
            {
                contents[column].values.push(index);
            }
        }
        let records = 1..=debugger.record_count();
        let rows: Vec<_> = records.map(|number| debugger.steps_of(Some(number)).start).collect();
        for (column, path) in contents.iter_mut().zip(&columns) {
            column.flaws = column.find_flaws(path, &rows, debugger);
        }
        let mut flawed_rows: Vec<_> =
            contents.iter().flat_map(|it| &it.flaws).map(|it| it.0).collect();
        flawed_rows.sort_unstable();
        flawed_rows.dedup();
        Self { columns, rows, flawed_rows, contents, repeats }
    }

    /// The steps that gave a cell's values.
    pub fn cell(&self, row: usize, column: usize, trace: &Trace) -> &[usize] {
        self.contents[column].cell(self.rows[row], &trace.steps)
    }

    pub fn is_repeat(&self, row: usize) -> bool {
        self.repeats.binary_search(&(row + 1)).is_ok()
    }

    pub fn flaw(&self, row: usize, column: usize) -> Option<Flaw> {
        let flaws = self.flaws(column);
        flaws.binary_search_by_key(&row, |(row, _)| *row).ok().map(|at| flaws[at].1)
    }

    /// Each with its row, in order.
    pub fn flaws(&self, column: usize) -> &[(usize, Flaw)] {
        &self.contents[column].flaws
    }
}

impl Column {
    /// A field outside the record has the values of the group that the record lies in.
    fn cell(&self, entry: usize, steps: &[TraceStep]) -> &[usize] {
        let group = |step: usize| steps[step].within.get(..self.depth);
        let rest = &self.values[self.values.partition_point(|step| group(*step) < group(entry))..];
        &rest[..rest.partition_point(|step| group(*step) == group(entry))]
    }

    fn find_flaws(
        &self,
        field: &FieldPath,
        rows: &[usize],
        debugger: &Debugger,
    ) -> Vec<(usize, Flaw)> {
        let steps = debugger.steps();
        let text = |step: &usize| text_of(&steps[*step]).unwrap_or_default();
        let usual = Usual::of(self.values.iter().map(text).collect());
        let fails = |step: &usize| !debugger.failures(*step).is_empty();
        let flaw = |row: usize| match self.cell(rows[row], steps) {
            [] => {
                let mut own =
                    debugger.steps_of(Some(row + 1)).filter(|at| steps[*at].field == *field);
                Some(if own.any(|step| fails(&step)) { Flaw::Failed } else { Flaw::Empty })
            }
            cell if cell.iter().any(fails) => Some(Flaw::Failed),
            cell => cell.iter().any(|step| usual.excludes(text(step))).then_some(Flaw::Odd),
        };
        (0..rows.len()).filter_map(|row| Some((row, flaw(row)?))).collect()
    }
}

fn text_of(step: &TraceStep) -> Option<&str> {
    if let Event::Value { text, .. } = &step.event { Some(text) } else { None }
}

/// What nearly all the values of a column have in common.
#[derive(Default)]
struct Usual {
    /// Whether they are numbers, dates or codes rather than words, if they agree on that.
    has_digits: Option<bool>,
    longest: Option<usize>,
}

impl Usual {
    fn of(mut values: Vec<&str>) -> Self {
        if values.len() < FEWEST_TO_COMPARE {
            return Self::default();
        }
        let most = values.len() * 4 / 5;
        let has_digits = if values.iter().filter(|text| is_mostly_digits(text)).count() >= most {
            Some(true)
        } else {
            (values.iter().filter(|text| text.contains(char::is_alphabetic)).count() >= most)
                .then_some(false)
        };
        let (_, long, _) = values.select_nth_unstable_by_key(most - 1, |text| text.len());
        Self { has_digits, longest: Some(4 * long.len() + 12) }
    }

    /// Words among numbers, a bare number among words, or a text many times too long.
    fn excludes(&self, text: &str) -> bool {
        self.longest.is_some_and(|longest| text.len() > longest)
            || match self.has_digits {
                Some(true) => !text.contains(char::is_numeric),
                Some(false) => !text.contains(char::is_alphabetic),
                None => false,
            }
    }
}

fn is_mostly_digits(text: &str) -> bool {
    let digits = text.chars().filter(|c| c.is_numeric()).count();
    digits > 0 && 2 * digits >= text.chars().filter(|c| c.is_alphabetic()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_odd_only_where_its_column_agrees_on_another_kind() {
        let odd = |values: &[&'static str]| {
            let usual = Usual::of(values.to_vec());
            values.iter().copied().filter(|text| usual.excludes(text)).collect::<Vec<_>>()
        };
        assert_eq!(odd(&["€12", "€1,400", "ask us", "€7", "€80"]), ["ask us"]);
        assert_eq!(odd(&["Ash", "Elm 2", "14.50", "Oak", "Weeping willow"]), ["14.50"]);
        assert_eq!(
            odd(&["Ash", "Elm", "Fir", "Oak", "Sign up for our weekly newsletter"]).len(),
            1
        );
        assert!(odd(&["12", "none", "7", "none", "80"]).is_empty());
    }
}
