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
    Nearest { point: nearest, step, is_inner: [is_inner(fraction), Mask::none()] }
}

/// Either may have no length.
#[inline(always)]
pub fn nearest_of_segments<L: Lanes, const D: usize>(
    start_a: Vectors<L, D>,
    along_a: Vectors<L, D>,
    start_b: Vectors<L, D>,
    along_b: Vectors<L, D>,
) -> Nearest<L, D> {
    // Each quotient is used last, so that the products need not wait for it.
    let (per_a, per_b) = (along_a.inverse_square(), along_b.inverse_square());
    let between = start_b - start_a;
    let (between_on_a, b_on_a) = (between.dot(along_a) * per_a, along_b.dot(along_a) * per_a);
    // Seen along A, which keeps segments that are nearly parallel accurate.
    let skew = along_b - along_a * b_on_a;
    let per_skew = skew.inverse_square();
    let line_b = (along_a * between_on_a - between).dot(skew) * per_skew;
    let free_a = between_on_a + b_on_a * line_b.clamped(0.0, 1.0);
    let at_a = free_a.clamped(0.0, 1.0);
    let to_a = along_a * at_a - between;
    let at_b = is_inner(free_a).select(line_b, to_a.dot(along_b * per_b)).clamped(0.0, 1.0);

    // The step is at right angles to each segment that it meets between the ends.
    let (across, per_across) =
        (Vectors::select(is_inner(at_a), skew, along_b), is_inner(at_a).select(per_skew, per_b));
    let step = along_b * at_b - to_a;
    let step = step
        - along_a * step.dot(along_a * per_a.only(is_inner(at_a)))
        - across * step.dot(across * per_across.only(is_inner(at_b)));
    Nearest { point: start_a + along_a * at_a, step, is_inner: [is_inner(at_a), is_inner(at_b)] }
}
