//! The limit of a search, for walks that measure in `f64`.

use collide8_geometry::internal::math::Real;

/// Past every fraction or distance that rounds to `limit`.
#[inline(always)]
pub fn widened(limit: f32) -> f64 {
    f64::from(limit.next_up().lesser(f32::MAX))
}
