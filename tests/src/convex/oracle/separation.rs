//! The signed distance of two solids.

use super::features::{across_segments, segment_to_point, triangle_to_point};
use super::point::Point;
use super::solid::Solid;

/// How two solids stand.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// The distance, or minus the depth.
    pub distance: f64,
    /// A direction from A to B along which that is the gap, unless the cores just touch.
    pub normal: Option<Point>,
}

/// The depth is the least over all axes; the distance, the least over all pairs of features.
pub fn separation(a: &Solid, b: &Solid) -> Separation {
    let radii = a.radius + b.radius;
    let rounding = 1e-12 * a.reach_from(a.points[0]).max(b.reach_from(a.points[0]));
    if let Some((gap, normal)) = shallowest_axis(a, b, rounding) {
        return Separation { distance: gap - radii, normal: Some(normal) };
    }
    let step = shortest_step(a, b);
    let normal = step.unit().filter(|_| step.length() > rounding);
    Separation { distance: step.length() - radii, normal }
}

/// How far `point` is from the surface of `solid`: negative inside.
pub fn distance_to_point(solid: &Solid, point: Point) -> f64 {
    separation(solid, &solid.point_like(point)).distance
}

/// How far the shadow of B on `direction` starts beyond that of A. No gap exceeds the separation.
pub fn gap_along(a: &Solid, b: &Solid, direction: Point) -> f64 {
    let unit = direction * direction.length().recip();
    (b.support(-unit) - a.support(unit)).dot(unit) - a.radius - b.radius
}

/// The largest gap of the cores and its axis, if they overlap by more than `rounding` on all axes.
fn shallowest_axis(a: &Solid, b: &Solid, rounding: f64) -> Option<(f64, Point)> {
    let mut best = None;
    // Any step from A to B caps the gap on every axis, so the latest spares most of the searches.
    let mut caps = [b.points[0] - a.points[0]; 2];
    let mut overlaps = |u: Point, v: Point| {
        let Some(normal) = u.common_normal(v) else { return true };
        for axis in [normal, -normal] {
            let to_beat = best.map_or(f64::NEG_INFINITY, |(gap, _)| gap);
            if caps[0].dot(axis) > to_beat && caps[1].dot(axis) > to_beat {
                caps = [b.support(-axis) - a.support(axis), caps[0]];
                if caps[0].dot(axis) > to_beat {
                    best = Some((caps[0].dot(axis), axis));
                }
            }
        }
        best.is_some_and(|(gap, _)| gap < -rounding)
    };
    let (edges_a, edges_b) = (a.edges(), b.edges());
    let overlaps_on_all = if a.dimension == 2 {
        edges_a.iter().chain(&edges_b).all(|&[p, q]| overlaps(q - p, Point::Z))
    } else {
        a.triangles().iter().chain(&b.triangles()).all(|&[p, q, r]| overlaps(q - p, r - p))
            && edges_a.iter().all(|&[p, q]| edges_b.iter().all(|&[r, s]| overlaps(q - p, s - r)))
    };
    best.filter(|_| overlaps_on_all)
}

/// The shortest vector from the surface of A's core to that of B's.
fn shortest_step(a: &Solid, b: &Solid) -> Point {
    let mut best = b.points[0] - a.points[0];
    let mut consider = |step: Option<Point>, sign: f64| {
        if let Some(step) = step.filter(|step| step.dot(*step) < best.dot(best)) {
            best = step * sign;
        }
    };
    for (solid, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
        let (edges, triangles) = (solid.edges(), solid.triangles());
        for &point in &other.points {
            edges.iter().for_each(|&edge| consider(Some(segment_to_point(edge, point)), sign));
            triangles.iter().for_each(|&face| consider(triangle_to_point(face, point), sign));
        }
    }
    let edges_b = b.edges();
    for first in a.edges() {
        edges_b.iter().for_each(|&second| consider(across_segments(first, second), 1.0));
    }
    best
}
