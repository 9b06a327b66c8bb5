//! The contact of two convex polygons, by separating axes.

use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;
use collide8_geometry::{Aabb, Contact, Triangle};

use crate::precise::nearest;
use crate::precise::polygon::ConvexPolygon;
use crate::precise::polygon_pair::{contact_point, least_push};
use crate::precise::vector::{Wide, unit, wide};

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
    let (a, b) = (ConvexPolygon::new(a)?, ConvexPolygon::new(b)?);
    let (normal, depth) = least_push(a, b);
    (depth >= 0.0).then(|| {
        let point = contact_point(a, b, normal * depth, normal) - normal * (0.5 * depth);
        results::contact(normal.narrowed(), (0.0 - depth) as f32, Vector::ZERO, point.narrowed())
    })
}

/// The [`polygon_contact`] of a triangle, which may be rounded, and a box, which must be finite.
///
/// ```
/// # use {collide8_geometry::{Aabb, Triangle}, collide8_scalar::planar};
/// let ramp = Triangle::new([0.0, 0.0], [4.0, 0.0], [0.0, 4.0]);
/// assert!(planar::triangle_aabb_contact(&ramp, &Aabb::new([2.0, 2.0], [3.0, 3.0])).is_some());
/// assert!(planar::triangle_aabb_contact(&ramp, &Aabb::new([2.5, 2.0], [3.0, 3.0])).is_none());
/// ```
pub fn triangle_aabb_contact(triangle: &Triangle<2>, aabb: &Aabb<2>) -> Option<Contact<2>> {
    let (min, max) = (aabb.min(), aabb.max());
    let corners = [min, [max[0], min[1]], max, [min[0], max[1]]];
    if !(triangle.is_valid() && aabb.is_valid()) {
        return None;
    } else if triangle.radius() == 0.0 {
        return polygon_contact(triangle.vertices(), &corners);
    }
    let (a, b) = (ConvexPolygon::new(triangle.vertices())?, ConvexPolygon::new(&corners)?);
    let (axis, depth) = least_push(a, b);
    let (normal, gap, on_core) = if depth >= 0.0 {
        (axis, -depth, contact_point(a, b, axis * depth, axis))
    } else {
        // Between two corners the gap is along no side's normal.
        let [on_a, on_b] = nearest_points(triangle.vertices(), &corners)?;
        (unit(on_b - on_a).unwrap_or(axis), (on_b - on_a).length(), on_a)
    };
    let radius = f64::from(triangle.radius());
    (gap <= radius).then(|| {
        let point = on_core + normal * (0.5 * (gap + radius));
        results::contact(normal.narrowed(), (gap - radius) as f32, Vector::ZERO, point.narrowed())
    })
}

/// The nearest points of two polygons that are apart, of which one is always a corner.
fn nearest_points(a: &[[f32; 2]], b: &[[f32; 2]]) -> Option<[Wide<2>; 2]> {
    let from_corners = |own: &[[f32; 2]], other: &[[f32; 2]], index: usize| {
        let (corner, side) = (wide(own[index % own.len()]), index / own.len());
        let ends = [side, side + 1].map(|end| wide(other[end % other.len()]));
        [corner, nearest::on_segment(ends, corner)]
    };
    let candidates = (0..a.len() * b.len()).flat_map(|index| {
        let [on_b, on_a] = from_corners(b, a, index);
        [from_corners(a, b, index), [on_a, on_b]]
    });
    let gap = |[on_a, on_b]: &[Wide<2>; 2]| (*on_b - *on_a).length_squared();
    candidates.min_by(|first, second| gap(first).total_cmp(&gap(second)))
}
