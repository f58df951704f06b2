//! Weighs the symptoms of linked pages over a whole run. Among hundreds of pages a few are always odd.

use std::collections::BTreeMap;

use wrapsmith_learn::{Symptom, SymptomKind};
use wrapsmith_schema::FieldPath;

/// A symptom counts if at least one page in this many has it.
const SHARE: usize = 4;

/// Of the pages that one `follow` leads to, or that one wrapper is called on.
#[derive(Default)]
pub(super) struct Doubts {
    pages: usize,
    /// How many pages have it, and one example.
    symptoms: BTreeMap<(FieldPath, SymptomKind), (usize, Symptom)>,
}

impl Doubts {
    /// Takes the symptoms of one more page, apart from a login wall or an error page.
    pub fn take(&mut self, symptoms: &mut Vec<Symptom>) {
        self.pages += 1;
        for symptom in symptoms.extract_if(.., |it| !it.kind.is_wall()) {
            let key = (symptom.field.clone(), symptom.kind);
            let (count, example) = self.symptoms.entry(key).or_insert((0, symptom.clone()));
            *count += 1;
            // The same example, whichever page answers first.
            if symptom.text < example.text {
                *example = symptom;
            }
        }
    }

    pub fn common(self) -> impl Iterator<Item = Symptom> {
        let pages = self.pages;
        let common = self.symptoms.into_values().filter(move |(count, _)| count * SHARE >= pages);
        common.map(move |(count, it)| Symptom {
            text: format!("{}; so on {count} of {pages} linked pages", it.text),
            ..it
        })
    }
}
