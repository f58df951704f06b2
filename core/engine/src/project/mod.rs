//! A wrapper in the making.

mod alternatives;
mod beginning;
mod browsing;
mod cleaning;
mod disk;
mod examples;
mod followed;
mod inference;
mod keeping;
mod learning;
mod links;
mod navigation;
mod preview;
mod profiling;
mod reaching;
mod recording;
mod repair;
mod reshaping;
mod running;
mod sample;
pub(crate) mod staging;
mod store;
mod stored;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use alternatives::Alternative;
pub use browsing::{Browsed, Sight};
pub use cleaning::{Cleaned, Cleaning, Reading};
pub use examples::Examples;
pub use inference::{Inference, PageKind, Wish};
pub use learning::{Lesson, Proposal};
pub use links::Way;
pub use navigation::SitePreview;
pub use preview::Preview;
pub use recording::{Button, FieldKind, FilledField, FilledForm, Gesture, Recording};
pub use repair::{OldRules, Repair};
pub use sample::Sample;
use wrapsmith_learn::{Mark, Profile};
use wrapsmith_schema::{FieldPath, Schema};
use wrapsmith_script::{Program, Script};

use crate::{
    Error,
    wrapper::{SCRIPT_FILE, inline_schema, schema_file},
};

/// A DTD, a script, and the marked sample pages that the script is learned from.
///
/// It is cheap to clone, for undo or to hand to a thread. Methods that take a sample's index panic if there is no such
/// sample, as slices do.
#[derive(Clone, Debug)]
pub struct Project {
    schema: Schema,
    script: Script,
    samples: Vec<Sample>,
    /// The body last learned for each rule. A rule that reads otherwise in the script was edited by hand.
    learned: BTreeMap<FieldPath, String>,
    /// The checksum of the DTD as it was copied in along with examples.
    copied_schema: Option<u32>,
    /// The profile as it was read, which stands in where the samples are lacking.
    stored_profile: Option<Arc<Profile>>,
    /// Where the script was read from, which its `start` and its calls are relative to.
    script_file: PathBuf,
    disk: disk::Disk,
}

impl Project {
    pub fn new(schema: Schema) -> Self {
        Self {
            script: Script::new(&schema),
            schema,
            samples: Vec::new(),
            learned: BTreeMap::new(),
            copied_schema: None,
            stored_profile: None,
            script_file: SCRIPT_FILE.into(),
            disk: disk::Disk::default(),
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// Changes the DTD. Marks and learned rules go with their fields; rules written by hand stay, for the author to mend.
    pub fn set_schema(&mut self, schema: Schema) {
        let is_gone = |path: &FieldPath| {
            let path = &self.script.follow_by_link(path).map_or(path.clone(), |id| id.block);
            schema.field(path).is_none_or(|new| {
                self.schema.field(path).is_some_and(|old| old.is_block() != new.is_block())
            })
        };
        let mut fields = self.script.fields();
        fields.retain(|field| is_gone(field) && !self.is_hand_edited(field));
        let script = fields
            .iter()
            .rev()
            .fold(self.script.clone(), |script, field| script.without_rule(field));
        self.learned.retain(|field, _| !is_gone(field));
        for sample in &mut self.samples {
            sample.marks.retain(|mark| !is_gone(&mark.field));
        }
        self.script = with_root_of(&schema, script);
        if schema_file(&self.script).is_none() {
            self.script = self.script.exported(&schema);
        }
        self.schema = schema;
    }

    /// Takes a script that the author edited. Relearning leaves the rules that were changed in it alone.
    pub fn set_script(&mut self, script: Script) {
        if let Some(Ok(schema)) = inline_schema(&script) {
            self.schema = schema;
        }
        self.script = script;
    }

    /// Adds a sample unless the project has that very page, and returns its index. The address of the first sample
    /// that has one becomes the script's `start`.
    pub fn add_sample(&mut self, sample: Sample) -> usize {
        let is_same = |other: &Sample| {
            // Git may have changed the ends of a stored page's lines.
            let [one, two] =
                [other, &sample].map(|it| it.bytes.iter().filter(|byte| **byte != b'\r'));
            (&other.origin, &other.followed) == (&sample.origin, &sample.followed) && one.eq(two)
        };
        if let Some(index) = self.samples.iter().position(is_same) {
            return index;
        }
        if let Some(address) =
            sample.requested.as_ref().filter(|_| self.script.start_template().is_none())
            && let Ok(script) = self.script.with_start(address.as_str())
        {
            self.script = script;
        }
        self.push_sample(sample)
    }

    fn push_sample(&mut self, mut sample: Sample) -> usize {
        let stem = sample.name.clone();
        let mut numbers = 2..;
        while self.samples.iter().any(|other| other.name == sample.name) {
            sample.name = format!("{stem}-{}", numbers.next().unwrap_or_default());
        }
        self.samples.push(sample);
        self.samples.len() - 1
    }

    pub fn remove_sample(&mut self, sample: usize) {
        self.samples.remove(sample);
    }

    /// Adds a mark in place of those that it contradicts: the field's marks on the same spot, or its earlier label.
    /// A field is read on one kind of page, so its marks on other kinds go too.
    pub fn add_mark(&mut self, sample: usize, mark: Mark) {
        self.confirm(|field| mark.field.starts_with(field));
        let page = self.samples[sample].followed.clone();
        for Sample { marks, followed, .. } in &mut self.samples {
            marks.retain(|old| {
                !navigation::clash((&old.field, followed.as_ref()), (&mark.field, page.as_ref()))
            });
        }
        self.samples[sample].add_mark(mark);
    }

    /// Removes the marks that `unwanted` picks, given each with its sample's index.
    pub fn remove_marks(&mut self, unwanted: impl Fn(usize, &Mark) -> bool) {
        for (index, sample) in self.samples.iter_mut().enumerate() {
            sample.marks.retain(|mark| !unwanted(index, mark));
        }
    }

    /// Removes the marks and rules of a field and of those within it, rules written by hand too.
    pub fn clear_field(&mut self, field: &FieldPath) {
        let follows = self.script.follows().into_iter().rev();
        follows.filter(|id| id.block.starts_with(field)).for_each(|id| self.remove_follow(&id));
        self.remove_marks(|_, mark| mark.field.starts_with(field));
        self.learned.retain(|path, _| !path.starts_with(field));
        // What is left of a key would take different records for one.
        if let Some(block) = field.parent().filter(|block| self.script.key(block).contains(field))
            && let Ok(script) = self.script.with_key(&block, &[])
        {
            self.script = script;
        }
        for path in self.script.fields().iter().rev().filter(|path| path.starts_with(field)) {
            self.script = self.script.without_rule(path);
        }
    }

    /// Fails if the script does not fit the DTD.
    pub fn check_script(&self) -> Result<(), Error> {
        let compiled = Program::compile(&self.script, &self.schema);
        compiled.map(drop).map_err(Error::in_script(self.script.source(), Path::new(SCRIPT_FILE)))
    }

    /// Writes one `.wrap` file that needs no other.
    pub fn export(&self, file: &Path) -> Result<(), Error> {
        self.runnable()?.export(file)
    }
}

/// Puts the DTD's root in place of another one that has no rules.
fn with_root_of(schema: &Schema, script: Script) -> Script {
    let (fields, root) = (script.fields(), schema.root());
    let span = match &fields[..] {
        [old] if *old != root.path && script.rule(old).is_none() => script.span(old),
        _ => None,
    };
    let Some(span) = span else { return script };
    let mut source = script.source().to_owned();
    let opening = source[span.clone()].find('{').map_or(span.end, |brace| span.start + brace);
    if root.is_block() {
        source.replace_range(span.start..opening, &format!("{} ", root.name()));
    } else {
        source.replace_range(span, "");
    }
    Script::parse(&source).unwrap_or(script)
}
