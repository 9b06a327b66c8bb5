//! Turning what a scan finds into pairs: ordering, filtering and counting them.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};

use collide8_geometry::{Filter, Pair};

use super::column::INDEX_MASK;
use crate::buffer::window_mut;
use crate::lanes::{Ints, Lanes};

/// The tags of overlapping boxes, gathered so that a scan needs no branch to store them.
pub struct Found {
    /// With room for one more store, and so that the two do not share cache sets.
    pub a: [u32; Self::CAPACITY + 72],
    pub b: [u32; Self::CAPACITY + 72],
    pub len: usize,
}

impl Found {
    pub const CAPACITY: usize = 1024;

    /// Stores the pairs at the front of `a` and `b` after the first `len`, and counts them in.
    #[inline(always)]
    pub fn write<L: Lanes>(&mut self, len: usize, a: Ints<L>, b: Ints<L>, bits: u8) -> usize {
        let slot = len % Self::CAPACITY;
        (*window_mut(&mut self.a, slot), *window_mut(&mut self.b, slot)) =
            (a.to_array(), b.to_array());
        len + bits.count_ones() as usize
    }
}

impl Default for Found {
    fn default() -> Self {
        Self { a: [0; _], b: [0; _], len: 0 }
    }
}

/// More pairs overlap than are allowed.
pub struct LimitReached;

/// What all the jobs of one call report by.
pub struct Rules<'a> {
    /// Whether both boxes of a pair are from one set, so that the lower index goes first.
    pub within_one_set: bool,
    /// The filters that `a` and `b` index.
    pub filters: Option<[&'a [Filter]; 2]>,
    pub limit: usize,
    pub reported: AtomicUsize,
}

impl Rules<'_> {
    pub fn check_limit(&self) -> Result<(), LimitReached> {
        if self.reported.load(Ordering::Relaxed) > self.limit { Err(LimitReached) } else { Ok(()) }
    }
}

/// One job's way to report.
pub struct Reporter<'a> {
    pub rules: &'a Rules<'a>,
    pub pairs: &'a mut Vec<Pair>,
}

impl Reporter<'_> {
    /// Moves all that was found to the pairs.
    #[cold]
    pub fn report<L: Lanes>(&mut self, found: &mut Found) -> Result<(), LimitReached> {
        let Self { rules, pairs } = self;
        let mut len = core::mem::take(&mut found.len);
        if let Some(filters) = rules.filters {
            len = keep_matching(found, len, filters);
        }
        rules.reported.fetch_add(len, Ordering::Relaxed);
        rules.check_limit()?;
        // Powers of two reach the default limit exactly, where plain doubling could double it.
        pairs.reserve_exact((pairs.len() + len).next_power_of_two() - pairs.len());

        L::enter(
            #[inline(always)]
            || {
                let indices = found.a[..len].iter().zip(&found.b[..len]);
                let indices = indices.map(|(a, b)| (a & INDEX_MASK, b & INDEX_MASK));
                if rules.within_one_set {
                    pairs.extend(indices.map(|(a, b)| Pair { a: a.min(b), b: a.max(b) }));
                } else {
                    pairs.extend(indices.map(|(a, b)| Pair { a, b }));
                }
            },
        );
        Ok(())
    }
}

/// Moves the pairs whose filters match to the front, and counts them.
fn keep_matching(found: &mut Found, len: usize, [first, second]: [&[Filter]; 2]) -> usize {
    let mut kept = 0;
    for i in 0..len {
        let (a, b) = (found.a[i] & INDEX_MASK, found.b[i] & INDEX_MASK);
        (found.a[kept], found.b[kept]) = (a, b);
        kept += usize::from(first[a as usize].matches(&second[b as usize]));
    }
    kept
}
