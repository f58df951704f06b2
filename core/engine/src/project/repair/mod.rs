//! A project mended for a site that has changed, which the author can correct field by field.

mod followed;
mod mending;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use wrapsmith_learn::{
    Doubter, FieldRepair, FieldState, Mark, Mending, Profile, RepairError, Steps,
};
use wrapsmith_schema::{Element, FieldPath, Occurs};
use wrapsmith_script::{Diagnostic, Params, Program};

use super::{Project, Sample, disk::is_inside};
use crate::{
    Error, Finding, Wrapper,
    draft::folder_of,
    wrapper::{SCRIPT_FILE, moved, schema_file},
};

/// What becomes of a rule that broke.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OldRules {
    #[default]
    Replace,
    /// It stays as an alternative, for a site that serves both layouts.
    Keep,
}

/// A repair in progress. It is cheap to clone, and changes nothing until its [`project`](Self::project) is saved.
#[derive(Clone, Debug)]
pub struct Repair {
    before: Project,
    profile: Arc<Profile>,
    /// Their marks are the author's corrections.
    pages: Vec<Sample>,
    old_rules: OldRules,
    accepted: BTreeSet<FieldPath>,
    mending: Arc<Mending>,
    after: Project,
    findings: Vec<Vec<Finding>>,
}

impl Project {
    /// Mends the script for pages of the changed site. This can take a second.
    pub fn repair(&self, pages: Vec<Sample>, old_rules: OldRules) -> Result<Repair, Error> {
        self.check_script()?;
        let profile = Arc::new(self.profile().ok_or(Error::NothingToRepairBy)?);
        let mending = mending::mend(self, &profile, &pages, old_rules)?.into();
        let (before, after) = (self.clone(), self.clone());
        let (accepted, findings) = Default::default();
        Repair { before, profile, pages, old_rules, accepted, mending, after, findings }.applied()
    }

    /// Those that are only for want of a parameter are left out.
    pub(crate) fn findings_on(&self, sample: usize) -> Result<Vec<Finding>, Diagnostic> {
        let mut findings = self.preview(sample)?.extraction.findings;
        if Program::compile(&self.script, &self.schema)?.check_params(&Params::new()).is_err() {
            findings.retain(|it| {
                matches!(it, Finding::NoRecord(_)) || self.script.reads_page(it.field())
            });
        }
        Ok(findings)
    }

    fn output(&self, sample: usize) -> Option<Element> {
        self.preview(sample).ok().map(|preview| preview.extraction.root)
    }
}

impl Repair {
    /// The project as it was, with the old pages as its samples.
    pub fn before(&self) -> &Project {
        &self.before
    }

    /// The mended project. The new pages are its first samples; of the old ones it has those that it still reads right.
    pub fn project(&self) -> &Project {
        &self.after
    }

    /// The mended wrapper, ready to run as if it stood where the old one does.
    pub fn wrapper(&self) -> Result<Wrapper, Error> {
        self.after.runnable()
    }

    /// Saves the mended project beside `original` as `NAME.repaired`, and returns that folder. An earlier repair there
    /// stays: it serves again if its script is the same, or else this one gets a number.
    pub fn save_beside(&self, original: &Path) -> Result<PathBuf, Error> {
        let original = original.canonicalize().map_err(Error::reading(original))?;
        let original =
            if original.ends_with(SCRIPT_FILE) { folder_of(&original) } else { &original };
        let name = if original.is_dir() { original.file_name() } else { original.file_stem() };
        let name = format!("{}.repaired", name.unwrap_or_default().to_string_lossy());
        let (mut folder, mut number) = (original.with_file_name(&name), 1);
        while folder.exists() {
            let script = moved(&self.after.script, &self.after.script_file, &folder);
            if Project::open(&folder).is_ok_and(|earlier| earlier.script == script) {
                return Ok(folder);
            }
            number += 1;
            folder.set_file_name(format!("{name}-{number}"));
        }
        self.after.save(&folder).map(|()| folder)
    }

    /// The new pages, with the author's corrections as their marks.
    pub fn pages(&self) -> &[Sample] {
        &self.pages
    }

    pub fn fields(&self) -> &[FieldRepair] {
        &self.mending.fields
    }

    pub fn steps(&self) -> &Steps {
        &self.mending.steps
    }

    /// For each new page, why the mended wrapper still does not fit it.
    pub fn findings(&self) -> &[Vec<Finding>] {
        &self.findings
    }

    /// The fields that are unsure or gone, and that the author has not accepted.
    pub fn open_fields(&self) -> impl Iterator<Item = &FieldRepair> {
        let is_open = |it: &&FieldRepair| matches!(it.state, FieldState::Unsure | FieldState::Gone);
        self.fields().iter().filter(is_open).filter(|it| !self.accepted.contains(&it.field))
    }

    /// The sign that a new page is a login wall or an error page, and so nothing to repair by.
    pub fn wall(&self) -> Option<Finding> {
        let first_pages = self.pages.iter().filter(|it| it.followed().is_none());
        let mut findings =
            first_pages.flat_map(|it| self.before.check(&it.page)).flat_map(|it| it.findings);
        findings.find(|it| matches!(it, Finding::Symptom(symptom) if symptom.kind.is_wall()))
    }

    /// Whether the mended wrapper can be used without a look at it.
    pub fn is_sure(&self) -> bool {
        self.open_fields().next().is_none() && self.findings.iter().all(Vec::is_empty)
    }

    /// The change to the script as a unified diff; empty if there is none.
    pub fn diff(&self) -> String {
        let diff =
            similar::TextDiff::from_lines(self.before.script.source(), self.after.script.source());
        diff.unified_diff().header("old/wrapper.wrap", "new/wrapper.wrap").to_string()
    }

    /// Repairs again with a mark on one of the new pages, which outweighs all evidence. On failure nothing changes.
    pub fn correct(&mut self, page: usize, mark: Mark) -> Result<(), Error> {
        let mut next = self.clone();
        next.accepted.remove(&mark.field);
        next.pages[page].add_mark(mark);
        *self = next.mended_again()?;
        Ok(())
    }

    /// Takes a field as it stands. One that has no value becomes optional in the DTD.
    pub fn accept(&mut self, field: &FieldPath) -> Result<(), Error> {
        let mut next = self.clone();
        next.accepted.insert(field.clone());
        *self = next.applied()?;
        Ok(())
    }

    fn applied(mut self) -> Result<Self, Error> {
        let mut after = Project {
            script: self.mending.script.clone(),
            samples: Vec::new(),
            stored_profile: Some(self.profile.clone()),
            ..self.before.clone()
        };
        after.confirm(|_| true);
        after.learned.retain(|field, _| after.script.rule(field) == self.before.script.rule(field));
        let is_in_script =
            |(field, body): &(FieldPath, String)| after.script.rule(field) == Some(body);
        let learned: Vec<_> =
            self.mending.learned.clone().into_iter().filter(is_in_script).collect();
        after.learned.extend(learned);
        self.relax(&mut after)?;
        // The mended project may be saved anywhere, from where a DTD outside its folder is out of reach.
        if schema_file(&after.script).is_some_and(|name| !is_inside(name.as_ref())) {
            after.script = after.script.exported(&after.schema);
        }
        for (page, marks) in self.pages.iter().zip(&self.mending.marks) {
            after.push_sample(Sample { marks: marks.clone(), ..page.clone() });
        }
        self.keep_old_samples(&mut after);
        let findings = |page| after.findings_on(page);
        let findings: Result<_, _> = (0..self.pages.len()).map(findings).collect();
        self.findings = findings.map_err(RepairError::from)?;
        let mut stored = after.stored_profile.as_deref().unwrap_or(&self.profile).clone();
        self.open_fields()
            .for_each(|it| stored.doubt(&after.script, &it.field, Doubter::Repair, &it.reason));
        self.after = Project { stored_profile: Some(stored.into()), ..after };
        Ok(self)
    }

    fn mended_again(mut self) -> Result<Self, Error> {
        self.mending =
            mending::mend(&self.before, &self.profile, &self.pages, self.old_rules)?.into();
        self.applied()
    }

    /// Makes the accepted fields that have no value optional.
    fn relax(&self, after: &mut Project) -> Result<(), Error> {
        let is_gone = |it: &&FieldRepair| {
            self.accepted.contains(&it.field) && it.spots.iter().all(Vec::is_empty)
        };
        for FieldRepair { field, .. } in self.fields().iter().filter(is_gone) {
            let Some(required) = after.schema.field(field).filter(|it| !it.is_optional()) else {
                continue;
            };
            let occurs = if required.repeats() { Occurs::ZeroOrMore } else { Occurs::Optional };
            let relaxed = after.schema.with_occurs(field, occurs);
            after.set_schema(
                relaxed.map_err(|cause| Error::StaysRequired { field: field.clone(), cause })?,
            );
        }
        Ok(())
    }

    /// An old page that the new rules read wrong would teach the learner and the profile the wrong thing.
    fn keep_old_samples(&self, after: &mut Project) {
        let trial = Project {
            script: after.script.clone(),
            schema: after.schema.clone(),
            ..self.before.clone()
        };
        for (at, sample) in self.before.samples.iter().enumerate() {
            let is_new = self.pages.iter().any(|page| page.bytes == sample.bytes);
            if !is_new && trial.output(at) == self.before.output(at) {
                after.push_sample(sample.clone());
            }
        }
    }
}
