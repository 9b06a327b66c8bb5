//! Points with integer coordinates, on which sides and turns are exact.
//!
//! Each test runs in `f64` first, and in `i128` only where rounding could change its answer.

use alloc::vec::Vec;
use core::array::from_fn;

use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// Coordinates run from 0 to `2^BITS`, so a triple product of differences fits in an `i128`.
const BITS: i32 = 40;

/// No two sites are farther apart than this.
pub const DIAMETER: f64 = (2_u64 << BITS) as f64;

/// A cross product in `f64` keeps 35 bits if the square of the sine is above this.
const LEAST_SQUARED_SINE: f64 = 1.0 / (1_u64 << 32) as f64;

/// So a height in `f64` is right to fewer cells than this.
const HEIGHT_ERROR: f64 = 128.0;

/// A point of the cloud, on the grid.
#[derive(Clone, Copy)]
pub struct Site {
    /// Whole numbers.
    pub at: Wide<3>,
    /// Its place in the cloud.
    pub index: u32,
}

impl Site {
    /// The step from `origin` to here, which is exact.
    #[inline(always)]
    pub fn offset_from(self, origin: Self) -> Wide<3> {
        self.at - origin.at
    }
}

/// A cloud on the grid.
pub struct Grid {
    pub sites: Vec<Site>,
    /// One `f32` epsilon of the cloud's size, in cells.
    pub epsilon: f64,
    /// The cells in a unit of length.
    pub scale: f64,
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
        let snap = |point: Wide<3>| ((point - low) * scale).map(|x| x as i64 as f64);
        let sites = points().zip(0..).map(|(point, index)| Site { at: snap(point), index });
        let epsilon = f64::from(f32::EPSILON) * extent.length().lesser(reach) * scale;
        Self { sites: sites.collect(), epsilon, scale }
    }
}

/// The normal on the side from which a triangle runs counter-clockwise, twice as long as its area.
/// It is right to 35 bits, and zero only if there is no area.
#[inline(always)]
pub fn normal_of([a, b, c]: [Site; 3]) -> Wide<3> {
    let (u, v) = (b.offset_from(a), c.offset_from(a));
    let normal = u.cross(v);
    if normal.length_squared() > LEAST_SQUARED_SINE * u.length_squared() * v.length_squared() {
        return normal;
    }
    exact_normal(u, v)
}

#[cold]
fn exact_normal(u: Wide<3>, v: Wide<3>) -> Wide<3> {
    Vector(exact_cross(u, v).map(|x| x as f64))
}

/// The plane of a triangle of sites.
#[derive(Clone, Copy)]
pub struct Plane {
    /// As [`normal_of`] gives it.
    pub normal: Wide<3>,
    offset: f64,
    error: f64,
}

impl Plane {
    #[inline]
    pub fn of(triangle: [Site; 3]) -> Self {
        let normal = normal_of(triangle);
        let error = HEIGHT_ERROR * (normal[0].abs() + normal[1].abs() + normal[2].abs());
        Self { normal, offset: normal.dot(triangle[0].at), error }
    }

    /// How far `site` is above it, times the normal's length. The sign is exact.
    #[inline(always)]
    pub fn height(&self, site: Site, triangle: impl FnOnce() -> [Site; 3]) -> f64 {
        let height = self.normal.dot(site.at) - self.offset;
        if height.abs() > self.error { height } else { exact_height(triangle(), site) }
    }
}

#[cold]
fn exact_height([a, b, c]: [Site; 3], site: Site) -> f64 {
    let normal = exact_cross(b.offset_from(a), c.offset_from(a));
    let [x, y, z] = whole(site.offset_from(a));
    match normal[0] * x + normal[1] * y + normal[2] * z {
        // The usual answer needs no conversion, which is slow.
        0 => 0.0,
        height => height as f64,
    }
}

fn exact_cross(u: Wide<3>, v: Wide<3>) -> [i128; 3] {
    let ([p, q, r], [x, y, z]) = (whole(u), whole(v));
    [q * z - r * y, r * x - p * z, p * y - q * x]
}

fn whole(step: Wide<3>) -> [i128; 3] {
    from_fn(|k| i128::from(step[k] as i64))
}

/// The place in `items` of the first with the highest score.
pub fn best<T: Copy>(items: &[T], score: impl Fn(T) -> f64) -> usize {
    let scores = items.iter().map(|&item| score(item)).enumerate();
    scores.fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best }).0
}
