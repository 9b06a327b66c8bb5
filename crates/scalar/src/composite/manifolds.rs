//! The manifolds of one pair of shapes.

use core::iter::FusedIterator;
use core::ops::Deref;
use core::slice;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::{self, Moved, Placing};
use collide8_geometry::{Manifold, Penetration};

pub const MAX_MANIFOLDS: usize = 8;

/// The contact of two shapes, as from none to [`MAX`](Self::MAX) manifolds, the deepest first. It
/// dereferences to a slice of them, and iterates as one.
///
/// [`manifolds`](crate::manifolds) has an example.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifolds<const D: usize>(pub(crate) ArrayVec<Manifold<D>, MAX_MANIFOLDS>);

impl<const D: usize> Manifolds<D> {
    /// The most manifolds of one pair.
    pub const MAX: usize = MAX_MANIFOLDS;

    pub(crate) fn of(manifolds: impl IntoIterator<Item = Manifold<D>>) -> Self {
        Self(manifolds.into_iter().collect())
    }
}

/// Adds a manifold that is no deeper than the others, for which there must be room.
#[inline(always)]
pub fn push_manifold<const D: usize>(manifolds: &mut Manifolds<D>, manifold: Manifold<D>) {
    manifolds.0.push(manifold);
}

impl<const D: usize> Deref for Manifolds<D> {
    type Target = [Manifold<D>];

    fn deref(&self) -> &[Manifold<D>] {
        &self.0
    }
}

impl<'a, const D: usize> IntoIterator for &'a Manifolds<D> {
    type Item = &'a Manifold<D>;
    type IntoIter = slice::Iter<'a, Manifold<D>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<const D: usize> IntoIterator for Manifolds<D> {
    type Item = Manifold<D>;
    type IntoIter = ManifoldsIntoIter<D>;

    fn into_iter(self) -> Self::IntoIter {
        ManifoldsIntoIter(self.0.into_iter())
    }
}

/// The iterator that takes [`Manifolds`] by value.
#[derive(Clone, Debug)]
pub struct ManifoldsIntoIter<const D: usize>(arrayvec::IntoIter<Manifold<D>, MAX_MANIFOLDS>);

impl<const D: usize> Iterator for ManifoldsIntoIter<D> {
    type Item = Manifold<D>;

    fn next(&mut self) -> Option<Manifold<D>> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<const D: usize> ExactSizeIterator for ManifoldsIntoIter<D> {}

impl<const D: usize> FusedIterator for ManifoldsIntoIter<D> {}

/// The deepest point of manifolds that have no margin, as a penetration.
pub fn deepest_overlap<const D: usize>(manifolds: &[Manifold<D>]) -> Option<Penetration<D>> {
    let manifold = manifolds.first()?;
    let point = manifold.points().find(|point| point.separation() == manifold.separation())?;
    let (normal, depth) = (Vector(manifold.normal()), (-point.separation()).greater(0.0));
    let offsets = [0.5, -0.5].map(|half| Vector(point.offset()) + normal * (half * depth));
    let origin = results::origin_of(manifold);
    let parts = [manifold.part_a(), manifold.part_b()];
    let placing = Placing { origin, shift: Vector::ZERO, parts };
    Some(results::penetration(normal, depth, origin, offsets).moved(placing))
}
