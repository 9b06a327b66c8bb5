//! The gap or the overlap of two small 2D cores, by the separating axis test (SAT).
//!
//! An edge from p with outward normal n separates the cores by the least n · (q - p) over the other's
//! vertices q. The best edge of the two is the reference edge, and gives the depth of an overlap. It
//! also gives the gap, unless the nearest features are two vertices, whose line is then the axis.

use core::array::from_fn;
use core::hint::select_unpredictable;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::{Core, corner};

use super::pair::{Gap, PRECISION, ShapePair};
use crate::precise::nearest::on_segment;
use crate::precise::vector::{Wide, magnitude, unit, wide};

/// Up to this many vertices, trying every edge against every vertex is quicker than GJK and EPA.
const MAX_VERTICES: usize = 8;

/// The gap of the cores, or `Some(None)` if they are more than `cutoff` apart.
///
/// `None` if axes do not settle it. They do only if one core has an area, so that the edges of the
/// two are all the axes, or if the cores are segments that are known to touch.
#[inline(always)]
pub fn gap(pair: &ShapePair<2>, cutoff: f64, segments_touch: bool) -> Option<Option<Gap<2>>> {
    let mut buffers = [[Vector::ZERO; MAX_VERTICES]; 2];
    let [buffer_a, buffer_b] = &mut buffers;
    let a = vertices_of(&pair.a.core, |point| point, buffer_a)?;
    let b = vertices_of(&pair.b.core, |point| pair.place(point), buffer_b)?;
    if a.len().max(b.len()) < 3 && !segments_touch {
        return None;
    }
    let Reference { is_edge_of_a, own, other, ends, signed_square } = reference_edge(a, b);
    let tolerance =
        PRECISION * (magnitude(pair.translation) + magnitude(ends[0]) + magnitude(ends[1]));
    if signed_square > (cutoff + tolerance) * (cutoff + tolerance) {
        return Some(None);
    }
    let mut outward = unit(-(ends[1] - ends[0]).perpendicular())?;
    let deepest = lowest(other, outward);
    let height = outward.dot(deepest - ends[0]);
    let mut separation = if height.abs() > tolerance { height } else { 0.0 };
    // Where two edges are parallel the vertex may overhang, and its foot is the other edge's end.
    let foot = on_segment(ends, deepest);
    if (separation >= 0.0) & ((foot == ends[0]) | (foot == ends[1])) {
        if let Some(between_vertices) = vertex_axis(own, other, [foot, deepest], tolerance) {
            (outward, separation) = between_vertices;
        } else if separation > 0.0 {
            return None;
        }
    }
    let (normal, witness) = select_unpredictable(
        is_edge_of_a,
        (outward, foot),
        (-outward, foot + outward * separation),
    );
    Some(Some(Gap { normal, separation, witness }))
}

/// The edge that separates two polygons best.
struct Reference<'a> {
    is_edge_of_a: bool,
    /// The polygon that it is on.
    own: &'a [Wide<2>],
    other: &'a [Wide<2>],
    ends: [Wide<2>; 2],
    /// The separation times its magnitude.
    signed_square: f64,
}

#[inline(always)]
fn reference_edge<'a>(a: &'a [Wide<2>], b: &'a [Wide<2>]) -> Reference<'a> {
    let ((edge_a, signed_square_a), (edge_b, signed_square_b)) = (best_edge(a, b), best_edge(b, a));
    let is_edge_of_a = signed_square_a >= signed_square_b;
    let (own, other, edge) = select_unpredictable(is_edge_of_a, (a, b, edge_a), (b, a, edge_b));
    let ends = [own[edge], own[select_unpredictable(edge + 1 < own.len(), edge + 1, 0)]];
    Reference {
        is_edge_of_a,
        own,
        other,
        ends,
        signed_square: signed_square_a.greater(signed_square_b),
    }
}

/// The direction and distance from a vertex of `own` to one of `other`, if the polygons are that far
/// apart along it. The two are then the nearest points.
#[inline(always)]
fn vertex_axis(
    own: &[Wide<2>],
    other: &[Wide<2>],
    [from, to]: [Wide<2>; 2],
    tolerance: f64,
) -> Option<(Wide<2>, f64)> {
    let distance = (to - from).length();
    let axis = (to - from) / distance;
    let separation = axis.dot(lowest(other, axis) - lowest(own, -axis));
    (distance > tolerance && separation >= distance - tolerance).then_some((axis, distance))
}

/// The vertices of a core, counter-clockwise, where `place` puts them. More than two have an area,
/// and are made up to four or eight by repeating the last.
#[inline(always)]
fn vertices_of<'a>(
    core: &Core<2>,
    place: impl Fn(Wide<2>) -> Wide<2>,
    buffer: &'a mut [Wide<2>; MAX_VERTICES],
) -> Option<&'a [Wide<2>]> {
    Some(match *core {
        Core::Point(point) => fill::<1>(buffer, |_| place(point)),
        Core::Points(ends @ [_, _]) => fill::<2>(buffer, |i| place(wide(ends[i]))),
        Core::Cuboid(half) if half[0].lesser(half[1]) > 0.0 => {
            fill::<4>(buffer, |i| place(corner(half, [0, 1, 3, 2][i])))
        }
        Core::Hull(hull) if (3..=MAX_VERTICES).contains(&hull.vertices().len()) => {
            let points = hull.vertices();
            let all =
                fill::<MAX_VERTICES>(buffer, |i| place(wide(points[i.min(points.len() - 1)])));
            &all[..if points.len() > 4 { MAX_VERTICES } else { 4 }]
        }
        _ => return None,
    })
}

#[inline(always)]
fn fill<const N: usize>(buffer: &mut [Wide<2>], vertex: impl Fn(usize) -> Wide<2>) -> &[Wide<2>] {
    for i in 0..N {
        buffer[i] = vertex(i);
    }
    &buffer[..N]
}

/// The first vertex that is lowest along `up`.
#[inline(always)]
fn lowest(polygon: &[Wide<2>], up: Wide<2>) -> Wide<2> {
    let (mut best, mut least) = (0, f64::INFINITY);
    for (i, &point) in polygon.iter().enumerate() {
        let height = up.dot(point);
        (best, least) = (select_unpredictable(height < least, i, best), height.lesser(least));
    }
    polygon[best]
}

/// The edge of `own` that `other` is farthest in front of, and that distance times its magnitude.
#[inline(always)]
fn best_edge(own: &[Wide<2>], other: &[Wide<2>]) -> (usize, f64) {
    match own.len() {
        1 => (0, f64::NEG_INFINITY),
        2 => best_edge_of::<2>(own, other),
        4 => best_edge_of::<4>(own, other),
        _ => best_edge_of::<MAX_VERTICES>(own, other),
    }
}

#[inline(always)]
fn best_edge_of<const N: usize>(own: &[Wide<2>], other: &[Wide<2>]) -> (usize, f64) {
    let own = &own[..N];
    // An array for each coordinate lets the compiler take several edges at once.
    let xs: [f64; N] = from_fn(|i| own[(i + 1) % N][1] - own[i][1]);
    let ys: [f64; N] = from_fn(|i| own[i][0] - own[(i + 1) % N][0]);
    let mut lowest = [f64::INFINITY; N];
    for &Vector([x, y]) in other {
        for i in 0..N {
            lowest[i] = lowest[i].lesser(xs[i] * x + ys[i] * y);
        }
    }
    let mut best = (0, f64::NEG_INFINITY);
    for i in 0..N {
        let height = lowest[i] - (xs[i] * own[i][0] + ys[i] * own[i][1]);
        // An edge of no length gives NaN, which never wins.
        let signed_square = height * height.abs() / (xs[i] * xs[i] + ys[i] * ys[i]);
        best = (
            select_unpredictable(signed_square > best.1, i, best.0),
            signed_square.greater(best.1),
        );
    }
    best
}
