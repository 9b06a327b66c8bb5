//! The movement of two shapes, as seen from the first.

use collide8_geometry::{Hit, Moving};

use crate::precise::cast::Entry;
use crate::precise::vector::{Wide, checked};

/// Valid translations of A and B, and how far to follow them.
pub struct Motion<const D: usize> {
    of_a: Wide<D>,
    /// B's translation, less A's.
    pub relative: Wide<D>,
    max_fraction: f32,
}

impl<const D: usize> Motion<D> {
    #[inline]
    pub fn new<A, B>(a: &Moving<A, D>, b: &Moving<B, D>, max_fraction: f32) -> Option<Self> {
        let (of_a, of_b) = (checked(a.translation())?, checked(b.translation())?);
        (max_fraction >= 0.0).then(|| Self { of_a, relative: of_b - of_a, max_fraction })
    }

    /// The hit at a point of A, which is given where it was at fraction 0.
    #[inline]
    pub fn hit(&self, entry: Entry<D>, on_a: Wide<D>) -> Option<Hit<D>> {
        entry.hit(self.max_fraction, Wide::ZERO, on_a + self.of_a * entry.fraction)
    }
}
