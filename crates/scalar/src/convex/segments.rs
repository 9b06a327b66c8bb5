//! The gap between two cores that are segments or points, by clamped alternating projection.
//!
//! With u and v along the segments, and r from A's start to B's, the gap is the least |r + t v - s u|
//! for s and t in 0..=1. Three steps find it:
//!
//! ```text
//! the lines are nearest at    s = (r × v) · (u × v) / |u × v|²
//! B is nearest to that at     t = (s u · v - r · v) / |v|²
//! A is nearest to that at     s = (t u · v + r · u) / |u|²
//! ```
//!
//! Each is clamped before the next. Cross products spare the first the cancellation that dot products
//! suffer at small angles.

use collide8_geometry::internal::math::Real;

use super::gjk::Proximity;
use super::pair::{Gap, PRECISION, ShapePair};
use crate::precise::vector::{Wide, cross, magnitude};

/// The nearest points of two segments.
pub struct Segments<const D: usize> {
    /// The point of A.
    witness: Wide<D>,
    /// From there to the point of B.
    step: Wide<D>,
    /// The gap that counts as none.
    tolerance: f64,
}

impl<const D: usize> Segments<D> {
    /// `None` unless both cores are segments or points.
    #[inline(always)]
    pub fn new(pair: &ShapePair<D>) -> Option<Self> {
        let (a, b) = (pair.a.core.as_segment()?, pair.b.core.as_segment()?);
        let (along_a, along_b) = (a[1] - a[0], pair.rotation.rotate(b[1] - b[0]));
        let between = pair.place(b[0]) - a[0];
        let [on_a, on_b] = fractions_along(along_a, along_b, between);
        let size =
            magnitude(pair.translation) + magnitude(a[0]) + magnitude(along_a) + magnitude(along_b);
        let step = between + along_b * on_b - along_a * on_a;
        Some(Self { witness: a[0] + along_a * on_a, step, tolerance: PRECISION * size })
    }

    /// Whether the gap is `reach` or less.
    #[inline(always)]
    pub fn is_within(&self, reach: f64) -> bool {
        self.step.length_squared() <= (reach + self.tolerance) * (reach + self.tolerance)
    }

    /// As GJK would answer.
    #[inline(always)]
    pub fn proximity(&self, enough: f64, cutoff: f64) -> Proximity<D> {
        let Self { witness, step, .. } = *self;
        if !self.is_within(cutoff) {
            return Proximity::Beyond;
        }
        if self.is_within(enough) {
            return Proximity::Touching(witness, step);
        }
        let separation = step.length();
        Proximity::Apart(Gap { normal: step * (1.0 / separation), separation, witness })
    }
}

/// How far along each segment the nearest points are, given the way from A's start to B's.
///
/// It has no branch to mispredict, and leaves exact touching to the tolerance.
#[inline(always)]
fn fractions_along<const D: usize>(
    along_a: Wide<D>,
    along_b: Wide<D>,
    between: Wide<D>,
) -> [f64; 2] {
    // For parallel lines and for points, each clamp turns 0 / 0 into a fraction that will do.
    let clamp = |fraction: f64| fraction.clamped(0.0, 1.0);
    let (inverse_a, inverse_b) = (1.0 / along_a.length_squared(), 1.0 / along_b.length_squared());
    let alignment = along_a.dot(along_b);
    let project_on_b = |on_a: f64| clamp((on_a * alignment - between.dot(along_b)) * inverse_b);
    let project_on_a = |on_b: f64| clamp((on_b * alignment + between.dot(along_a)) * inverse_a);

    let on_b = project_on_b(clamp(nearest_between_lines(along_a, along_b, between)));
    [project_on_a(on_b), on_b]
}

/// How far along A its line is nearest to B's line.
#[inline(always)]
fn nearest_between_lines<const D: usize>(
    along_a: Wide<D>,
    along_b: Wide<D>,
    between: Wide<D>,
) -> f64 {
    let (normal, moment) = (cross(along_a, along_b), cross(between, along_b));
    if D == 2 { moment[2] / normal[2] } else { moment.dot(normal) / normal.length_squared() }
}
