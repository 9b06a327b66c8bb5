//! One ray against one triangle or segment of a surface.

use collide8_geometry::{Ray, Sides};
use collide8_scalar::internal::ray_at_facet;

use crate::bvh::Best;

/// Offers `best` the hit on a facet, if there is one. A segment has its last end twice.
#[inline(never)]
pub fn cast<const D: usize>(
    index: u32,
    corners: [[f32; D]; 3],
    sides: Sides,
    ray: &Ray<D>,
    best: &mut Best<D>,
) {
    if let Some(hit) = ray_at_facet(corners, sides, ray) {
        best.offer(index, hit);
    }
}
