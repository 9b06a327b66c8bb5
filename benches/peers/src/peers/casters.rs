//! The peers' closest hits of rays, on meshes and among boxes.
//!
//! Each is asked for a fraction alone, which spares it the normal and the point that collide8 gives.

use std::time::Duration;

use collide8::{Aabb, Ray};
use collide8_benches::rays::Surface;
use obvhs::bvh2::builder::{build_bvh2, build_bvh2_from_tris};
use obvhs::cwbvh::builder::{build_cwbvh, build_cwbvh_from_tris};
use obvhs::ray::RayHit;
use obvhs::rt_triangle::RtTriangle;
use obvhs::{BvhBuildParams, triangle};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::RayCast;
use parry3d::shape::TriMesh;

/// Appends the fraction of each ray, which is infinite for a miss.
type CastAll = dyn Fn(&[Ray<3>], &mut Vec<f32>);

pub struct Caster {
    pub name: &'static str,
    pub cast: Box<CastAll>,
}

fn caster(name: &'static str, cast: impl Fn(&Ray<3>) -> Option<f32> + 'static) -> Caster {
    let cast_all = move |rays: &[Ray<3>], fractions: &mut Vec<f32>| {
        fractions.extend(rays.iter().map(|ray| cast(ray).unwrap_or(f32::INFINITY)));
    };
    Caster { name, cast: Box::new(cast_all) }
}

fn parry_caster(cast: impl Fn(&parry3d::query::Ray, f32) -> Option<f32> + 'static) -> Caster {
    caster("parry", move |ray| {
        let own = parry3d::query::Ray::new(ray.origin().into(), ray.translation().into());
        cast(&own, ray.max_fraction())
    })
}

fn obvhs_caster(
    name: &'static str,
    traverse: impl Fn(obvhs::ray::Ray, &mut RayHit) -> bool + 'static,
) -> Caster {
    caster(name, move |ray| {
        let (origin, direction) = (ray.origin().into(), ray.translation().into());
        let mut hit = RayHit::none();
        traverse(obvhs::ray::Ray::new(origin, direction, 0.0, ray.max_fraction()), &mut hit)
            .then_some(hit.t)
    })
}

/// Both of obvhs's trees, each with its primitives in its own order.
fn obvhs_casters<P: 'static>(
    wide: obvhs::cwbvh::CwBvh,
    binary: obvhs::bvh2::Bvh2,
    primitive: impl Fn(usize) -> P,
    test: impl Fn(&P, &obvhs::ray::Ray) -> f32 + Copy + 'static,
) -> [Caster; 2] {
    let ordered = |indices: &[u32]| indices.iter().map(|&i| primitive(i as usize)).collect();
    let in_wide: Vec<P> = ordered(&wide.primitive_indices);
    let in_binary: Vec<P> = ordered(&binary.primitive_indices);
    [
        obvhs_caster("obvhs CwBvh", move |ray, hit| {
            wide.ray_traverse(ray, hit, |ray, i| test(&in_wide[i], ray))
        }),
        obvhs_caster("obvhs Bvh2", move |ray, hit| {
            binary.ray_traverse(ray, hit, |ray, i| test(&in_binary[i], ray))
        }),
    ]
}

pub fn parry_mesh(surface: &Surface) -> TriMesh {
    let vertices = surface.vertices.iter().map(|&vertex| vertex.into()).collect();
    TriMesh::new(vertices, surface.triangles.clone()).expect("the surface has triangles")
}

pub fn on_surface(surface: &Surface) -> Vec<Caster> {
    let triangle = |corners: &[u32; 3]| {
        let [v0, v1, v2] = corners.map(|index| surface.vertices[index as usize].into());
        triangle::Triangle { v0, v1, v2 }
    };
    let all: Vec<_> = surface.triangles.iter().map(triangle).collect();
    let (best, mut time) = (BvhBuildParams::very_slow_build, Duration::ZERO);
    let mut casters = Vec::from(obvhs_casters(
        build_cwbvh_from_tris(&all, best(), &mut time),
        build_bvh2_from_tris(&all, best(), &mut time),
        |i| RtTriangle::new(all[i].v0, all[i].v1, all[i].v2),
        RtTriangle::intersect,
    ));
    let mesh = parry_mesh(surface);
    casters.push(parry_caster(move |ray, max| mesh.cast_local_ray(ray, max, true)));
    casters
}

pub fn among_boxes(boxes: &[Aabb<3>]) -> Vec<Caster> {
    let convert = |aabb: &Aabb<3>| obvhs::aabb::Aabb::new(aabb.min().into(), aabb.max().into());
    let all: Vec<_> = boxes.iter().map(convert).collect();
    let (best, mut time) = (BvhBuildParams::very_slow_build, Duration::ZERO);
    let mut casters = Vec::from(obvhs_casters(
        build_cwbvh(&all, best(), &mut time),
        build_bvh2(&all, best(), &mut time),
        |i| all[i],
        |aabb, ray| aabb.intersect_ray(ray).max(0.0),
    ));
    let convert =
        |aabb: &Aabb<3>| parry3d::bounding_volume::Aabb::new(aabb.min().into(), aabb.max().into());
    let all: Vec<_> = boxes.iter().map(convert).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &all);
    casters.push(parry_caster(move |ray, max| {
        let test = |index: u32, limit| all[index as usize].cast_local_ray(ray, limit, true);
        tree.cast_ray(ray, max, test).map(|(_, fraction)| fraction)
    }));
    casters
}
