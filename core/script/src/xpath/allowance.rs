//! How much a script may make of one page, whose output is held in memory whole.

use std::cell::Cell;

use wrapsmith_page::{JsonFault, MAX_COLUMNS};

/// Records, the blocks and values in them, and links to follow.
const MAX_VALUES: usize = 2_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;
/// All the parameters of one call, which are kept until the outermost call ends.
const MAX_ARGUMENT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Excess {
    #[error("the page gives more records and values than the limit of {MAX_VALUES}")]
    Values,
    #[error("the page gives more text than the limit of {} MiB", MAX_TEXT_BYTES >> 20)]
    Text,
    #[error("the call's parameters are longer than the limit of {} MiB", MAX_ARGUMENT_BYTES >> 20)]
    Arguments,
    #[error(
        "the table is wider than the limit of {MAX_COLUMNS} columns; count its cells, as in `td[3]`"
    )]
    Columns,
    #[error("the JSON in the page {0}")]
    Json(JsonFault),
}

/// Once something has not fitted, nothing does, so the evaluation ends soon and adds no more to its output.
#[derive(Default)]
pub(crate) struct Allowance {
    values: Cell<usize>,
    bytes: Cell<usize>,
    excess: Cell<Option<Excess>>,
}

impl Allowance {
    /// Whether there is room for so much on the way to a value.
    #[inline]
    pub fn fits(&self, values: usize, bytes: usize) -> bool {
        if values > MAX_VALUES - self.values.get() {
            self.refuse(Excess::Values);
        } else if bytes > MAX_TEXT_BYTES - self.bytes.get() {
            self.refuse(Excess::Text);
        }
        self.excess.get().is_none()
    }

    /// Counts one part of the output, if it fits.
    #[inline]
    pub fn spend(&self, bytes: usize) -> bool {
        let fits = self.fits(1, bytes);
        if fits {
            self.values.update(|spent| spent + 1);
            self.bytes.update(|spent| spent + bytes);
        }
        fits
    }

    /// Takes back an element that has come to nothing.
    pub fn refund(&self) {
        self.values.update(|spent| spent - 1);
    }

    pub fn check_arguments(&self, bytes: usize) {
        if bytes > MAX_ARGUMENT_BYTES {
            self.refuse(Excess::Arguments);
        }
    }

    #[inline]
    pub fn excess(&self) -> Option<Excess> {
        self.excess.get()
    }

    /// For another pass over the same page. That may recall a search without making it, so the page's own excess stays.
    pub fn renew(&self) {
        let _ = (self.values.take(), self.bytes.take());
        self.excess.update(|it| it.filter(|it| matches!(it, Excess::Columns | Excess::Json(_))));
    }

    #[cold]
    pub fn refuse(&self, excess: Excess) {
        self.excess.update(|first| first.or(Some(excess)));
    }
}
