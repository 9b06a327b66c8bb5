//! Planes.

use crate::math::vector::Vector;

/// The points `x` with `normal · x = offset`: a plane, or in 2D a line.
///
/// ```
/// # use collide8_geometry::Plane;
/// assert!(Plane::new([0.0, 2.0, 0.0], 6.0).is_valid()); // y = 3
/// assert!(!Plane::new([0.0, 0.0, 0.0], 6.0).is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane<const D: usize> {
    normal: Vector<D>,
    offset: f32,
}

impl<const D: usize> Plane<D> {
    /// The plane of an equation. The normal may have any length but zero.
    #[inline]
    pub fn new(normal: impl Into<[f32; D]>, offset: f32) -> Self {
        Self { normal: Vector(normal.into()), offset }
    }

    /// The normal, as given.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal.0
    }

    /// The dot product of the normal with any point of the plane.
    #[inline]
    pub fn offset(&self) -> f32 {
        self.offset
    }

    /// Whether the offset is finite, and the normal is within [`MAX_LENGTH`](crate::MAX_LENGTH) and
    /// not zero.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.normal.is_in_range() && self.normal != Vector::ZERO && self.offset.is_finite()
    }
}
