//! Rays against oriented boxes and hulls.

use collide8_geometry::{Cuboid, Hit, Hull, Pose, Ray};

use super::frame::in_pose;
use crate::precise;
use crate::precise::vector::wide;

/// Where a ray first touches an oriented box, which may be flat or rounded.
///
/// A ray along a face or an edge hits. At a sharp edge the normal is that of the first local axis.
///
/// ```
/// # use {collide8_geometry::{Cuboid, Pose, Ray}, collide8_scalar::ray};
/// let upright = Pose::from_cos_sin([5.0, 0.0], [0.0, 1.0]);
/// let hit = ray::cuboid(&Cuboid::new([3.0, 1.0]), &upright, &Ray::new([0.0, 2.0], [8.0, 0.0]));
/// assert_eq!(hit.unwrap().point(), [4.0, 2.0]);
/// ```
#[inline]
pub fn cuboid<const D: usize>(cuboid: &Cuboid<D>, pose: &Pose<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    if !cuboid.is_valid() {
        return None;
    }
    let half = wide(cuboid.half_extents());
    in_pose(pose, ray, |path| precise::cuboid::cast([-half, half], cuboid.radius().into(), path))
}

/// Where a ray first touches a convex hull or polygon, which may be rounded.
///
/// A ray along a face or an edge, or through a vertex, hits. A hull may be flat, a segment or a
/// point. The time taken grows with the number of faces.
///
/// ```
/// # use {collide8_geometry::{Hull, Pose, Ray}, collide8_scalar::ray};
/// let spike = Hull::new([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 9.0]])?;
/// let hit = ray::hull(&spike, &Pose::IDENTITY, &Ray::new([1.0, 1.0, -1.0], [0.0, 0.0, 4.0]));
/// assert_eq!(hit.unwrap().fraction(), 0.25);
/// # Ok::<(), collide8_geometry::HullError>(())
/// ```
pub fn hull<const D: usize>(hull: &Hull<D>, pose: &Pose<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    if !hull.is_valid() {
        return None;
    }
    in_pose(pose, ray, |path| precise::hull::cast(hull, path))
}
