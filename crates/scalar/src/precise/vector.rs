//! Vectors in `f64`, and the way there from `f32` input.

use collide8_geometry::Pose;
use collide8_geometry::internal::{Matrix, Real, Vector, rotation_of};

/// A point or a direction in `f64`.
pub type Wide<const D: usize> = Vector<D, f64>;

#[inline]
pub fn wide<const D: usize>(v: [f32; D]) -> Wide<D> {
    Vector(v).widened()
}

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

/// The cross product, with 2D vectors taken to lie in the plane z = 0.
#[inline]
pub fn cross<const D: usize>(a: Wide<D>, b: Wide<D>) -> Wide<3> {
    a.resized::<3>().cross(b.resized())
}

/// The unit vector along `v`. Dividing makes it exact along a coordinate axis.
#[inline]
pub fn unit<const D: usize>(v: Wide<D>) -> Option<Wide<D>> {
    let length = v.length();
    (length > 0.0).then(|| v / length)
}

/// The unit vector along `v`, or +x if it has no direction.
#[inline(always)]
pub fn unit_or_x<const D: usize>(v: Wide<D>) -> Wide<D> {
    let squared = v.length_squared();
    if squared >= f64::MIN_POSITIVE { v * (1.0 / squared.root()) } else { Vector::along(0, 1.0) }
}

/// The largest magnitude of any component: a cheap measure of size.
#[inline(always)]
pub fn magnitude<const D: usize>(v: Wide<D>) -> f64 {
    (1..D).fold(v[0].abs(), |most, k| most.greater(v[k].abs()))
}

/// The part of `v` that is square to `axis`, times the axis's squared length. It is exactly zero
/// for parallel vectors, where subtracting a projection would leave noise.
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
