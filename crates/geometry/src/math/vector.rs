//! Vectors of any dimension, in either float width.

use core::array::from_fn;
use core::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use super::MAX_LENGTH;
use super::real::Real;

/// A point or a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Vector<const D: usize, T = f32>(pub [T; D]);

impl<const D: usize, T: Real> Vector<D, T> {
    /// The origin.
    pub const ZERO: Self = Self([T::ZERO; D]);

    /// The vector that is `value` along `axis` and zero along the others.
    #[inline(always)]
    pub fn along(axis: usize, value: T) -> Self {
        Self(from_fn(|k| if k == axis { value } else { T::ZERO }))
    }

    /// Applies `f` to each component.
    #[inline(always)]
    pub fn map(self, f: impl Fn(T) -> T) -> Self {
        Self(from_fn(|k| f(self[k])))
    }

    /// Applies `f` to each pair of components.
    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(T, T) -> T) -> Self {
        Self(from_fn(|k| f(self[k], other[k])))
    }

    /// The dot product, summed from the first axis to the last.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        (1..D).fold(self[0] * other[0], |sum, k| sum + self[k] * other[k])
    }

    /// The squared length.
    #[inline(always)]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> T {
        self.length_squared().root()
    }

    /// The unit vector in this direction, if there is a direction.
    #[inline(always)]
    pub fn normalized(self) -> Option<Self> {
        let length = self.length();
        (length > T::ZERO).then(|| self * (T::ONE / length))
    }

    /// The same vector in another dimension: cut short, or padded with zeros.
    #[inline(always)]
    pub fn resized<const N: usize>(self) -> Vector<N, T> {
        Vector(from_fn(|k| if k < D { self[k] } else { T::ZERO }))
    }
}

impl<const D: usize> Vector<D> {
    /// The same vector in `f64`.
    #[inline(always)]
    pub fn widened(self) -> Vector<D, f64> {
        Vector(from_fn(|k| f64::from(self[k])))
    }

    /// Whether every component is a number no larger than [`MAX_LENGTH`].
    #[inline(always)]
    pub fn is_in_range(self) -> bool {
        self.0.iter().all(|x| x.abs() <= MAX_LENGTH)
    }
}

impl<const D: usize> Vector<D, f64> {
    /// The nearest vector in `f32`.
    #[inline(always)]
    pub fn narrowed(self) -> Vector<D> {
        Vector(from_fn(|k| self[k] as f32))
    }
}

impl<T: Real> Vector<2, T> {
    /// The signed area of the parallelogram of two vectors; positive if `other` turns left.
    #[inline(always)]
    pub fn cross(self, other: Self) -> T {
        self[0] * other[1] - self[1] * other[0]
    }

    /// This vector turned a quarter turn to the left.
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        Self([-self[1], self[0]])
    }
}

impl<T: Real> Vector<3, T> {
    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }
}

impl<const D: usize, T: Real> Add for Vector<D, T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, T::add)
    }
}

impl<const D: usize, T: Real> Sub for Vector<D, T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, T::sub)
    }
}

impl<const D: usize, T: Real> Neg for Vector<D, T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.map(T::neg)
    }
}

impl<const D: usize, T: Real> Mul<T> for Vector<D, T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        self.map(|x| x * factor)
    }
}

impl<const D: usize, T: Real> Div<T> for Vector<D, T> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: T) -> Self {
        self.map(|x| x / divisor)
    }
}

impl<const D: usize, T> Index<usize> for Vector<D, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, axis: usize) -> &T {
        &self.0[axis]
    }
}

impl<const D: usize, T> IndexMut<usize> for Vector<D, T> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut T {
        &mut self.0[axis]
    }
}

/// The same point, for code that knows what `D` is.
#[inline(always)]
pub fn resized<const N: usize, const D: usize>(point: [f32; N]) -> [f32; D] {
    Vector(point).resized().0
}
