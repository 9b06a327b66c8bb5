//! Where a cast shape first touches.

use super::moved::{Moved, Placing};
use crate::math::vector::Vector;
use crate::part::Part;

/// The first touch of a moving shape B on a shape A.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct ShapeHit<const D: usize> {
    normal: Vector<D>,
    fraction: f32,
    origin: Vector<D>,
    offset: Vector<D>,
    depth: f32,
    iterations: u32,
    start: Start,
    parts: [Part; 2],
    /// Zero unless a surface was hit.
    face_normal: Vector<D>,
}

/// A `bool` would make copies of a hit straddle the stores that built it, which stalls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
enum Start {
    Apart,
    Overlapping,
}

impl<const D: usize> ShapeHit<D> {
    /// How much of the translation comes before the touch.
    #[inline]
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// The unit normal out of A. After a start in overlap there is one only if the
    /// [`StartPolicy`](crate::StartPolicy) asked for the deepest contact.
    #[inline]
    pub fn normal(&self) -> Option<[f32; D]> {
        (self.normal != Vector::ZERO).then_some(self.normal.0)
    }

    /// The unit normal of the triangle or segment that was touched, turned to point from A to B. At
    /// an edge it differs from [`normal`](Self::normal), and is that of either facet there.
    /// `None` without a surface, or on a piece with no area.
    #[inline]
    pub fn face_normal(&self) -> Option<[f32; D]> {
        (self.face_normal != Vector::ZERO).then_some(self.face_normal.0)
    }

    /// Whether B started in or on A. The fraction is then 0.
    #[inline]
    pub fn started_in_overlap(&self) -> bool {
        self.start == Start::Overlapping
    }

    /// The point of the touch, in the world: on A's surface if there is a normal, else in both shapes.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        (self.origin + self.offset).0
    }

    /// That point as an offset from A's position, in world axes.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.offset.0
    }

    /// How deeply the shapes overlap at the hit: 0 unless the cast encroached, or was asked for the
    /// deepest contact.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// How many support points the cast asked for.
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

impl<const D: usize> Moved<D> for ShapeHit<D> {
    #[inline]
    fn moved(self, Placing { origin, shift, parts }: Placing<D>) -> Self {
        Self { origin, offset: (self.offset.widened() + shift).narrowed(), parts, ..self }
    }
}

/// A hit at `origin + offset`, at `fraction`, or with `None` at a start in overlap. A zero normal is none.
#[inline]
pub fn shape_hit<const D: usize>(
    normal: Vector<D>,
    fraction: Option<f32>,
    origin: Vector<D>,
    offset: Vector<D>,
    depth: f32,
    iterations: u32,
) -> ShapeHit<D> {
    let (fraction, start) = fraction.map_or((0.0, Start::Overlapping), |at| (at, Start::Apart));
    ShapeHit {
        normal,
        fraction,
        origin,
        offset,
        depth,
        iterations,
        start,
        parts: [Part::WHOLE; 2],
        face_normal: Vector::ZERO,
    }
}

/// The same hit with another normal.
#[inline]
pub fn with_normal<const D: usize>(hit: ShapeHit<D>, normal: Vector<D>) -> ShapeHit<D> {
    ShapeHit { normal, ..hit }
}

/// The same hit, at which the shapes overlap by `depth`.
#[inline]
pub fn with_depth<const D: usize>(hit: ShapeHit<D>, depth: f32) -> ShapeHit<D> {
    ShapeHit { depth, ..hit }
}

/// The same hit on a face with this normal.
#[inline]
pub fn with_face_normal<const D: usize>(hit: ShapeHit<D>, face_normal: Vector<D>) -> ShapeHit<D> {
    ShapeHit { face_normal, ..hit }
}
