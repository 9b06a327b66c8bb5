//! The results of the tests that hit.

use alloc::vec::Vec;
use core::array::from_fn;
use core::fmt;

use collide8_geometry::{Contact, Hit, Pair};

use super::store::Store;
use crate::buffer::{array_at_mut, reserved};
use crate::jobs::Joinable;
use crate::lanes::{Fields, LANES, Lanes, Pairs, Record};

/// What [`Results`] can hold: a [`Contact`] or a [`Hit`]. The trait is sealed.
pub trait ResultElement: Record {}

impl<const D: usize> ResultElement for Contact<D> {}
impl<const D: usize> ResultElement for Hit<D> {}

/// A result for each test that hit, in columns, with the pair that it belongs to.
///
/// Keep it to reuse its memory. Read it row by row with [`iter`](Self::iter), or by columns.
#[derive(Clone)]
pub struct Results<T> {
    pairs: Vec<Pair>,
    values: Store<T>,
}

/// The contact of each pair that touches.
pub type Contacts<const D: usize> = Results<Contact<D>>;

/// The first touch of each ray or moving shape that hits.
pub type Hits<const D: usize> = Results<Hit<D>>;

impl<T: ResultElement> Results<T> {
    /// No results.
    pub const fn new() -> Self {
        Self { pairs: Vec::new(), values: Store::new() }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The indices of A and B for each result. A single shape that met many has index 0.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs[..self.len()]
    }

    /// The result at `index`, if there is one.
    pub fn get(&self, index: usize) -> Option<(Pair, T)> {
        self.values.get(index).map(|value| (self.pairs[index], value))
    }

    /// Every result, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Pair, T)> {
        self.pairs().iter().copied().zip(self.values.iter())
    }

    pub(crate) fn clear(&mut self) {
        self.values.clear();
    }

    /// Empties the list, and makes room for `len` results.
    pub(crate) fn reset(&mut self, len: usize) {
        self.clear();
        reserved(&mut self.pairs, len + LANES);
        self.values.reserve(len + LANES);
    }

    /// Empties the list and has `fill` add to it. If that makes it grow, it leaves room for more.
    pub(crate) fn refill(&mut self, fill: impl FnOnce(&mut Self)) {
        let old_room = self.pairs.len();
        self.clear();
        fill(self);
        if self.pairs.len() > old_room {
            let len = self.len();
            reserved(&mut self.pairs, len + len / 4);
            self.values.reserve(len / 4);
        }
    }

    /// Adds the lanes whose bits are set.
    #[inline(always)]
    pub(crate) fn push_lanes<L: Lanes>(&mut self, bits: u8, pairs: Pairs<L>, values: &Fields<L>) {
        let len = self.len();
        *array_at_mut(reserved(&mut self.pairs, len + LANES), len) = pairs.packed(bits).to_array();
        self.values.push_lanes(bits, values);
    }
}

impl<const D: usize> Contacts<D> {
    /// The column of each axis of the [normals](Contact::normal).
    pub fn normals(&self) -> [&[f32]; D] {
        from_fn(|k| self.values.column(k))
    }

    /// The column of [separations](Contact::separation).
    pub fn separations(&self) -> &[f32] {
        self.values.column(D)
    }

    /// The column of each axis of the points' [offsets](Contact::offset).
    pub fn offsets(&self) -> [&[f32]; D] {
        from_fn(|k| self.values.column(2 * D + 1 + k))
    }
}

impl<const D: usize> Hits<D> {
    /// The column of each axis of the [normals](Hit::normal). A start in overlap has zeros.
    pub fn normals(&self) -> [&[f32]; D] {
        from_fn(|k| self.values.column(k))
    }

    /// The column of [fractions](Hit::fraction).
    pub fn fractions(&self) -> &[f32] {
        self.values.column(D)
    }

    /// The column of each axis of the points' [offsets](Hit::offset).
    pub fn offsets(&self) -> [&[f32]; D] {
        from_fn(|k| self.values.column(2 * D + 1 + k))
    }
}

impl<T: ResultElement> Default for Results<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ResultElement + fmt::Debug> fmt::Debug for Results<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl<T: ResultElement> Joinable for Results<T> {
    fn join(&mut self, part: &mut Self) {
        let len = self.len();
        reserved(&mut self.pairs, len + part.len())[len..].copy_from_slice(part.pairs());
        self.values.extend_from(&part.values);
        part.clear();
    }
}
