//! The nearest points of two cores.
//!
//! A search keeps an upper and a lower bound on the distance, and stops each lane as soon as they
//! say enough. Points and segments, and a point against a box or a triangle, have a `closed_form`.
//! The rest go by `gjk`.

mod closed_form;
mod gjk;
mod simplex;

pub use closed_form::nearest_of_segments;
pub use gjk::{Gjk, Goal, Reading};

use self::closed_form::has_closed_form;
use super::block::Block;
use super::job::Notes;
use crate::lanes::{Lanes, Mask, Vectors};

/// The search that suits a block.
pub struct Search<L: Lanes, const D: usize> {
    pub gjk: Gjk<L, D>,
    is_closed: bool,
    /// Whether to try two rectangles by their corners, which settles all but a few.
    pub tries_corners: bool,
}

impl<L: Lanes, const D: usize> Search<L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { gjk: Gjk::new(), is_closed: false, tries_corners: false }
    }

    /// Readies a search of a new block, from its pairs' caches if they have any.
    #[inline(always)]
    pub fn start(&mut self, block: &Block<'_, L, D>, notes: &Notes<'_, D>) {
        self.is_closed = self.tries_corners || has_closed_form(block.a.class, block.b.class);
        if self.is_closed {
            self.gjk.iterations = 0.into();
        } else {
            self.gjk.start(block, notes.caches.as_deref());
        }
    }

    /// Looks first along `direction`, in the lanes where that is one.
    #[inline(always)]
    pub fn aim(&mut self, direction: Vectors<L, D>) {
        if !self.is_closed {
            self.gjk.aim(direction);
        }
    }

    /// Follows B as it moves by `step` in the `live` lanes.
    #[inline(always)]
    pub fn shift(&mut self, step: Vectors<L, D>, live: Mask<L>) {
        if !self.is_closed {
            self.gjk.shift(step, live);
        }
    }

    /// Narrows the bounds in the `live` lanes. The others keep theirs, unless their shapes moved.
    #[inline(always)]
    pub fn run(
        &mut self,
        block: &Block<'_, L, D>,
        live: Mask<L>,
        goal: &Goal<L>,
    ) -> &Reading<L, D> {
        if self.is_closed {
            closed_form::measure(block, &mut self.gjk.reading);
        } else {
            self.gjk.run(block, live, goal);
        }
        &self.gjk.reading
    }

    /// Checks the reading's upper bound, and updates the caches.
    #[inline(always)]
    pub fn prove(&mut self, block: &Block<'_, L, D>, notes: &mut Notes<'_, D>) -> &Reading<L, D> {
        if !self.is_closed {
            self.gjk.prove(block, notes.caches.as_deref_mut());
        }
        &self.gjk.reading
    }

    /// The same, and finds the witness on A.
    #[inline(always)]
    pub fn finish(&mut self, block: &Block<'_, L, D>, notes: &mut Notes<'_, D>) -> &Reading<L, D> {
        self.prove(block, notes);
        if !self.is_closed {
            self.gjk.find_witness(block);
        }
        &self.gjk.reading
    }

    /// Starts, runs and finishes.
    #[inline(always)]
    pub fn measure(
        &mut self,
        block: &Block<'_, L, D>,
        notes: &mut Notes<'_, D>,
        goal: &Goal<L>,
    ) -> &Reading<L, D> {
        self.start(block, notes);
        self.run(block, block.live, goal);
        self.finish(block, notes)
    }
}
