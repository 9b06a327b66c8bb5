//! Nearest points of boxes, segments and triangles.

use core::array::from_fn;

use collide8_geometry::internal::math::{Real, Vector};

use super::vector::{Wide, cross, point_along, unit};

/// The point of the box between two corners that is nearest to `point`.
#[inline]
pub fn on_box<const D: usize>([low, high]: [Wide<D>; 2], point: Wide<D>) -> Wide<D> {
    Vector(from_fn(|k| point[k].clamped(low[k], high[k])))
}

/// How far along a segment its nearest point to `point` is; 0 if it has no length.
#[inline]
pub fn segment_fraction<const D: usize>([start, end]: [Wide<D>; 2], point: Wide<D>) -> f64 {
    let along = end - start;
    clamped_ratio((point - start).dot(along), along.length_squared())
}

/// The point of a segment that is nearest to `point`: exactly that point, if it is on the segment.
#[inline(always)]
pub fn on_segment<const D: usize>(ends: [Wide<D>; 2], point: Wide<D>) -> Wide<D> {
    let fraction = segment_fraction(ends, point);
    let is_on =
        0.0 < fraction && fraction < 1.0 && cross(ends[1] - ends[0], point - ends[0]) == Wide::ZERO;
    if is_on { point } else { point_along(ends, fraction) }
}

/// How far along each of two segments their nearest points are.
#[inline]
pub fn segment_fractions<const D: usize>(a: [Wide<D>; 2], b: [Wide<D>; 2]) -> [f64; 2] {
    // Start where the lines are nearest, or anywhere if they are parallel. Cross products find that
    // place without the cancellation that dot products suffer at small angles.
    let along_b = b[1] - b[0];
    let normal = cross(a[1] - a[0], along_b);
    let guess = clamped_ratio(cross(b[0] - a[0], along_b).dot(normal), normal.length_squared());
    let on_b = segment_fraction(b, point_along(a, guess));
    [segment_fraction(a, point_along(b, on_b)), on_b]
}

/// The point of a triangle that is nearest to `point`.
#[inline]
pub fn on_triangle<const D: usize>(vertices: [Wide<D>; 3], point: Wide<D>) -> Wide<D> {
    let [a, b, c] = vertices;
    let (normal, is_thin) = (cross(b - a, c - a), is_sliver(vertices));
    // Only an edge that has the point on its outer side can be nearest. In a sliver, any can.
    let mut nearest = None::<(Wide<D>, f64)>;
    for [from, to] in edges_of(vertices) {
        if is_thin || cross(to - from, point - from).dot(normal) < 0.0 {
            let on_edge = on_segment([from, to], point);
            let squared = (on_edge - point).length_squared();
            if nearest.is_none_or(|(_, least)| squared < least) {
                nearest = Some((on_edge, squared));
            }
        }
    }
    if let Some((on_edge, _)) = nearest {
        return on_edge;
    }
    // A point in the plane must stay exactly where it is, as every point does in 2D.
    let normal: Wide<D> = normal.resized();
    let is_in_plane = normal.dot(point - a) == 0.0;
    unit(normal).filter(|_| !is_in_plane).map_or(point, |up| point - up * up.dot(point - a))
}

/// The unit normal of a triangle's front, unless it is a sliver.
#[inline]
pub fn face_normal<const D: usize>([a, b, c]: [Wide<D>; 3]) -> Option<Wide<3>> {
    unit(cross(b - a, c - a)).filter(|_| !is_sliver([a, b, c]))
}

/// Whether a triangle is so thin that its edges stand for it better than its normal does.
#[inline]
fn is_sliver<const D: usize>([a, b, c]: [Wide<D>; 3]) -> bool {
    // At this squared sine, its width and the error of its normal are both 1e-8 of its size.
    let least = f64::EPSILON * (b - a).length_squared() * (c - a).length_squared();
    cross(b - a, c - a).length_squared() <= least
}

/// The edges of a triangle, in its winding.
#[inline]
pub fn edges_of<T: Copy>([a, b, c]: [T; 3]) -> [[T; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// A quotient within `0..=1`. Clamping first means that a zero denominator is never divided by.
#[inline]
fn clamped_ratio(numerator: f64, denominator: f64) -> f64 {
    if numerator <= 0.0 {
        0.0
    } else if numerator >= denominator {
        1.0
    } else {
        numerator / denominator
    }
}
