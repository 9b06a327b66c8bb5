//! Looking for leaks: rays from inside a closed mesh, aimed at its edges and vertices.

use std::array::from_fn;

use collide8::{CastGoal, Pose, Ray, Shape, TriangleMesh};
use collide8_benches::Random;
use collide8_benches::rays::Surface;

/// How many of `count` rays get out of a boulder of `4 * rings * rings` triangles. They are shared
/// among some scales and poses, and half of them look for any hit.
pub fn escapes(rings: u32, count: usize) -> usize {
    let (random, mut boulder) = (&mut Random::new(7), Surface::default());
    boulder.add_boulder([0.0; 3], 1.0, rings, random);
    let (mesh, mut hits, mut escapes) = (boulder.to_mesh(), Vec::new(), 0);
    let first = Shape::from(mesh.clone());
    let places = [
        ([1.0; 3], [0.0; 3]),
        ([-3.0, 0.7, 11.0], [5.0, -2.0, 1.0]),
        ([1e-3; 3], [0.0; 3]),
        ([40.0, -40.0, -25.0], [1e4, 0.0, -3e4]),
    ];
    for (scale, position) in places {
        let mesh = mesh.clone().with_scale(scale).expect("the scale is valid");
        let shape = first.with_mesh(mesh.clone());
        for goal in [CastGoal::Closest, CastGoal::Any] {
            let aim = |_| at_seam(&mesh, position, random);
            let rays: Vec<Ray<3>> = (0..count.div_ceil(2 * places.len())).map(aim).collect();
            shape.cast_rays(&Pose::at(position), &rays, goal, &mut hits);
            escapes += hits.iter().filter(|hit| !matches!(hit, Ok(Some(_)))).count();
        }
    }
    escapes
}

fn at_seam(mesh: &TriangleMesh, position: [f32; 3], random: &mut Random) -> Ray<3> {
    let triangle = mesh.triangle(random.below(mesh.triangle_count() as usize) as u32);
    let (corners, first) = (*triangle.expect("it exists").vertices(), random.below(3));
    let (from, to) = (corners[first], corners[(first + 1) % 3]);
    let share = [0.0, 0.5, random.unit()][random.below(3)];
    // From the very middle, a ray at a vertex has no rounding to move it aside.
    let spread = [0.0, 0.4][random.below(2)];
    let start: [f32; 3] = from_fn(|k| random.range(-spread, spread) * mesh.scale()[k]);
    let step = from_fn(|k| from[k] + (to[k] - from[k]) * share - start[k]);
    Ray::new(from_fn(|k| start[k] + position[k]), step).with_max_fraction(f32::INFINITY)
}
