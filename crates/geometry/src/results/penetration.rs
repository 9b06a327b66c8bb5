//! How deeply two shapes overlap.

use super::moved::{Moved, Placing};
use crate::cache::PairCache;
use crate::layout::layout;
use crate::math::vector::Vector;
use crate::part::Part;

/// The shortest translation that leaves two shapes just touching.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Penetration<const D: usize> {
    normal: Vector<D>,
    depth: f32,
    origin: Vector<D>,
    offset_a: Vector<D>,
    offset_b: Vector<D>,
    parts: [Part; 2],
}

layout!(Penetration: normal, depth, origin, offset_a, offset_b, parts);

impl<const D: usize> Penetration<D> {
    /// How far B must move along the normal: 0 if the shapes just touch.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// The unit direction from A to B.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal.0
    }

    /// The point of A that is deepest in the other shape, in the world.
    #[inline]
    pub fn point_a(&self) -> [f32; D] {
        (self.origin + self.offset_a).0
    }

    /// The point of B that is deepest in the other shape, in the world.
    #[inline]
    pub fn point_b(&self) -> [f32; D] {
        (self.origin + self.offset_b).0
    }

    /// [`point_a`](Self::point_a) as an offset from A's position, in world axes.
    #[inline]
    pub fn offset_a(&self) -> [f32; D] {
        self.offset_a.0
    }

    /// [`point_b`](Self::point_b) as an offset from A's position, in world axes.
    #[inline]
    pub fn offset_b(&self) -> [f32; D] {
        self.offset_b.0
    }

    /// The part of A that this is about.
    #[inline]
    pub fn part_a(&self) -> Part {
        self.parts[0]
    }

    /// The part of B that this is about.
    #[inline]
    pub fn part_b(&self) -> Part {
        self.parts[1]
    }
}

impl<const D: usize> Moved<D> for Penetration<D> {
    #[inline]
    fn moved(self, Placing { origin, shift, parts }: Placing<D>) -> Self {
        let [offset_a, offset_b] =
            [self.offset_a, self.offset_b].map(|offset| (offset.widened() + shift).narrowed());
        Self { origin, offset_a, offset_b, parts, ..self }
    }
}

/// What the first, cheap step of a penetration query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShallowPenetration<const D: usize> {
    /// The shapes do not touch.
    Apart,
    /// The shapes overlap within their radii, and this is the whole answer.
    Colliding(Penetration<D>),
    /// The cores touch or overlap, by a depth that the second step finds from this start.
    Indeterminate(PairCache<D>),
}

/// An overlap between the points at `offsets` from `origin`.
#[inline]
pub fn penetration<const D: usize>(
    normal: Vector<D>,
    depth: f32,
    origin: Vector<D>,
    offsets: [Vector<D>; 2],
) -> Penetration<D> {
    let [offset_a, offset_b] = offsets;
    Penetration { normal, depth, origin, offset_a, offset_b, parts: [Part::WHOLE; 2] }
}

/// The position of A, which the offsets are from.
#[inline]
pub(super) fn origin_of<const D: usize>(penetration: &Penetration<D>) -> Vector<D> {
    penetration.origin
}
