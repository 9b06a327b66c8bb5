//! Boxes pressed against a finely meshed part, such as a link of a robot.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};

use collide8::{CastOptions, Cuboid, Pose};

use super::scene::{FRAMES, MeshScene, nudged};
use crate::pairs::{RandomPose, Shape};
use crate::random::Random;
use crate::rays::Surface;

/// A closed, bent housing 0.35 long, of 10,000 triangles. It has a waist, grooves and a flat side, and
/// its triangles shrink to slivers at its ends, as those from a CAD program do.
pub fn link() -> Surface {
    const AROUND: u32 = 64;
    const ALONG: u32 = 79;
    let mut link = Surface::default();
    link.add_grid([AROUND, ALONG], |[u, v]| {
        let (around, along) = (TAU * u.fract(), -(PI * v).cos());
        let groove = if (9.0 * along).cos() > 0.9 { 0.003 } else { 0.0 };
        let end = (1.0 - along.powi(8)).max(0.0).sqrt();
        let radius = end * (0.05 - 0.012 * (4.0 * along).cos() - groove);
        let bend = 0.03 * (1.5 * along).sin();
        [bend + radius * around.cos(), 0.175 * along, (radius * around.sin()).min(0.04)]
    });
    // The grid has a seam, and a ring of vertices at each pole.
    let welded = |vertex: u32| match (vertex / (AROUND + 1), vertex % (AROUND + 1)) {
        (row @ (0 | ALONG), _) | (row, AROUND) => row * (AROUND + 1),
        _ => vertex,
    };
    link.triangles.iter_mut().for_each(|corners| *corners = corners.map(welded));
    link.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    link
}

impl MeshScene {
    /// `count` boxes of a like size to `part`, each sunk into it by about 0.3% of its length. Every
    /// other one meets it with a face, and the rest in any attitude.
    pub fn against_part(part: Surface, count: usize, margin: f32, seed: u64) -> Self {
        let (random, bounds) = (&mut Random::new(seed), part.bounds());
        let length = 2.0 * bounds.half_extents().into_iter().fold(0.0, f32::max);
        let cuboid = |_| Shape::Cuboid(Cuboid::new(random.vector::<3>(0.1 * length, 0.4 * length)));
        let pool = (0..count).map(cuboid).collect();
        // Aiming at a triangle makes sure of a hit, whatever the part's form.
        let (mut starts, mut approaches) = (vec![Pose::IDENTITY], Vec::new());
        for body in 0..count {
            let aim = part.vertices[part.triangles[random.below(part.triangles.len())][0] as usize];
            let turn = Pose::random(random, [0.0; 3]);
            let outward = if body % 2 == 0 {
                turn.transform_vector([0.0, 1.0, 0.0])
            } else {
                random.direction()
            };
            let start: [f32; 3] = from_fn(|k| aim[k] + 3.0 * length * outward[k]);
            starts.push(turn.with_position(start));
            approaches.push(outward.map(|x| -3.0 * length * x));
        }

        let (mut scene, mut hits) = (Self::new(part, pool, count, margin), Vec::new());
        let (colliders, options) = (scene.colliders(&starts), CastOptions::default());
        let outcome = colliders.cast_shape(scene.pairs(), &approaches, &options, &mut hits);
        outcome.expect("the lists match");
        let sunk = |body: usize| {
            let fraction = hits[body].ok().flatten().map_or(1.0, |hit| hit.fraction());
            nudged(&starts[body + 1], approaches[body].map(|x| x * (fraction + 0.001)), [0.0; 3])
        };
        let mut poses: Vec<_> = (0..count).map(sunk).collect();
        let drift = |_| (random.offset(0.0, 4e-5 * length), random.offset(0.0, 2e-4));
        let drifts: Vec<_> = (0..count).map(drift).collect();
        for _ in 0..FRAMES {
            scene.push_frame(poses.iter().copied());
            for (pose, &(shift, turn)) in poses.iter_mut().zip(&drifts) {
                *pose = nudged(pose, shift, turn);
            }
        }
        scene
    }
}
