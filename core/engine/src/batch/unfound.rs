//! Notices the rules that give nothing in a whole run. The DTD may allow that, and only a profile knows better.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wrapsmith_schema::{Element, FieldPath};
use wrapsmith_script::Script;

/// Each field, and whether it has been found. Any thread may note a page.
pub(crate) struct Unfound(Vec<(FieldPath, AtomicBool)>);

impl Unfound {
    pub fn new(script: &Script, is_watched: impl Fn(&FieldPath) -> bool) -> Self {
        let mut fields = script.fields();
        fields.retain(|field| is_watched(field) && script.reads_page(field));
        Self(fields.into_iter().map(|field| (field, false.into())).collect())
    }

    pub fn note(&self, root: &Element) {
        for (field, is_found) in &self.0 {
            if !is_found.load(Relaxed) && root.count(field) > 0 {
                is_found.store(true, Relaxed);
            }
        }
    }

    pub fn fields(self) -> Vec<FieldPath> {
        self.0.into_iter().filter(|(_, is_found)| !is_found.load(Relaxed)).map(|it| it.0).collect()
    }
}
