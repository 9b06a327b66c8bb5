//! Triangles.

use crate::math::is_length;
use crate::math::vector::Vector;

/// A filled triangle of either winding. With collinear or repeated vertices it is what they span.
///
/// ```
/// # use collide8_geometry::Triangle;
/// let ramp = Triangle::new([0.0, 0.0], [4.0, 0.0], [4.0, 1.0]);
/// assert_eq!(ramp.vertices()[2], [4.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle<const D: usize> {
    vertices: [[f32; D]; 3],
    radius: f32,
}

impl<const D: usize> Triangle<D> {
    /// The triangle of three points.
    #[inline]
    pub fn new(a: impl Into<[f32; D]>, b: impl Into<[f32; D]>, c: impl Into<[f32; D]>) -> Self {
        Self { vertices: [a.into(), b.into(), c.into()], radius: 0.0 }
    }

    /// This triangle grown by `radius` all round.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The vertices, as given.
    #[inline]
    pub fn vertices(&self) -> &[[f32; D]; 3] {
        &self.vertices
    }

    /// The rounding radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the radius is not negative and all is within [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.radius) && self.vertices.iter().all(|&vertex| Vector(vertex).is_in_range())
    }
}
