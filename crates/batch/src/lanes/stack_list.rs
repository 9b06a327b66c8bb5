//! A list on the stack that is filled in one go.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// Up to `N` items. Pushing them on an `ArrayVec` instead takes a tenth of a cheap query's time.
pub struct StackList<T: Copy, const N: usize> {
    items: [MaybeUninit<T>; N],
    /// The items before this have been written.
    len: usize,
}

impl<T: Copy, const N: usize> StackList<T, N> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new() -> Self {
        Self { items: [const { MaybeUninit::uninit() }; N], len: 0 }
    }

    /// Becomes the `len` items that `item` gives, or empty if it fails. It panics past `N`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn fill(&mut self, len: usize, mut item: impl FnMut(usize) -> Option<T>) -> Option<()> {
        self.len = 0;
        for (index, slot) in self.items[..len].iter_mut().enumerate() {
            slot.write(item(index)?);
        }
        self.len = len;
        Some(())
    }
}

impl<T: Copy, const N: usize> Deref for StackList<T, N> {
    type Target = [T];

    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items have been written.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr().cast(), self.len) }
    }
}

impl<T: Copy, const N: usize> DerefMut for StackList<T, N> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { core::slice::from_raw_parts_mut(self.items.as_mut_ptr().cast(), self.len) }
    }
}
