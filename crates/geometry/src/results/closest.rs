//! The nearest point of a shape.

use crate::math::real::Real;
use crate::math::vector::Vector;

/// The point of a shape that is nearest to something else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closest<const D: usize> {
    origin: Vector<D>,
    offset: Vector<D>,
    distance_squared: f64,
}

impl<const D: usize> Closest<D> {
    /// The point, in the world.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        (self.origin + self.offset).0
    }

    /// The point as an offset from the position of the shape's pose, or without one from the world
    /// origin.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.offset.0
    }

    /// How far away the point is. This is measured before the point is rounded.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance_squared.root() as f32
    }

    /// The square of the [`distance`](Self::distance).
    #[inline]
    pub fn distance_squared(&self) -> f32 {
        self.distance_squared as f32
    }
}

/// The point of a segment that is nearest to something else, or that crosses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SegmentPoint<const D: usize> {
    closest: Closest<D>,
    fraction: f32,
}

impl<const D: usize> SegmentPoint<D> {
    /// Where the point is along the segment: 0 at its start and 1 at its end.
    #[inline]
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// The point.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        self.closest.point()
    }

    /// How far away the point is. This is measured before the point is rounded.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.closest.distance()
    }
}

/// A nearest point at `origin + offset`.
#[inline]
pub fn closest<const D: usize>(
    origin: Vector<D>,
    offset: Vector<D>,
    distance_squared: f64,
) -> Closest<D> {
    Closest { origin, offset, distance_squared }
}

/// A nearest point that is `fraction` of the way along a segment.
#[inline]
pub fn segment_point<const D: usize>(closest: Closest<D>, fraction: f32) -> SegmentPoint<D> {
    SegmentPoint { closest, fraction }
}
