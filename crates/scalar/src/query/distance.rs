//! Whether two shapes touch, and how far apart they are.

use collide8_geometry::{Distance, DistanceOptions, PairCache, Pose, QueryError, ShapeRef};

use crate::composite::gap::{any_overlap, least_gap};
use crate::composite::scene::Scene;
use crate::convex::{Dim, Dimension, are_convex, find_distance, find_distance_with, find_overlap};
use crate::half_space::{HalfSpacePair, has_half_space};

/// Whether two shapes share a point. Touching counts, and a shape may be flat or a point.
///
/// A surface counts from both sides, and has no inside unless it was made solid.
///
/// This tries every piece of a large shape. `collide8::prepared::overlap` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let tile = Cuboid::new([1.0, 1.0]);
/// assert!(overlap(&tile, &Pose::IDENTITY, &tile, &Pose::at([2.0, 2.0]))?);
/// assert!(!overlap(&tile, &Pose::IDENTITY, &tile, &Pose::from_angle([2.0, 2.0], 0.7))?);
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn overlap<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
) -> Result<bool, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_overlap(a, pose_a, b, pose_b);
    } else if has_half_space(a, b) {
        return HalfSpacePair::new(a, pose_a, b, pose_b)?.overlap();
    }
    any_overlap(&Scene::new(a, pose_a, b, pose_b)?)
}

/// The gap between two shapes, and the points that span it.
///
/// Shapes that touch or overlap have distance 0, no normal, and a point that they share. Where many
/// points are equally near, as on parallel faces, any of them may be given.
///
/// For composite shapes it is the gap of the nearest pieces, which it names. An empty grid is an error.
///
/// This tries every piece of a large shape. `collide8::prepared::distance` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (block, ball) = (Cuboid::new([1.0, 1.0, 1.0]), Ball::from_radius(0.5));
/// let gap = distance(&block, &Pose::IDENTITY, &ball, &Pose::at([0.0, 3.0, 0.0]))?;
/// assert_eq!((gap.distance(), gap.normal()), (1.5, Some([0.0, 1.0, 0.0])));
/// assert_eq!((gap.point_a(), gap.point_b()), ([0.0, 1.0, 0.0], [0.0, 2.5, 0.0]));
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn distance<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
) -> Result<Distance<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_distance(a, pose_a, b, pose_b);
    }
    let (options, cache) = (&DistanceOptions::default(), &mut PairCache::default());
    distance_with(a, pose_a, b, pose_b, options, cache)?.ok_or(QueryError::EmptyGrid)
}

/// As [`distance`], with options and a warm start. `None` if the gap is wider than the cutoff; one
/// that equals it is reported.
///
/// Large shapes leave the cache as it is.
///
/// This tries every piece of a large shape. `collide8::prepared::distance_with` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (block, mut cache) = (Cuboid::new([1.0, 1.0, 1.0]), PairCache::default());
/// let nearby = DistanceOptions::default().with_cutoff(1.0);
/// for (x, expected) in [(2.5, Some(0.5)), (3.0, Some(1.0)), (3.5, None)] {
///     let pose = Pose::at([x, 0.0, 0.0]);
///     let gap = distance_with(&block, &Pose::IDENTITY, &block, &pose, &nearby, &mut cache)?;
///     assert_eq!(gap.map(|gap| gap.distance()), expected);
/// }
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn distance_with<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
    options: &DistanceOptions,
    cache: &mut PairCache<D>,
) -> Result<Option<Distance<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_distance_with(a, pose_a, b, pose_b, options, cache);
    } else if has_half_space(a, b) {
        return HalfSpacePair::new(a, pose_a, b, pose_b)?.distance(options);
    }
    least_gap(&Scene::new(a, pose_a, b, pose_b)?, options)
}
