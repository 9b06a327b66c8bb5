//! Planes against boxes and each other.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Aabb, Cuboid, Plane, Pose};

use crate::precise::vector::{Frame, Wide, wide};

/// Whether a box has a point on a plane. The box may be flat or infinite.
///
/// ```
/// # use {collide8_geometry::{Aabb, Plane}, collide8_scalar::solid};
/// let cube = Aabb::new([0.0; 3], [1.0; 3]);
/// assert!(solid::aabb_meets_plane(&cube, &Plane::new([1.0, 1.0, 1.0], 3.0)));
/// assert!(!solid::aabb_meets_plane(&cube, &Plane::new([1.0, 1.0, 1.0], 3.5)));
/// ```
#[inline]
pub fn aabb_meets_plane<const D: usize>(aabb: &Aabb<D>, plane: &Plane<D>) -> bool {
    let (normal, min, max) = (wide(plane.normal()), wide(aabb.min()), wide(aabb.max()));
    let (mut lowest, mut highest) = (0.0, 0.0);
    // An axis that lies in the plane adds nothing, and would multiply zero by an infinite bound.
    for k in (0..D).filter(|&k| normal[k] != 0.0) {
        let (a, b) = (normal[k] * min[k], normal[k] * max[k]);
        (lowest, highest) = (lowest + a.lesser(b), highest + a.greater(b));
    }
    (lowest..=highest).contains(&f64::from(plane.offset())) && aabb.is_valid() && plane.is_valid()
}

/// Whether an oriented box, which may be flat or rounded, has a point on a plane.
///
/// ```
/// # use {collide8_geometry::{Cuboid, Plane, Pose}, collide8_scalar::solid};
/// let (tile, ground) = (Cuboid::new([1.0, 1.0]), Plane::new([0.0, 1.0], 0.0));
/// assert!(!solid::cuboid_meets_plane(&tile, &Pose::at([0.0, 1.25]), &ground));
/// assert!(solid::cuboid_meets_plane(&tile, &Pose::from_angle([0.0, 1.25], 0.7), &ground));
/// ```
#[inline]
pub fn cuboid_meets_plane<const D: usize>(
    cuboid: &Cuboid<D>,
    pose: &Pose<D>,
    plane: &Plane<D>,
) -> bool {
    Frame::new(pose).is_some_and(|frame| {
        let normal = wide(plane.normal());
        let reach = frame.axes.unrotate(normal).map(f64::abs).dot(wide(cuboid.half_extents()))
            + f64::from(cuboid.radius()) * normal.length();
        let height = normal.dot(frame.position) - f64::from(plane.offset());
        height.abs() <= reach && cuboid.is_valid() && plane.is_valid()
    })
}

/// The one point that three planes share.
///
/// There is none if their normals lie in one plane, even if they share a line. A point beyond
/// [`MAX_LENGTH`](collide8_geometry::MAX_LENGTH) is not given either.
///
/// ```
/// # use {collide8_geometry::Plane, collide8_scalar::solid};
/// let (wall, floor) = (Plane::new([1.0, 0.0, 0.0], 1.0), Plane::new([0.0, 1.0, 0.0], 2.0));
/// let roof = Plane::new([1.0, 1.0, 1.0], 6.0);
/// assert_eq!(solid::three_planes_point(&wall, &floor, &roof), Some([1.0, 2.0, 3.0]));
/// assert_eq!(solid::three_planes_point(&wall, &floor, &floor), None);
/// ```
#[inline]
pub fn three_planes_point(a: &Plane<3>, b: &Plane<3>, c: &Plane<3>) -> Option<[f32; 3]> {
    let planes = [a, b, c];
    let [u, v, w] = planes.map(|plane| wide(plane.normal()));
    let edges = [v.cross(w), w.cross(u), u.cross(v)];
    // Dependent normals leave the rounding of these terms, rather than an exact zero.
    let tolerance = 4.0 * f64::EPSILON * u.map(f64::abs).dot(edges[0].map(f64::abs));
    let triple = u.dot(edges[0]);
    let sum = (0..3).fold(Wide::ZERO, |sum, i| sum + edges[i] * f64::from(planes[i].offset()));
    let point: Vector<3> = (sum / triple).narrowed();
    (triple.abs() > tolerance && point.is_in_range() && planes.iter().all(|plane| plane.is_valid()))
        .then_some(point.0)
}
