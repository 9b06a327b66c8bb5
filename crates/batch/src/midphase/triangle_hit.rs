//! The hits of a ray on the triangles that a cull has left.
//!
//! A hit depends on its ray and its triangle alone, and not on how sure the cull was.

use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;
use collide8_geometry::{Hit, Ray, Sides, TriangleMesh};
use collide8_scalar::internal::ray_at_facet;

use super::packet::Packet;
use crate::bvh::Best;
use crate::lanes::{LANES, set_bits};

/// The squared sine below which a ray or a triangle is too flat for its plane to place the hit.
const GRAZING: f64 = 1e-14;

/// Offers `best` the hits on a packet's triangles. `candidates` has a bit for each that the ray may
/// hit, and above those, a bit for each that its line surely crosses.
#[inline(always)]
pub fn intersect(
    mesh: &TriangleMesh,
    packet: &Packet,
    ray: &Ray<3>,
    candidates: u16,
    best: &mut Best<3>,
) {
    let [possible, certain] = candidates.to_le_bytes();
    for lane in set_bits(possible) {
        let (index, corners) = packet.get(lane % LANES, mesh.scale());
        let may_hit = certain >> lane & 1 == 1 || exact_hit(corners, mesh.sides(), ray).is_some();
        if may_hit
            && !cross_face(index, corners, mesh.sides(), ray, best)
            && let Some(hit) = exact_hit(corners, mesh.sides(), ray)
        {
            best.offer(index, hit);
        }
    }
}

/// The scalar crate's watertight test, on a ray without an end.
#[inline(never)]
fn exact_hit(corners: [[f32; 3]; 3], sides: Sides, ray: &Ray<3>) -> Option<Hit<3>> {
    ray_at_facet(corners, sides, &ray.with_max_fraction(f32::INFINITY))
}

/// Offers `best` the hit on a triangle that the line is known to meet. Returns `false` for a ray that
/// grazes its plane, or starts too near it to tell.
#[inline(always)]
fn cross_face(
    index: u32,
    [a, b, c]: [[f32; 3]; 3],
    sides: Sides,
    ray: &Ray<3>,
    best: &mut Best<3>,
) -> bool {
    let (start, step) = (Vector(ray.origin()).widened(), Vector(ray.translation()).widened());
    let a = Vector(a).widened();
    let (to_a, to_b, to_c) = (a - start, Vector(b).widened() - a, Vector(c).widened() - a);
    let front = to_b.cross(to_c);
    let approach = front.dot(step);
    let fraction = front.dot(to_a) / approach;

    let (step_squared, edges_squared) =
        (step.length_squared(), [to_b.length_squared(), to_c.length_squared()]);
    let reach_squared = to_a.length_squared() + edges_squared[0] + edges_squared[1];
    let is_steep =
        approach * approach > GRAZING * edges_squared[0] * edges_squared[1] * step_squared;
    let is_clear = is_steep & (fraction * fraction * step_squared > reach_squared * f64::EPSILON);
    let is_wanted = (fraction > 0.0) & (fraction as f32 <= best.fraction);
    if is_clear & is_wanted & ((sides == Sides::Both) | (approach < 0.0)) {
        // Adding to zero leaves no -0 in the normal.
        let normal = Vector::ZERO + front * (1.0f64.copysign(-approach) / front.length());
        let point = (start + step * fraction).narrowed();
        best.offer(index, results::hit(normal.narrowed(), fraction as f32, Vector::ZERO, point));
    }
    is_clear
}
