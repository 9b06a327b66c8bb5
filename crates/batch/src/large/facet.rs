//! One ray against one triangle or segment of a surface.

use collide8_geometry::internal::Vector;
use collide8_geometry::{Hit, Ray, Sides, Triangle};
use collide8_scalar::ray;

use crate::bvh::Best;

/// Offers `best` the hit on a facet, if there is one. A segment has its last end twice.
#[inline(never)]
pub fn cast<const D: usize>(
    index: u32,
    [a, b, c]: [[f32; D]; 3],
    sides: Sides,
    ray: &Ray<D>,
    best: &mut Best<Hit<D>>,
) {
    let Some(hit) = ray::triangle(&Triangle::new(a, b, c), ray) else { return };
    let [a, b, c, step] = [a, b, c, ray.translation()].map(|x| Vector(x).widened().resized::<3>());
    let front = (b - a).cross(if D == 2 { Vector::along(2, 1.0) } else { c - a });
    if sides == Sides::Both || front.dot(step) <= 0.0 {
        best.offer(index, hit.fraction(), hit);
    }
}
