//! Counting the pairs that fall back to the scalar crate, so that a test can hold them to a ceiling.

use core::cell::Cell;

std::thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
}

pub fn count_fallback() {
    COUNT.set(COUNT.get() + 1);
}

/// How many convex pairs of lists this thread has answered by the scalar crate.
pub fn fallbacks_on_this_thread() -> usize {
    COUNT.get()
}
