//! What rules note down beside their values while they run on one page.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::Found;
use super::column::Column;
use super::filter::Filter;
use crate::diagnostic::Span;
use crate::trace::Event;
use crate::words::shortened;

#[derive(Default)]
pub(crate) struct Notes {
    /// By the place of each `number` or `date` filter in the script.
    columns: BTreeMap<usize, Column>,
    /// What could not be read. The caller takes these after each rule.
    pub faults: Vec<String>,
    /// None unless a trace is wanted. The caller takes these after each rule.
    pub events: Option<Vec<(Span, Event)>>,
}

impl Notes {
    /// Runs `pass`, and again if later values of a column showed how to read its earlier ones.
    pub fn settled<T>(tracing: bool, mut pass: impl FnMut(&mut Self) -> T) -> T {
        let mut notes = Self { events: tracing.then(Vec::new), ..Self::default() };
        let first = pass(&mut notes);
        let helped = notes.columns.values_mut().map(Column::settle).filter(|&helps| helps).count();
        if helped > 0 { pass(&mut notes) } else { first }
    }

    pub fn is_tracing(&self) -> bool {
        self.events.is_some()
    }

    pub fn record(&mut self, span: &Span, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.events {
            events.push((span.clone(), event()));
        }
    }

    /// Text that cannot be read stays as it is, and is reported.
    pub(super) fn read<F: Display>(
        &mut self,
        filter: &Filter,
        value: &mut Found<'_>,
        reader: impl FnOnce(&str, &mut Column) -> Result<String, F>,
    ) {
        match reader(&value.text, self.columns.entry(filter.span.start).or_default()) {
            Ok(plain) => value.rewrite(plain),
            Err(fault) => self.faults.push(format!("\"{}\" {fault}", excerpt(&value.text))),
        }
    }
}

pub(super) fn excerpt(text: &str) -> String {
    shortened(text, 60)
}
