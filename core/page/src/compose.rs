//! `é` can be spelt as one character or as two. A page's text is held in the first way, Unicode's NFC, so that no
//! pattern, label or key has to know of the second.

use std::borrow::Cow;

use html5ever::local_name;
use icu_normalizer::ComposingNormalizerBorrowed;
use wide::u8x16;

use crate::scan::first_where;
use crate::{Node, NodeKind, Page, PageError};

const NFC: ComposingNormalizerBorrowed = ComposingNormalizerBorrowed::new_nfc();

/// The text as a page holds it. Addresses stay as they are spelt, since a server tells the two ways apart.
pub fn composed(text: &str) -> Cow<'_, str> {
    if is_composed(text) || text.starts_with("http://") || text.starts_with("https://") {
        return text.into();
    }
    let mut result = String::with_capacity(text.len());
    for word in text.split_inclusive(char::is_whitespace) {
        if is_address(word.trim_end()) {
            result += word;
            continue;
        }
        for piece in word.split_inclusive(is_variant_ideograph) {
            let plain = piece.trim_end_matches(is_variant_ideograph);
            result.extend([&NFC.normalize(plain), &piece[plain.len()..]]);
        }
    }
    result.into()
}

/// Looks only at the runs of characters that can be otherwise: not at Latin, Russian or Chinese ones.
fn is_composed(text: &str) -> bool {
    const FIRST_MARK: u8 = 0xcc;
    let (bytes, mut end) = (text.as_bytes(), 0);
    loop {
        let is_late = |[block]: [u8x16; 1]| block.max(u8x16::splat(FIRST_MARK)).simd_eq(block);
        let start = end + first_where(&bytes[end..], is_late);
        if start == bytes.len() {
            return true;
        }
        end = start + bytes[start..].iter().take_while(|byte| !byte.is_ascii()).count();
        let is_stable = |byte: &u8| matches!(*byte, ..FIRST_MARK | 0xd0 | 0xd1 | 0xe4..=0xe9);
        let letter_before = text.floor_char_boundary(start.saturating_sub(1));
        if !bytes[start..end].iter().all(is_stable) && !NFC.is_normalized(&text[letter_before..end])
        {
            return false;
        }
    }
}

/// `/café`, `go('../café')` and `café.png`, but not `café/bar`.
fn is_address(word: &str) -> bool {
    let opens_path = |(at, _)| at == 0 || word[..at].ends_with(['"', '\'', '(', '.', ':', '=']);
    let is_ending =
        |it: &str| (2..=4).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_alphanumeric());
    word.match_indices('/').any(opens_path)
        || word.rsplit_once('.').is_some_and(|(_, it)| is_ending(it))
}

/// NFC would put another shape in its place, and with that change the name of a person or a town.
fn is_variant_ideograph(c: char) -> bool {
    matches!(c, '\u{f900}'..='\u{faff}' | '\u{2f800}'..='\u{2fa1f}')
}

impl Page {
    pub(crate) fn compose(&mut self) -> Result<(), PageError> {
        if is_composed(&self.arena.values.text) {
            return Ok(());
        }
        for index in 0..self.node_count() {
            let node = Node::at(self, index as u32);
            if let Cow::Owned(text) = composed(node.value())
                && !(node.is_unseen() || node.is_link() || node.is_sent_back())
            {
                self.arena.slots[index].value = self.arena.values.add(&text);
            }
        }
        if self.arena.values.overflowed { Err(PageError::TooMuchText) } else { Ok(()) }
    }
}

impl Node<'_> {
    /// Whether a form sends this text or attribute to the site.
    fn is_sent_back(self) -> bool {
        let Some(holder) = self.parent().filter(|_| !self.page().is_json()) else { return false };
        match self.kind() {
            NodeKind::Attribute => matches!(self.name(), "name" | "value"),
            _ => *holder.tag() == local_name!("option") && holder.attribute("value").is_none(),
        }
    }
}
