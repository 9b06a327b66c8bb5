//! Boxes that turn with their pose.

use crate::math::is_length;

/// A rectangle or box about its local origin. With a [`Pose`](crate::Pose) it is an oriented box.
///
/// ```
/// # use collide8_geometry::Cuboid;
/// let die = Cuboid::new([0.4, 0.4, 0.4]).with_radius(0.1); // 1 wide in all
/// assert!(die.is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cuboid<const D: usize> {
    half_extents: [f32; D],
    radius: f32,
}

impl<const D: usize> Cuboid<D> {
    /// The box that reaches `half_extents` each way from the origin. They may be zero.
    #[inline]
    pub fn new(half_extents: impl Into<[f32; D]>) -> Self {
        Self { half_extents: half_extents.into(), radius: 0.0 }
    }

    /// This box grown by `radius` all round, which rounds its edges.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Half the size along each local axis, without the radius.
    #[inline]
    pub fn half_extents(&self) -> [f32; D] {
        self.half_extents
    }

    /// The rounding radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether every size is from 0 to [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.radius) && self.half_extents.iter().all(|&half| is_length(half))
    }
}
