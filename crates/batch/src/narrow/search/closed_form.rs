//! Nearest points that need no iteration.

use super::gjk::Reading;
use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::block::Block;
use crate::narrow::shape::Class;

#[inline(always)]
pub fn has_closed_form(a: Class, b: Class) -> bool {
    a <= Class::Segment || (a <= Class::Box && b == Class::Point)
}

/// Reads the exact distance of every lane.
pub fn measure<L: Lanes, const D: usize>(block: &Block<'_, L, D>, reading: &mut Reading<L, D>) {
    L::enter(
        #[inline(always)]
        || {
            let (a, b) = (&block.a, block.place_point(block.b.points[0]));
            let (on_a, step, is_flat) = match (a.class, block.b.class) {
                (Class::Point, _) => (a.points[0], b - a.points[0], Mask::from_bits(0)),
                (Class::Segment, Class::Point) => {
                    let (on_a, step) = point_and_segment([a.points[0], a.points[1]], b);
                    (on_a, step, Mask::from_bits(0))
                }
                (Class::Segment, _) => {
                    let along_b = block.rotation.rotate(block.b.points[1] - block.b.points[0]);
                    let (on_a, step) =
                        nearest_of_segments(a.points[0], a.points[1] - a.points[0], b, along_b);
                    (on_a, step, Mask::from_bits(0))
                }
                (Class::Triangle, _) => point_and_triangle(block, b),
                (_, Class::Box) if D == 2 => corners_of_rectangles(block),
                _ => {
                    let on_a = b.clamped(-a.half, a.half);
                    let step = b - on_a;
                    (on_a, step, is_along_an_axis(step))
                }
            };
            let distance = step.length();
            let is_steady = is_flat | Reading::<L, D>::is_wide(block, distance);
            let normal = step / distance;
            // Next to the end of an edge, rounding can tilt a short step so that the far end is nearer.
            let gap = block.extent_of_b(normal)[0] - a.extent(normal)[1];
            let lower = gap.greater(f32::NEG_INFINITY);
            *reading = Reading {
                normal,
                lower,
                upper: distance,
                on_a,
                step,
                is_proven: block.live,
                is_steady,
            };
        },
    );
}

/// The nearest of the corners of each rectangle to the other. That is their gap unless they cross
/// with no corner inside, which the lower bound then shows.
#[inline(always)]
fn corners_of_rectangles<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
) -> (Vectors<L, D>, Vectors<L, D>, Mask<L>) {
    let (half_a, half_b, axes) = (block.a.half, block.b.half, &block.rotation.0);
    let of_b =
        nearest_corner(block.translation, [axes[0] * half_b[0], axes[1] * half_b[1]], half_a);
    let seen_from_b = [
        Vectors::from_fn(
            #[inline(always)]
            |k| axes[k][0] * half_a[0],
        ),
        Vectors::from_fn(
            #[inline(always)]
            |k| axes[k][1] * half_a[1],
        ),
    ];
    let of_a = nearest_corner(block.rotation.unrotate(-block.translation), seen_from_b, half_b);
    let (step_to_b, step_to_a) =
        (of_b - of_b.clamped(-half_a, half_a), of_a - of_a.clamped(-half_b, half_b));
    let is_of_b = step_to_b.length_squared().le(step_to_a.length_squared());
    (
        Vectors::select(is_of_b, of_b - step_to_b, block.place_point(of_a)),
        Vectors::select(is_of_b, step_to_b, block.rotation.rotate(-step_to_a)),
        is_along_an_axis(Vectors::select(is_of_b, step_to_b, step_to_a)),
    )
}

/// The corner `center ± arms[0] ± arms[1]` that is nearest to a box about the origin.
#[inline(always)]
fn nearest_corner<L: Lanes, const D: usize>(
    center: Vectors<L, D>,
    arms: [Vectors<L, D>; 2],
    half: Vectors<L, D>,
) -> Vectors<L, D> {
    let (mut nearest, mut least) = (center, Floats::splat(f32::INFINITY));
    let (sum, difference) = (arms[0] + arms[1], arms[0] - arms[1]);
    for corner in [center + sum, center - sum, center + difference, center - difference] {
        let squared = (corner.abs() - half).greater(Vectors::zero()).length_squared();
        (nearest, least) =
            (Vectors::select(squared.lt(least), corner, nearest), squared.lesser(least));
    }
    nearest
}

#[inline(always)]
fn is_along_an_axis<L: Lanes, const D: usize>(step: Vectors<L, D>) -> Mask<L> {
    let (mut sum, mut longest) = (Floats::zero(), Floats::zero());
    for k in 0..D {
        (sum, longest) = (sum + step[k].abs(), step[k].abs().greater(longest));
    }
    sum.eq(longest)
}

/// Whether a fraction lies strictly between the ends of a segment.
#[inline(always)]
fn is_inner<L: Lanes>(fraction: Floats<L>) -> Mask<L> {
    fraction.gt(0.0) & fraction.lt(1.0)
}

/// The point of a segment that is nearest to `point`, and the step from there to it.
#[inline(always)]
fn point_and_segment<L: Lanes, const D: usize>(
    [start, end]: [Vectors<L, D>; 2],
    point: Vectors<L, D>,
) -> (Vectors<L, D>, Vectors<L, D>) {
    let along = end - start;
    let dual = along / along.length_squared();
    let fraction = (point - start).dot(dual).clamped(0.0, 1.0);
    let nearest = start + along * fraction;
    // Rounding leaves a little of a short step along the segment, which would tilt the normal.
    let step = point - nearest;
    (nearest, step - along * step.dot(dual).only(is_inner(fraction)))
}

/// The point of one segment that is nearest to another, and the step from there to the other.
/// Either may have no length.
#[inline(always)]
pub fn nearest_of_segments<L: Lanes, const D: usize>(
    start_a: Vectors<L, D>,
    along_a: Vectors<L, D>,
    start_b: Vectors<L, D>,
    along_b: Vectors<L, D>,
) -> (Vectors<L, D>, Vectors<L, D>) {
    let (dual_a, dual_b) = (along_a * along_a.inverse_square(), along_b * along_b.inverse_square());
    let between = start_b - start_a;
    // Seen along A, which keeps segments that are nearly parallel accurate.
    let skew = along_b - along_a * along_b.dot(dual_a);
    let dual_skew = skew * skew.inverse_square();
    let line_b = -(between - along_a * between.dot(dual_a)).dot(dual_skew);
    let free_a = (between + along_b * line_b.clamped(0.0, 1.0)).dot(dual_a);
    let at_a = free_a.clamped(0.0, 1.0);
    let at_b =
        is_inner(free_a).select(line_b, (along_a * at_a - between).dot(dual_b)).clamped(0.0, 1.0);

    // The step is at right angles to each segment that it meets between the ends.
    let step = between + along_b * at_b - along_a * at_a;
    let step = step - along_a * step.dot(dual_a).only(is_inner(at_a));
    let (across, dual) = (
        Vectors::select(is_inner(at_a), skew, along_b),
        Vectors::select(is_inner(at_a), dual_skew, dual_b),
    );
    (start_a + along_a * at_a, step - across * step.dot(dual).only(is_inner(at_b)))
}

/// As [`point_and_segment`] for A's triangles, and whether the step is along a face's normal.
#[inline(always)]
fn point_and_triangle<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    point: Vectors<L, D>,
) -> (Vectors<L, D>, Vectors<L, D>, Mask<L>) {
    let (corners, normals) = (&block.a.points, &block.a.normals);
    let (mut nearest, mut step) = (point, Vectors::zero());
    let (mut least, mut is_over_face) = (Floats::splat(f32::INFINITY), block.live);
    for i in 0..3 {
        let (along, offset) = (corners[i + 1] - corners[i], point - corners[i]);
        let outward = if D == 2 { normals[i] } else { along.cross(normals[0]) };
        // Past the tip of a sliver, rounding can put a point inside both of its long edges.
        let is_past_corner =
            offset.dot(along).greater(offset.dot(corners[(i + 2) % 3] - corners[i])).lt(0.0);
        is_over_face = is_over_face & offset.dot(outward).le(0.0) & !is_past_corner;
        let (on_edge, from_edge) = point_and_segment([corners[i], corners[i + 1]], point);
        let is_nearer = from_edge.length_squared().lt(least);
        (nearest, step) = (
            Vectors::select(is_nearer, on_edge, nearest),
            Vectors::select(is_nearer, from_edge, step),
        );
        least = from_edge.length_squared().lesser(least);
    }
    let rise =
        if D == 2 { Vectors::zero() } else { normals[0] * (point - corners[0]).dot(normals[0]) };
    (
        Vectors::select(is_over_face, point - rise, nearest),
        Vectors::select(is_over_face, rise, step),
        is_over_face,
    )
}
