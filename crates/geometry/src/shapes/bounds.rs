//! Bounds of a posed shape, from its support function.

use core::array::from_fn;

use super::aabb::Aabb;
use crate::math::vector::Vector;
use crate::pose::{Pose, rotation_of};

/// A box around the shape at `pose` that reaches `extent` along each local direction.
#[inline]
pub fn bounds_by_extent<const D: usize>(
    pose: &Pose<D>,
    extent: impl Fn(Vector<D, f64>) -> f64,
) -> Aabb<D> {
    let rotation = rotation_of(pose).matrix::<f64>();
    let axes: [_; D] = from_fn(|k| rotation.unrotate(Vector::along(k, 1.0)));
    let above = Vector(axes.map(&extent));
    let below = Vector(axes.map(|axis| extent(-axis)));
    let size = above.length() + below.length();
    if size.is_nan() {
        return Aabb::EMPTY;
    }
    let slack = 4.0 * f64::from(f32::EPSILON) * size;
    let position = Vector(pose.position()).widened();
    let min = (position - below.map(|x| x + slack)).narrowed().map(f32::next_down);
    let max = (position + above.map(|x| x + slack)).narrowed().map(f32::next_up);
    Aabb::new(min.0, max.0)
}
