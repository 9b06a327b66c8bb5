//! Bounds on the distance between two cores, and when they are close enough.

use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::block::Block;

/// When a lane may stop short of the exact distance.
pub struct Termination<L: Lanes> {
    /// The cores are farther apart than this.
    pub beyond: Floats<L>,
    /// They are no farther apart than this.
    pub within: Floats<L>,
    /// The bounds differ by no more than this times the distance from `within` to the lower one.
    pub slack: f32,
}

impl<L: Lanes> Termination<L> {
    /// The lanes whose bounds do not yet answer the query.
    #[inline(always)]
    pub fn is_open(&self, lower: Floats<L>, upper: Floats<L>, tolerance: Floats<L>) -> Mask<L> {
        let allowance = ((lower - self.within) * self.slack).greater(tolerance * 0.5);
        lower.le(self.beyond) & (upper - lower).gt(allowance)
    }

    /// Stops where the shapes are seen to touch, or their cores to be `beyond` apart.
    #[inline(always)]
    pub fn touch<const D: usize>(block: &Block<'_, L, D>, beyond: Floats<L>) -> Self {
        // Radii that only just reach are left to the scalar crate, which rounds less.
        Self {
            beyond,
            within: (block.radii - block.tolerance).greater(block.tolerance * 0.5),
            slack: 0.0,
        }
    }
}

/// What is known of the distance between the cores.
#[derive(Clone, Copy)]
pub struct DistanceBounds<L: Lanes, const D: usize> {
    /// From A to B. It is meaningless where the cores touch.
    pub normal: Vectors<L, D>,
    /// The gap along that normal.
    pub lower: Floats<L>,
    pub upper: Floats<L>,
    /// Once finished: a point of A, and the step from there to a point of B.
    pub on_a: Vectors<L, D>,
    pub step: Vectors<L, D>,
    /// Once finished: whether that step bears out the upper bound.
    pub is_proven: Mask<L>,
    /// Once finished: whether rounding cannot turn the normal by more than about 1/4000 radian.
    pub is_steady: Mask<L>,
}

impl<L: Lanes, const D: usize> DistanceBounds<L, D> {
    /// Whether a length is enough to take a direction from.
    #[inline(always)]
    pub fn is_wide(block: &Block<'_, L, D>, length: Floats<L>) -> Mask<L> {
        (length * 1024.0).ge(block.size)
    }

    /// The lanes whose cores are proven to be no farther apart than `distance`.
    #[inline(always)]
    pub fn is_within(&self, distance: Floats<L>) -> Mask<L> {
        self.is_proven & self.upper.le(distance)
    }

    /// The lanes whose cores are apart, with the distance and the normal known in full.
    #[inline(always)]
    pub fn is_exact(&self, block: &Block<'_, L, D>) -> Mask<L> {
        let bounds_meet = (self.upper - self.lower).le(block.tolerance * 2.0);
        self.is_proven & self.is_steady & bounds_meet & self.lower.gt(block.tolerance)
    }
}
