//! An axis to separate two cores along.

use crate::lanes::{Floats, Lanes, Vectors};

/// A direction from A to B, and the gap between the cores along it; negative in overlap.
#[derive(Clone, Copy)]
pub struct Axis<L: Lanes, const D: usize> {
    pub normal: Vectors<L, D>,
    pub gap: Floats<L>,
}

impl<L: Lanes, const D: usize> Axis<L, D> {
    #[inline(always)]
    pub fn none() -> Self {
        Self { normal: Vectors::zero(), gap: Floats::splat(f32::NEG_INFINITY) }
    }

    /// Takes `other` where its gap is wider by more than `bias`.
    #[inline(always)]
    pub fn improve(&mut self, other: Self, bias: Floats<L>) {
        let is_better = (other.gap - bias).gt(self.gap);
        self.normal = Vectors::select(is_better, other.normal, self.normal);
        self.gap = is_better.select(other.gap, self.gap);
    }
}

/// The unit vector at right angles to two others; NaN if they are parallel.
#[inline(always)]
pub fn unit_cross<L: Lanes, const D: usize>(a: Vectors<L, D>, b: Vectors<L, D>) -> Vectors<L, D> {
    // Making `b` orthogonal to `a` first avoids cancellation when they are nearly parallel.
    let cross = a.cross(b - a * a.dot(b));
    let squared = cross.length_squared();
    (cross * (Floats::splat(1.0) / squared.sqrt())).nan_where(squared.lt(f32::MIN_POSITIVE))
}
