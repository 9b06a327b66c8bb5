//! What all folds do.

use collide8_geometry::QueryError;

use crate::large::scene::{Neighbours, Pieces, Scene};

/// A query on two shapes, as a fold over the answers for their pieces.
pub trait Fold<const D: usize> {
    /// What two pieces answer.
    type Answer;
    /// What the shapes answer.
    type Output;

    /// Checks the query's own input, and forgets any earlier scene.
    fn start(&mut self, scene: &Scene<'_, D>) -> Result<(), QueryError>;

    /// The convex query on two pieces.
    fn ask(&self, pieces: Pieces<'_, '_, D>) -> Result<Self::Answer, QueryError>;

    /// Takes the answer of [`ask`](Self::ask), or of its equal in lanes.
    fn take(
        &mut self,
        scene: &Scene<'_, D>,
        pieces: Pieces<'_, '_, D>,
        answer: &Self::Answer,
        neighbours: &dyn Neighbours<D>,
    ) -> Result<(), QueryError>;

    /// The distance, or for a cast the fraction, past which pieces no longer matter; `None` once
    /// none do.
    fn limit(&self) -> Option<f32>;

    /// The answer for the shapes.
    fn finish(&mut self, scene: &Scene<'_, D>) -> &Self::Output;
}
