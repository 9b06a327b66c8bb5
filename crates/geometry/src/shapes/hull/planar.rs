//! The convex hull of points in a plane.

use alloc::vec::Vec;

use super::grid::{Site, best};
use crate::math::real::Real;
use crate::math::vector::Vector;

/// A site, and where it is in the plane.
#[derive(Clone, Copy)]
struct Projected {
    at: [i64; 2],
    site: Site,
}

impl Projected {
    fn offset_from(self, origin: Self) -> Vector<2, f64> {
        Vector([0, 1].map(|k| (self.at[k] - origin.at[k]) as f64))
    }
}

/// The corners of `sites` as seen against the unit vector `normal`, counter-clockwise. Every site
/// is within `tolerance` of their polygon.
pub fn planar_hull(sites: &[Site], normal: Vector<3, f64>, tolerance: f64) -> Vec<Site> {
    let axes = axes_across(normal);
    let project = |&site: &Site| {
        let offset = site.offset_from(sites[0]);
        Projected { at: axes.map(|axis| axis.dot(offset) as i64), site }
    };
    let ring = monotone_chain(sites.iter().map(project).collect());
    simplify(ring, tolerance)
}

/// Right and up, as seen against the unit vector `normal`.
pub fn axes_across(normal: Vector<3, f64>) -> [Vector<3, f64>; 2] {
    let least_axis = Vector::along(best(&normal.0, |x| -x.abs()), 1.0);
    let up = normal.cross(least_axis);
    let up = up / up.length();
    [up.cross(normal), up]
}

/// The exact hull, by Andrew's method.
fn monotone_chain(mut points: Vec<Projected>) -> Vec<Projected> {
    points.sort_unstable_by_key(|point| (point.at, point.site.index));
    points.dedup_by_key(|point| point.at);
    if points.len() < 3 {
        return points;
    }
    let mut ring = left_turning_chain(points.iter());
    ring.extend(left_turning_chain(points.iter().rev()));
    ring
}

/// Half of a hull, without its last point.
fn left_turning_chain<'a>(points: impl Iterator<Item = &'a Projected>) -> Vec<Projected> {
    let mut chain: Vec<Projected> = Vec::new();
    for &c in points {
        while let [.., a, b] = chain[..] {
            let step = |to: Projected, k: usize| i128::from(to.at[k] - a.at[k]);
            if step(b, 0) * step(c, 1) > step(b, 1) * step(c, 0) {
                break;
            }
            chain.pop();
        }
        chain.push(c);
    }
    chain.pop();
    chain
}

/// Walks round `ring` by the longest chords that stay within `tolerance` of what they skip.
fn simplify(mut ring: Vec<Projected>, tolerance: f64) -> Vec<Site> {
    // The first corner always stays, so it must be a real one and not a bump on an edge.
    let far = ring[best(&ring, |point| point.offset_from(ring[0]).length_squared())];
    let first = best(&ring, |point| point.offset_from(far).length_squared());
    ring.rotate_left(first);
    ring.push(ring[0]);

    let mut corners = Vec::new();
    let mut rest = &ring[..];
    while let [corner, _, ..] = rest {
        corners.push(corner.site);
        let fits = |end: usize| rest.get(..=end).is_some_and(|arc| is_straight(arc, tolerance));
        // Doubling, then halving, keeps a long shallow arc from costing its length squared.
        let mut end = 1;
        while fits(2 * end) {
            end *= 2;
        }
        let mut step = end / 2;
        while step > 0 {
            if fits(end + step) {
                end += step;
            }
            step /= 2;
        }
        rest = &rest[end..];
    }
    corners
}

/// Whether all of `arc` is within `tolerance` of the segment between its ends.
fn is_straight(arc: &[Projected], tolerance: f64) -> bool {
    let chord = arc[arc.len() - 1].offset_from(arc[0]);
    arc.iter().all(|point| {
        let offset = point.offset_from(arc[0]);
        let along = (offset.dot(chord) / chord.length_squared()).clamped(0.0, 1.0);
        (offset - chord * along).length_squared() <= tolerance * tolerance
    })
}
