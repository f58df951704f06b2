//! The decoded page, and how far it has been read.

use std::cell::Cell;
use std::convert::Infallible;
use std::ops::Range;

use html5ever::tendril::StrTendril;
use html5gum::Reader;
use memchr::memchr_iter;

use crate::arena::{Span, Values};
use crate::scan::first_of;

pub(super) struct Source<'s> {
    pub text: &'s str,
    pub at: Cell<usize>,
}

impl<'s> Source<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { text, at: Cell::new(0) }
    }

    #[inline]
    fn rest(&self) -> &'s [u8] {
        &self.text.as_bytes()[self.at.get()..]
    }

    pub fn line(&self) -> u64 {
        1 + memchr_iter(b'\n', &self.text.as_bytes()[..self.at.get()]).count() as u64
    }

    /// What has been read since `start`.
    pub fn since(&self, start: usize) -> &'s str {
        self.text.get(start..self.at.get()).unwrap_or("")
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

    #[inline(always)]
    pub fn push(&mut self, source: &str, piece: &[u8]) {
        let start = piece.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
        if start < source.len() && self.is_empty() {
            self.range = start..start + piece.len();
        } else if start < source.len() && start == self.range.end && self.copied.is_empty() {
            self.range.end += piece.len();
        } else if !piece.is_empty() {
            self.copied.extend_from_slice(&source.as_bytes()[std::mem::take(&mut self.range)]);
            self.copied.extend_from_slice(piece);
        }
    }

    pub fn clear(&mut self) {
        self.range = 0..0;
        self.copied.clear();
    }

    #[inline(always)]
    pub fn take(&mut self, source: &str) -> StrTendril {
        match self.copied.is_empty() {
            true => source.get(std::mem::take(&mut self.range)).unwrap_or_default().into(),
            false => self.take_copied(|text| text.into()),
        }
    }

    /// `values` start with the source.
    pub fn store(&mut self, values: &mut Values) -> Span {
        match self.copied.is_empty() {
            true => std::mem::take(&mut self.range).into(),
            false => self.take_copied(|text| values.add(text)),
        }
    }

    fn take_copied<T>(&mut self, use_text: impl FnOnce(&str) -> T) -> T {
        // Together, the pieces of a text are whole characters.
        let result = use_text(str::from_utf8(&self.copied).unwrap_or_default());
        self.copied.clear();
        result
    }
}
