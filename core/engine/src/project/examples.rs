//! Teaching by examples in JSON instead of clicks.

use std::path::{Path, PathBuf};

use serde_json::Value;
use wrapsmith_learn::{MarkKind, locate};
use wrapsmith_schema::Schema;

use super::{Project, Sample};
use crate::{
    Error,
    text::{parse_json, read_bytes, read_text},
    wrapper::{SCRIPT_FILE, schema_file},
};

/// A page, and files of records that it should and should not give.
pub struct Examples {
    pub sample: Sample,
    pub records: PathBuf,
    pub rejects: Option<PathBuf>,
}

impl Project {
    /// The project to save in `folder`, marked by `examples`; [`Self::relearn`] makes rules of them.
    ///
    /// Of a project that is there already, the script and what was clicked are kept, and earlier examples are replaced.
    pub fn from_examples(
        folder: &Path,
        schema: Schema,
        examples: Vec<Examples>,
    ) -> Result<Self, Error> {
        super::staging::settle(folder)?;
        let mut project = if folder.join(SCRIPT_FILE).exists() {
            Self::open(folder)?
        } else {
            Self::new(schema.clone())
        };
        // Git may have changed the ends of its lines.
        let checksum = |schema: &Schema| {
            Some(crc32fast::hash(schema.source().replace("\r\n", "\n").as_bytes()))
        };
        if ![checksum(&schema), project.copied_schema].contains(&checksum(&project.schema)) {
            return Err(Error::SchemaEdited(
                folder.join(schema_file(&project.script).unwrap_or(SCRIPT_FILE)),
            ));
        }
        // A DTD that is given from within the project is the author's only copy, and stays protected.
        if checksum(&project.schema) != checksum(&schema) || !folder.join(SCRIPT_FILE).exists() {
            project.copied_schema = checksum(&schema);
            project.set_schema(schema);
        }
        project.samples.retain(|sample| !is_from_examples(sample));
        project.remove_marks(|_, mark| !mark.example.is_empty());
        examples.into_iter().try_for_each(|examples| project.add_examples(examples))?;
        Ok(project)
    }

    fn add_examples(
        &mut self,
        Examples { sample, records, rejects }: Examples,
    ) -> Result<(), Error> {
        let read = |path: &Path| parse_json::<Value>(&read_text(&mut read_bytes, path)?, path);
        let wanted = read(&records)?;
        let unwanted = rejects.as_deref().map(read).transpose()?;
        let find = |unwanted| locate(&self.schema, &sample.page, &wanted, unwanted);
        let mut marks = find(unwanted.as_ref()).map_err(|cause| {
            let at_fault = rejects.filter(|_| find(None).is_ok()).unwrap_or(records);
            Error::Examples { path: at_fault, cause }
        })?;
        let index = self.add_sample(sample);
        let own = &mut self.samples[index].marks;
        // A page given twice has two sets of examples, which must not share their numbers.
        let first_free =
            own.iter().filter_map(|mark| mark.example.first()).max().map_or(0, |last| last + 1);
        marks
            .iter_mut()
            .filter_map(|mark| mark.example.first_mut())
            .for_each(|number| *number += first_free);
        own.append(&mut marks);
        Ok(())
    }
}

fn is_from_examples(sample: &Sample) -> bool {
    let values = || {
        sample.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Value | MarkKind::Label))
    };
    values().next().is_some() && values().all(|mark| !mark.example.is_empty())
}
