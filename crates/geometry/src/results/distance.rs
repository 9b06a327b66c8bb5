//! The gap between two shapes.

use super::moved::{Moved, Placing};
use crate::layout::layout;
use crate::math::vector::Vector;
use crate::part::Part;

/// The gap between two shapes, and the points that span it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Distance<const D: usize> {
    normal: Vector<D>,
    distance: f32,
    origin: Vector<D>,
    offset_a: Vector<D>,
    offset_b: Vector<D>,
    iterations: u32,
    parts: [Part; 2],
}

layout!(Distance: normal, distance, origin, offset_a, offset_b, iterations, parts);

impl<const D: usize> Distance<D> {
    /// The width of the gap: 0 if the shapes touch or overlap. Both points are then one that they share.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The unit direction from A to B, or `None` if the shapes touch or overlap.
    #[inline]
    pub fn normal(&self) -> Option<[f32; D]> {
        (self.normal != Vector::ZERO).then_some(self.normal.0)
    }

    /// A point of A that is nearest to the other shape, in the world.
    #[inline]
    pub fn point_a(&self) -> [f32; D] {
        (self.origin + self.offset_a).0
    }

    /// A point of B that is nearest to the other shape, in the world.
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

    /// How many support points GJK asked for: 0 where a closed form answered.
    #[inline]
    pub fn iterations(&self) -> u32 {
        self.iterations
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

impl<const D: usize> Moved<D> for Distance<D> {
    #[inline]
    fn moved(self, Placing { origin, shift, parts }: Placing<D>) -> Self {
        let [offset_a, offset_b] =
            [self.offset_a, self.offset_b].map(|offset| (offset.widened() + shift).narrowed());
        Self { origin, offset_a, offset_b, parts, ..self }
    }
}

/// A gap between the points at `offsets` from `origin`. The normal is zero in overlap.
#[inline]
pub fn distance<const D: usize>(
    normal: Vector<D>,
    distance: f32,
    origin: Vector<D>,
    offsets: [Vector<D>; 2],
    iterations: u32,
) -> Distance<D> {
    let [offset_a, offset_b] = offsets;
    Distance { normal, distance, origin, offset_a, offset_b, iterations, parts: [Part::WHOLE; 2] }
}
