//! The contact of two convex polygons, by separating axes.

use collide8_geometry::internal::{self, Vector};
use collide8_geometry::{Aabb, Contact};

use crate::precise::polygon::Outline;
use crate::precise::polygon_pair::{least_push, touch};

/// The shortest push that parts two convex polygons, if they share a point.
///
/// Touching gives a separation of zero. A degenerate polygon is the segment or point that it spans,
/// and one with no vertices meets nothing. The contact's offset is from the world origin.
///
/// ```
/// # use collide8_scalar::planar;
/// let floor = [[-9.0, -2.0], [9.0, -2.0], [9.0, 0.0], [-9.0, 0.0]];
/// let contact = planar::polygon_contact(&floor, &[[1.0, -0.5], [2.0, 1.0], [0.0, 1.0]]).unwrap();
/// assert_eq!((contact.normal(), contact.separation()), ([0.0, 1.0], -0.5));
/// assert_eq!(contact.point(), [1.0, -0.25]);
/// ```
pub fn polygon_contact(a: &[[f32; 2]], b: &[[f32; 2]]) -> Option<Contact<2>> {
    let (a, b) = (Outline::new(a)?, Outline::new(b)?);
    let (normal, depth) = least_push(a, b);
    (depth >= 0.0).then(|| {
        let point = touch(a, b, normal * depth, normal) - normal * (0.5 * depth);
        internal::contact(normal.narrowed(), (0.0 - depth) as f32, Vector::ZERO, point.narrowed())
    })
}

/// The [`polygon_contact`] of the triangle of `vertices` and a box, which must be finite.
///
/// ```
/// # use {collide8_geometry::Aabb, collide8_scalar::planar};
/// let ramp = [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]];
/// assert!(planar::triangle_aabb_contact(ramp, &Aabb::new([2.0, 2.0], [3.0, 3.0])).is_some());
/// assert!(planar::triangle_aabb_contact(ramp, &Aabb::new([2.5, 2.0], [3.0, 3.0])).is_none());
/// ```
pub fn triangle_aabb_contact(
    vertices: [impl Into<[f32; 2]>; 3],
    aabb: &Aabb<2>,
) -> Option<Contact<2>> {
    let (min, max) = (aabb.min(), aabb.max());
    let corners = [min, [max[0], min[1]], max, [min[0], max[1]]];
    polygon_contact(&vertices.map(Into::into), &corners).filter(|_| aabb.is_valid())
}
