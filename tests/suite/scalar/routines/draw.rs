//! Seeded shapes, at every size and far from the origin.

use std::array::from_fn;

use collide8::{Aabb, Ball, Cuboid, Hull, Pose, Ray, Triangle};
use collide8_benches::Random;

use super::reference::{Tolerance, wide};

/// Draws the shapes of one case, all of one size and about one centre.
pub struct Draw<const D: usize> {
    pub random: Random,
    size: f32,
    center: [f32; D],
    /// Whether everything is on a small lattice and unrotated, where exact ties are common.
    is_exact: bool,
}

/// Runs `check` on `count` cases, half of them exact.
pub fn cases<const D: usize>(count: u64, check: impl Fn(&mut Draw<D>)) {
    for seed in 0..count {
        let mut random = Random::new(seed);
        let is_exact = seed % 2 == 0;
        let exponent = random.range(-10.0, 13.3);
        let size = if is_exact { exponent.round() } else { exponent }.exp2();
        let center = match (random.below(2), is_exact) {
            (0, _) => [0.0; D],
            (_, true) => random.vector(-1e5, 1e5).map(|x| (x / 8192.0).round() * size),
            (_, false) => random.vector(-1e5, 1e5),
        };
        check(&mut Draw { random, size, center, is_exact });
    }
}

impl<const D: usize> Draw<D> {
    pub fn tolerance(&self) -> Tolerance {
        // Shapes are up to four sizes across, and more where their coordinates have been rounded.
        let grain = f64::from(f32::EPSILON) * wide(self.center).length();
        let length = 8.0 * f64::from(f32::EPSILON) * (4.0 * f64::from(self.size) + grain);
        let must_touch = if self.is_exact { 1e-6 * length } else { -length };
        Tolerance { length, point: length + grain, must_touch }
    }

    fn number(&mut self, low: f32, high: f32) -> f32 {
        let x = self.random.range(low, high);
        self.size * if self.is_exact { (2.0 * x).round() / 2.0 } else { x }
    }

    pub fn vector(&mut self) -> [f32; D] {
        from_fn(|_| self.number(-1.0, 1.0))
    }

    pub fn point(&mut self) -> [f32; D] {
        from_fn(|k| self.center[k] + self.number(-1.0, 1.0))
    }

    /// Sometimes zero, and sometimes tiny.
    pub fn length(&mut self) -> f32 {
        match self.random.below(8) {
            0 => 0.0,
            1 if !self.is_exact => self.number(0.0, 1e-4),
            _ => self.number(0.0, 0.8),
        }
    }

    /// Zero half of the time.
    pub fn rounding(&mut self) -> f32 {
        self.length() * self.random.below(2) as f32
    }

    pub fn translation(&mut self) -> [f32; D] {
        let factor = [0.0, 1.0, 2.0, 2.0, 2.0, 2.0][self.random.below(6)];
        self.vector().map(|x| x * factor)
    }

    /// Most rays are aimed through the region that holds the shapes.
    pub fn ray(&mut self) -> Ray<D> {
        let (through, step) = (self.point(), self.translation());
        Ray::new(from_fn(|k| through[k] - 0.5 * step[k]), step)
    }

    pub fn pose(&mut self) -> Pose<D> {
        let position = self.point();
        let angle = [0.0, 1e-5, 3.0, 3.0][self.random.below(4)] * self.random.range(-1.0, 1.0);
        let angle = if self.is_exact { 0.0 } else { angle };
        let flat = Pose::from_angle([0.0; 2], angle);
        let solid = Pose::from_axis_angle([0.0; 3], self.random.direction(), angle);
        let poses: [&dyn std::any::Any; 2] = [&flat, &solid];
        poses[D - 2].downcast_ref::<Pose<D>>().unwrap().with_position(position)
    }

    pub fn ball(&mut self) -> Ball<D> {
        Ball::new(self.point(), self.length())
    }

    pub fn aabb(&mut self) -> Aabb<D> {
        Aabb::from_points([self.point(), self.point()])
    }

    pub fn cuboid(&mut self) -> Cuboid<D> {
        Cuboid::new(from_fn(|_| self.length())).with_radius(self.rounding())
    }

    /// Sometimes a sliver.
    pub fn triangle(&mut self) -> Triangle<D> {
        let (a, b) = (self.point(), self.point());
        let c =
            if self.random.below(8) == 0 { from_fn(|k| 0.5 * (a[k] + b[k])) } else { self.point() };
        Triangle::new(a, b, c).with_radius(self.rounding())
    }

    pub fn hull(&mut self) -> Hull<D> {
        let points: Vec<_> = (0..=self.random.below(7)).map(|_| self.vector()).collect();
        Hull::new(points).unwrap().with_radius(self.rounding())
    }
}

impl Draw<2> {
    /// The vertices of a convex polygon of either winding, which may be a segment or a point.
    pub fn polygon(&mut self) -> Vec<[f32; 2]> {
        let points: Vec<_> = (0..=self.random.below(7)).map(|_| self.point()).collect();
        let mut vertices = Hull::new(points).unwrap().vertices().to_vec();
        if self.random.below(2) == 0 {
            vertices.reverse();
        }
        vertices
    }
}
