//! The decoded page, read by the tokenizer and cut into the tree's texts without copying.

use std::cell::Cell;
use std::convert::Infallible;
use std::ops::Range;

use html5ever::tendril::StrTendril;
use html5gum::Reader;
use memchr::{memchr_iter, memchr3_iter};
use wide::u8x16;

pub(super) struct Source<'s> {
    text: &'s str,
    shared: StrTendril,
    at: Cell<usize>,
}

impl<'s> Source<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { text, shared: text.into(), at: Cell::new(0) }
    }

    #[inline]
    fn rest(&self) -> &'s [u8] {
        &self.text.as_bytes()[self.at.get()..]
    }

    pub fn position(&self) -> usize {
        self.at.get()
    }

    pub fn line(&self) -> u64 {
        1 + memchr_iter(b'\n', &self.text.as_bytes()[..self.at.get()]).count() as u64
    }

    /// What has been read since `start`.
    pub fn since(&self, start: usize) -> &'s str {
        self.text.get(start..self.at.get()).unwrap_or("")
    }

    /// A shortcut through scripts and styles, which are most of many pages: takes what can only be
    /// text, up to a possible end tag, a `<!--` (after which a script can hide one), a NUL or a CR.
    pub fn take_raw_text(&self, tag: &str) -> &'s [u8] {
        let rest = self.rest();
        let matters = |&at: &usize| match &rest[at..] {
            [b'<', b'/', name @ ..] => {
                name.get(..tag.len()).is_some_and(|name| name.eq_ignore_ascii_case(tag.as_bytes()))
            }
            [b'<', b'!', b'-', b'-', ..] | [0 | b'\r', ..] => true,
            _ => false,
        };
        let length = memchr3_iter(b'<', 0, b'\r', rest).find(matters).unwrap_or(rest.len());
        self.at.update(|at| at + length);
        &rest[..length]
    }
}

impl Reader for &Source<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        let byte = self.rest().first().copied();
        self.at.update(|at| at + usize::from(byte.is_some()));
        Ok(byte)
    }

    #[inline(always)]
    fn try_read_string(&mut self, wanted: &[u8], case_sensitive: bool) -> Result<bool, Infallible> {
        let is_it =
            |next: &[u8]| next == wanted || (!case_sensitive && next.eq_ignore_ascii_case(wanted));
        let found = self.rest().get(..wanted.len()).is_some_and(is_it);
        self.at.update(|at| at + if found { wanted.len() } else { 0 });
        Ok(found)
    }

    /// One of `stops` alone, or all that comes before the next.
    #[inline(always)]
    fn read_until<'b>(
        &'b mut self,
        stops: &[u8],
        _: &'b mut [u8; 4],
    ) -> Result<Option<&'b [u8]>, Infallible> {
        let rest = self.rest();
        let length = first_of(stops, rest).max(1);
        self.at.update(|at| (at + length).min(self.text.len()));
        Ok(rest.get(..length))
    }
}

/// Where the first of `stops` is, or the length. memchr takes at most three, and the tokenizer has more.
#[inline(always)]
fn first_of(stops: &[u8], text: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let (blocks, tail) = text.as_chunks::<BLOCK>();
    for (index, block) in blocks.iter().enumerate() {
        let block = u8x16::from_array(*block);
        let hits = stops
            .iter()
            .fold(u8x16::ZERO, |hits, stop| hits | block.simd_eq(u8x16::splat(*stop)))
            .to_bitmask();
        if hits != 0 {
            return index * BLOCK + hits.trailing_zeros() as usize;
        }
    }
    text.len() - tail.len()
        + tail.iter().position(|byte| stops.contains(byte)).unwrap_or(tail.len())
}

/// Text that arrives in pieces. While those follow one another in the source, it is only a range.
#[derive(Default)]
pub(super) struct Pieces {
    range: Range<usize>,
    /// All of the text, once a piece came from elsewhere, as a character reference does.
    copied: Vec<u8>,
}

impl Pieces {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.range.is_empty() && self.copied.is_empty()
    }

    #[inline]
    pub fn push(&mut self, source: &Source<'_>, piece: &[u8]) {
        let bytes = source.text.as_bytes();
        let start = piece.as_ptr().addr().wrapping_sub(bytes.as_ptr().addr());
        if start < bytes.len() && self.is_empty() {
            self.range = start..start + piece.len();
        } else if start < bytes.len() && start == self.range.end && self.copied.is_empty() {
            self.range.end += piece.len();
        } else {
            self.copied.extend_from_slice(&bytes[std::mem::take(&mut self.range)]);
            self.copied.extend_from_slice(piece);
        }
    }

    #[inline]
    pub fn take(&mut self, source: &Source<'_>) -> StrTendril {
        let range = std::mem::take(&mut self.range);
        if self.copied.is_empty() {
            return source
                .shared
                .try_subtendril(range.start as u32, range.len() as u32)
                .unwrap_or_default();
        }
        let text = StrTendril::from_slice(&String::from_utf8_lossy(&self.copied));
        self.copied.clear();
        text
    }
}
