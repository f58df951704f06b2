//! One run of the script on one sample, in the shapes that the panels and the view show.

mod outlines;
mod site;
mod table;
mod trial;
mod xml;

use std::collections::HashMap;
use std::sync::Arc;

use wrapsmith_engine::{Finding, Preview, Project, Way};
use wrapsmith_page::{NodeId, Page, Region};
use wrapsmith_schema::{FieldPath, Format};
use wrapsmith_script::{Debugger, Event, Params, Trace, TraceStep};

use crate::fields::Fields;
use crate::repair::Misfit;
use crate::view::Outline;
pub use outlines::spotlit;
pub use site::SiteTable;
pub use table::{Flaw, Table};
pub use trial::{Matches, occurrences};
use xml::Xml;

#[derive(Default)]
pub struct Analysis {
    /// The revision of the project and the index of the sample.
    pub subject: Option<(u64, usize)>,
    /// Why the script cannot run, with its line.
    pub script_fault: Option<String>,
    pub trace: Arc<Trace>,
    /// `None` if the script cannot run.
    pub debugger: Option<Debugger>,
    /// Whether it is of the page's beginning only, and stands in until the whole is done.
    pub is_sketch: bool,
    pub records: usize,
    pub findings: Vec<Finding>,
    pub misfit: Option<Misfit>,
    pub xml: Xml,
    pub table: Table,
    pub outlines: Arc<[Outline]>,
    /// The links that `next` and `follow` take.
    pub links: Vec<(NodeId, Way)>,
    /// How many values or elements each field that has a rule gave.
    counts: HashMap<FieldPath, usize>,
    /// The steps, in order, whose value the author clicked.
    clicked: Vec<usize>,
}

impl Analysis {
    pub fn new(project: &Project, sample: usize) -> Self {
        let Ok(Preview { extraction, trace, repeats }) = project.preview(sample) else {
            let script_fault = project.check_script().err().map(|error| error.to_string());
            return Self { script_fault, ..Self::default() };
        };
        let (schema, script) = (project.schema(), project.script());
        let fields = Fields::new(schema);
        let leaves = fields.leaves().map(|row| row.field.path.clone());
        let kind = project.samples()[sample].followed();
        let is_here = |path: &FieldPath| script.page_of(path).as_ref() == kind;
        let columns = leaves.filter(|path| script.rule(path).is_some() && is_here(path)).collect();
        let (trace, page) = (Arc::new(trace), Arc::clone(project.samples()[sample].page()));
        let mut debugger =
            Debugger::new(script.clone(), page, Params::new(), Arc::clone(&trace), &fields.record);
        let counts = counts(script.fields().into_iter().filter(is_here), &trace);
        // A field that has no rule yet is unfinished, not wrong.
        let failures = extraction.findings.iter().filter(|it| counts.contains_key(it.field()));
        failures.for_each(|finding| finding.add_to(&mut debugger));
        let dropped: Vec<_> = repeats.iter().map(|it| debugger.steps_of(Some(*it))).collect();
        let mut analysis = Self {
            records: extraction.records,
            findings: extraction.findings,
            xml: Xml::new(schema.render(&extraction.root, Format::Xml), &trace, &dropped),
            table: Table::new(&fields.record, columns, &debugger, repeats),
            debugger: Some(debugger),
            counts,
            links: project.links_taken(sample, &trace),
            trace,
            ..Self::default()
        };
        analysis.misfit = Misfit::of(project, sample, &analysis.findings);
        analysis.outline(&project.samples()[sample], &fields);
        analysis
    }

    /// Of an analysis of a page's beginning, keeps what is true of the whole page too.
    pub fn into_sketch_after(self, earlier: &Self) -> Self {
        let (records, counts) = (earlier.records, earlier.counts.clone());
        Self { is_sketch: true, records, counts, findings: Vec::new(), misfit: None, ..self }
    }

    /// Whether no field has a rule yet.
    pub fn is_empty(&self) -> bool {
        self.table.columns.is_empty()
    }

    /// `None` for a field without a rule.
    pub fn count(&self, field: &FieldPath) -> Option<usize> {
        self.counts.get(field).copied().filter(|_| !self.is_empty())
    }

    pub fn is_clicked(&self, step: usize) -> bool {
        self.clicked.binary_search(&step).is_ok()
    }

    pub fn value_of(&self, step: usize) -> Option<&str> {
        match &self.trace.steps[step].event {
            Event::Value { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Where a step found its value, or the record that it entered.
    pub fn region_of<'p>(&self, page: &'p Page, step: usize) -> Option<Region<'p>> {
        match self.trace.steps[step].event {
            Event::Enter { region, .. } | Event::Value { region: Some(region), .. } => {
                page.region(region)
            }
            _ => None,
        }
    }
}

fn counts(fields: impl Iterator<Item = FieldPath>, trace: &Trace) -> HashMap<FieldPath, usize> {
    let mut counts: Vec<_> = fields.map(|field| (field, 0)).collect();
    for step in trace.steps.iter().filter(|step| gives_output(step)) {
        if let Some((_, count)) = counts.iter_mut().find(|(field, _)| *field == step.field) {
            *count += 1;
        }
    }
    counts.into_iter().collect()
}

fn gives_output(step: &TraceStep) -> bool {
    matches!(step.event, Event::Value { .. } | Event::Enter { kept: true, .. })
}
