//! The manifolds of one pair of shapes.

use core::ops::Deref;

use arrayvec::ArrayVec;
use collide8_geometry::Manifold;

pub const MAX_MANIFOLDS: usize = 8;

/// The contact of two shapes, as from none to [`MAX`](Self::MAX) manifolds, the deepest first. It
/// dereferences to a slice of them.
///
/// [`manifolds`](crate::manifolds) has an example.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifolds<const D: usize>(pub(super) ArrayVec<Manifold<D>, MAX_MANIFOLDS>);

impl<const D: usize> Manifolds<D> {
    /// The most manifolds of one pair.
    pub const MAX: usize = MAX_MANIFOLDS;

    pub(crate) fn of(manifolds: impl IntoIterator<Item = Manifold<D>>) -> Self {
        Self(manifolds.into_iter().collect())
    }
}

impl<const D: usize> Deref for Manifolds<D> {
    type Target = [Manifold<D>];

    fn deref(&self) -> &[Manifold<D>] {
        &self.0
    }
}
