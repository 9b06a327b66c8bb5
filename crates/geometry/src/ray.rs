//! Points and shapes that move in a straight line.

use crate::math::vector::Vector;

/// The points `origin + fraction * translation`, for fractions from 0 to a maximum, ends included.
///
/// The maximum starts at 1, which makes the ray a segment. With no translation it is a point.
///
/// ```
/// # use collide8_geometry::Ray;
/// let ray = Ray::new([0.0, 0.0], [2.0, 0.0]).with_max_fraction(f32::INFINITY);
/// assert_eq!(ray.point_at(3.0), [6.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ray<const D: usize> {
    origin: Vector<D>,
    translation: Vector<D>,
    max_fraction: f32,
}

impl<const D: usize> Ray<D> {
    /// The segment from `origin` to `origin + translation`.
    #[inline]
    pub fn new(origin: impl Into<[f32; D]>, translation: impl Into<[f32; D]>) -> Self {
        let (origin, translation) = (Vector(origin.into()), Vector(translation.into()));
        Self { origin, translation, max_fraction: 1.0 }
    }

    /// The segment from `start` to `end`.
    #[inline]
    pub fn between(start: impl Into<[f32; D]>, end: impl Into<[f32; D]>) -> Self {
        let start = start.into();
        Self::new(start, (Vector(end.into()) - Vector(start)).0)
    }

    /// The same ray, ending at `max_fraction`. That may be infinite.
    #[inline]
    #[must_use]
    pub fn with_max_fraction(self, max_fraction: f32) -> Self {
        Self { max_fraction, ..self }
    }

    /// The point at fraction 0.
    #[inline]
    pub fn origin(&self) -> [f32; D] {
        self.origin.0
    }

    /// The step from fraction 0 to fraction 1.
    #[inline]
    pub fn translation(&self) -> [f32; D] {
        self.translation.0
    }

    /// The last fraction on the ray.
    #[inline]
    pub fn max_fraction(&self) -> f32 {
        self.max_fraction
    }

    /// The point at `fraction`.
    #[inline]
    pub fn point_at(&self, fraction: f32) -> [f32; D] {
        (self.origin + self.translation * fraction).0
    }

    /// Whether origin and translation are within [`MAX_LENGTH`](crate::MAX_LENGTH) and the maximum
    /// fraction is zero or more.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.origin.is_in_range() && self.translation.is_in_range() && self.max_fraction >= 0.0
    }
}

/// A shape where it is at fraction 0, and how far it has moved by fraction 1.
///
/// ```
/// # use collide8_geometry::{Ball, Moving};
/// let bullet = Moving::new(Ball::new([0.0, 0.0], 0.1), [50.0, 0.0]);
/// assert_eq!(bullet.shape().radius(), 0.1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Moving<S, const D: usize> {
    shape: S,
    translation: Vector<D>,
}

impl<S, const D: usize> Moving<S, D> {
    /// `shape`, moving by `translation`.
    #[inline]
    pub fn new(shape: S, translation: impl Into<[f32; D]>) -> Self {
        Self { shape, translation: Vector(translation.into()) }
    }

    /// `shape`, staying where it is.
    #[inline]
    pub fn still(shape: S) -> Self {
        Self::new(shape, [0.0; D])
    }

    /// The shape at fraction 0.
    #[inline]
    pub fn shape(&self) -> &S {
        &self.shape
    }

    /// The step from fraction 0 to fraction 1.
    #[inline]
    pub fn translation(&self) -> [f32; D] {
        self.translation.0
    }
}
