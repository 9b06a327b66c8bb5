//! The gap or the overlap of two shapes, as one number.

use collide8_geometry::internal::results::{of_gap, of_overlap};
use collide8_geometry::{
    Distance, DistanceOptions, PairCache, Pose, QueryError, ShapeRef, SignedDistance,
};

use super::contact::penetration;
use super::distance::distance_with;
use crate::composite::scene::Scene;
use crate::convex::{Dim, Dimension, are_convex, find_signed_distance};

/// The [`distance`](crate::distance) of shapes that are apart, or the [`penetration`] of those that
/// overlap as a negative one. `None` if they are more than `cutoff` apart, which may be infinite.
///
/// There is a normal on both sides of zero, and at zero. Two surfaces that touch have no depth, and
/// give [`QueryError::TwoSurfaces`].
///
/// This tries every piece of a large shape. `collide8::prepared::signed_distance` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (floor, ball) = (Cuboid::new([9.0, 1.0]), Ball::from_radius(0.5));
/// for (y, expected) in [(3.0, None), (2.0, Some(0.5)), (1.5, Some(0.0)), (1.25, Some(-0.25))] {
///     let found = signed_distance(&floor, &Pose::IDENTITY, &ball, &Pose::at([0.0, y]), 1.0)?;
///     assert_eq!(found.map(|it| it.distance()), expected);
///     assert!(found.is_none_or(|it| it.normal() == [0.0, 1.0]));
/// }
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn signed_distance<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
    cutoff: f32,
) -> Result<Option<SignedDistance<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_signed_distance(a, pose_a, b, pose_b, cutoff);
    }
    let options = DistanceOptions::default().with_cutoff(cutoff);
    let Some(gap) = distance_with(a, pose_a, b, pose_b, &options, &mut PairCache::default())?
    else {
        return Ok(None);
    };
    if let Some(apart) = of_gap(gap) {
        return Ok(Some(apart));
    }
    match penetration(a, pose_a, b, pose_b)? {
        Some(overlap) => Ok(Some(of_overlap(overlap))),
        None => signed_distance_of_parts([(a, pose_a), (b, pose_b)], &gap, cutoff),
    }
}

/// The signed distance of the pieces that `touch` names. It stands in for a penetration where there
/// is none: within rounding of zero, and behind a facet that has only a front.
pub fn signed_distance_of_parts<'a, const D: usize>(
    [(a, pose_a), (b, pose_b)]: [(ShapeRef<'a, D>, &'a Pose<D>); 2],
    touch: &Distance<D>,
    cutoff: f32,
) -> Result<Option<SignedDistance<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    if are_convex(a, b) {
        return find_signed_distance(a, pose_a, b, pose_b, cutoff);
    }
    let (scene, parts) = (Scene::new(a, pose_a, b, pose_b)?, [touch.part_a(), touch.part_b()]);
    let piece = |side: usize| {
        let shape = &scene.shapes[side];
        let index = if shape.composite().is_some() { parts[side].piece() } else { Some(0) };
        index.and_then(|index| shape.piece(index)).ok_or(QueryError::NotConverged)
    };
    let (a, b) = (piece(0)?, piece(1)?);
    let found = find_signed_distance(a.form.shape(), &a.pose, b.form.shape(), &b.pose, cutoff)?;
    Ok(found.map(|found| scene.report(found, a.pose.position(), parts)))
}
