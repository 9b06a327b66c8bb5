//! The gap or the overlap of two shapes, as one number.

use super::distance::{Distance, distance};
use super::moved::{Moved, Placing};
use super::penetration::{Penetration, origin_of};
use crate::math::vector::Vector;
use crate::part::Part;

/// How far apart two shapes are, or how deeply they overlap, with a normal either way.
///
/// [`point_b`](Self::point_b) is the [`distance`](Self::distance) along the normal from
/// [`point_a`](Self::point_a), so the normal is the gradient of the distance in B's position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SignedDistance<const D: usize>(Distance<D>);

impl<const D: usize> SignedDistance<D> {
    /// The width of the gap, or the depth of the overlap as a negative number.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.0.distance()
    }

    /// The unit direction from A to B: that in which B gets further out or away.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.0.normal().unwrap_or([0.0; D])
    }

    /// The point of A that is nearest to B, or deepest in it, in the world.
    #[inline]
    pub fn point_a(&self) -> [f32; D] {
        self.0.point_a()
    }

    /// The point of B that is nearest to A, or deepest in it, in the world.
    #[inline]
    pub fn point_b(&self) -> [f32; D] {
        self.0.point_b()
    }

    /// [`point_a`](Self::point_a) as an offset from A's position, in world axes.
    #[inline]
    pub fn offset_a(&self) -> [f32; D] {
        self.0.offset_a()
    }

    /// [`point_b`](Self::point_b) as an offset from A's position, in world axes.
    #[inline]
    pub fn offset_b(&self) -> [f32; D] {
        self.0.offset_b()
    }

    /// The part of A that this is about.
    #[inline]
    pub fn part_a(&self) -> Part {
        self.0.part_a()
    }

    /// The part of B that this is about.
    #[inline]
    pub fn part_b(&self) -> Part {
        self.0.part_b()
    }
}

impl<const D: usize> Moved<D> for SignedDistance<D> {
    #[inline]
    fn moved(self, placing: Placing<D>) -> Self {
        Self(self.0.moved(placing))
    }
}

/// A separation between the points at `offsets` from `origin`.
#[inline]
pub fn signed_distance<const D: usize>(
    normal: Vector<D>,
    separation: f32,
    origin: Vector<D>,
    offsets: [Vector<D>; 2],
) -> SignedDistance<D> {
    SignedDistance(distance(normal, separation, origin, offsets, 0))
}

/// That of shapes that are apart; `None` if they touch.
#[inline]
pub fn of_gap<const D: usize>(gap: Distance<D>) -> Option<SignedDistance<D>> {
    gap.normal().map(|_| SignedDistance(gap))
}

/// That of shapes that overlap.
#[inline]
pub fn of_overlap<const D: usize>(overlap: Penetration<D>) -> SignedDistance<D> {
    let (origin, parts) = (origin_of(&overlap), [overlap.part_a(), overlap.part_b()]);
    let offsets = [Vector(overlap.offset_a()), Vector(overlap.offset_b())];
    signed_distance(Vector(overlap.normal()), 0.0 - overlap.depth(), origin, offsets)
        .moved(Placing { origin, shift: Vector::ZERO, parts })
}

/// The same numbers, as a gap that may be negative.
#[inline]
pub fn as_gap<const D: usize>(signed: SignedDistance<D>) -> Distance<D> {
    signed.0
}
