//! The two float widths behind one trait.

use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// `f32` or `f64`.
pub trait Real:
    Copy
    + Debug
    + PartialOrd
    + From<f32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;

    /// The correctly rounded square root, with or without `std`.
    fn root(self) -> Self;

    /// The smaller value; `other` if they are equal or either is NaN.
    #[inline]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// The larger value; `other` if they are equal or either is NaN.
    #[inline]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    /// The nearest value in `low..=high`; `low` for NaN. Unlike `clamp` it never panics.
    #[inline]
    fn clamped(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }
}

impl Real for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline]
    fn root(self) -> Self {
        #[cfg(feature = "std")]
        return self.sqrt();
        #[cfg(not(feature = "std"))]
        return libm::sqrtf(self);
    }
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline]
    fn root(self) -> Self {
        #[cfg(feature = "std")]
        return self.sqrt();
        #[cfg(not(feature = "std"))]
        return libm::sqrt(self);
    }
}
