//! What `auto` prints.

use std::path::Path;

use wrapsmith_engine::{Extraction, Inference, Offer, Source};
use wrapsmith_schema::{Element, Field, FieldPath};
use wrapsmith_script::shortened;

use crate::terminal::{columns, counted, describe};

const LISTED_PAGES: usize = 5;
const LISTED_FIELDS: usize = 6;
const EXAMPLE_CHARS: usize = 60;

pub fn kind(number: usize, kinds: usize, pages: &[&Source]) -> String {
    let names = listed(pages.iter().map(ToString::to_string), LISTED_PAGES);
    format!("Kind {number} of {kinds}, {}: {names}", counted(pages.len(), "page"))
}

fn listed(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = (names.len() > most).then(|| format!(" and {} more", names.len() - most));
    names.take(most).collect::<Vec<_>>().join(", ") + &more.unwrap_or_default()
}

fn names(fields: &[FieldPath]) -> String {
    listed(fields.iter().map(|field| field.name().to_owned()), usize::MAX)
}

pub struct Report<'a> {
    inference: &'a Inference,
    /// For each sample.
    extractions: Vec<Extraction>,
}

impl<'a> Report<'a> {
    pub fn of(inference: &'a Inference) -> Self {
        let project = &inference.project;
        let previews = (0..project.samples().len()).filter_map(|at| project.preview(at).ok());
        Self { inference, extractions: previews.map(|preview| preview.extraction).collect() }
    }

    /// Whether the wrapper gives what was asked for on each of its pages.
    pub fn is_sound(&self) -> bool {
        self.inference.lacking.is_empty()
            && self.extractions.iter().all(|it| it.findings.is_empty())
    }

    pub fn paragraphs(&self, folder: &Path, with_template: bool) -> Vec<String> {
        let Inference { project, template, unread, lacking, .. } = self.inference;
        let mut paragraphs = Vec::from_iter(with_template.then(|| template.trim_end().to_owned()));
        paragraphs.push(self.fields());
        if !unread.is_empty() {
            paragraphs
                .push(format!("Left out, since no rule reads them rightly: {}", names(unread)));
        }
        if !lacking.is_empty() {
            paragraphs.push(format!(
                "The DTD demands what was not found in every record: {}\n\
                 The project's copy of the DTD has that as optional. Mark it in the wizard.",
                names(lacking)
            ));
        }
        for (sample, Extraction { findings, .. }) in project.samples().iter().zip(&self.extractions)
        {
            if !findings.is_empty() {
                paragraphs.push(format!(
                    "The wrapper does not fit {}:{}",
                    sample.name(),
                    describe(findings)
                ));
            }
        }
        paragraphs.extend(self.other_tables());
        let records = counted(self.extractions.iter().map(|it| it.records).sum(), "record");
        let pages = counted(self.extractions.len(), "page");
        paragraphs.push(format!("Saved {}: {records} on {pages}.", folder.display()));
        paragraphs
    }

    /// A row for each field that has a rule.
    fn fields(&self) -> String {
        let project = &self.inference.project;
        let mut rows = vec![["field", "found", "example"].map(String::from)];
        let mut pending = project.schema().root().children();
        pending.reverse();
        while let Some(field) = pending.pop() {
            if project.script().span(&field.path).is_some() {
                let indent = "  ".repeat(field.path.steps().count() - 2);
                let found: usize =
                    self.extractions.iter().map(|it| it.root.count(&field.path)).sum();
                let example = self.extractions.iter().find_map(|it| example(&it.root, &field));
                let name = indent + field.name() + field.occurs().suffix();
                rows.push([name, found.to_string(), example.unwrap_or_default()]);
                pending.extend(field.children().into_iter().rev());
            }
        }
        columns(&rows)
    }

    fn other_tables(&self) -> Option<String> {
        let Inference { offers, table, .. } = self.inference;
        let line = |(at, Offer { records, fields, .. }): (usize, &Offer)| {
            let fields = listed(fields.iter().map(|(name, _)| name.clone()), LISTED_FIELDS);
            format!("\n  --table {}  {} with {fields}", at + 1, counted(*records, "record"))
        };
        let others: String =
            offers.iter().enumerate().filter(|(at, _)| at != table).map(line).collect();
        (!others.is_empty()).then(|| format!("Other tables on these pages:{others}"))
    }
}

/// The start of the field's first value.
fn example(root: &Element, field: &Field) -> Option<String> {
    let holders = root.below(field.path.parent().filter(|_| !field.is_block())?.steps().skip(1));
    let text = holders.iter().find_map(|holder| holder.values(field).into_iter().next())?;
    Some(shortened(&text, EXAMPLE_CHARS))
}
