//! One repair, with all that is shown of it. It is made off the UI thread.

use std::collections::BTreeSet;
use std::sync::Arc;

use wrapsmith_engine::{Diff, Error, FieldRepair, Mark, OldRules, Project, Repair, Version};
use wrapsmith_page::Node;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::Event;

use super::paint::{self, Layers};
use crate::fields::Fields;
use crate::view::Document;

/// What the author has said. A repair follows from these and the project alone.
#[derive(Clone, Default)]
pub struct Choices {
    /// At most one for each field.
    pub corrections: Vec<Mark>,
    pub accepted: BTreeSet<FieldPath>,
    pub old_rules: OldRules,
}

pub struct Review {
    pub choices: Choices,
    pub repair: Repair,
    pub diff: Diff,
    /// `None` if the project has no sample from before the change.
    pub old_document: Option<Arc<Document>>,
    pub old: Layers,
    pub new: Layers,
}

impl Review {
    /// Repairs the project for one of its samples. An `earlier` review lends its old page, so that
    /// the view stays as it is.
    pub fn new(
        mut project: Project,
        sample: usize,
        choices: Choices,
        earlier: Option<&Self>,
    ) -> Result<Self, Error> {
        for mark in &choices.corrections {
            project.add_mark(sample, mark.clone());
        }
        let page = project.samples()[sample].clone();
        project.remove_sample(sample);
        let mut repair = project.repair(vec![page], choices.old_rules)?;
        for field in &choices.accepted {
            repair.accept(field)?;
        }
        let diff = repair.compare(0, None)?;
        let old_document = earlier.and_then(|it| it.old_document.clone()).or_else(|| {
            let Version { sample, .. } = diff.old.as_ref()?;
            Some(Document::new(sample.page(), sample.assets()).into())
        });
        let (old, new) = paint::layers(&repair, &diff, &Fields::new(project.schema()));
        Ok(Self { choices, repair, diff, old_document, old, new })
    }

    pub fn is_open(&self, field: &FieldPath) -> bool {
        self.repair.open_fields().any(|it| it.field == *field)
    }

    pub fn is_corrected(&self, field: &FieldPath) -> bool {
        self.choices.corrections.iter().any(|mark| mark.field == *field)
    }

    /// The node of a field's first value, by preference on the old page.
    pub fn first_node<'r>(&'r self, field: &'r FieldPath) -> Option<Node<'r>> {
        self.diff.old.iter().chain([&self.diff.new]).find_map(|version| {
            let Event::Value { region, .. } = &version.trace.values(field).next()?.event else {
                return None;
            };
            Some(version.sample.page().region((*region)?)?.first())
        })
    }

    /// Whether to accept the field is to make it optional.
    pub fn is_lacking(&self, field: &FieldRepair) -> bool {
        let declared = self.repair.before().schema().field(&field.field);
        field.spots.iter().all(Vec::is_empty) && declared.is_some_and(|it| !it.is_optional())
    }
}
