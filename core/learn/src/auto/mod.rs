//! Infers a wrapper from pages alone, after RoadRunner (Crescenzi, Mecca and Merialdo, 2001).
//!
//! 1. `grouping` sorts the pages into kinds.
//! 2. `align` finds the template of one kind: its slots, optional parts and lists.
//! 3. `tables` reads that as tables of data, and ranks them.
//! 4. `naming` and `design` give one table a DTD, or `mapping` fits it into the author's.
//! 5. `teaching` hands some of its records to the learner as marks, and holds what the rules give
//!    against all of them in a `trial`.

mod align;
mod design;
mod grouping;
mod mapping;
mod naming;
mod outline;
mod printing;
mod site;
mod syllabus;
mod tables;
mod teaching;
mod trial;

use wrapsmith_page::Page;
use wrapsmith_schema::{EditError, FieldPath, Schema, SchemaError};

pub use grouping::kinds_of_pages;

use crate::{LearnError, LearnedRule, Mark};
use align::Part;
use site::Site;
use tables::Table;

/// How many of the best tables are tried for a wrapper.
const MOST_TRIED: usize = 4;
const MOST_OFFERS: usize = 8;
/// A table that is worth less than this share of the best list is not offered.
const LEAST_SHARE: f32 = 0.04;

/// The tables of data in some pages of one kind.
pub struct Discovery<'p> {
    site: Site<'p>,
    template: Vec<Part<'p>>,
    /// Best first.
    tables: Vec<Table<'p>>,
}

/// A table as a person would choose it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// What one record is called.
    pub name: String,
    pub records: usize,
    /// Each field's name, with one of its values.
    pub fields: Vec<(String, String)>,
}

/// A wrapper that nobody marked.
#[derive(Clone, Debug)]
pub struct Inferred {
    /// Which of the offers it is for.
    pub table: usize,
    pub schema: Schema,
    /// For each page.
    pub marks: Vec<Vec<Mark>>,
    /// What the learner made of the marks. Parents come before their children.
    pub rules: Vec<LearnedRule>,
    /// The template as a regular expression over tags and fields.
    pub template: String,
    /// The fields that were found, but that no rule reads rightly in every record.
    pub unread: Vec<FieldPath>,
    /// The fields whose values may belong to another record, each with the reason.
    pub doubts: Vec<(FieldPath, &'static str)>,
    /// The fields that a given DTD demands and the pages lack. `schema` has them as optional.
    pub lacking: Vec<FieldPath>,
    /// The pages that give no record.
    pub empty_pages: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InferError {
    #[error(
        "no data was found: nothing repeats, and nothing differs from page to page; \
         give more pages of this kind, or mark the values in the wizard"
    )]
    NoData,
    #[error("there is no table {wanted}; {found} were found")]
    NoSuchTable { wanted: usize, found: usize },
    #[error("no rules read the data that was found; mark a few records in the wizard")]
    NoRules,
    #[error(
        "nothing that was found goes by a name of the DTD; leave the DTD out to see what there is"
    )]
    NoMatch,
    #[error("the DTD cannot be made to fit what was found: {0}")]
    Edit(#[from] EditError),
    #[error("the names that were found make no DTD: {0}")]
    Schema(#[from] SchemaError),
    #[error(transparent)]
    Learn(#[from] LearnError),
}

impl<'p> Discovery<'p> {
    pub fn of(pages: &[&'p Page]) -> Self {
        let (site, template) = (Site::new(pages), align::template(pages));
        let mut tables = tables::find(&site, &template);
        let least = LEAST_SHARE * tables.iter().map(|table| table.worth).fold(0.0, f32::max);
        let mut ranks = 0..;
        tables.retain(|it| ranks.next() == Some(0) || it.is_of_pages() || it.worth >= least);
        tables.truncate(MOST_OFFERS);
        Self { site, template, tables }
    }

    /// Best first.
    pub fn offers(&self) -> Vec<Offer> {
        let offer = |table: &Table<'p>| {
            let mut table = table.clone();
            naming::name(&self.site, &mut table);
            let field = |column: &tables::Column| {
                Some((column.field.as_ref()?.name().into(), column.values[0].item.text.to_string()))
            };
            Offer {
                name: table.field.as_ref().map_or("", FieldPath::name).into(),
                records: table.records.len(),
                fields: table.all_columns().into_iter().filter_map(field).collect(),
            }
        };
        self.tables.iter().map(offer).collect()
    }

    /// The wrapper for one of the offers, or else for the best that rules can read. Given a DTD,
    /// the best is the one that fills most of it.
    pub fn infer(
        &self,
        table: Option<usize>,
        schema: Option<&Schema>,
    ) -> Result<Inferred, InferError> {
        let found = self.tables.len();
        let mut tables: Vec<(usize, Table)> = self.tables.iter().cloned().enumerate().collect();
        tables.retain(|(at, _)| table.is_none_or(|wanted| wanted == *at));
        let mut failure = match table {
            Some(at) if found > 0 && at >= found => {
                InferError::NoSuchTable { wanted: at + 1, found }
            }
            _ if found > 0 => InferError::NoMatch,
            _ => InferError::NoData,
        };
        if let Some(schema) = schema {
            tables = mapping::fitted(&self.site, schema, tables);
        }
        for (at, table) in tables.into_iter().take(MOST_TRIED) {
            match self.wrapper(at, table, schema) {
                Ok(inferred) => return Ok(inferred),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn wrapper(
        &self,
        at: usize,
        mut table: Table<'p>,
        given: Option<&Schema>,
    ) -> Result<Inferred, InferError> {
        let schema = match given {
            Some(schema) => schema.clone(),
            None => {
                naming::name(&self.site, &mut table);
                design::drafted(&table)?
            }
        };
        let mut taught = teaching::teach(&self.site, &schema, &table)?;
        let is_read = |field: &FieldPath| !taught.unread.iter().any(|it| field.starts_with(it));
        taught.rules.retain(|rule| is_read(&rule.field));
        taught.marks.iter_mut().for_each(|marks| marks.retain(|mark| is_read(&mark.field)));
        table.retain_fields(&is_read);
        let (schema, lacking) = match given {
            Some(_) => design::loosened(schema, &taught)?,
            None => (design::settled(&table, &taught)?, Vec::new()),
        };
        Ok(Inferred {
            table: at,
            schema,
            template: printing::print(&self.template, &table),
            marks: taught.marks,
            rules: taught.rules,
            unread: taught.unread,
            doubts: table.doubts(),
            lacking,
            empty_pages: taught.empty_pages,
        })
    }
}
