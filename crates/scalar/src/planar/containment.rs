//! Points and segments against what a convex polygon encloses.

use crate::precise::cast::Path;
use crate::precise::polygon::ConvexPolygon;
use crate::precise::vector::checked_ends;

/// Whether a point is in or on a convex polygon.
///
/// A polygon that encloses nothing contains nothing, not even its own vertices.
///
/// ```
/// # use collide8_scalar::planar;
/// let square = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]];
/// assert!(planar::point_in_polygon(&square, [2.0, 1.0]));
/// assert!(!planar::point_in_polygon(&square[..2], [1.0, 0.0]));
/// ```
pub fn point_in_polygon(polygon: &[[f32; 2]], point: impl Into<[f32; 2]>) -> bool {
    polygon_meets_segment(polygon, [point.into(); 2])
}

/// Whether a point is in or on the triangle of `vertices`, by the rule of [`point_in_polygon`].
///
/// ```
/// # use collide8_scalar::planar;
/// assert!(planar::point_in_triangle([[0.0, 0.0], [0.0, 2.0], [2.0, 0.0]], [1.0, 1.0]));
/// ```
pub fn point_in_triangle(vertices: [impl Into<[f32; 2]>; 3], point: impl Into<[f32; 2]>) -> bool {
    point_in_polygon(&vertices.map(Into::into), point)
}

/// Whether a segment has a point in or on a convex polygon.
///
/// The segment may be a point. A polygon that encloses nothing meets nothing.
///
/// ```
/// # use collide8_scalar::planar;
/// let square = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
/// assert!(planar::polygon_meets_segment(&square, [[-5.0, -5.0], [15.0, 15.0]]));
/// ```
pub fn polygon_meets_segment(polygon: &[[f32; 2]], ends: [impl Into<[f32; 2]>; 2]) -> bool {
    let entry =
        checked_ends(ends).and_then(|ends| ConvexPolygon::new(polygon)?.clip(Path::between(ends)));
    entry.is_some_and(|entry| entry.fraction <= 1.0)
}
