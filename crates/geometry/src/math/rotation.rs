//! Rotations as stored, and as matrices to compute with.

use core::array::from_fn;

use super::real::Real;
use super::vector::Vector;

/// A unit complex number in 2D (`imaginary` is `[sin, 0]`), or a unit quaternion in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Rotation<const D: usize> {
    /// `cos`, or `w`. It comes first so that one load of four floats takes a whole 2D pose.
    pub real: f32,
    /// `[sin, 0]`, or `[x, y, z]`.
    pub imaginary: Vector<D>,
}

impl<const D: usize> Rotation<D> {
    /// No rotation.
    pub const IDENTITY: Self = Self { imaginary: Vector::ZERO, real: 1.0 };

    /// How far the squared norm may be from 1: enough for a rotation written to three decimals.
    pub const NORM_TOLERANCE: f32 = 1.0 / 128.0;

    /// Whether the norm is near enough to 1. What drift is left, `matrix` divides out.
    #[inline(always)]
    pub fn is_valid(self) -> bool {
        let norm = self.imaginary.length_squared() + self.real * self.real;
        (norm - 1.0).abs() <= Self::NORM_TOLERANCE
    }

    /// The rotation by `first` and then by this one. Both must be valid.
    #[inline(always)]
    pub fn after(self, first: Self) -> Self {
        if self == Self::IDENTITY || first == Self::IDENTITY {
            return if first == Self::IDENTITY { self } else { first };
        }
        // A complex number multiplies as a quaternion about x does.
        let [(u, s), (v, t)] = [self, first]
            .map(|turn| (turn.imaginary.widened().resized::<3>(), f64::from(turn.real)));
        let (imaginary, real) = (v * s + u * t + u.cross(v), s * t - u.dot(v));
        let norm = (imaginary.length_squared() + real * real).root();
        Self { imaginary: (imaginary / norm).narrowed().resized(), real: (real / norm) as f32 }
    }

    /// The rotation matrix.
    #[inline(always)]
    pub fn matrix<T: Real>(self) -> Matrix<D, T> {
        Matrix::from_rotation(Vector(from_fn(|k| self.imaginary[k].into())), self.real.into())
    }
}

/// A rotation matrix, as the images of the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<const D: usize, T = f32>(pub [Vector<D, T>; D]);

impl<const D: usize, T: Real> Matrix<D, T> {
    /// No rotation.
    #[inline(always)]
    pub fn identity() -> Self {
        Self(from_fn(|k| Vector::along(k, T::ONE)))
    }

    /// The matrix of a complex number or quaternion, laid out as in [`Rotation`], of any norm but 0.
    #[inline(always)]
    pub fn from_rotation(imaginary: Vector<D, T>, real: T) -> Self {
        const { assert!(D == 2 || D == 3, "the dimension must be 2 or 3") };
        let ([x, y, z], w, one) = (imaginary.resized::<3>().0, real, T::ONE);
        if D == 2 {
            let scale = inverse_root(x * x + w * w);
            let (cos, sin) = (w * scale, x * scale);
            return Self(from_fn(|k| Vector([[cos, sin], [-sin, cos]][k]).resized()));
        }
        let s = (one + one) * inverse(x * x + y * y + z * z + w * w);
        let axes = [
            [one - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
            [s * (x * y - z * w), one - s * (x * x + z * z), s * (y * z + x * w)],
            [s * (x * z + y * w), s * (y * z - x * w), one - s * (x * x + y * y)],
        ];
        Self(from_fn(|k| Vector(axes[k]).resized()))
    }

    /// Turns a local vector into the outer frame.
    #[inline(always)]
    pub fn rotate(&self, v: Vector<D, T>) -> Vector<D, T> {
        (1..D).fold(self.0[0] * v[0], |sum, k| sum + self.0[k] * v[k])
    }

    /// Turns a vector of the outer frame into the local one.
    #[inline(always)]
    pub fn unrotate(&self, v: Vector<D, T>) -> Vector<D, T> {
        Vector(from_fn(|k| self.0[k].dot(v)))
    }

    /// `other` as seen from this frame.
    #[inline(always)]
    pub fn relative(&self, other: &Self) -> Self {
        Self(from_fn(|k| self.unrotate(other.0[k])))
    }
}

/// How far from 1 a squared norm may be for three terms of a series to be exact in `f64`. Most are,
/// and the series is much quicker than a division.
const SERIES_RANGE: f32 = 1.0 / (1 << 18) as f32;

#[inline(always)]
fn inverse<T: Real>(norm: T) -> T {
    let drift = norm - T::ONE;
    if drift * drift <= T::from(SERIES_RANGE * SERIES_RANGE) {
        T::ONE - drift + drift * drift
    } else {
        T::ONE / norm
    }
}

#[inline(always)]
fn inverse_root<T: Real>(norm: T) -> T {
    let drift = norm - T::ONE;
    if drift * drift <= T::from(SERIES_RANGE * SERIES_RANGE) {
        T::ONE - drift * T::from(0.5) + drift * drift * T::from(0.375)
    } else {
        T::ONE / norm.root()
    }
}
