//! What the threads that get and read pages have in common, in any crate.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// As the main thread has, so that a page that can be read there can be read on any.
pub const STACK_BYTES: usize = 8 << 20;

/// A panic elsewhere leaves none of our locked values half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
