//! From a sweep's pairs to the manifolds of those that touch.

use alloc::vec::Vec;

use collide8_geometry::Pair;
use collide8_scalar::{Dim, Dimension};

use crate::jobs::Joiner;
use crate::narrow::{Colliders, PairManifold};

/// The manifolds of the last call, and the memory for finding them.
#[derive(Default)]
pub struct ManifoldFinder<const D: usize> {
    joiner: Joiner<Vec<PairManifold<D>>>,
    pub found: Vec<PairManifold<D>>,
}

impl<const D: usize> ManifoldFinder<D>
where
    Dim<D>: Dimension<D>,
{
    /// The pairs refer to colliders that exist and have shapes.
    pub fn find(&mut self, colliders: &Colliders<'_, D>, pairs: &[Pair], margin: f32) {
        colliders.list_manifolds(pairs.into(), margin, &mut self.joiner, &mut self.found);
    }
}
