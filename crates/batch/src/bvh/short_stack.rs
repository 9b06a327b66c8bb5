//! The short stack of a ray in a stream: the children that it has yet to visit, kept without branches.

use core::hint::select_unpredictable;

use collide8_geometry::internal::math::Real;

use super::node::Link;
use crate::buffer::{array_at, array_at_mut, first_lanes};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask};

/// One more than the most children that it holds.
const LIMIT: usize = 64;

/// The low bits of a key.
const LANE: u32 = LANES as u32 - 1;

/// The next child is last.
pub struct ShortStack {
    len: usize,
    newest: Push,
    /// Fractions of entry, with the child's lane in place of their last bits.
    keys: [f32; LIMIT + LANES],
    links: [u32; LIMIT + LANES],
}

/// Where a push began, and what it was given. A miss has the key zero.
#[derive(Clone, Copy)]
struct Push {
    start: usize,
    keys: [f32; LANES],
    links: [u32; LANES],
}

impl ShortStack {
    pub const NONE: Self = Self {
        len: 0,
        newest: Push { start: 0, keys: [0.0; _], links: [0; _] },
        keys: [0.0; _],
        links: [0; _],
    };

    /// Adds the children that are hit, in the order of their lanes, and counts them.
    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, links: Ints<L>, entries: Floats<L>, hits: Mask<L>) -> u32 {
        let rounded = entries.greater(f32::MIN_POSITIVE).to_bits() & !LANE;
        let keys = (rounded | Ints::counting_from(0)).as_floats().only(hits);
        let (start, bits) = (self.len % LIMIT, hits.bits());
        self.newest = Push { start, keys: keys.to_array(), links: links.to_array() };
        self.write(start, keys.packed(bits), links.packed(bits));
        self.len = start + bits.count_ones() as usize;
        bits.count_ones()
    }

    /// Puts the children of the last push in order, so that the nearest is next.
    #[inline(always)]
    pub fn sort_newest<L: Lanes>(&mut self) {
        let Push { start, keys, links } = self.newest;
        let keys = Floats::<L>::new(keys).descending();
        self.write(start, keys, Ints::new(links).permuted(keys.to_bits()));
    }

    /// Whether a push did not fit. The stack then gives no more children until it is cleared.
    #[inline(always)]
    pub fn has_overflowed(&self) -> bool {
        self.len >= LIMIT
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The next child, and whether there really was one.
    #[inline(always)]
    pub fn pop(&mut self) -> (Link, bool) {
        let top = self.len.wrapping_sub(1);
        let exists = top < LIMIT - 1;
        self.len = select_unpredictable(exists, top, self.len);
        (Link(self.links[top % LIMIT]), exists)
    }

    /// Drops the children that start beyond `limit`.
    #[inline(always)]
    pub fn cull<L: Lanes>(&mut self, limit: f32) {
        let last = f32::from_bits(limit.greater(f32::MIN_POSITIVE).to_bits() | LANE);
        let (len, mut start, mut kept) = (self.len % LIMIT, 0, 0);
        loop {
            let keys = Floats::<L>::new(*array_at(&self.keys, start));
            let links = Ints::<L>::new(*array_at(&self.links, start));
            let bits = keys.le(last).bits() & first_lanes(len - start);
            self.write(kept, keys.packed(bits), links.packed(bits));
            (start, kept) = (start + LANES, kept + bits.count_ones() as usize);
            if start >= len {
                break self.len = kept;
            }
        }
    }

    #[inline(always)]
    fn write<L: Lanes>(&mut self, start: usize, keys: Floats<L>, links: Ints<L>) {
        *array_at_mut(&mut self.keys, start % LIMIT) = keys.to_array();
        *array_at_mut(&mut self.links, start % LIMIT) = links.to_array();
    }
}
