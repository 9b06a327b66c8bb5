//! What a library must do to take part in a race.

use collide8::{Aabb, Pair, SweepAndPrune};

/// A broad phase, which is kept from frame to frame.
pub trait PairFinder<const D: usize>: Send {
    fn name(&self) -> &'static str;

    /// Every overlapping pair, in any order and either way round.
    fn find(&mut self, boxes: &[Aabb<D>]) -> &[Pair];
}

impl<const D: usize> PairFinder<D> for SweepAndPrune<D> {
    fn name(&self) -> &'static str {
        "collide8"
    }

    fn find(&mut self, boxes: &[Aabb<D>]) -> &[Pair] {
        self.pairs(boxes).expect("the scene is within the limits")
    }
}
