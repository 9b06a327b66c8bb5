//! Where two segments cross.

use collide8_geometry::SegmentPoint;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;

use super::area::have_opposite_signs;
use crate::precise::vector::{Wide, checked_ends, point_along};

/// The point of `a` at which `b` properly crosses it.
///
/// Unlike the other tests this one is open: each segment must have its ends strictly on opposite
/// sides of the other. Touching ends, collinear overlap and segments of no length do not cross.
///
/// ```
/// # use collide8_scalar::planar;
/// let a = [[0.0, 0.0], [4.0, 0.0]];
/// let crossing = planar::segment_crossing(a, [[1.0, -1.0], [1.0, 1.0]]).unwrap();
/// assert_eq!((crossing.fraction(), crossing.point()), (0.25, [1.0, 0.0]));
/// assert_eq!(planar::segment_crossing(a, [[1.0, 0.0], [1.0, 1.0]]), None);
/// ```
#[inline]
pub fn segment_crossing(
    a: [impl Into<[f32; 2]>; 2],
    b: [impl Into<[f32; 2]>; 2],
) -> Option<SegmentPoint<2>> {
    let (a, b) = (checked_ends(a)?, checked_ends(b)?);
    let sides = |[from, to]: [Wide<2>; 2], ends: [Wide<2>; 2]| {
        let [start, end] = ends.map(|point| (to - from).cross(point - from));
        have_opposite_signs(start, end).then_some([start, end])
    };
    let [start, end] = sides(a, b).and(sides(b, a))?;
    let fraction = start / (start - end);
    let point = results::closest(Vector::ZERO, point_along(a, fraction).narrowed(), 0.0);
    Some(results::segment_point(point, fraction as f32))
}
