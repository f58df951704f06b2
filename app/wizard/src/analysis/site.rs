//! A short run over the site, as a row for each record with what all its pages gave.

use std::num::NonZeroUsize;

use wrapsmith_engine::{Error, Fetcher, LinkLimits, Project, SitePreview};
use wrapsmith_schema::{Element, FieldPath};

use crate::fields::Fields;

#[derive(Default)]
pub struct SiteTable {
    pub columns: Vec<FieldPath>,
    /// The values of a repeating field share a cell.
    pub rows: Vec<Vec<String>>,
    pub pages: usize,
    /// Pages that were not read, and why the output cannot be trusted.
    pub troubles: Vec<String>,
}

impl SiteTable {
    /// Of each list.
    pub const PAGES: NonZeroUsize = NonZeroUsize::new(3).unwrap();
    pub const LINKS: LinkLimits = LinkLimits { lists: 3, others: 10 };

    pub fn new(project: &Project, fetcher: &Fetcher) -> Result<Self, Error> {
        let SitePreview { extraction, pages, unread } =
            project.preview_site(fetcher, Self::PAGES, Some(Self::LINKS))?;
        let has_rule = |field: &FieldPath| project.script().rule(field).is_some();
        let fields = Fields::new(project.schema());
        let columns = fields.leaves().map(|row| row.field.path.clone()).filter(has_rule).collect();
        let troubles = unread.iter().map(ToString::to_string).collect();
        let mut table = Self { columns, pages, troubles, ..Self::default() };
        if let Some(extraction) = extraction {
            // A field that has not had its turn is no trouble yet.
            let findings = extraction.findings.iter().filter(|it| has_rule(it.field()));
            table.troubles.extend(findings.map(ToString::to_string));
            table.add_rows(&fields.record, &mut vec![&extraction.root]);
        }
        Ok(table)
    }

    /// Adds the records within the last of a line of elements that starts at the root.
    fn add_rows(&mut self, record: &FieldPath, line: &mut Vec<&Element>) {
        let Some(name) = record.steps().nth(line.len()) else {
            let row = self.columns.iter().map(|column| cell(column, record, line)).collect();
            return self.rows.push(row);
        };
        let innermost = line[line.len() - 1];
        for child in innermost.children().filter(|child| &*child.name == name) {
            line.push(child);
            self.add_rows(record, line);
            line.pop();
        }
    }
}

fn cell(column: &FieldPath, record: &FieldPath, line: &[&Element]) -> String {
    let shared = column.steps().zip(record.steps()).take_while(|(own, other)| own == other).count();
    let steps: Vec<_> = column.steps().skip(shared).collect();
    values(line[shared.saturating_sub(1)], &steps).join("; ")
}

fn values(element: &Element, steps: &[&str]) -> Vec<String> {
    match steps {
        [] | [FieldPath::TEXT] => vec![element.text()],
        [step] if step.starts_with('@') => {
            element.attribute(&step[1..]).into_iter().map(Into::into).collect()
        }
        [step, rest @ ..] => {
            let namesakes = element.children().filter(|child| &*child.name == *step);
            namesakes.flat_map(|child| values(child, rest)).collect()
        }
    }
}
