//! Whether a name or label on the page speaks of the field that is being learned.

use wrapsmith_schema::Field;

use crate::names::words;

/// Words that DTDs and pages use for the same thing, for each common kind of site.
const SYNONYMS: &[&str] = &[
    // Anything
    "title headline name",
    "summary description abstract intro excerpt",
    "image picture photo",
    "url link href",
    "date published",
    "category genre topic",
    "tag keyword",
    // Shops
    "price cost amount",
    "brand manufacturer maker",
    "stock availability inventory",
    "rating score stars",
    "sku mpn gtin",
    // Directories
    "phone telephone tel",
    "email mail",
    "address street location",
    "city town locality",
    "zip postcode postal",
    // Jobs and property
    "company employer organization organisation",
    "salary pay wage compensation",
    "deadline closing expires",
    "bedroom bed",
    "area surface sqft",
    // Events and travel
    "venue place",
    "duration runtime length",
    "organizer organiser host",
    // Publications
    "author byline writer creator",
    "paragraph body content",
    "summary lead subtitle",
    "journal periodical publication",
    // Instructions
    "step instruction direction method",
    "yield serving serves portion",
    // Registers
    "status state stage",
    "reference ref identifier",
];

const STEM: usize = 8;

/// Each word of a field's name, with the words that may stand for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary(Vec<Vec<String>>);

impl Vocabulary {
    pub fn of(field: &Field) -> Self {
        let name = if field.is_text() {
            field.path.steps().nth_back(1).unwrap_or("")
        } else {
            field.path.key()
        };
        Self::of_name(name)
    }

    pub fn of_name(name: &str) -> Self {
        let with_synonyms = |word: &str| {
            let word = word.to_lowercase();
            let groups = SYNONYMS
                .iter()
                .filter(|group| group.split(' ').any(|other| is_form_of(&word, other)));
            let synonyms: Vec<String> =
                groups.flat_map(|group| group.split(' ')).map(str::to_owned).collect();
            [vec![word], synonyms].concat()
        };
        Self(words(name).map(with_synonyms).collect())
    }

    /// From 0 to 1: how much of the field's name the text says.
    pub fn affinity(&self, text: &str) -> f32 {
        let text = text.to_lowercase();
        let says = |word: &String| match word.len() {
            0..=3 => text.split(|c: char| !c.is_alphabetic()).any(|other| is_form_of(other, word)),
            // The stem alone, which plurals and many other languages share.
            _ => text.contains(word.get(..STEM).unwrap_or(word.strip_suffix('s').unwrap_or(word))),
        };
        let said = |forms: &Vec<String>| match forms.iter().position(says) {
            Some(0) => 1.0,
            Some(_) => 0.8,
            None => 0.0,
        };
        let share = self.0.iter().map(said).sum::<f32>() / self.0.len().max(1) as f32;
        share.powf(1.5)
    }
}

fn is_form_of(word: &str, singular: &str) -> bool {
    word.strip_prefix(singular).is_some_and(|ending| matches!(ending, "" | "s"))
}
