//! Where a ray or a moving shape first touches.

use crate::layout::layout;
use crate::math::vector::Vector;
use crate::part::Part;

/// The first touch of a ray or a moving shape B on a shape A.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Hit<const D: usize> {
    /// Zero for a start in overlap.
    normal: Vector<D>,
    fraction: f32,
    origin: Vector<D>,
    offset: Vector<D>,
    part: Part,
}

layout!(Hit: normal, fraction, origin, offset, part);

impl<const D: usize> Hit<D> {
    /// How much of the translation comes before the touch.
    #[inline]
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// The unit normal out of A, or `None` if B started in or on A.
    #[inline]
    pub fn normal(&self) -> Option<[f32; D]> {
        (!self.started_in_overlap()).then_some(self.normal.0)
    }

    /// Whether B started in or on A. The fraction is then 0, and the point is one that they share.
    #[inline]
    pub fn started_in_overlap(&self) -> bool {
        self.normal == Vector::ZERO
    }

    /// The point of the touch, in the world.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        (self.origin + self.offset).0
    }

    /// That point as an offset from A's position at fraction 0, in world axes. The position of a
    /// [`Ball`](crate::Ball) without a pose is its centre, and that of an [`Aabb`](crate::Aabb) is
    /// the world origin.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.offset.0
    }

    /// The part of A that was hit.
    #[inline]
    pub fn part(&self) -> Part {
        self.part
    }
}

/// A hit at `origin + offset`.
#[inline]
pub fn hit<const D: usize>(
    normal: Vector<D>,
    fraction: f32,
    origin: Vector<D>,
    offset: Vector<D>,
) -> Hit<D> {
    Hit { normal, fraction, origin, offset, part: Part::WHOLE }
}

/// The same hit, on `part`.
#[inline]
pub fn hit_on<const D: usize>(hit: Hit<D>, part: Part) -> Hit<D> {
    Hit { part, ..hit }
}

/// A start in overlap, at `origin + offset`.
#[inline]
pub fn hit_at_start<const D: usize>(origin: Vector<D>, offset: Vector<D>) -> Hit<D> {
    hit(Vector::ZERO, 0.0, origin, offset)
}
