//! The reference way to feed a fold: every pair of pieces, in order.

use collide8_geometry::internal::Real;
use collide8_geometry::{Pose, QueryError, ShapeRef};

use super::folds::Fold;
use super::piece::Piece;
use super::scene::{Body, Neighbours, Scene};
use crate::aabb;
use crate::precise::vector::Wide;

fn pieces<'a, const D: usize>(body: &Body<'a, D>) -> impl Iterator<Item = Piece<'a, D>> {
    (0..body.piece_count()).filter_map(|index| body.piece(index))
}

impl<const D: usize> Neighbours<D> for Scene<'_, D> {
    fn any(
        &self,
        side: usize,
        [start, end]: [Wide<D>; 2],
        margin: f64,
        test: &mut dyn FnMut(&Piece<'_, D>) -> bool,
    ) -> bool {
        let body = &self.bodies[side];
        let Some(large) = body.large() else { return false };
        let region = body.box_around(|axis| start.dot(axis).greater(end.dot(axis)), margin);
        let is_near = |&index: &u32| {
            large.piece(index).is_some_and(|piece| aabb::overlap(&piece.bounds(), &region))
        };
        (0..large.piece_count())
            .filter(is_near)
            .filter_map(|i| body.piece(i))
            .any(|piece| test(&piece))
    }
}

/// What `fold` makes of two shapes.
pub fn every_pair<'a, const D: usize, F: Fold<D, Output: Clone>>(
    mut fold: F,
    a: ShapeRef<'a, D>,
    pose_a: &'a Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &'a Pose<D>,
) -> Result<F::Output, QueryError> {
    let scene = Scene::new(a, pose_a, b, pose_b)?;
    fold.start(&scene)?;
    'pairs: for small in pieces(&scene.bodies[scene.smaller]) {
        for large in pieces(&scene.bodies[1 - scene.smaller]) {
            let pair = if scene.smaller == 0 { [&small, &large] } else { [&large, &small] };
            let answer = fold.ask(pair)?;
            fold.take(&scene, pair, &answer, &scene)?;
            if fold.limit().is_none() {
                break 'pairs;
            }
        }
    }
    Ok(fold.finish(&scene).clone())
}
