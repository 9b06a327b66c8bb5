//! Nearest points that need no iteration.
//!
//! Each form gives a point of A and the step from there to B. The step's length is an upper bound on
//! the distance. The gap between the cores along it is a lower bound, which is measured separately,
//! so that a form that rounding has misled is found out.

use super::bounds::DistanceBounds;
use super::segments::{NearestPair, nearest_of_segments, point_and_segment};
use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::block::Block;
use crate::narrow::polytope::SMALL_POLYGON;
use crate::narrow::route::ClosedForm;

/// Bounds the distance of every lane. For points and segments, `is_inner` gets whether the
/// nearest point of each is between its ends.
pub fn measure<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    form: ClosedForm,
    bounds: &mut DistanceBounds<L, D>,
    is_inner: &mut [Mask<L>; 2],
) {
    L::enter(
        #[inline(always)]
        || {
            let (a, b) = (&block.a, block.place_point(block.b.points[0]));
            let none = Mask::none();
            let (on_a, step, is_face_normal) = match form {
                ClosedForm::Points => {
                    *is_inner = [none; 2];
                    (a.points[0], b - a.points[0], none)
                }
                ClosedForm::SegmentAndPoint => {
                    let nearest = point_and_segment([a.points[0], a.points[1]], b);
                    *is_inner = nearest.is_inner;
                    (nearest.point, nearest.step, none)
                }
                ClosedForm::Segments => {
                    let along_b = block.rotation.rotate(block.b.points[1] - block.b.points[0]);
                    let nearest =
                        nearest_of_segments(a.points[0], a.points[1] - a.points[0], b, along_b);
                    *is_inner = nearest.is_inner;
                    (nearest.point, nearest.step, none)
                }
                ClosedForm::TriangleAndPoint => point_and_triangle(block, b),
                ClosedForm::PolygonAndPoint if D == 2 => point_and_polygon(block, b),
                ClosedForm::Rectangles if D == 2 => corners_of_rectangles(block),
                ClosedForm::PolygonAndPoint | ClosedForm::Rectangles => {
                    unreachable!("these are 2D")
                }
                ClosedForm::ConeAndPoint => point_and_cone(block, b),
                ClosedForm::BoxAndPoint => {
                    let on_a = b.clamped(-a.half, a.half);
                    let step = b - on_a;
                    (on_a, step, is_along_an_axis(step))
                }
            };
            let distance = step.length();
            let is_steady = is_face_normal | DistanceBounds::<L, D>::is_wide(block, distance);
            let normal = step / distance;
            // Next to the end of an edge, rounding can tilt a short step so that the far end is nearer.
            let height = match form {
                ClosedForm::ConeAndPoint => a.support(step, u8::MAX).point.dot(step),
                _ => a.extent(step)[1],
            };
            let gap = (block.extent_of_b(step)[0] - height) / distance;
            let lower = gap.greater(f32::NEG_INFINITY).lesser(distance);
            *bounds = DistanceBounds {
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

/// In the plane through the axis and the point, a cone is a trapezium. Its nearest point is on the side,
/// unless the point is over a cap.
#[inline(always)]
fn point_and_cone<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    point: Vectors<L, D>,
) -> (Vectors<L, D>, Vectors<L, D>, Mask<L>) {
    let ([bottom, half_height, top], [x, y, z]) = (block.a.half.resized().0, point.resized().0);
    let across = (x * x + z * z).sqrt();
    let (offset, slant) =
        (Vectors([across - bottom, y + half_height]), Vectors([top - bottom, half_height * 2.0]));
    let share = offset.dot(slant) / slant.length_squared();
    let is_between_rims = share.gt(0.0) & share.lt(1.0);
    // Taken along the side's normal, a short step keeps its direction.
    let off_side = slant.perpendicular() * (slant.wedge(offset) / slant.length_squared());
    let from_side =
        Vectors::select(is_between_rims, off_side, offset - slant * share.clamped(0.0, 1.0));
    let beyond_cap = y - y.clamped(-half_height, half_height);
    let is_inside = beyond_cap.eq(0.0) & slant.wedge(offset).ge(0.0);
    let is_over_cap = y.abs().ge(half_height) & across.le(y.gt(0.0).select(top, bottom));
    let is_over_cap = is_over_cap & (beyond_cap * beyond_cap).le(from_side.length_squared());
    let outward = (from_side[0] / across).only(across.gt(0.0));
    let step = Vectors::select(
        is_over_cap,
        Vectors::along(1, beyond_cap),
        Vectors([x * outward, from_side[1], z * outward]),
    );
    let step = step.only(!is_inside).resized();
    (point - step, step, is_over_cap | is_between_rims)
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

/// As [`point_and_triangle`], for a polygon.
#[inline(always)]
fn point_and_polygon<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    point: Vectors<L, D>,
) -> (Vectors<L, D>, Vectors<L, D>, Mask<L>) {
    let corners = &block.a.points;
    let (mut edge, mut least) = ([corners[0], corners[1]], Floats::splat(f32::INFINITY));
    let mut is_inside = block.live;
    for i in 0..block.a.len.min(SMALL_POLYGON) {
        let (along, offset) = (corners[i + 1] - corners[i], point - corners[i]);
        is_inside = is_inside & along.wedge(offset).ge(0.0);
        // The edges that pad a lane have no length, and give NaN. Unlike `clamped`, this keeps it.
        let fraction = offset.dot(along) / along.length_squared();
        let fraction = Floats::splat(1.0).lesser(Floats::zero().greater(fraction));
        let squared = (offset - along * fraction).length_squared();
        for end in 0..2 {
            edge[end] = Vectors::select(squared.lt(least), corners[i + end], edge[end]);
        }
        least = squared.lesser(least);
    }
    let nearest = point_and_segment(edge, point);
    // Past the tip of a sliver rounding can put a point inside every edge, but a corner is nearest.
    let is_inside = is_inside & nearest.is_inner[0];
    (
        Vectors::select(is_inside, point, nearest.point),
        nearest.step.only(!is_inside),
        nearest.is_inner[0],
    )
}

/// The point of A's triangle that is nearest to `point`, the step from there to it, and whether that
/// is along the face's normal.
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
        let NearestPair { point: on_edge, step: from_edge, .. } =
            point_and_segment([corners[i], corners[i + 1]], point);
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
