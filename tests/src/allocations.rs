//! Counting heap allocations. Whatever links this crate allocates through the counter.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static MOST_BYTES: Cell<isize> = const { Cell::new(isize::MAX) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call fails or goes to `System` unchanged, and the counter itself never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if BYTES.get().saturating_add(layout.size() as isize) > MOST_BYTES.get() {
            return std::ptr::null_mut();
        }
        COUNT.set(COUNT.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        // SAFETY: the caller keeps the same contract, and `System` made the block.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How often this thread allocates, or grows an allocation, during `work`.
pub fn allocations_in<T>(work: impl FnOnce() -> T) -> usize {
    let before = COUNT.get();
    std::hint::black_box(work());
    COUNT.get() - before
}

/// The bytes that this thread has allocated, less those that it has freed.
pub fn bytes_held() -> isize {
    BYTES.get()
}

/// Does `work`, during which this thread's allocations fail once it holds so many more `bytes`.
pub fn with_room<T>(bytes: isize, work: impl FnOnce() -> T) -> T {
    MOST_BYTES.set(BYTES.get() + bytes);
    let outcome = work();
    MOST_BYTES.set(isize::MAX);
    outcome
}
