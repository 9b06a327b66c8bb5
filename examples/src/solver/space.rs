//! Between the vectors of either dimension and the solver's, which are 3D.

use std::array::from_fn;

use glam::Vec3;

/// In 2D, `z` is zero.
#[inline]
pub fn to_3d<const D: usize>(vector: [f32; D]) -> Vec3 {
    Vec3::new(vector[0], vector[1], vector.get(2).copied().unwrap_or(0.0))
}

/// In 2D, `z` is dropped.
#[inline]
pub fn from_3d<const D: usize>(vector: Vec3) -> [f32; D] {
    from_fn(|k| vector[k])
}
