//! Eight facets near a body, with their contacts and what the filter has made of them.

use collide8_geometry::internal::math::Vector;

use super::body::Body;
use super::geometry::{Corners, Facets};
use super::own::OwnContacts;
use crate::buffer::first_lanes;
use crate::lanes::{Floats, LANES, Lanes, set_bits};
use crate::midphase::Triangles;
use crate::narrow::composite::limits::LONGEST;

/// Up to this many blocks are kept whatever they hold, as their facets may border on a deep contact.
pub const FEW_BLOCKS: usize = 4;

#[derive(Clone, Copy)]
pub struct Block<const D: usize> {
    pub facets: Facets<D>,
    pub own: OwnContacts<D>,
    pub numbers: [u32; LANES],
    /// A bit for each accepted contact that covers it.
    pub marks: [u32; LANES],
    /// These have a bit for each lane: whether it holds a facet,
    pub present: u8,
    /// whether that may be within the margin rather than only a neighbour,
    pub near: u8,
    /// and whether it is still to be judged.
    pub open: u8,
}

impl<const D: usize> Default for Block<D> {
    fn default() -> Self {
        let (facets, own, zeros) = (Facets::ZERO, OwnContacts::ZERO, [0; LANES]);
        Self { facets, own, numbers: zeros, marks: zeros, present: 0, near: 0, open: 0 }
    }
}

impl<const D: usize> Block<D> {
    /// Takes the facets from `first` on, as the block after `earlier` others. Says whether it is worth
    /// keeping; `None` if a facet is too large.
    #[inline(always)]
    pub fn fill<L: Lanes>(
        &mut self,
        list: &Triangles,
        first: usize,
        body: &Body<'_, D>,
        earlier: usize,
    ) -> Option<bool> {
        L::enter(
            #[inline(always)]
            || {
                let present = first_lanes(list.len() - first);
                let given = Corners::from_fn(
                    #[inline(always)]
                    |corner| list.eight::<L>(first, corner).resized(),
                );
                if self.facets.place(given, body).lt(LONGEST).bits() & present != present {
                    return None;
                }
                let facing =
                    self.own.measure::<L>(body, &self.facets, Vector::ZERO, present, body.margin);
                (self.numbers, self.marks, self.present) =
                    (list.numbers(first), [0; LANES], present);
                let is_kept = earlier < FEW_BLOCKS || self.is_within_slack::<L>(body);
                self.near = Floats::<L>::new(self.own.depth).ge(-body.margin).bits() & facing;
                self.open = self.near;
                Some(is_kept)
            },
        )
    }

    /// Whether any facet may be. Among many, bounds are not worth keeping: each costs a pass over all.
    #[inline(always)]
    fn is_within_slack<L: Lanes>(&mut self, body: &Body<'_, D>) -> bool {
        while let Some(lane) = set_bits(self.own.bounds).next() {
            self.own.tighten::<L>(body, &self.facets, Vector::ZERO, lane, body.slack);
        }
        let neighbour_reach = Floats::<L>::new(self.facets.tolerance) * 4.0 + 2e-4 * body.reach;
        (neighbour_reach + Floats::new(self.own.depth)).lt(-body.slack).bits() | !self.present
            != u8::MAX
    }

    /// One if the body is in front of a facet, and minus one if it is behind.
    #[inline(always)]
    pub fn side(&self, lane: usize) -> f32 {
        f32::from_bits(1.0_f32.to_bits() | u32::from(self.own.backs >> lane) << 31)
    }

    /// The normal of the side of a facet that the body is on.
    #[inline(always)]
    pub fn face(&self, lane: usize) -> Vector<D> {
        self.facets.front.lane(lane) * self.side(lane)
    }

    #[inline(always)]
    pub fn is_sliver(&self, lane: usize) -> bool {
        self.facets.slivers >> lane & 1 == 1
    }
}
