//! The point of a mesh that is nearest to a point.
//!
//! Lanes find the direction to each of a leaf's triangles. The gap along any direction is a true lower
//! bound, whatever rounding has done to it. Only the triangles whose bounds beat the best so far are
//! measured in `f64`, so the answer is the least of all by that measure, in any order of search.

use core::ops::ControlFlow::Continue;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::{Real, Wide, magnitude, wide};
use collide8_scalar::internal::nearest_on_triangle;

use super::mesh::Mesh;
use crate::bvh::Region;
use crate::lanes::{Floats, InstructionSet, Lanes, Mask, Task, Vectors};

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
    /// triangles it is on that of the lowest number.
    pub fn nearest_point(
        &self,
        set: InstructionSet,
        point: Wide<3>,
        limit: f32,
    ) -> Option<NearestPoint> {
        set.run(Search { mesh: self, point, limit })
    }
}

struct Search<'a> {
    mesh: &'a Mesh,
    point: Wide<3>,
    limit: f32,
}

impl Task for Search<'_> {
    type Output = Option<NearestPoint>;

    fn run<L: Lanes>(self) -> Self::Output {
        let Self { mesh, point, limit } = self;
        let ((tree, packets, _), scale) = (mesh.parts(), mesh.geometry.scale());
        // The lanes measure from the point as `f32` holds it.
        let rounded = point.narrowed();
        let drift = 2.0 * magnitude(rounded.widened() - point) as f32 + f32::MIN_POSITIVE;
        let widened = |distance: f32| (distance + drift) * (1.0 + ROUNDING);
        let mut best = None::<NearestPoint>;
        let _ = L::enter(
            #[inline(always)]
            || {
                tree.walk_nearest(
                    &Region::<L, 3>::new(&Aabb::new(rounded.0, rounded.0), scale),
                    widened(limit),
                    #[inline(always)]
                    |leaf, mut limit| {
                        let packet = &packets[leaf.number as usize];
                        let ([a, b, c], own) =
                            (packet.corners::<L>(scale), Vectors::splat(rounded.0));
                        let bounds = lower_bounds([a - own, b - own, c - own]);
                        let mut left = packet.used::<L>() & bounds.le(limit).bits();
                        while left != 0 {
                            let lane = Mask::from_bits(left)
                                .select(-bounds, f32::NEG_INFINITY)
                                .lane_of_greatest();
                            let (triangle, corners) = packet.get(lane, scale);
                            let on_it = nearest_on_triangle(corners.map(wide), point);
                            let distance = (on_it - point).length();
                            if best
                                .is_none_or(|it| (distance, triangle) < (it.distance, it.triangle))
                            {
                                best = Some(NearestPoint { triangle, point: on_it, distance });
                                limit = widened(distance as f32).lesser(limit);
                            }
                            left &= !(1 << lane) & bounds.le(limit).bits();
                        }
                        Continue(limit)
                    },
                )
            },
        );
        best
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
