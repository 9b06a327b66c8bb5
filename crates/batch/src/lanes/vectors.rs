//! Vectors, eight at a time.

use core::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use collide8_geometry::MAX_LENGTH;
use collide8_geometry::internal::math::Vector;

use super::backend::Lanes;
use super::numbers::{Floats, Mask};

/// Eight points or directions, an axis to a register.
#[derive(Clone, Copy)]
pub struct Vectors<L: Lanes, const D: usize>(pub [Floats<L>; D]);

/// The vectors whose component `$k` is `$component`, with no loop or closure to compile.
macro_rules! each_axis {
    (|$k:ident| $component:expr) => {{
        let mut vectors = Vectors::<L, D>::zero();
        each_axis!(@set vectors, $k = 0, $component);
        each_axis!(@set vectors, $k = 1, $component);
        if const { D == 3 } {
            each_axis!(@set vectors, $k = D - 1, $component);
        }
        vectors
    }};
    (@set $vectors:ident, $k:ident = $axis:expr, $component:expr) => {{
        let $k: usize = $axis;
        $vectors.0[$k] = $component;
    }};
}

impl<L: Lanes, const D: usize> Vectors<L, D> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn zero() -> Self {
        const { assert!(D == 2 || D == 3) };
        // SAFETY: `Floats` is `Zeroable`.
        unsafe { core::mem::zeroed() }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn splat(vector: [f32; D]) -> Self {
        each_axis!(|k| Floats::splat(vector[k]))
    }

    /// Unlike `array::from_fn`, this is sure to inline.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_fn(component: impl Fn(usize) -> Floats<L>) -> Self {
        each_axis!(|k| component(k))
    }

    /// The vectors whose components are the first `D` of `fields`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn read(fields: &[Floats<L>]) -> Self {
        each_axis!(|k| fields[k])
    }

    /// `value` along `axis`, and zero along the others.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn along(axis: usize, value: impl Into<Floats<L>>) -> Self {
        let mut vectors = Self::zero();
        vectors[axis] = value.into();
        vectors
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn select(mask: Mask<L>, yes: Self, no: Self) -> Self {
        each_axis!(|k| mask.select(yes.0[k], no.0[k]))
    }

    /// These vectors where `mask` holds, and zero elsewhere.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn only(self, mask: Mask<L>) -> Self {
        each_axis!(|k| self.0[k].only(mask))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn abs(self) -> Self {
        each_axis!(|k| self.0[k].abs())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lesser(self, other: Self) -> Self {
        each_axis!(|k| self.0[k].lesser(other.0[k]))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn greater(self, other: Self) -> Self {
        each_axis!(|k| self.0[k].greater(other.0[k]))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn clamped(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }

    /// Lanes where every component is at most that of `other`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn all_le(self, other: Self) -> Mask<L> {
        let in_plane = self.0[0].le(other.0[0]) & self.0[1].le(other.0[1]);
        if const { D == 2 } { in_plane } else { in_plane & self.0[D - 1].le(other.0[D - 1]) }
    }

    /// Lanes where every component is a number no larger than [`MAX_LENGTH`].
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn is_in_range(self) -> Mask<L> {
        self.abs().all_le(each_axis!(|_k| Floats::splat(MAX_LENGTH)))
    }

    /// Summed from the first axis to the last, as the scalar crate does.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn dot(self, other: Self) -> Floats<L> {
        let in_plane = self.0[0] * other.0[0] + self.0[1] * other.0[1];
        if const { D == 2 } { in_plane } else { in_plane + self.0[D - 1] * other.0[D - 1] }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn length_squared(self) -> Floats<L> {
        self.dot(self)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn length(self) -> Floats<L> {
        self.length_squared().sqrt()
    }

    /// One over the squared length, and zero for a vector too short to have one.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn inverse_square(self) -> Floats<L> {
        let squared = self.length_squared();
        (Floats::splat(1.0) / squared).only(squared.ge(f32::MIN_POSITIVE))
    }

    /// The unit vectors; NaN where there is no direction. Axes stay exact.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn normalized(self) -> Self {
        self / self.length()
    }

    /// The same, and NaN too where a subnormal square has too few digits to give a unit vector.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn surely_normalized(self) -> Self {
        self.normalized().nan_where(self.length_squared().lt(f32::MIN_POSITIVE))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn largest_component(self) -> Floats<L> {
        self.0[0].abs().greater(self.0[1].abs()).greater(self.0[D - 1].abs())
    }

    /// The cross product. In 2D both components are plus or minus the [`wedge`](Self::wedge).
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn cross(self, other: Self) -> Self {
        each_axis!(|k| self.0[(k + 1) % D] * other.0[(k + 2) % D]
            - self.0[(k + 2) % D] * other.0[(k + 1) % D])
    }

    /// The signed area of two vectors in the plane of the first two axes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn wedge(self, other: Self) -> Floats<L> {
        self.0[0] * other.0[1] - self.0[1] * other.0[0]
    }

    /// Turned a quarter turn to the left in that plane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn perpendicular(mut self) -> Self {
        (self.0[0], self.0[1]) = (-self.0[1], self.0[0]);
        self
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn negated_where(self, mask: Mask<L>) -> Self {
        each_axis!(|k| self.0[k].negated_where(mask))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn nan_where(self, mask: Mask<L>) -> Self {
        each_axis!(|k| self.0[k].nan_where(mask))
    }

    /// The first `N` axes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn resized<const N: usize>(self) -> Vectors<L, N> {
        Vectors::read(&self.0)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lane(&self, lane: usize) -> Vector<D> {
        let mut vector = Vector::ZERO;
        (vector[0], vector[1]) = (self.0[0].lane(lane), self.0[1].lane(lane));
        vector[D - 1] = self.0[D - 1].lane(lane);
        vector
    }

    /// One lane, in every lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn repeated(&self, lane: usize) -> Self {
        each_axis!(|k| Floats::splat(self.0[k].lane(lane)))
    }

    /// The unit vector along `axis`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn unit(axis: usize) -> Self {
        each_axis!(|k| Floats::splat(f32::from(k == axis)))
    }
}

impl<L: Lanes, const D: usize> Add for Vectors<L, D> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(self, other: Self) -> Self {
        each_axis!(|k| self.0[k] + other.0[k])
    }
}

impl<L: Lanes, const D: usize> Sub for Vectors<L, D> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sub(self, other: Self) -> Self {
        each_axis!(|k| self.0[k] - other.0[k])
    }
}

impl<L: Lanes, const D: usize> Neg for Vectors<L, D> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn neg(self) -> Self {
        each_axis!(|k| -self.0[k])
    }
}

impl<L: Lanes, const D: usize, R: Into<Floats<L>>> Mul<R> for Vectors<L, D> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, factor: R) -> Self {
        let factor = factor.into();
        each_axis!(|k| self.0[k] * factor)
    }
}

impl<L: Lanes, const D: usize> Div<Floats<L>> for Vectors<L, D> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn div(self, divisor: Floats<L>) -> Self {
        each_axis!(|k| self.0[k] / divisor)
    }
}

impl<L: Lanes, const D: usize> Index<usize> for Vectors<L, D> {
    type Output = Floats<L>;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn index(&self, axis: usize) -> &Floats<L> {
        &self.0[axis]
    }
}

impl<L: Lanes, const D: usize> IndexMut<usize> for Vectors<L, D> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn index_mut(&mut self, axis: usize) -> &mut Floats<L> {
        &mut self.0[axis]
    }
}
