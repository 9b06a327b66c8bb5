//! The point of a mesh that is nearest to a point.
//!
//! Lanes find the direction to each of a leaf's triangles. The gap along any direction is a true lower
//! bound, whatever rounding has done to it. Only the triangles whose bounds beat the best so far are
//! measured in `f64`, so the answer is the least of all by that measure, in any order of search.

use core::ops::ControlFlow::{self, Break, Continue};

use collide8_geometry::internal::math::{Real, Vector, Wide, magnitude, wide};
use collide8_scalar::internal::nearest_on_triangle;

use super::mesh::{Mesh, Parts};
use super::packet::Packet;
use crate::bvh::{Planes, Probe};
use crate::lanes::{Floats, InstructionSet, Lanes, Mask, Task, Vectors, prefetch_item};

/// The share of a length that rounding may hide.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A point of a triangle.
#[derive(Clone, Copy)]
pub struct NearestPoint {
    pub triangle: u32,
    pub point: Wide<3>,
    pub distance: f64,
}

impl Mesh {
    /// The nearest point, if it is within `limit`. One a little beyond may be given too. Of equally near
    /// triangles it is on that of the lowest number. Any point that is within `enough` ends the search.
    pub fn nearest_point(
        &self,
        set: InstructionSet,
        point: Wide<3>,
        limit: f32,
        enough: f64,
    ) -> Option<NearestPoint> {
        // The lanes measure from the point as `f32` holds it.
        let rounded = point.narrowed();
        let drift = 2.0 * magnitude(rounded.widened() - point) as f32;
        set.run(Search { mesh: self, point, rounded, drift, limit, enough, best: None })
    }
}

struct Search<'a> {
    mesh: &'a Mesh,
    point: Wide<3>,
    rounded: Vector<3>,
    drift: f32,
    limit: f32,
    enough: f64,
    best: Option<NearestPoint>,
}

impl Task for Search<'_> {
    type Output = Option<NearestPoint>;

    fn run<L: Lanes>(mut self) -> Self::Output {
        let Parts { tree, packets, .. } = self.mesh.parts();
        let _ = L::enter(
            #[inline(always)]
            || {
                let probe = SquaredDistance::<L> {
                    point: Vectors::splat(self.rounded.0),
                    scale: self.mesh.geometry.scale(),
                    packets,
                };
                tree.walk_nearest(
                    &probe,
                    self.squared_limit(self.limit),
                    #[inline(always)]
                    |leaf, limit| self.test_leaf::<L>(&packets[leaf.number as usize], limit),
                )
            },
        );
        self.best
    }
}

impl Search<'_> {
    /// No less than the lanes make of the square of a distance.
    #[inline(always)]
    fn squared_limit(&self, distance: f32) -> f32 {
        let widened = (distance + self.drift) * (1.0 + ROUNDING);
        widened * widened + f32::MIN_POSITIVE
    }

    #[inline(always)]
    fn test_leaf<L: Lanes>(&mut self, packet: &Packet, mut limit: f32) -> ControlFlow<(), f32> {
        let (scale, own) = (self.mesh.geometry.scale(), Vectors::splat(self.rounded.0));
        let [a, b, c] = packet.corners::<L>(scale);
        let [a, b, c] = [a - own, b - own, c - own];
        let to_boxes =
            a.lesser(b).lesser(c).greater(-a.greater(b).greater(c)).greater(Vectors::zero());
        let mut left = packet.used::<L>() & to_boxes.length_squared().le(limit).bits();
        if left == 0 {
            return Continue(limit);
        }
        let bounds = lower_bounds([a, b, c]);
        let squares = bounds * bounds;
        loop {
            left &= squares.le(limit).bits();
            if left == 0 {
                return Continue(limit);
            }
            let lane = Mask::from_bits(left).select(-bounds, f32::NEG_INFINITY).lane_of_greatest();
            let (triangle, [a, b, c]) = packet.get(lane, scale);
            let point = nearest_on_triangle([wide(a), wide(b), wide(c)], self.point);
            let distance = (point - self.point).length();
            if self.best.is_none_or(|it| (distance, triangle) < (it.distance, it.triangle)) {
                self.best = Some(NearestPoint { triangle, point, distance });
                limit = self.squared_limit(distance as f32).lesser(limit);
            }
            if distance <= self.enough {
                return Break(());
            }
            left &= !(1 << lane);
        }
    }
}

/// A point, whose measure is its squared distance. That of any two valid points is finite.
struct SquaredDistance<'a, L: Lanes> {
    point: Vectors<L, 3>,
    scale: [f32; 3],
    packets: &'a [Packet],
}

impl<L: Lanes> Probe<L, 3> for SquaredDistance<'_, L> {
    #[inline(always)]
    fn prefetch(&self, leaf: u32) {
        prefetch_item(self.packets, leaf as usize);
    }

    #[inline(always)]
    fn measure(&self, planes: &Planes<3>, limit: f32) -> (Floats<L>, Mask<L>) {
        let mut gaps = Vectors::<L, 3>::zero();
        for k in 0..3 {
            let low = usize::from(self.scale[k] < 0.0);
            let below = Floats::new(planes[k][low]) * self.scale[k] - self.point[k];
            gaps[k] = below
                .greater(self.point[k] - Floats::new(planes[k][low ^ 1]) * self.scale[k])
                .greater(0.0);
        }
        let squares = gaps.length_squared();
        (squares, squares.le(limit))
    }
}

/// How far each triangle is from the origin at least. None is NaN.
#[inline(always)]
fn lower_bounds<L: Lanes>(corners: [Vectors<L, 3>; 3]) -> Floats<L> {
    let [a, b, c] = corners;
    let edges = [b - a, c - b, a - c];
    let normal = edges[0].cross(edges[1]);
    let (mut step, mut least, mut is_over_face) = (a, Floats::splat(f32::INFINITY), !Mask::none());
    for k in 0..3 {
        let share = (-corners[k].dot(edges[k]) / edges[k].length_squared()).clamped(0.0, 1.0);
        let to_edge = corners[k] + edges[k] * share;
        step = Vectors::select(to_edge.length_squared().lt(least), to_edge, step);
        least = to_edge.length_squared().lesser(least);
        is_over_face = is_over_face & corners[k].cross(edges[k]).dot(normal).gt(0.0);
    }
    let to_face = normal.negated_where(normal.dot(a).lt(0.0));
    let direction = Vectors::select(is_over_face, to_face, step);
    let gap = a.dot(direction).lesser(b.dot(direction)).lesser(c.dot(direction));
    let (square, size) = (direction.length_squared(), a.abs().greater(b.abs()).greater(c.abs()));
    let is_sound = square.ge(f32::MIN_POSITIVE / f32::EPSILON) & gap.le(f32::MAX);
    (gap / square.sqrt() - size.largest_component() * ROUNDING).greater(0.0).only(is_sound)
}
