//! What the layouts are built from.

use collide8::Aabb;

use crate::random::Random;

/// The farthest that a box of ordinary size moves in a frame.
const MAX_SPEED: f32 = 0.05;

/// A box and how far it moves each frame.
#[derive(Clone, Copy)]
pub struct Body<const D: usize> {
    pub center: [f32; D],
    pub half_extents: [f32; D],
    pub velocity: [f32; D],
}

impl<const D: usize> Body<D> {
    pub fn moving(random: &mut Random, center: [f32; D], half_extents: [f32; D]) -> Self {
        Self { center, half_extents, velocity: random.offset(0.0, MAX_SPEED) }
    }

    /// A moving box about one unit across.
    pub fn small(random: &mut Random, center: [f32; D]) -> Self {
        let half_extents = random.vector(0.25, 0.75);
        Self::moving(random, center, half_extents)
    }

    pub fn bounds(&self) -> Aabb<D> {
        Aabb::from_center(self.center, self.half_extents)
    }
}

/// Bodies, and the side of the cube from the origin that they bounce in.
pub type Placed<const D: usize> = (Vec<Body<D>>, f32);

/// The side of a cube of this volume.
pub fn side_of(volume: f32, dimension: usize) -> f32 {
    volume.powf(1.0 / dimension as f32)
}

/// Spreads boxes of the given sizes evenly, at about two pairs a box.
pub fn scatter<const D: usize>(random: &mut Random, sizes: &[[f32; D]]) -> Placed<D> {
    // Two boxes overlap when the offset between them is inside their Minkowski sum.
    let samples = (100 * sizes.len()).min(100_000);
    let sample = |_| {
        let [a, b] = [(); 2].map(|()| sizes[random.below(sizes.len())]);
        (0..D).map(|k| 2.0 * f64::from(a[k] + b[k])).product::<f64>() / samples as f64
    };
    let mean_volume: f64 = (0..samples).map(sample).sum();
    let world = side_of(sizes.len() as f32 * mean_volume as f32 / (2.0 * 2.0), D);
    let body = |&half_extents| {
        let center = random.vector(0.0, world);
        Body::moving(random, center, half_extents)
    };
    (sizes.iter().map(body).collect(), world)
}

/// Unit boxes on a jittered lattice over the axes from `first_axis` on. Each overlaps all its
/// neighbours, and they share their interval on the earlier axes exactly.
pub fn lattice<const D: usize>(random: &mut Random, count: usize, first_axis: usize) -> Placed<D> {
    const SPACING: f32 = 0.98;
    let axes = (D - first_axis) as u32;
    let mut side = side_of(count as f32, D - first_axis) as usize;
    while side.pow(axes) < count {
        side += 1;
    }
    let body = |mut index: usize| {
        let (mut center, mut velocity) = ([0.5; D], random.offset(0.0, 0.001));
        velocity[..first_axis].fill(0.0);
        for coordinate in &mut center[first_axis..] {
            *coordinate = ((index % side) as f32 + 0.5) * SPACING + random.range(-0.002, 0.002);
            index /= side;
        }
        Body { center, half_extents: [0.5; D], velocity }
    };
    ((0..count).map(body).collect(), side as f32 * SPACING)
}
