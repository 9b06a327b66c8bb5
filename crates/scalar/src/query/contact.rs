//! How deeply two shapes overlap, and where they rest on each other.

use collide8_geometry::{Manifold, Penetration, Pose, QueryError, ShapeRef};

use crate::composite::filter::level_manifolds;
use crate::composite::manifolds::{Manifolds, deepest_overlap};
use crate::composite::scene::Scene;
use crate::convex::{Dim, Dimension, are_convex, find_manifold, find_penetration};
use crate::half_space::{HalfSpacePair, has_half_space};

/// The shortest translation of B that leaves two shapes just touching; `None` if they are apart.
///
/// Shapes that touch have depth 0. So have flat shapes that cross in one plane, whose normal is that
/// plane's. Where several directions are equally short, as for coincident shapes, any may be given.
///
/// With a composite shape it is the deepest point of the [`manifolds`], and moving by it may leave other
/// pieces in overlap.
///
/// This tries every piece of a large shape. `collide8::prepared::penetration` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let block = Cuboid::new([1.0, 1.0, 1.0]);
/// let sunk = penetration(&block, &Pose::IDENTITY, &block, &Pose::at([0.0, 1.75, 0.0]))?.unwrap();
/// assert_eq!((sunk.depth(), sunk.normal()), (0.25, [0.0, 1.0, 0.0]));
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn penetration<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
) -> Result<Option<Penetration<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_penetration(a, pose_a, b, pose_b);
    }
    Ok(deepest_overlap(&manifolds(a, pose_a, b, pose_b, 0.0)?))
}

/// The contact of two shapes, for a solver; `None` if they are more than `margin` apart.
///
/// It has up to 2 points in 2D and 4 in 3D, none with a separation above the margin: the deepest,
/// and those that span the most area. Each has an id that lasts while the same features touch.
/// A user's shape gets one point unless it names a flat face, and a 3D point cloud of more than
/// three points rests on an edge at most.
///
/// A composite shape may touch with many normals. This is then the deepest of its [`manifolds`].
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (floor, block) = (Cuboid::new([9.0, 1.0, 9.0]), Cuboid::new([0.5, 0.5, 0.5]));
/// let resting = manifold(&floor, &Pose::IDENTITY, &block, &Pose::at([0.0, 1.5, 0.0]), 0.0)?.unwrap();
/// assert_eq!((resting.len(), resting.normal()), (4, [0.0, 1.0, 0.0]));
/// assert!(resting.points().all(|point| point.id().a() == Feature::Face(3)));
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn manifold<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
    margin: f32,
) -> Result<Option<Manifold<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_manifold(a, pose_a, b, pose_b, margin);
    }
    Ok(manifolds(a, pose_a, b, pose_b, margin)?.first().copied())
}

/// All the contact of two shapes that are within `margin`: one [`manifold`] of convex shapes, and a
/// few of large ones, the deepest first.
///
/// The seams between pieces give no contacts of their own. Pieces of one material whose normals agree
/// to 1.8 degrees share a manifold, which names the deepest of them. Past [`Manifolds::MAX`], the two
/// with the nearest normals are merged, or if those differ by over 18 degrees the shallower is left
/// out. Two surfaces give [`QueryError::TwoSurfaces`].
///
/// This tries every piece of a large shape. `collide8::prepared::manifolds` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let room = Chain::open([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 5.0]]).unwrap();
/// let block = Cuboid::new([0.75, 0.5]);
/// let found = manifolds(&room, &Pose::IDENTITY, &block, &Pose::at([1.25, 0.375]), 0.0)?;
/// let normals: Vec<_> = found.iter().map(Manifold::normal).collect();
/// assert_eq!(normals, [[0.0, 1.0], [-1.0, 0.0]]);
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn manifolds<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
    margin: f32,
) -> Result<Manifolds<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_manifold(a, pose_a, b, pose_b, margin).map(Manifolds::of);
    } else if has_half_space(a, b) {
        return HalfSpacePair::new(a, pose_a, b, pose_b)?.manifolds(margin);
    }
    level_manifolds(&Scene::new(a, pose_a, b, pose_b)?, margin)
}
