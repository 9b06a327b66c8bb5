//! Vectors and rotations in f64.

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

/// A point or a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub [f64; 3]);

/// The unit vector along y.
pub const UP: Point = Point([0.0, 1.0, 0.0]);

impl Point {
    /// The origin.
    pub const ZERO: Self = Self([0.0; 3]);
    /// The normal of the plane that 2D shapes lie in.
    pub const Z: Self = Self([0.0, 0.0, 1.0]);

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector this way, unless this is zero.
    #[inline(always)]
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0).then(|| self * (1.0 / length))
    }

    /// A unit vector square to both, unless they are parallel. It is square to them to rounding
    /// even when they are nearly parallel, which a plain cross product is not.
    #[inline(always)]
    pub fn common_normal(self, other: Self) -> Option<Self> {
        let own = self.dot(self);
        let normal = self.cross(other - self * (self.dot(other) / own));
        let square = normal.dot(normal);
        (square > 1e-28 * own * other.dot(other)).then(|| normal * square.sqrt().recip())
    }

    /// The nearest point that the library takes.
    pub fn narrowed<const D: usize>(self) -> [f32; D] {
        from_fn(|k| self.0[k] as f32)
    }
}

impl<const D: usize> From<[f32; D]> for Point {
    fn from(point: [f32; D]) -> Self {
        Self(from_fn(|k| point.get(k).map_or(0.0, |&x| x.into())))
    }
}

impl Add for Point {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// A rotation, as a unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// `[x, y, z]`.
    pub imaginary: Point,
    /// `w`.
    pub real: f64,
}

impl Turn {
    /// No rotation.
    pub const IDENTITY: Self = Self { imaginary: Point::ZERO, real: 1.0 };

    /// The rotation of a quaternion of any norm but 0.
    pub fn new(imaginary: Point, real: f64) -> Self {
        let scale = (imaginary.dot(imaginary) + real * real).sqrt().recip();
        Self { imaginary: imaginary * scale, real: real * scale }
    }

    /// A turn by `radians` about a unit `axis`.
    pub fn about(axis: Point, radians: f64) -> Self {
        Self { imaginary: axis * (radians / 2.0).sin(), real: (radians / 2.0).cos() }
    }

    /// Where this takes `point`.
    #[inline]
    pub fn apply(self, point: Point) -> Point {
        let twice = self.imaginary.cross(point) * 2.0;
        point + twice * self.real + self.imaginary.cross(twice)
    }

    /// The normalised linear blend from this turn to `last`, by the shorter arc.
    pub fn blend(self, last: Self, time: f64) -> Self {
        let weight = time.copysign(self.imaginary.dot(last.imaginary) + self.real * last.real);
        let rest = 1.0 - time;
        Self::new(
            self.imaginary * rest + last.imaginary * weight,
            self.real * rest + last.real * weight,
        )
    }

    /// The turn that undoes this one.
    pub fn inverse(self) -> Self {
        Self { imaginary: -self.imaginary, real: self.real }
    }
}

impl Mul for Turn {
    type Output = Self;
    /// `other`, then `self`.
    fn mul(self, other: Self) -> Self {
        let (u, v) = (self.imaginary, other.imaginary);
        Self::new(v * self.real + u * other.real + u.cross(v), self.real * other.real - u.dot(v))
    }
}
