//! Cylinders with flat caps.

use crate::math::is_length;

/// A solid cylinder about the local y axis, centred on the origin. It exists in 3D only.
///
/// ```
/// # use collide8_geometry::Cylinder;
/// let barrel = Cylinder::new(0.5, 0.3);
/// assert_eq!((barrel.half_height(), barrel.radius()), (0.5, 0.3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    half_height: f32,
    radius: f32,
}

impl Cylinder {
    /// The cylinder whose caps, of `radius`, are `half_height` above and below the origin.
    #[inline]
    pub fn new(half_height: f32, radius: f32) -> Self {
        Self { half_height, radius }
    }

    /// Half the distance between the caps.
    #[inline]
    pub fn half_height(&self) -> f32 {
        self.half_height
    }

    /// The radius of the caps.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether both sizes are from 0 to [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.half_height) && is_length(self.radius)
    }
}
