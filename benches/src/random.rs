//! Seeded random numbers and vectors.

use std::array::from_fn;
use std::f32::consts::TAU;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The distributions that the workloads are made of.
#[derive(Clone, Debug)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// A generator whose draws depend on `seed` alone.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// Uniform between `low` and `high`, which may be equal.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A vector with each coordinate uniform between `low` and `high`.
    pub fn vector<const D: usize>(&mut self, low: f32, high: f32) -> [f32; D] {
        from_fn(|_| self.range(low, high))
    }

    /// Uniform in `0..count`, which must not be empty.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// Standard normal, by the Box-Muller transform.
    pub fn gaussian(&mut self) -> f32 {
        (-2.0 * (1.0 - self.unit()).ln()).sqrt() * (TAU * self.unit()).cos()
    }

    /// A unit vector, uniform over all directions.
    pub fn direction<const D: usize>(&mut self) -> [f32; D] {
        loop {
            let candidate = self.vector(-1.0, 1.0);
            let length = candidate.iter().map(|x| x * x).sum::<f32>().sqrt();
            if length > 0.01 && length <= 1.0 {
                return candidate.map(|x| x / length);
            }
        }
    }

    /// A vector in any direction, whose length is uniform between `shortest` and `longest`.
    pub fn offset<const D: usize>(&mut self, shortest: f32, longest: f32) -> [f32; D] {
        let length = self.range(shortest, longest);
        self.direction().map(|x| x * length)
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
