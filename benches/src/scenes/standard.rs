//! The layouts that ordinary games and simulations resemble.

use std::array::from_fn;
use std::f32::consts::PI;

use super::body::{Body, Placed, scatter, side_of};
use crate::random::Random;

pub fn uniform<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    // Two boxes overlap with probability (2 / world)^D.
    let world = 2.0 * side_of(count as f32 / (2.0 * 1.5), D);
    let body = |_| {
        let center = random.vector(0.0, world);
        Body::small(random, center)
    };
    ((0..count).map(body).collect(), world)
}

pub fn clustered<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    const CLUSTERS: usize = 32;
    // Two boxes of a cluster overlap with probability about (pi sigma^2 + 1.1)^(-D/2).
    let others = (count as f32 / CLUSTERS as f32 - 1.0).max(12.0);
    let spread = side_of(others / (2.0 * 3.0), D);
    let sigma = ((spread * spread - 1.1) / PI).sqrt();
    let world = 40.0 * sigma * side_of(CLUSTERS as f32, D);
    let centers: [[f32; D]; CLUSTERS] = from_fn(|_| random.vector(0.05 * world, 0.95 * world));
    let body = |index: usize| {
        let center = centers[index % CLUSTERS].map(|x| x + sigma * random.gaussian());
        Body::small(random, center)
    };
    ((0..count).map(body).collect(), world)
}

pub fn mixed<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    const SLABS: usize = 4;
    // Log-uniform, skewed to the small end: the median is 0.18, 21% are above 1 and 5% above 5.
    let size = |_| {
        let size = 0.1 * 100f32.powf(random.unit().powi(3));
        random.vector(0.7, 1.3).map(|factor| (size * factor).clamp(0.1, 10.0))
    };
    let sizes: Vec<[f32; D]> = (SLABS..count).map(size).collect();
    let (mut bodies, world) = scatter(random, &sizes);

    // A floor, two walls, and a ceiling (2D) or a back wall (3D).
    let slabs: [_; SLABS] = [(1, 0.0), (0, 0.0), (0, world), (D - 1, world)];
    for (axis, position) in slabs.into_iter().take(count) {
        let (mut center, mut half_extents) = ([0.5 * world; D], [0.5 * world; D]);
        (center[axis], half_extents[axis]) = (position, 0.5);
        bodies.push(Body { center, half_extents, velocity: [0.0; D] });
    }
    (bodies, world)
}

pub fn sleepy<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    let (mut bodies, world) = uniform(random, count);
    for group in bodies.chunks_mut(50) {
        group[1..].iter_mut().for_each(|body| body.velocity = [0.0; D]);
    }
    (bodies, world)
}
