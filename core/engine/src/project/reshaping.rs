//! Rules, marks and the profile follow a field to its new name or place in the DTD.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;
use wrapsmith_learn::Profile;
use wrapsmith_schema::{FieldPath, Reshaped, Schema};

use super::Project;
use crate::Error;

impl Project {
    /// Takes a change that was made to this project's DTD. On failure nothing changes.
    pub fn reshape(&mut self, reshaped: &Reshaped) -> Result<(), Error> {
        let (schema, new_path) = (&reshaped.schema, |path: &FieldPath| reshaped.new_path(path));
        let script = match reshaped.moved() {
            Some(from) => self.script.with_item_moved(schema, from, &new_path(from)),
            None => self.script.with_names(new_path),
        };
        let mut next = Self { script: script.map_err(Error::in_edit)?, ..self.clone() };
        next.learned = self.learned.iter().map(|(it, rule)| (new_path(it), rule.clone())).collect();
        for sample in &mut next.samples {
            sample.marks.iter_mut().for_each(|mark| mark.field = new_path(&mark.field));
            sample.followed.iter_mut().for_each(|id| id.block = new_path(&id.block));
        }
        if let Some(profile) = &self.stored_profile {
            let links = self.script.follows().into_iter().map(|id| id.link_field());
            let fields = self.script.fields().into_iter().chain(links);
            let paths = fields.map(|old| (old.to_string(), new_path(&old))).collect();
            next.stored_profile = renamed_profile(profile, &paths, &schema.record()).map(Arc::new);
        }
        next.set_schema(schema.clone());
        if self.check_script().is_ok() {
            next.check_script()?;
        }
        *self = next;
        Ok(())
    }

    /// Takes a DTD whose text was edited. A field that has only changed its name keeps its rule and its marks.
    pub fn set_edited_schema(&mut self, edited: Schema) {
        for (path, name) in self.schema.renames_in(&edited) {
            // What cannot be done as a rename is one field that goes and another that comes.
            if let Ok(reshaped) = self.schema.renamed(&path, &name) {
                _ = self.reshape(&reshaped);
            }
        }
        self.set_schema(edited);
    }
}

/// A profile names fields all through, so this goes over its stored form.
fn renamed_profile(
    profile: &Profile,
    paths: &HashMap<String, FieldPath>,
    record: &FieldPath,
) -> Option<Profile> {
    fn rename(
        key: &str,
        value: Value,
        paths: &HashMap<String, FieldPath>,
        record: &FieldPath,
    ) -> Value {
        let new = |old: String| paths.get(&old).map_or(old, ToString::to_string);
        match value {
            Value::String(_) if key == "listed" => record.name().into(),
            // A word of the page may read like the root's name, but hardly like a longer path.
            Value::String(text) if key == "block" || text.contains('/') => new(text).into(),
            Value::Array(items) => {
                items.into_iter().map(|it| rename(key, it, paths, record)).collect()
            }
            Value::Object(members) => {
                let is_by_field = matches!(key, "rules" | "fields");
                let member = |(key, value): (String, Value)| {
                    let value = rename(&key, value, paths, record);
                    (if is_by_field || key.contains('/') { new(key) } else { key }, value)
                };
                members.into_iter().map(member).collect()
            }
            other => other,
        }
    }
    serde_json::from_value(rename("", serde_json::to_value(profile).ok()?, paths, record)).ok()
}
