//! Points that fly straight and bounce off the walls of a room.

use std::array::from_fn;

use rand::{Rng, RngExt};

pub struct Swarm<const D: usize> {
    pub room: [f32; D],
    pub positions: Vec<[f32; D]>,
    velocities: Vec<[f32; D]>,
}

impl<const D: usize> Swarm<D> {
    /// The room is much wider than it is high, and leaves each point a few units to itself.
    pub fn new(count: usize, random: &mut impl Rng) -> Self {
        const ASPECT: f32 = 2.5;
        let side = (count as f32 * D as f32 / ASPECT).powf(1.0 / D as f32).max(1.0);
        let room: [f32; D] = from_fn(|axis| if axis == 0 { ASPECT * side } else { side });
        let positions =
            (0..count).map(|_| room.map(|size| random.random_range(0.0..size))).collect();
        let velocities =
            (0..count).map(|_| from_fn(|_| random.random_range(-0.05..0.05))).collect();
        Self { room, positions, velocities }
    }

    pub fn step(&mut self) {
        for (position, velocity) in self.positions.iter_mut().zip(&mut self.velocities) {
            for k in 0..D {
                if !(0.0..=self.room[k]).contains(&(position[k] + velocity[k])) {
                    velocity[k] = -velocity[k];
                }
                position[k] += velocity[k];
            }
        }
    }
}
