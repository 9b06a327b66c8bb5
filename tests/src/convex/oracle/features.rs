//! Shortest vectors between points, segments and triangles.
//!
//! Each result joins real points of the two features, so where rounding spoils one it comes out
//! too long, and loses to that of a neighbouring feature.

use super::point::Point;

/// From the segment to `point`.
#[inline(always)]
pub fn segment_to_point([a, b]: [Point; 2], point: Point) -> Point {
    let (along, offset) = (b - a, point - a);
    let square = along.dot(along);
    if square == 0.0 {
        offset
    } else {
        offset - along * (offset.dot(along) / square).clamp(0.0, 1.0)
    }
}

/// From the first segment to the second, if their lines are nearest within the second.
#[inline(always)]
pub fn across_segments(first: [Point; 2], [c, d]: [Point; 2]) -> Option<Point> {
    let along = first[1] - first[0];
    let side = along.cross(along.cross(d - c));
    let fraction = (first[0] - c).dot(side) / (d - c).dot(side);
    (0.0..=1.0).contains(&fraction).then(|| segment_to_point(first, c + (d - c) * fraction))
}

/// From the triangle to `point`, if that lies over its inside.
#[inline(always)]
pub fn triangle_to_point([a, b, c]: [Point; 3], point: Point) -> Option<Point> {
    let (u, v, offset) = (b - a, c - a, point - a);
    let normal = u.cross(v);
    let height = u.cross(normal);
    let t = offset.dot(height) / v.dot(height);
    let s = (offset - v * t).dot(u) / u.dot(u);
    (s >= 0.0 && t >= 0.0 && s + t <= 1.0).then(|| offset - u * s - v * t)
}
