//! Manifolds and penetration.

use collide8_geometry::internal::{self, Moved, Placing, Real, Vector, require};
use collide8_geometry::{Manifold, Penetration, QueryError};

use super::fold::Fold;
use super::judge::Meeting;
use crate::convex::{Dim, Dimension, find_manifold};
use crate::large::manifolds::Manifolds;
use crate::large::reduce::Reducer;
use crate::large::scene::{Neighbours, Pieces, Scene};

/// The contacts of all pieces, without ghosts, in a few manifolds.
pub struct Contacts<const D: usize> {
    /// The widest gap that counts.
    pub margin: f32,
    reducer: Reducer<D>,
    manifolds: Manifolds<D>,
}

impl<const D: usize> Contacts<D> {
    /// For pieces that are within `margin` of each other.
    pub fn new(margin: f32) -> Self {
        Self { margin, reducer: Reducer::new(), manifolds: Manifolds::default() }
    }
}

impl<const D: usize> Fold<D> for Contacts<D>
where
    Dim<D>: Dimension<D>,
{
    type Answer = Option<Manifold<D>>;
    type Output = Manifolds<D>;

    #[inline]
    fn start(&mut self, scene: &Scene<'_, D>) -> Result<(), QueryError> {
        self.reducer.clear();
        require(self.margin >= 0.0, QueryError::InvalidMargin)?;
        scene.require_a_solid()
    }

    fn ask(&self, [a, b]: Pieces<'_, '_, D>) -> Result<Self::Answer, QueryError> {
        find_manifold(a.form.shape(), &a.pose, b.form.shape(), &b.pose, self.margin)
    }

    #[inline]
    fn take(
        &mut self,
        scene: &Scene<'_, D>,
        pieces: Pieces<'_, '_, D>,
        answer: &Self::Answer,
        neighbours: &dyn Neighbours<D>,
    ) -> Result<(), QueryError> {
        let Some(manifold) = answer.as_ref().filter(|_| scene.face_each_other(pieces)) else {
            return Ok(());
        };
        let meeting = Meeting::new(scene, pieces, neighbours);
        let patch = meeting.patch(manifold);
        if meeting.is_ghost(&patch) {
            self.reducer.add_ghost(&patch);
            if let Some(mended) = &meeting.mended(&patch, self.margin.into()) {
                self.reducer.add(mended);
            }
        } else {
            self.reducer.add(&patch);
        }
        Ok(())
    }

    #[inline]
    fn limit(&self) -> Option<f32> {
        Some(self.margin)
    }

    #[inline]
    fn finish(&mut self, scene: &Scene<'_, D>) -> &Manifolds<D> {
        self.reducer.finish(scene, &mut self.manifolds);
        &self.manifolds
    }
}

/// The deepest point of manifolds that have no margin, as a penetration. A is at `origin`.
pub fn deepest_overlap<const D: usize>(
    manifolds: &Manifolds<D>,
    origin: Vector<D>,
) -> Option<Penetration<D>> {
    let manifold = manifolds.first()?;
    let point = manifold.points().find(|point| point.separation() == manifold.separation())?;
    let (normal, depth) = (Vector(manifold.normal()), (-point.separation()).greater(0.0));
    let offsets = [0.5, -0.5].map(|half| Vector(point.offset()) + normal * (half * depth));
    let parts = [manifold.part_a(), manifold.part_b()];
    let placing = Placing { origin, shift: Vector::ZERO, parts };
    Some(internal::penetration(normal, depth, origin, offsets).moved(placing))
}
