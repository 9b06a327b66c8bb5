//! Arithmetic that gives the same bits on every machine.

pub mod real;
pub mod rotation;
pub mod vector;
pub mod wide;

/// The largest coordinate, radius or translation that queries accept, so that squared lengths stay
/// finite in `f32`. Only tests between two [`Aabb`](crate::Aabb)s take more, up to infinity.
pub const MAX_LENGTH: f32 = 1e18;

/// Whether `x` can be a radius or an extent. NaN cannot.
#[inline]
pub fn is_length(x: f32) -> bool {
    (0.0..=MAX_LENGTH).contains(&x)
}

/// How many planes two axes span: 1 in 2D and 3 in 3D. A rotation has an imaginary part for each.
#[inline]
pub const fn plane_count(dimension: usize) -> usize {
    2 * dimension - 3
}
