//! The one-point manifold of two balls, in closed form.

use collide8_geometry::Ball;
use collide8_geometry::internal::math::{Real, Vector};

/// The normal of two balls, the offset from A's centre of the point midway between their surfaces, and
/// their separation. In `f64` no square overflows or vanishes, and exact touching is exactly zero.
#[inline(always)]
pub fn ball_manifold<const D: usize>(a: Ball<D>, b: Ball<D>) -> ([f32; D], [f32; D], f32) {
    let between = Vector(b.center()).widened() - Vector(a.center()).widened();
    let (distance, radius) = (between.length_squared().root(), f64::from(a.radius()));
    let separation = distance - (radius + f64::from(b.radius()));
    let normal = if distance > 0.0 { between * (1.0 / distance) } else { Vector::along(0, 1.0) };
    (normal.narrowed().0, (normal * (radius + 0.5 * separation)).narrowed().0, separation as f32)
}
