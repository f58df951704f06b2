//! The next-best rules for a field, each with what it would find.

use std::collections::HashSet;

use wrapsmith_learn::{Mark, MarkKind, Spot, alternatives};
use wrapsmith_page::Region;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Event, RuleBody, RuleParts, Trace};

use crate::{Error, Project};

const MOST_TRIED: usize = 24;
const MOST_OFFERED: usize = 8;
/// Of rules that find exactly the same.
const MOST_ALIKE: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alternative {
    pub rule: String,
    /// How many values it gives on the sample.
    pub count: usize,
    /// In how many records those are others than the present rule's.
    pub differing: usize,
}

impl Project {
    /// Other rules for a field, best first, given the trace of a sample's preview. They give what
    /// was clicked or else the present rule's first value, and keep its conversions.
    pub fn alternatives(
        &self,
        sample: usize,
        field: &FieldPath,
        trace: &Trace,
    ) -> Vec<Alternative> {
        let (page, present) = (self.samples()[sample].page(), self.script().rule(field));
        let block = field.parent().unwrap_or(field.clone());
        let records: Vec<Region> = trace.records(&block).filter_map(|id| page.region(id)).collect();
        let repeats = self.schema().field(field).is_some_and(|field| field.repeats());
        let values = |rule: &str| -> Vec<Vec<String>> {
            let found = RuleBody::parse(rule).map(|it| it.values_in_each(records.iter().copied()));
            let most = if repeats { usize::MAX } else { 1 };
            let texts = found.into_iter().flatten();
            texts.map(|found| found.into_iter().take(most).map(|it| it.text).collect()).collect()
        };
        let own = present.map(values).unwrap_or_default();
        let rules =
            alternatives(self.schema(), field, &records, &self.examples(sample, field, trace));
        let rules = rules.iter().filter_map(|rule| with_conversions(rule, present));
        // `p/i`, `.//p/i` and `p//i` are one idea.
        let mut ideas = HashSet::new();
        let rules = present.map(String::from).into_iter().chain(rules);
        let rules = rules.filter(|rule| ideas.insert(rule.replace(".//", "").replace("//", "/")));
        let (mut offered, mut outputs) = (Vec::new(), Vec::new());
        for rule in rules.filter(|rule| Some(&**rule) != present).take(MOST_TRIED) {
            let found = values(&rule);
            if outputs.iter().filter(|other| **other == found).count() < MOST_ALIKE {
                let differing = (0..found.len()).filter(|&at| own.get(at) != found.get(at)).count();
                offered.push(Alternative {
                    rule,
                    count: found.iter().map(Vec::len).sum(),
                    differing,
                });
                outputs.push(found);
            }
            if offered.len() == MOST_OFFERED {
                break;
            }
        }
        offered
    }

    /// Puts a rule into the script as if the author had typed it.
    pub fn write_rule(&mut self, field: &FieldPath, body: &str) -> Result<(), Error> {
        let page = self.script().page_of(field);
        let edited = self.script().with_rule_on(self.schema(), page.as_ref(), field, body);
        self.set_script(edited.map_err(|cause| Error::Rule { field: field.clone(), cause })?);
        Ok(())
    }

    fn examples(&self, sample: usize, field: &FieldPath, trace: &Trace) -> Vec<Mark> {
        let mut marks = self.samples()[sample].marks().to_vec();
        marks.retain(|mark| mark.field == *field);
        if marks.iter().all(|mark| mark.kind != MarkKind::Value) {
            let page = self.samples()[sample].page();
            marks.extend(trace.values(field).find_map(|step| {
                let Event::Value { region, part, .. } = &step.event else { return None };
                let region = page.region((*region)?)?;
                let node = region.as_node().or_else(|| region.first().parent())?;
                let start = node.text().find(&region.text()).filter(|_| region.is_run());
                let whole = 0..region.text().len();
                let span = match (start, part.clone()) {
                    (Some(start), part) => {
                        part.or(Some(whole)).map(|it| start + it.start..start + it.end)
                    }
                    (None, part) => part,
                };
                let spot = Spot { node: node.id(), span };
                Some(Mark {
                    field: field.clone(),
                    kind: MarkKind::Value,
                    spot,
                    example: Vec::new(),
                })
            }));
        }
        marks
    }
}

fn with_conversions(rule: &str, present: Option<&str>) -> Option<String> {
    let mut parts = RuleParts::parse(rule).ok()?;
    let present = present.and_then(|present| RuleParts::parse(present).ok());
    let conversions = present.and_then(|it| Some(it.sources.first()?.conversions.clone()));
    for source in parts.sources.iter_mut().filter(|source| source.conversions.is_empty()) {
        source.conversions = conversions.clone().unwrap_or_default();
    }
    Some(parts.to_string())
}
