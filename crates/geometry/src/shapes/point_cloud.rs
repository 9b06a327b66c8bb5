//! Borrowed points, standing for their convex hull.

use crate::math::is_length;
use crate::math::vector::Vector;

/// The convex hull of borrowed points, grown by a radius. Nothing is built, so the points may change
/// every frame. They may repeat, or lie in a plane or on a line, and one is enough.
///
/// ```
/// # use collide8_geometry::PointCloud;
/// assert!(PointCloud::new(&[[0.0, 0.0], [1.0, 0.0]]).with_radius(0.5).is_valid());
/// assert!(!PointCloud::<2>::new(&[]).is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointCloud<'a, const D: usize> {
    points: &'a [[f32; D]],
    radius: f32,
}

impl<'a, const D: usize> PointCloud<'a, D> {
    /// The set that `points` span.
    #[inline]
    pub fn new(points: &'a [[f32; D]]) -> Self {
        Self { points, radius: 0.0 }
    }

    /// This set grown by `radius` all round.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The points, as given.
    #[inline]
    pub fn points(&self) -> &'a [[f32; D]] {
        self.points
    }

    /// The rounding radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether there are from 1 to `u32::MAX` points, the radius is not negative and all is within
    /// [`MAX_LENGTH`](crate::MAX_LENGTH). This reads every point.
    #[inline]
    pub fn is_valid(&self) -> bool {
        u32::try_from(self.points.len()).is_ok_and(|count| count > 0)
            && is_length(self.radius)
            && self.points.iter().all(|&point| Vector(point).is_in_range())
    }
}
