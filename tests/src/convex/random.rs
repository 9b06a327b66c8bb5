//! Seeded directions, rotations and point clouds.

use std::array::from_fn;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::oracle::{Point, Turn};

/// A source of random geometry in `D` dimensions.
pub struct Random<const D: usize>(Pcg64Mcg);

impl<const D: usize> Random<D> {
    /// The same seed gives the same geometry.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A whole number from 0 up to, but without, `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// Uniform from `low` to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..=high)
    }

    /// From `low` to `high`, with every power of ten as likely.
    pub fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// 1 or -1.
    pub fn sign(&mut self) -> f64 {
        [1.0, -1.0][self.below(2)]
    }

    /// A point whose first `D` coordinates come from `coordinate`.
    pub fn point_with(&mut self, mut coordinate: impl FnMut(&mut Self) -> f64) -> Point {
        Point(from_fn(|k| if k < D { coordinate(self) } else { 0.0 }))
    }

    /// A point with coordinates from -1 to 1.
    pub fn point(&mut self) -> Point {
        self.point_with(|random| random.between(-1.0, 1.0))
    }

    /// A point whose coordinates are whole numbers from `-reach` to `reach`.
    pub fn lattice_point(&mut self, reach: usize) -> Point {
        self.point_with(|random| random.below(2 * reach + 1) as f64 - reach as f64)
    }

    /// A unit vector.
    pub fn direction(&mut self) -> Point {
        self.point().unit().expect("a random point is not the origin")
    }

    /// A unit vector along an axis.
    pub fn axis(&mut self) -> Point {
        let (axis, sign) = (self.below(D), self.sign());
        Point(from_fn(|k| if k == axis { sign } else { 0.0 }))
    }

    /// A turn by `radians` about any axis.
    pub fn turn_by(&mut self, radians: f64) -> Turn {
        Turn::about(if D == 2 { Point::Z * self.sign() } else { self.direction() }, radians)
    }

    /// Any turn.
    pub fn turn(&mut self) -> Turn {
        let radians = self.between(0.0, PI);
        self.turn_by(radians)
    }

    /// A turn that often leaves faces or edges parallel, or all but parallel.
    pub fn hard_turn(&mut self) -> Turn {
        let axis = if D == 2 { Point::Z } else { self.axis() };
        let aligned = match self.below(5) {
            0 | 1 => Turn::IDENTITY,
            2 => Turn::about(axis, FRAC_PI_2 * self.below(4) as f64),
            3 => Turn::about(axis, self.between(-PI, PI)),
            _ => return self.turn(),
        };
        let tilt = self.magnitude(1e-8, 1e-1);
        if self.one_in(3) { self.turn_by(tilt) * aligned } else { aligned }
    }

    /// Up to `most` points about 1 across, often repeated, collinear, coplanar or nearly so.
    pub fn cloud(&mut self, most: usize) -> Vec<Point> {
        let count = 1 + self.below(most).max(self.below(most));
        let (style, twins) = (self.below(6), self.one_in(4));
        let mut points: Vec<Point> = Vec::new();
        for index in 0..count {
            let (sin, cos) = (TAU * (index / 2) as f64 / count.div_ceil(2) as f64).sin_cos();
            let end = if D == 2 { 0.0 } else { (index % 2) as f64 };
            points.push(match style {
                _ if twins && index > 0 && self.one_in(3) => {
                    points[self.below(index)] + self.point() * self.magnitude(1e-9, 1e-4)
                }
                0 => self.lattice_point(1),
                1 => Point([cos, sin, end]),
                2 => self.point(),
                3 => self.point_with(|random| random.between(-2.0, 2.0).clamp(-1.0, 1.0)),
                _ => self.direction(),
            });
        }
        let mut squash = Point([1.0; 3]);
        while self.one_in(3) {
            squash.0[self.below(D)] = if self.one_in(2) { 0.0 } else { self.magnitude(1e-8, 1.0) };
        }
        let turn = self.hard_turn();
        points
            .iter()
            .map(|point| turn.apply(Point(from_fn(|k| point.0[k] * squash.0[k]))))
            .collect()
    }
}
