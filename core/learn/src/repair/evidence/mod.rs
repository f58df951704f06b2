//! What speaks for and against some items being a field's values. Each file is one kind of evidence.

mod identity;
mod labels;
mod markup;
mod names;
mod structured;
mod survivors;
mod values;
mod weights;

use wrapsmith_schema::Field;

pub(crate) use values::Traits;
pub(super) use weights::{Clue, Clues, Role};

use super::features::FieldFeatures;
use super::setting::{Setting, Surveyor};
use crate::facts::Facts;
use crate::item::Item;
use crate::lesson::spread;
use crate::vocabulary::Vocabulary;

/// How many of a candidate's items are looked at in their setting.
const SETTINGS: usize = 3;

/// A field that is looked for on one page.
pub(super) struct Wanted<'a> {
    pub field: Field,
    pub role: Role,
    pub old: &'a FieldFeatures,
    pub values: values::Values,
    vocabulary: Vocabulary,
    stated: structured::Stated<'a>,
}

impl<'a> Wanted<'a> {
    pub fn new(field: Field, role: Role, old: &'a FieldFeatures, facts: &'a Facts) -> Self {
        let vocabulary = Vocabulary::of(&field);
        let stated = structured::Stated::new(facts, old, &vocabulary);
        Self { field, role, old, values: values::Values::of(old), vocabulary, stated }
    }

    /// Whether the item is the kind of thing that the field held: a link, another attribute, or text.
    pub fn may_be(&self, item: &Item<'_>) -> bool {
        let fits = |old: &Setting| match item.is_visible() {
            true => !old.is_link,
            false => old.attribute == item.node.name() || (old.is_link && item.is_link()),
        };
        self.old.settings.iter().any(fits)
    }

    /// The evidence that is quick to get.
    pub fn first_look(&self, items: &[Item<'_>], clues: &mut Clues) {
        self.values.weigh(items, clues);
        survivors::weigh(self.old, items, clues);
        self.stated.weigh(items, clues);
    }

    /// The evidence of their surroundings. It gives the name by which the page calls them, if that is new.
    pub fn close_look<'p>(
        &self,
        items: &[Item<'p>],
        surveyor: &Surveyor<'p>,
        clues: &mut Clues,
    ) -> Option<String> {
        let settings: Vec<Setting> =
            spread(items, SETTINGS).map(|it| surveyor.setting(it)).collect();
        let pairs = Pairs { old: &self.old.settings, new: &settings };
        names::weigh(&pairs, &self.vocabulary, clues);
        labels::weigh(&pairs, &self.vocabulary, items, clues);
        markup::weigh(&pairs, items, clues);
        identity::other_name(&pairs, clues)
    }
}

/// The settings of the old values, and of a candidate's.
struct Pairs<'a> {
    old: &'a [Setting],
    new: &'a [Setting],
}

impl Pairs<'_> {
    fn mean(&self, measure: impl Fn(&Setting) -> f32) -> f32 {
        self.new.iter().map(measure).sum::<f32>() / self.new.len().max(1) as f32
    }

    /// Each new setting counts with the old one that it is most like.
    fn likeness(&self, measure: impl Fn(&Setting, &Setting) -> f32) -> f32 {
        self.mean(|new| self.old.iter().map(|old| measure(old, new)).fold(0.0, f32::max))
    }
}

/// Whether two words in lower case are one, but for a short ending.
fn is_same_word(a: &str, b: &str) -> bool {
    let stem = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let (short, long) = (a.len().min(b.len()), a.len().max(b.len()));
    stem == long || (long - stem < 4 && if stem == short { stem > 3 } else { stem > 5 })
}
