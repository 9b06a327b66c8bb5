//! What a kernel is, and the lanes that it shares with the others.

use bytemuck::Zeroable;

use crate::lanes::{
    Fields, Floats, LaneContacts, LaneHits, LaneResult, Lanes, Mask, Vectors, Whole,
};

/// A test of eight `A`s against eight `B`s, lane by lane.
pub trait Kernel<A, B>: Copy {
    /// The lanes that hit, and the fields of their results if the test has any.
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>);
}

/// Whether two shapes overlap.
#[derive(Clone, Copy)]
pub struct Overlap;

/// The contact of two shapes.
#[derive(Clone, Copy)]
pub struct Touch;

/// Where a ray hits a shape.
#[derive(Clone, Copy)]
pub struct CastRay;

/// Where two moving shapes first touch.
#[derive(Clone, Copy)]
pub struct Cast {
    pub max_fraction: f32,
}

/// Eight [`Ray`](collide8_geometry::Ray)s.
#[derive(Clone, Copy)]
pub struct Rays<L: Lanes, const D: usize> {
    pub origin: Vectors<L, D>,
    pub translation: Vectors<L, D>,
    pub max_fraction: Floats<L>,
}

impl<L: Lanes, const D: usize> Rays<L, D> {
    #[inline(always)]
    pub fn read(fields: &Fields<L>) -> Self {
        let (origin, translation) = (Vectors::read(fields), Vectors::read(&fields[D..]));
        Self { origin, translation, max_fraction: fields[2 * D] }
    }

    #[inline(always)]
    pub fn is_valid(&self) -> Mask<L> {
        self.origin.is_in_range() & self.translation.is_in_range() & self.max_fraction.ge(0.0)
    }
}

/// The result of a test that only says yes or no.
#[inline(always)]
pub fn yes_or_no<L: Lanes>(hits: Mask<L>) -> (Mask<L>, Fields<L>) {
    (hits, Fields::zeroed())
}

/// The fields of contacts.
#[inline(always)]
pub fn contacts<L: Lanes, const D: usize>(
    normal: Vectors<L, D>,
    separation: Floats<L>,
    origin: Vectors<L, D>,
    offset: Vectors<L, D>,
) -> Fields<L> {
    LaneContacts { normal, separation, origin, offset }.to_fields()
}

/// The fields of hits.
#[inline(always)]
pub fn hits_at<L: Lanes, const D: usize>(
    normal: Vectors<L, D>,
    fraction: Floats<L>,
    origin: Vectors<L, D>,
    offset: Vectors<L, D>,
) -> Fields<L> {
    LaneHits { normal, fraction, origin, offset, part: Whole }.to_fields()
}
