//! From a name as a page spells it to its number. Making an atom of each would cost as much as the rest of a tag.

use foldhash::HashMap;
use html5ever::LocalName;

use crate::names::{NameId, Names, USUAL_COUNT};

pub(super) struct Spellings {
    /// By the name's bytes as a number. No name holds a NUL.
    short: HashMap<u128, NameId>,
    long: HashMap<Box<[u8]>, NameId>,
}

impl Default for Spellings {
    fn default() -> Self {
        let short = HashMap::with_capacity_and_hasher(USUAL_COUNT, Default::default());
        Self { short, long: HashMap::default() }
    }
}

impl Spellings {
    /// Of the name that `text` starts with.
    #[inline(always)]
    pub fn id_at(&mut self, text: &[u8], length: usize, names: &mut Names) -> NameId {
        let Some(block) = text.first_chunk().filter(|_| length < size_of::<u128>()) else {
            return self.id(&text[..length], names);
        };
        let key = u128::from_le_bytes(*block) & !(u128::MAX << (8 * length));
        match self.short.get(&key) {
            Some(id) => *id,
            None => *self.short.entry(key).or_insert(add(&text[..length], names)),
        }
    }

    pub fn id(&mut self, name: &[u8], names: &mut Names) -> NameId {
        match self.long.get(name) {
            Some(id) => *id,
            None => *self.long.entry(name.into()).or_insert(add(name, names)),
        }
    }
}

#[cold]
fn add(spelling: &[u8], names: &mut Names) -> NameId {
    let mut name = String::from_utf8_lossy(spelling);
    if spelling.iter().any(u8::is_ascii_uppercase) {
        name.to_mut().make_ascii_lowercase();
    }
    names.add(&LocalName::from(name))
}
