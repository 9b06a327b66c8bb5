//! Vectors in `f64`.

use super::real::Real;
use super::vector::Vector;

/// A point or a direction in `f64`.
pub type Wide<const D: usize> = Vector<D, f64>;

/// The same point in `f64`.
#[inline]
pub fn wide<const D: usize>(v: [f32; D]) -> Wide<D> {
    Vector(v).widened()
}

/// The cross product, with 2D vectors taken to lie in the plane z = 0.
#[inline]
pub fn cross<const D: usize>(a: Wide<D>, b: Wide<D>) -> Wide<3> {
    a.resized::<3>().cross(b.resized())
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
