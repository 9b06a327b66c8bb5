//! Eight items of a slice, for one check of their indices.

use super::backend::{LANES, Lanes};
use super::numbers::Ints;

/// The items at eight indices.
pub struct Picked<'a, T> {
    items: &'a [T],
    /// In bytes, so that each is an address as it stands.
    offsets: [u32; LANES],
}

impl<'a, T> Picked<'a, T> {
    /// It panics if an index is out of range, or the slice takes 4 GiB or more.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new<L: Lanes>(items: &'a [T], indices: Ints<L>) -> Self {
        let len = u32::try_from(size_of_val(items)).map_or(0, |_| items.len() as u32);
        assert!(indices.lesser(len).eq(len).bits() == 0, "an index is out of range");
        Self { items, offsets: (indices * size_of::<T>() as u32).to_array() }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn get(&self, lane: usize) -> &'a T {
        // SAFETY: `new` checked that the offset is that of an item, and did not overflow.
        // A volatile read stays a load, which costs less than taking the checked lanes apart.
        unsafe {
            &*self.items.as_ptr().byte_add(core::ptr::read_volatile(&self.offsets[lane]) as usize)
        }
    }
}
