//! Vectors in `f64`, and the way there from `f32` input.

use collide8_geometry::Pose;
use collide8_geometry::internal::math::{Matrix, Vector, rotation_of};
pub use collide8_geometry::internal::math::{Wide, cross, magnitude, unit_or_x, wide};

/// Widens a point, unless it is NaN or out of range.
#[inline]
pub fn checked<const D: usize>(v: impl Into<[f32; D]>) -> Option<Wide<D>> {
    let v = Vector(v.into());
    v.is_in_range().then(|| v.widened())
}

/// Widens the ends of a segment, unless one is NaN or out of range.
#[inline]
pub fn checked_ends<const D: usize>(
    [start, end]: [impl Into<[f32; D]>; 2],
) -> Option<[Wide<D>; 2]> {
    Some([checked(start)?, checked(end)?])
}

/// The unit vector along `v`. Dividing makes it exact along a coordinate axis.
#[inline]
pub fn unit<const D: usize>(v: Wide<D>) -> Option<Wide<D>> {
    let length = v.length();
    (length > 0.0).then(|| v / length)
}

/// The part of `v` that is perpendicular to `axis`, times the axis's squared length. It is exactly zero
/// for parallel vectors, where subtracting a projection would leave rounding error.
#[inline]
pub fn square_to<const D: usize>(axis: Wide<D>, v: Wide<D>) -> Wide<D> {
    axis.resized::<3>().cross(cross(v, axis)).resized()
}

/// The point `fraction` of the way along a segment, exact at both ends.
#[inline]
pub fn point_along<const D: usize>([start, end]: [Wide<D>; 2], fraction: f64) -> Wide<D> {
    if fraction == 1.0 { end } else { start + (end - start) * fraction }
}

/// A valid pose, ready to compute with.
#[derive(Clone, Copy)]
pub struct Frame<const D: usize> {
    pub position: Wide<D>,
    pub axes: Matrix<D, f64>,
}

impl<const D: usize> Frame<D> {
    #[inline]
    pub fn new(pose: &Pose<D>) -> Option<Self> {
        let position = wide(pose.position());
        pose.is_valid().then(|| Self { position, axes: rotation_of(pose).matrix() })
    }

    /// Where a world point is in this frame.
    #[inline]
    pub fn local(&self, point: Wide<D>) -> Wide<D> {
        self.axes.unrotate(point - self.position)
    }
}
