//! The nearest points of two segments, by clamping the solution for their lines.
//!
//! The segments are P + s a and Q + t b, for s and t from 0 to 1. With r = Q - P:
//!
//! ```text
//! s(t) = (r + t b) . a / |a|^2        the point of A's line that is nearest to B's point t
//! t(s) = (s a - r) . b / |b|^2        and the reverse
//! c    = b - a (b . a) / |a|^2        the part of b across A
//! t0   = (s(0) a - r) . c / |c|^2     where the lines are nearest
//! ```
//!
//! Using c, and not the determinant |a|^2 |b|^2 - (a . b)^2, avoids cancellation when the segments are
//! nearly parallel. A length of zero has an inverse of zero, so degenerate segments need no branch.

use crate::lanes::{Floats, Lanes, Mask, Vectors};

/// Where a segment is nearest to a point or to another segment.
pub struct NearestPair<L: Lanes, const D: usize> {
    pub point: Vectors<L, D>,
    /// From there to the other.
    pub step: Vectors<L, D>,
    /// Whether the step starts, and whether it ends, between the ends of a segment.
    pub is_inner: [Mask<L>; 2],
}

/// Whether a fraction lies strictly between the ends of a segment.
#[inline(always)]
fn is_inner<L: Lanes>(fraction: Floats<L>) -> Mask<L> {
    fraction.gt(0.0) & fraction.lt(1.0)
}

#[inline(always)]
pub fn point_and_segment<L: Lanes, const D: usize>(
    [start, end]: [Vectors<L, D>; 2],
    point: Vectors<L, D>,
) -> NearestPair<L, D> {
    let along = end - start;
    let dual = along / along.length_squared();
    let fraction = (point - start).dot(dual).clamped(0.0, 1.0);
    let nearest = start + along * fraction;
    // Rounding leaves a little of a short step along the segment, which would tilt the normal.
    let step = point - nearest;
    let step = step - along * step.dot(dual).only(is_inner(fraction));
    NearestPair { point: nearest, step, is_inner: [is_inner(fraction), Mask::none()] }
}

/// Either may have no length.
#[inline(always)]
pub fn nearest_of_segments<L: Lanes, const D: usize>(
    start_a: Vectors<L, D>,
    along_a: Vectors<L, D>,
    start_b: Vectors<L, D>,
    along_b: Vectors<L, D>,
) -> NearestPair<L, D> {
    let (a, b, r) = (Direction::new(along_a), Direction::new(along_b), start_b - start_a);

    // Solve for the two lines.
    let (s_at_start, s_per_t) = (a.share_of(r), a.share_of(b.vector));
    let c = Direction::new(b.vector - a.vector * s_per_t);
    let t_of_lines = c.share_of(a.vector * s_at_start - r);

    // Clamp t, and find the s for that. If s has to be clamped too, find the t for that in turn.
    let free_s = s_at_start + s_per_t * t_of_lines.clamped(0.0, 1.0);
    let s = free_s.clamped(0.0, 1.0);
    let b_to_a = a.vector * s - r;
    let t_of_end = b_to_a.dot(b.vector * b.inverse_square);
    let t = is_inner(free_s).select(t_of_lines, t_of_end).clamped(0.0, 1.0);

    // The step is at right angles to each segment that it meets between the ends. Rounding would
    // tilt a short one, so take out what it has along those. Where that is both, c stands for b.
    let step = b.vector * t - b_to_a;
    let second = Direction::select(is_inner(s), c, b);
    let step = step - a.part_of(step, is_inner(s)) - second.part_of(step, is_inner(t));
    NearestPair { point: start_a + a.vector * s, step, is_inner: [is_inner(s), is_inner(t)] }
}

/// A vector to project onto.
#[derive(Clone, Copy)]
struct Direction<L: Lanes, const D: usize> {
    vector: Vectors<L, D>,
    inverse_square: Floats<L>,
}

impl<L: Lanes, const D: usize> Direction<L, D> {
    #[inline(always)]
    fn new(vector: Vectors<L, D>) -> Self {
        Self { vector, inverse_square: vector.inverse_square() }
    }

    #[inline(always)]
    fn select(mask: Mask<L>, yes: Self, no: Self) -> Self {
        Self {
            vector: Vectors::select(mask, yes.vector, no.vector),
            inverse_square: mask.select(yes.inverse_square, no.inverse_square),
        }
    }

    /// The multiple of this vector that is the projection of `other`. The quotient is used last, so
    /// that the products need not wait for it.
    #[inline(always)]
    fn share_of(self, other: Vectors<L, D>) -> Floats<L> {
        other.dot(self.vector) * self.inverse_square
    }

    /// The projection of `other` in some `lanes`, and zero in the rest.
    #[inline(always)]
    fn part_of(self, other: Vectors<L, D>, lanes: Mask<L>) -> Vectors<L, D> {
        self.vector * other.dot(self.vector * self.inverse_square.only(lanes))
    }
}
