//! Rotations, eight at a time.

use collide8_geometry::internal::math::{Matrix, Rotation, Vector};

use super::backend::Lanes;
use super::numbers::{Floats, Mask};
use super::vectors::Vectors;

/// Eight complex numbers (2D) or quaternions (3D), laid out as a [`Rotation`] is.
#[derive(Clone, Copy)]
pub struct Rotations<L: Lanes, const D: usize> {
    pub imaginary: Vectors<L, D>,
    pub real: Floats<L>,
}

impl<L: Lanes, const D: usize> Rotations<L, D> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn complex(real: Floats<L>, imaginary: Floats<L>) -> Self {
        Self { imaginary: Vectors::along(0, imaginary), real }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn norm_squared(self) -> Floats<L> {
        let x = self.imaginary[0];
        (if D == 2 { x * x } else { self.imaginary.length_squared() }) + self.real * self.real
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn is_valid(self) -> Mask<L> {
        (self.norm_squared() - 1.0).abs().le(Rotation::<D>::NORM_TOLERANCE)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn negated_where(self, mask: Mask<L>) -> Self {
        Self { imaginary: self.imaginary.negated_where(mask), real: self.real.negated_where(mask) }
    }

    /// `other` as seen from this frame. Equal rotations give exactly none.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn relative(self, other: Self) -> Self {
        let ((u, a), (v, b)) = ((self.imaginary, self.real), (other.imaginary, other.real));
        if D == 2 {
            return Self::complex(a * b + u[0] * v[0], a * v[0] - b * u[0]);
        }
        Self { imaginary: (v * a - u * b) - u.cross(v), real: a * b + u.dot(v) }
    }

    /// The unit number of half the angle, which a quaternion already is.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn unit_half(self) -> Self {
        let mut half = self;
        if D == 2 {
            // Two forms of the half angle: each cancels where the other does not.
            let (sine, sum) = (self.imaginary[0], self.norm_squared().sqrt() + self.real.abs());
            let is_acute = self.real.ge(0.0);
            half = Self::complex(is_acute.select(sum, sine), is_acute.select(sine, sum));
        }
        let scale = Floats::splat(1.0) / half.norm_squared().sqrt();
        Self { imaginary: half.imaginary * scale, real: half.real * scale }
    }

    /// The linear blend, not normalised.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn blend(self, other: Self, share: Floats<L>) -> Self {
        let imaginary = self.imaginary + (other.imaginary - self.imaginary) * share;
        Self { imaginary, real: self.real + (other.real - self.real) * share }
    }

    /// The matrices of numbers like those of [`unit_half`](Self::unit_half), but of any norm.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn matrices_of_halves(self) -> Matrices<L, D> {
        if D == 3 {
            return self.matrices();
        }
        let (x, w, scale) =
            (self.imaginary[0], self.real, Floats::splat(1.0) / self.norm_squared());
        Matrices::of_plane((w - x) * (w + x) * scale, (x + x) * w * scale)
    }

    /// The matrices, with any norm divided out.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn matrices(self) -> Matrices<L, D> {
        if D == 2 {
            let scale = Floats::splat(1.0) / self.norm_squared().sqrt();
            return Matrices::of_plane(self.real * scale, self.imaginary[0] * scale);
        }
        let (mut axes, v) = ([Vectors::zero(); D], self.imaginary);
        let scaled = v * (Floats::splat(2.0) / self.norm_squared());
        for k in 0..D {
            let (next, last) = ((k + 1) % D, (k + 2) % D);
            let (shared, twist) = (scaled[next] * v[last], scaled[k] * self.real);
            axes[k][k] = Floats::splat(1.0) - (scaled[next] * v[next] + scaled[last] * v[last]);
            (axes[next][last], axes[last][next]) = (shared + twist, shared - twist);
        }
        Matrices(axes)
    }
}

/// Eight rotation matrices, as the images of the axes.
#[derive(Clone, Copy)]
pub struct Matrices<L: Lanes, const D: usize>(pub [Vectors<L, D>; D]);

impl<L: Lanes, const D: usize> Matrices<L, D> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn of_plane(cosine: Floats<L>, sine: Floats<L>) -> Self {
        let mut axes = [Vectors::zero(); D];
        (axes[0][0], axes[0][1]) = (cosine, sine);
        axes[1] = axes[0].perpendicular();
        Self(axes)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn splat(matrix: &Matrix<D>) -> Self {
        let mut axes = [Vectors::zero(); D];
        for k in 0..D {
            axes[k] = Vectors::splat(matrix.0[k].0);
        }
        Self(axes)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lane(&self, lane: usize) -> Matrix<D> {
        let mut axes = [Vector::ZERO; D];
        for k in 0..D {
            axes[k] = self.0[k].lane(lane);
        }
        Matrix(axes)
    }

    /// Turns local vectors into the outer frame.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn rotate(&self, v: Vectors<L, D>) -> Vectors<L, D> {
        let in_plane = self.0[0] * v[0] + self.0[1] * v[1];
        if const { D == 2 } { in_plane } else { in_plane + self.0[D - 1] * v[D - 1] }
    }

    /// Turns vectors of the outer frame into the local one.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn unrotate(&self, v: Vectors<L, D>) -> Vectors<L, D> {
        Vectors::from_fn(
            #[inline(always)]
            |k| self.0[k].dot(v),
        )
    }
}
