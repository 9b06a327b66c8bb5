//! One point of contact.

use crate::layout::layout;
use crate::math::vector::Vector;

/// Where two shapes touch or overlap, and how deeply.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Contact<const D: usize> {
    normal: Vector<D>,
    separation: f32,
    origin: Vector<D>,
    offset: Vector<D>,
}

layout!(Contact: normal, separation, origin, offset);

impl<const D: usize> Contact<D> {
    /// The unit direction from A to B: moving B along it parts the shapes soonest.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal.0
    }

    /// The gap along the normal: zero when touching, and minus the depth when overlapping.
    #[inline]
    pub fn separation(&self) -> f32 {
        self.separation
    }

    /// The point midway between the two surfaces, in the world. For two [`Aabb`](crate::Aabb)s it is
    /// the middle of what they share.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        (self.origin + self.offset).0
    }

    /// That point as an offset from A's position, in world axes. The position of a
    /// [`Ball`](crate::Ball) without a pose is its centre, and that of an [`Aabb`](crate::Aabb) is
    /// the world origin.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.offset.0
    }
}

/// A contact at `origin + offset`.
#[inline]
pub fn contact<const D: usize>(
    normal: Vector<D>,
    separation: f32,
    origin: Vector<D>,
    offset: Vector<D>,
) -> Contact<D> {
    Contact { normal, separation, origin, offset }
}
