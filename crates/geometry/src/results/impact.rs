//! When two sweeps first touch.

use super::moved::{Moved, Placing};
use crate::math::vector::Vector;
use crate::part::Part;

/// How a time of impact ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum ImpactStatus {
    /// The gap never closes to the separation. The fraction is the maximum.
    Separated,
    /// The gap has closed to the separation at the fraction, and not before.
    Hit,
    /// The shapes touch or overlap at the start. The fraction is 0.
    Overlapped,
    /// The search gave up. The motion is free up to the fraction, and unknown after it.
    Failed,
}

/// The inside of an [`Impact`], named as its accessors are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct ImpactFields<const D: usize> {
    /// Zero for none.
    pub normal: Vector<D>,
    pub fraction: f32,
    /// A's position at fraction 0.
    pub origin: Vector<D>,
    pub offset: Vector<D>,
    pub distance: f32,
    pub distance_iterations: u32,
    pub iterations: u16,
    pub status: ImpactStatus,
    pub used_inner_ball: bool,
}

/// The time of impact of two sweeps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Impact<const D: usize>(ImpactFields<D>, [Part; 2]);

impl<const D: usize> Impact<D> {
    /// How the search ended.
    #[inline]
    pub fn status(&self) -> ImpactStatus {
        self.0.status
    }

    /// How much of the sweeps is free.
    #[inline]
    pub fn fraction(&self) -> f32 {
        self.0.fraction
    }

    /// The unit normal out of A at the fraction; `None` if separated or overlapped.
    #[inline]
    pub fn normal(&self) -> Option<[f32; D]> {
        (self.0.normal != Vector::ZERO).then_some(self.0.normal.0)
    }

    /// The point midway between the shapes at the fraction, in the world. In overlap it is in both.
    /// For separated shapes it is where the gap was last measured.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        (self.0.origin + self.0.offset).0
    }

    /// That point as an offset from A's position at fraction 0, in world axes.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.0.offset.0
    }

    /// The gap at the fraction, and 0 in overlap. For separated shapes it is the last one measured,
    /// which may be that of balls around them.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.0.distance
    }

    /// At how many fractions the gap was measured.
    #[inline]
    pub fn iterations(&self) -> u32 {
        self.0.iterations.into()
    }

    /// How many GJK iterations those measurements took in all.
    #[inline]
    pub fn distance_iterations(&self) -> u32 {
        self.0.distance_iterations
    }

    /// Whether the shapes started in overlap, so that this is the answer for B's
    /// [inner ball](crate::ImpactOptions::with_inner_ball).
    #[inline]
    pub fn used_inner_ball(&self) -> bool {
        self.0.used_inner_ball
    }

    /// The part of A that this is about.
    #[inline]
    pub fn part_a(&self) -> Part {
        self.1[0]
    }

    /// The part of B that this is about.
    #[inline]
    pub fn part_b(&self) -> Part {
        self.1[1]
    }
}

impl<const D: usize> Moved<D> for Impact<D> {
    #[inline]
    fn moved(self, Placing { origin, shift, parts }: Placing<D>) -> Self {
        let offset = (self.0.offset.widened() + shift).narrowed();
        Self(ImpactFields { origin, offset, ..self.0 }, parts)
    }
}

/// The impact with this inside.
#[inline]
pub fn impact<const D: usize>(fields: ImpactFields<D>) -> Impact<D> {
    Impact(fields, [Part::WHOLE; 2])
}

/// The same impact, marked as that of the inner ball.
#[inline]
pub fn of_inner_ball<const D: usize>(impact: Impact<D>) -> Impact<D> {
    Impact(ImpactFields { used_inner_ball: true, ..impact.0 }, impact.1)
}
