//! Quantising coordinates to small integers.

use collide8_geometry::internal::math::Real;

use crate::lanes::{Floats, Ints, Lanes};

/// Equal steps along an axis. The first and the last take all that lies beyond them.
#[derive(Clone, Copy)]
pub struct Scale {
    pub steps: usize,
    start: f32,
    per_unit: f32,
}

impl Scale {
    /// `steps` steps from `low` to `high`, and beyond each by `margin` times the way between.
    pub fn new(steps: usize, [low, high]: [f32; 2], margin: f32) -> Self {
        let length = (high - low).greater(0.0);
        let per_unit = (steps as f32 / (length * (1.0 + 2.0 * margin))).clamped(0.0, f32::MAX);
        Self { steps, start: (low - length * margin).clamped(f32::MIN, f32::MAX), per_unit }
    }

    /// The step of each coordinate. It never decreases as the coordinate grows, so intervals that
    /// meet still do so in steps.
    #[inline(always)]
    pub fn of<L: Lanes>(&self, coordinates: Floats<L>) -> Ints<L> {
        ((coordinates - self.start) * self.per_unit)
            .clamped(0.0, (self.steps - 1) as f32)
            .truncate()
    }

    /// The mean gap that the steps cannot tell from none.
    pub fn rounding_gap(&self) -> f32 {
        0.5 / self.per_unit
    }
}

/// How a column is swept.
#[derive(Clone, Copy)]
pub struct Scales<const D: usize> {
    /// The axis of the sweep, then those across it.
    pub axes: [usize; D],
    /// For each of those. The steps of the first are the buckets that boxes are sorted into.
    pub scales: [Scale; D],
}
