//! Points with integer coordinates, on which sides and turns are exact.

use alloc::vec::Vec;
use core::array::from_fn;

use crate::math::real::Real;
use crate::math::vector::Vector;

/// Coordinates run from 0 to `2^BITS`, so a triple product of differences fits in an `i128`.
const BITS: i32 = 40;

/// A point of the cloud, on the grid.
#[derive(Clone, Copy)]
pub struct Site {
    pub at: [i64; 3],
    /// Its place in the cloud.
    pub index: u32,
}

impl Site {
    /// The step from `origin` to here.
    pub fn offset_from(self, origin: Self) -> Vector<3, f64> {
        Vector(from_fn(|k| (self.at[k] - origin.at[k]) as f64))
    }
}

/// A cloud on the grid.
pub struct Grid {
    pub sites: Vec<Site>,
    /// One `f32` epsilon of the cloud's size, in cells.
    pub epsilon: f64,
}

impl Grid {
    /// Snaps a cloud that is not empty.
    pub fn new(cloud: &[Vector<3>]) -> Self {
        let points = || cloud.iter().map(|point| point.widened());
        let low = points().fold(cloud[0].widened(), |low, point| low.zip(point, f64::lesser));
        let extent = points().fold(low, |high, point| high.zip(point, f64::greater)) - low;
        let reach = points().map(Vector::length_squared).fold(0.0, f64::greater).root();
        // A power of two moves no coordinate that is larger than 2^-16 of the extent.
        let (_, exponent) = libm::frexp(extent.0.into_iter().fold(0.0, f64::greater));
        let scale = libm::ldexp(1.0, BITS - exponent);
        let snap = |point: Vector<3, f64>| ((point - low) * scale).0.map(|x| x as i64);
        Self {
            sites: points()
                .zip(0..)
                .map(|(point, index)| Site { at: snap(point), index })
                .collect(),
            epsilon: f64::from(f32::EPSILON) * extent.length().lesser(reach) * scale,
        }
    }
}

/// The exact normal of a triangle, twice as long as its area.
#[derive(Clone, Copy, PartialEq)]
pub struct Normal([i128; 3]);

impl Normal {
    /// The normal on the side from which the points run counter-clockwise.
    pub fn of([a, b, c]: [Site; 3]) -> Self {
        let ([p, q, r], [x, y, z]) = (difference(b, a), difference(c, a));
        Self([q * z - r * y, r * x - p * z, p * y - q * x])
    }

    /// How far `site` is above the plane through `origin`, times this normal's length.
    pub fn height(&self, origin: Site, site: Site) -> i128 {
        let [x, y, z] = difference(site, origin);
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    /// The nearest vector in `f64`.
    pub fn rounded(&self) -> Vector<3, f64> {
        Vector(self.0.map(|x| x as f64))
    }

    /// The unit normal; zero if the triangle has no area.
    pub fn unit(&self) -> Vector<3, f64> {
        self.rounded().normalized().unwrap_or(Vector::ZERO)
    }
}

fn difference(to: Site, from: Site) -> [i128; 3] {
    from_fn(|k| i128::from(to.at[k] - from.at[k]))
}

/// The place in `items` of the first with the highest score.
pub fn best<T: Copy>(items: &[T], score: impl Fn(T) -> f64) -> usize {
    let scores = items.iter().map(|&item| score(item)).enumerate();
    scores.fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best }).0
}
