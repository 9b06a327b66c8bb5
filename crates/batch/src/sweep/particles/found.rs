//! Pairs of balls that wait for their contacts.

use crate::buffer::array_at_mut;
use crate::lanes::{Ints, Lanes};

/// The positions of balls that touch, gathered so that a scan needs no branch to store them.
pub struct Found {
    pub a: [u32; Self::CAPACITY + Self::PADDING],
    pub b: [u32; Self::CAPACITY + Self::PADDING],
}

impl Found {
    pub const CAPACITY: usize = 1024;
    /// Space for one more store, and more so that the two lists do not share cache sets.
    const PADDING: usize = 72;

    /// Stores the pairs at the front of `a` and `b` after the first `len`, and counts them in.
    #[inline(always)]
    pub fn write<L: Lanes>(&mut self, len: usize, a: Ints<L>, b: Ints<L>, bits: u8) -> usize {
        let slot = len % Self::CAPACITY;
        (*array_at_mut(&mut self.a, slot), *array_at_mut(&mut self.b, slot)) =
            (a.to_array(), b.to_array());
        len + bits.count_ones() as usize
    }
}

impl Default for Found {
    fn default() -> Self {
        Self { a: [0; _], b: [0; _] }
    }
}
