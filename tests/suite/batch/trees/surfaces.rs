//! Rays at meshes, height fields and chains, against the scalar crate's loop.

use std::array::from_fn;

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    CastGoal, Chain, Colliders, HeightField, InstructionSet, Pair, Pose, Ray, Shape, Sides,
    TriangleMesh, prepared,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::rays::{self, Surface};
use collide8_tests::leaks::escapes;

use super::layouts::awkward_ray;
use crate::batch::on_threads;

/// Every way to cast gives the same answer, which is the loop's to within rounding.
fn check<const D: usize>(shape: &Shape<D>, pose: &Pose<D>, rays: &[Ray<D>])
where
    Dim<D>: Dimension<D>,
{
    let (mut firsts, mut others) = (Vec::new(), Vec::new());
    shape.cast_rays(pose, rays, CastGoal::Closest, &mut firsts);
    let pairs: Vec<Pair> = (0..rays.len() as u32).map(|ray| Pair::new(0, ray)).collect();
    let colliders =
        Colliders::new(std::slice::from_ref(shape), std::slice::from_ref(pose)).unwrap();
    for set in InstructionSet::available() {
        colliders.with_instruction_set(set).cast_ray(&pairs, rays, &mut others).unwrap();
        assert!(others == firsts, "{set}");
    }
    shape.cast_rays(pose, rays, CastGoal::Any, &mut others);
    let mut hits = 0;
    for (i, ray) in rays.iter().enumerate() {
        let (found, expected) = (firsts[i].unwrap(), scalar::cast_ray(shape, pose, ray).unwrap());
        assert_eq!(
            [found, others[i].unwrap()].map(|hit| hit.is_some()),
            [expected.is_some(); 2],
            "{ray:?}"
        );
        let (Some(found), Some(expected)) = (found, expected) else { continue };
        let gap = (found.fraction() - expected.fraction()).abs();
        assert!(gap <= f32::EPSILON * expected.fraction(), "{ray:?}: {found:?}, not {expected:?}");
        assert_eq!(found.part(), expected.part(), "{ray:?}");
        let [a, b] = [found, expected].map(|hit| hit.normal().unwrap_or([0.0; D]));
        assert!((0..D).all(|k| (a[k] - b[k]).abs() <= 2.0 * f32::EPSILON), "{ray:?}");
        hits += 1;
    }
    assert!(hits > rays.len() / 50, "only {hits} rays hit");
}

fn awkward_rays<const D: usize>(random: &mut Random) -> Vec<Ray<D>> {
    (0..1200).map(|_| awkward_ray(random)).collect()
}

/// Triangles between points of the grid: many are degenerate, coplanar or repeated.
fn soup(random: &mut Random) -> TriangleMesh {
    let mut vertices: Vec<[f32; 3]> = Vec::new();
    for _ in 0..200 {
        let near: [f32; 3] = from_fn(|_| random.below(9) as f32 - 5.0);
        vertices.extend([(); 3].map(|()| near.map(|x| x + random.below(3) as f32)));
    }
    TriangleMesh::new(vertices, (0..250).map(|i| from_fn(|k| 3 * (i % 200) + k as u32))).unwrap()
}

#[test]
fn a_soup_agrees_at_every_scale_and_from_each_side() {
    let random = &mut Random::new(1);
    let mesh = soup(random);
    let first = Shape::from(mesh.clone());
    for scale in [[1.0; 3], [-1.0, 2.0, 0.5], [0.7, -1.3, -1.1]] {
        for sides in [Sides::Both, Sides::Front] {
            let shape = first.with_mesh(mesh.clone().with_scale(scale).unwrap().with_sides(sides));
            check(&shape, &Pose::IDENTITY, &awkward_rays(random));
        }
    }
}

/// Rays from one point through a grid, row by row, as those of a camera.
fn fan(origin: [f32; 3], toward: [f32; 3], spacing: f32) -> Vec<Ray<3>> {
    let ray = |i: usize| {
        let aside = [i % 16, i / 16 % 4, i / 64].map(|k| (k as f32 - 2.0) * spacing);
        Ray::new(origin, from_fn::<_, 3, _>(|k| toward[k] + aside[k]))
            .with_max_fraction([1.0, f32::INFINITY, 0.5, 4.0][i % 7 % 4])
    };
    (0..200).map(ray).collect()
}

#[test]
fn fans_of_rays_agree_through_edges_and_along_axes() {
    let random = &mut Random::new(6);
    let mesh = soup(random);
    for (scale, sides) in [
        ([1.0; 3], Sides::Both),
        ([-1.0, 2.0, 0.5], Sides::Front),
        ([0.7, -1.3, -1.1], Sides::Both),
    ] {
        let shape = Shape::from(mesh.clone().with_scale(scale).unwrap().with_sides(sides));
        let fans = (0..16).flat_map(|i| {
            let ray = awkward_ray::<3>(random);
            fan(ray.origin(), ray.translation(), [0.0, 1.0 / 256.0, 0.125, 1.0][i % 4])
        });
        check(&shape, &Pose::IDENTITY, &fans.collect::<Vec<_>>());
    }
}

#[test]
fn a_camera_and_a_lidar_see_what_single_rays_see() {
    let (random, mut hits) = (&mut Random::new(7), Vec::new());
    let level = Surface::level(3, random);
    let rays = [rays::camera(&level.bounds(), 48, random), rays::lidar_on(&level, 128, random)];
    let (shape, rays) = (Shape::from(level.to_mesh()), rays.concat());
    for pose in [Pose::IDENTITY, Pose::at([0.5, -0.25, 3.0]).spun(random)] {
        shape.cast_rays(&pose, &rays, CastGoal::Closest, &mut hits);
        assert!(
            rays.iter().map(|it| prepared::cast_ray(&shape, &pose, it)).eq(hits.iter().copied())
        );
        assert!(hits.iter().filter(|it| matches!(it, Ok(Some(_)))).count() > rays.len() / 20);
    }
}

#[test]
fn no_ray_of_a_fan_gets_out_of_a_closed_mesh() {
    let (random, mut boulder, mut hits) = (&mut Random::new(8), Surface::default(), Vec::new());
    boulder.add_boulder([0.0; 3], 1.0, 24, random);
    for (scale, origin) in [([1.0; 3], [0.0; 3]), ([-3.0, 0.7, 11.0], [0.5, -0.125, 2.0])] {
        let mesh = boulder.to_mesh().with_scale(scale).unwrap();
        // Each triangle gets a narrow fan, aimed at its corners and along its edges.
        let seams = (0..mesh.triangle_count()).flat_map(|index| {
            let corners = *mesh.triangle(index).unwrap().vertices();
            (0..24).map(move |i| {
                let (from, to, share) =
                    (corners[i / 8], corners[(i / 8 + 1) % 3], (i % 8) as f32 / 8.0);
                let step: [f32; 3] = from_fn(|k| from[k] + (to[k] - from[k]) * share - origin[k]);
                Ray::new(origin, step).with_max_fraction(f32::INFINITY)
            })
        });
        let rays: Vec<_> = seams.collect();
        Shape::from(mesh).cast_rays(&Pose::IDENTITY, &rays, CastGoal::Closest, &mut hits);
        assert!(hits.len() == rays.len() && hits.iter().all(|it| matches!(it, Ok(Some(_)))));
    }
}

#[test]
fn tiny_huge_and_distant_meshes_agree() {
    let random = &mut Random::new(2);
    for (size, distance) in [(1e-30, 0.0), (1e-19, 0.0), (1e16, 0.0), (1.0, 1e3), (1.0, 1e7)] {
        let shape = Shape::from(soup(random).with_scale([size; 3]).unwrap());
        let adapt = |ray: Ray<3>| {
            let [origin, step] =
                [ray.point_at(-distance), ray.translation()].map(|v| v.map(|x| x * size));
            Ray::new(origin, step).with_max_fraction(ray.max_fraction() + distance)
        };
        check(
            &shape,
            &Pose::IDENTITY,
            &awkward_rays(random).into_iter().map(adapt).collect::<Vec<_>>(),
        );
    }
}

#[test]
fn a_level_agrees_on_any_number_of_threads() {
    let random = &mut Random::new(3);
    let level = Surface::level(3, random);
    let rays = rays::scattered(&level.bounds(), 6000, random);
    check(&level.to_mesh().into(), &Pose::at([0.5, -0.25, 3.0]), &rays[..200]);
    let run = |threads| {
        let mut hits = Vec::new();
        let cast = || {
            Shape::from(level.to_mesh()).cast_rays(&Pose::IDENTITY, &rays, CastGoal::Any, &mut hits)
        };
        on_threads(threads, cast);
        hits
    };
    assert!(run(1) == run(8));
}

#[test]
fn height_fields_agree_along_their_grid_lines_and_over_holes() {
    let random = &mut Random::new(4);
    for (cell_size, sides) in
        [([1.0; 2], Sides::Both), ([0.7, 1.1], Sides::Both), ([0.5, 1.0], Sides::Front)]
    {
        let heights: [[f32; 14]; 11] = from_fn(|_| from_fn(|_| random.below(3) as f32));
        let field = HeightField::new(heights, cell_size).unwrap().with_sides(sides);
        let shape = Shape::from(field.with_holes([[0, 0], [4, 3], [4, 4], [9, 12]]).unwrap());
        for _ in 0..3 {
            check(&shape, &Pose::at([-5.0, -1.0, -5.0]), &awkward_rays(random));
        }
    }
}

#[test]
fn chains_agree() {
    let random = &mut Random::new(5);
    for sides in [Sides::Both, Sides::Front] {
        let vertices = (0..100).map(|_| [(); 2].map(|()| random.below(9) as f32 - 4.0));
        let shape = Shape::from(Chain::closed(vertices).unwrap().with_sides(sides));
        check(&shape, &Pose::IDENTITY, &awkward_rays(random));
    }
}

#[test]
fn no_ray_gets_out_of_a_closed_mesh() {
    assert_eq!(escapes(24, 40_000), 0);
}

#[test]
fn of_a_million_coincident_triangles_the_first_is_hit() {
    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
    let shape = Shape::from(TriangleMesh::new(corners, vec![[0, 1, 2]; 1_000_000]).unwrap());
    let (ray, mut hits) = (Ray::new([1.0, 1.0, 1.0], [0.0, 0.0, -4.0]), Vec::new());
    shape.cast_rays(&Pose::IDENTITY, &[ray], CastGoal::Closest, &mut hits);
    let hit = hits[0].unwrap().unwrap();
    assert_eq!((hit.part().triangle(), hit.fraction()), (Some(0), 0.25));
    assert_eq!(hit.normal(), Some([0.0, 0.0, 1.0]));
}
