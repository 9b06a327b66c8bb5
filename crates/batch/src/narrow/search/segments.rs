//! The nearest points of segments.

use crate::lanes::{Floats, Lanes, Mask, Vectors};

/// Where a segment is nearest to a point or to another segment.
pub struct Nearest<L: Lanes, const D: usize> {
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
) -> Nearest<L, D> {
    let along = end - start;
    let dual = along / along.length_squared();
    let fraction = (point - start).dot(dual).clamped(0.0, 1.0);
    let nearest = start + along * fraction;
    // Rounding leaves a little of a short step along the segment, which would tilt the normal.
    let step = point - nearest;
    let step = step - along * step.dot(dual).only(is_inner(fraction));
    Nearest { point: nearest, step, is_inner: [is_inner(fraction), Mask::from_bits(0)] }
}

/// Either may have no length.
#[inline(always)]
pub fn nearest_of_segments<L: Lanes, const D: usize>(
    start_a: Vectors<L, D>,
    along_a: Vectors<L, D>,
    start_b: Vectors<L, D>,
    along_b: Vectors<L, D>,
) -> Nearest<L, D> {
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
    let step = step - across * step.dot(dual).only(is_inner(at_b));
    Nearest { point: start_a + along_a * at_a, step, is_inner: [is_inner(at_a), is_inner(at_b)] }
}
