use std::{fmt::Write, num::NonZeroUsize, path::PathBuf};

use wrapsmith_engine::{Source, Wrapper};
use wrapsmith_page::Url;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Breaks, Debugger, Diagnosis, Event};

use crate::{
    Failure, Status,
    fetching::Fetching,
    terminal::{counted, print, printable, tell},
    values,
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Break {
    /// A rule that gives nothing, or a record that is dropped
    Empty,
    /// A value that fails a check
    Check,
}

#[derive(clap::Args)]
pub struct Trace {
    /// A project's folder or an exported .wrap file
    wrapper: PathBuf,
    /// A file, an address, or - for standard input [default: the wrapper's `start`]
    #[arg(value_parser = values::source())]
    page: Option<Source>,
    /// Show only this record, counted from 1
    #[arg(long, value_name = "N")]
    record: Option<NonZeroUsize>,
    /// Show only the rule of this field, named as `price` or `hotel/price`; may repeat
    #[arg(long = "rule", value_name = "FIELD")]
    rules: Vec<String>,
    /// Show only the rules that end so; may repeat
    #[arg(long = "break", value_name = "ON", value_delimiter = ',')]
    breaks: Vec<Break>,
    /// List so many nodes under each step of a path
    #[arg(long, value_name = "N", default_value_t = 0)]
    nodes: usize,
    /// Set one of the wrapper's parameters; may repeat
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = values::parameter)]
    params: Vec<(String, String)>,
    /// The address that a saved page came from
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
    #[command(flatten)]
    fetching: Fetching,
}

/// A rule that fails in every record fails for the same few reasons.
const MOST_DIAGNOSES: usize = 20;

impl Trace {
    pub fn execute(self) -> Result<Status, Failure> {
        let (fetcher, wrapper) = (self.fetching.fetcher()?, Wrapper::open(&self.wrapper)?);
        let params = self.params.iter().cloned().collect();
        let ruled = wrapper.script().fields();
        let fields: Vec<_> =
            self.rules.iter().map(|name| values::field(name, &ruled)).collect::<Result<_, _>>()?;
        let source = self.page.clone().map_or_else(|| wrapper.start(&params), Ok)?;
        let page = wrapper.fetch_page(&fetcher, &source, self.base.as_ref(), &params)?;
        let (debugger, findings) = wrapper.debug(page.into(), params, fields.first())?;
        let records = counted(debugger.record_count(), "record");
        if let Some(number) = self.record.filter(|it| it.get() > debugger.record_count()) {
            return Err(Failure::Usage(format!(
                "there is no record {number}: {source} has {records}"
            )));
        }
        print(&printable(&self.listing(&debugger, &fields)))?;
        tell(format_args!("{records}, {}", counted(findings.len(), "failed check")));
        Ok(if findings.is_empty() { Status::Done } else { Status::DoesNotFit })
    }

    fn listing(&self, debugger: &Debugger, fields: &[FieldPath]) -> String {
        let breaks = Breaks {
            on_empty: self.breaks.contains(&Break::Empty),
            on_failure: self.breaks.contains(&Break::Check),
            ..Breaks::default()
        };
        let (nodes, text) = (self.nodes, String::new());
        let mut printer = Printer { debugger, nodes, text, record: None, diagnoses: 0 };
        let steps = debugger.steps_of(self.record.map(NonZeroUsize::get));
        let mut next = steps.start;
        while next < steps.end {
            let (field, run) = (&debugger.steps()[next].field, debugger.run_around(next));
            let is_named = fields.is_empty() || fields.iter().any(|it| field.starts_with(it));
            let is_broken = run.clone().any(|step| debugger.breaks_at(step, &breaks));
            if is_named && (self.breaks.is_empty() || is_broken) {
                printer.heading(next);
                run.clone().for_each(|step| printer.step(step));
            }
            next = run.end;
        }
        printer.text
    }
}

struct Printer<'d> {
    debugger: &'d Debugger,
    nodes: usize,
    text: String,
    /// The record that the last line was in.
    record: Option<usize>,
    diagnoses: usize,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        _ = writeln!(self.text, "{:1$}{2}", "", 2 * depth, text.trim_end());
    }

    /// Names the record, if the steps that entered it were left out, and then the rule.
    fn heading(&mut self, step: usize) {
        let (debugger, own) = (self.debugger, &self.debugger.steps()[step]);
        let record = debugger.record_of(step);
        let entry = debugger.steps_of(record).start;
        if std::mem::replace(&mut self.record, record) != record
            && record.is_some()
            && entry != step
        {
            self.line(debugger.steps()[entry].depth() - 1, &debugger.subject(entry));
        }
        if !matches!(own.event, Event::Enter { .. }) {
            let line = debugger.script().source()[..own.span.start].matches('\n').count() + 1;
            self.line(
                own.field.steps().count() - 1,
                &format!("{} (line {line})", own.field.name()),
            );
        }
    }

    fn step(&mut self, step: usize) {
        let (debugger, own) = (self.debugger, &self.debugger.steps()[step]);
        let depth =
            own.field.steps().count() - usize::from(matches!(own.event, Event::Enter { .. }));
        let words = format!("{}  {}", debugger.subject(step), debugger.outcome(step));
        self.line(depth, words.trim_start());
        for node in debugger.nodes(step, self.nodes) {
            self.line(depth + 1, &node);
        }
        for failure in debugger.failures(step) {
            self.line(depth + 1, &format!("failed: {failure}"));
        }
        self.diagnoses += usize::from(own.is_empty());
        if self.diagnoses <= MOST_DIAGNOSES {
            debugger.why_empty(step).into_iter().for_each(|it| self.diagnosis(depth + 1, it));
        } else if own.is_empty()
            && let Some(record) = self.record
        {
            self.line(depth + 1, &format!("why: see --record {record}"));
        }
    }

    fn diagnosis(&mut self, depth: usize, Diagnosis { causes, elsewhere }: Diagnosis) {
        for cause in causes {
            self.line(depth, &format!("why: {}", cause.text));
            if let Some(nearest) = cause.nearest {
                self.line(depth, &format!("nearest: {}", nearest.text));
                nearest.fix.iter().for_each(|fix| self.line(depth, &format!("try: {}", fix.rule)));
            }
        }
        elsewhere.iter().for_each(|text| self.line(depth, text));
    }
}
