//! Stands in for an engine's maths library. collide8 asks only that it converts to and from arrays.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

/// A point or a direction. In 2D, `z` is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// The vector of these components.
#[inline]
pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = vec3(0.0, 0.0, 0.0);
    /// Against gravity.
    pub const UP: Self = vec3(0.0, 1.0, 0.0);

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline]
    pub fn cross(self, Self { x, y, z }: Self) -> Self {
        vec3(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)
    }

    /// The length.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The unit vector in this direction, or zero if there is none.
    #[inline]
    pub fn normalized(self) -> Self {
        if self.length() > 0.0 { self * self.length().recip() } else { Self::ZERO }
    }

    /// What is left without the part along the unit vector `normal`.
    #[inline]
    pub fn across(self, normal: Self) -> Self {
        self - normal * self.dot(normal)
    }
}

impl<const D: usize> From<[f32; D]> for Vec3 {
    #[inline]
    fn from(array: [f32; D]) -> Self {
        vec3(array[0], array[1], array.get(2).copied().unwrap_or(0.0))
    }
}

impl<const D: usize> From<Vec3> for [f32; D] {
    #[inline]
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        from_fn(|k| [x, y, z][k])
    }
}

impl Add for Vec3 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        vec3(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec3 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Vec3 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        vec3(self.x * factor, self.y * factor, self.z * factor)
    }
}
