//! What a script reads on a page, before any filter converts it.

use std::collections::BTreeMap;

use wrapsmith_page::{Page, Region};
use wrapsmith_schema::{Field, FieldPath, Occurs, Schema};
use wrapsmith_script::{Diagnostic, Event, Params, Program, RuleParts, Script};

use crate::MarkedPage;
use crate::item::Item;

/// A wrapper without the filters that convert, so that each value is text of the page.
#[derive(Clone)]
pub(super) struct Plain {
    pub script: Script,
    /// A field whose values are joined repeats in it.
    pub schema: Schema,
}

impl Plain {
    pub fn of(script: &Script, schema: &Schema) -> Result<Self, Diagnostic> {
        let mut plain = Self { script: script.clone(), schema: schema.clone() };
        for field in leaves(script, schema) {
            // A path that goes on from a variable does not parse outside its script.
            let Ok(mut parts) = RuleParts::parse(script.rule(&field.path).unwrap_or_default())
            else {
                continue;
            };
            if parts.sources.iter().all(|source| source.conversions.is_empty()) {
                continue;
            }
            if parts.sources.iter().any(|source| source.joins)
                && let Ok(repeating) = plain.schema.with_occurs(&field.path, Occurs::ZeroOrMore)
            {
                plain.schema = repeating;
            }
            parts.sources.iter_mut().for_each(|source| source.conversions.clear());
            plain.set(&field.path, &parts.to_string())?;
        }
        Ok(plain)
    }

    pub fn set(&mut self, field: &FieldPath, body: &str) -> Result<(), Diagnostic> {
        if self.script.rule(field).unwrap_or_default() != body {
            self.script = self.script.with_rule(&self.schema, field, body)?;
        }
        Ok(())
    }

    pub fn read_all<'p>(&self, pages: &[MarkedPage<'p>]) -> Result<Vec<Reading<'p>>, Diagnostic> {
        pages.iter().map(|marked| self.read(marked.page)).collect()
    }

    pub fn read<'p>(&self, page: &'p Page) -> Result<Reading<'p>, Diagnostic> {
        let (_, trace) = Program::compile(&self.script, &self.schema)?.trace(page, &Params::new());
        let mut reading = Reading::default();
        let mut open: BTreeMap<FieldPath, Region> = BTreeMap::new();
        for step in trace.steps {
            match step.event {
                Event::Enter { region, kept } => {
                    let Some(region) = page.region(region) else { continue };
                    open.insert(step.field.clone(), region);
                    let block = reading.blocks.entry(step.field).or_default();
                    block.regions.push(region);
                    block.records += usize::from(kept);
                }
                Event::Value { text, region, part } => {
                    let record = step.field.parent().and_then(|block| open.get(&block).copied());
                    let region = region.and_then(|id| page.region(id)).or(record);
                    let values = reading.values.entry(step.field).or_default();
                    let region = region.unwrap_or(page.root().region());
                    values.items.push(Item::read(region, &text, part.as_ref()));
                    values.within.push(step.within);
                }
                _ => {}
            }
        }
        Ok(reading)
    }
}

/// The fields whose rules read a value from the page.
pub(super) fn leaves(script: &Script, schema: &Schema) -> Vec<Field> {
    let fields = script.fields().into_iter().filter_map(|path| schema.field(&path));
    fields.filter(|field| !field.is_block() && script.reads_page(&field.path)).collect()
}

#[derive(Default)]
pub(super) struct Reading<'p> {
    blocks: BTreeMap<FieldPath, Entered<'p>>,
    values: BTreeMap<FieldPath, Values<'p>>,
}

#[derive(Default)]
struct Entered<'p> {
    regions: Vec<Region<'p>>,
    /// How many of the regions gave an element.
    records: usize,
}

#[derive(Default)]
struct Values<'p> {
    items: Vec<Item<'p>>,
    /// The output element of each item.
    within: Vec<Vec<usize>>,
}

impl<'p> Reading<'p> {
    pub fn items(&self, field: &FieldPath) -> &[Item<'p>] {
        self.values.get(field).map_or(&[], |values| &values.items)
    }

    /// All that a block's path selects, whether or not its rules find anything there.
    pub fn regions(&self, block: &FieldPath) -> &[Region<'p>] {
        self.blocks.get(block).map_or(&[], |entered| &entered.regions)
    }

    pub fn records(&self, block: &FieldPath) -> usize {
        self.blocks.get(block).map_or(0, |entered| entered.records)
    }

    /// Whether the block has several records in one of the block around it.
    pub fn is_list(&self, block: &FieldPath) -> bool {
        self.records(block) > block.parent().map_or(1, |outer| self.records(&outer))
    }

    /// How many records have a value of the field.
    pub fn filled(&self, field: &FieldPath) -> usize {
        self.values.get(field).map_or(0, |values| values.within.chunk_by(|a, b| a == b).count())
    }

    /// Whether both give the field the same texts in the same records.
    pub fn agrees_on(&self, field: &FieldPath, other: &Self) -> bool {
        let (ours, theirs) = (self.items(field), other.items(field));
        ours.iter().map(|item| &item.text).eq(theirs.iter().map(|item| &item.text))
            && self.filled(field) == other.filled(field)
    }
}
