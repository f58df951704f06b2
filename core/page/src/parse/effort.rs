//! An estimate of the tree builder's work where that grows faster than the page. The builder cannot be asked.

use crate::limits::{MAX_LEVELS, USUAL_DEPTH};

#[derive(Default)]
pub(super) struct Effort {
    /// That of the node that was placed last, which is about the number of open elements.
    pub depth: u32,
    levels: u64,
    /// The most attributes that a formatting element has had.
    widest_formatting: usize,
}

impl Effort {
    #[inline(always)]
    pub fn count_token(&mut self) {
        self.levels += u64::from(self.depth.saturating_sub(USUAL_DEPTH));
    }

    /// The builder compares a new formatting element with each open one, for which it copies and sorts the attributes
    /// of both.
    pub fn count_formatting(&mut self, attributes: usize) {
        const USUAL_ATTRIBUTES: usize = 32;
        const LEVELS_AN_ATTRIBUTE: u64 = 16;
        self.widest_formatting = self.widest_formatting.max(attributes);
        let is_wide = self.widest_formatting > USUAL_ATTRIBUTES;
        let open = if is_wide { self.depth } else { self.depth.saturating_sub(USUAL_DEPTH) };
        self.levels += u64::from(open) * self.widest_formatting as u64 * LEVELS_AN_ATTRIBUTE;
    }

    pub fn count_comparisons(&mut self, count: usize) {
        self.levels += count as u64;
    }

    #[inline(always)]
    pub fn is_too_great(&self) -> bool {
        self.levels > MAX_LEVELS
    }
}
