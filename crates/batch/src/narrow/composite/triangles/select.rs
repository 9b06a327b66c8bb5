//! Accepting contacts, in the order and by the rules of the general filter.

use core::marker::PhantomData;

use arrayvec::ArrayVec;
use collide8_scalar::internal::PARALLEL;

use super::Point;
use super::block::Block;
use super::body::Body;
use super::contact::Contact;
use super::footprint::Footprint;
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors};
use crate::narrow::composite::limits::{MAX_ACCEPTED, MAX_GHOSTS};

/// A triangle's block and lane.
#[derive(Clone, Copy)]
pub struct Place(u32);

impl Place {
    #[inline(always)]
    pub fn new(block: usize, lane: usize) -> Self {
        Self((block * LANES + lane) as u32)
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// A contact of the body with its level.
#[derive(Clone, Copy)]
pub struct Accepted {
    pub place: Place,
    pub contact: Contact,
    /// What the triangles that it covers are marked with.
    pub mark: u32,
}

/// A triangle whose own contact was not accepted.
#[derive(Clone, Copy)]
pub struct Ghost {
    pub place: Place,
    /// The point at which a neighbour hides that contact.
    pub witness: Point,
}

/// The contacts of one body.
pub struct Selection<'s, L: Lanes> {
    pub body: &'s Body<'s>,
    pub blocks: &'s mut [Block],
    pub accepted: ArrayVec<Accepted, MAX_ACCEPTED>,
    pub ghosts: ArrayVec<Ghost, MAX_GHOSTS>,
    pub footprint: Footprint,
    /// The marks of the accepted contacts, and how many have been given out.
    pub covering: u32,
    marks_used: usize,
    lanes: PhantomData<L>,
}

impl<'s, L: Lanes> Selection<'s, L> {
    #[inline(always)]
    pub fn new(body: &'s Body<'s>, blocks: &'s mut [Block]) -> Self {
        Self {
            body,
            blocks,
            accepted: ArrayVec::new(),
            ghosts: ArrayVec::new(),
            footprint: Footprint::none(),
            covering: 0,
            marks_used: 0,
            lanes: PhantomData,
        }
    }

    /// `None` if the general filter is needed.
    pub fn select(&mut self) -> Option<()> {
        let was_full = self.accept_admissible(0.0)?;
        if was_full || !self.ghosts.is_empty() {
            self.accept_corrections()?;
            self.ghosts.clear();
            self.reopen();
        }
        self.accept_admissible(f32::NEG_INFINITY)?;
        self.accept_faces_ahead();
        Some(())
    }

    #[inline(always)]
    pub fn block(&self, place: Place) -> &Block {
        &self.blocks[place.block()]
    }

    #[inline(always)]
    pub fn is_covered(&self, place: Place) -> bool {
        self.block(place).marks[place.lane()] & self.covering != 0
    }

    /// Judges the open triangles that are at least this deep, and lists the ghosts that nothing covers.
    /// Returns whether their list filled up.
    fn accept_admissible(&mut self, least_depth: f32) -> Option<bool> {
        while let Some(place) = self.deepest(least_depth) {
            self.judge(place)?;
        }
        if self.ghosts.is_empty() {
            return Some(false);
        }
        let (blocks, covering, was_full) = (&*self.blocks, self.covering, self.ghosts.is_full());
        self.ghosts
            .retain(|ghost| blocks[ghost.place.block()].marks[ghost.place.lane()] & covering == 0);
        Some(was_full)
    }

    /// Opens the triangles across a gap that only a contact which was dropped had covered.
    fn reopen(&mut self) {
        let covering = self.covering;
        L::enter(
            #[inline(always)]
            || {
                for block in &mut *self.blocks {
                    let is_bare = (Ints::<L>::new(block.marks) & covering).eq(0);
                    block.open = (is_bare & Floats::new(block.depth).lt(0.0)).bits() & block.near;
                }
            },
        );
    }

    /// The first of the deepest open triangles.
    #[inline(always)]
    fn deepest(&self, least_depth: f32) -> Option<Place> {
        L::enter(
            #[inline(always)]
            || {
                let (mut best, mut indices) =
                    (Floats::<L>::splat(f32::NEG_INFINITY), Ints::splat(0));
                let mut has_any = false;
                for (index, block) in self.blocks.iter().enumerate().filter(|it| it.1.open != 0) {
                    let is_deeper = Mask::from_bits(block.open) & Floats::new(block.depth).gt(best);
                    best = is_deeper.select(Floats::new(block.depth), best);
                    (indices, has_any) = (is_deeper.select_ints(index as u32, indices), true);
                }
                if !has_any {
                    return None;
                }
                let lane = best.lane_of_greatest();
                (best.lane(lane) >= least_depth)
                    .then(|| Place::new(indices.lane(lane) as usize, lane))
            },
        )
    }

    fn judge(&mut self, place: Place) -> Option<()> {
        let (block, lane) = (&mut self.blocks[place.block()], place.lane());
        block.open &= !(1 << lane);
        let (normal, depth) = (block.normal.lane(lane), block.depth[lane]);
        let (is_on_face, is_sliver) =
            (block.on_faces >> lane & 1 == 1, block.slivers >> lane & 1 == 1);
        let on_face = Contact { normal, depth, witness: None };
        if !self.body.has_back && block.backs >> lane & 1 == 1 {
            return None;
        } else if is_on_face && is_sliver {
            return self.refine(place);
        } else if is_on_face && (depth >= self.body.radius || !block.witness.lane(lane)[0].is_nan())
        {
            // The depth is exact, as the cores overlap or their nearest points are known.
            self.accept(place, on_face);
            return Some(());
        }
        let Some(witness) = self.locate(place) else { return self.refine(place) };
        if is_on_face {
            self.accept(place, on_face);
        } else if self.can_push(place, normal) && !self.rises_at(place, witness.0, normal) {
            self.is_at_hand(witness.0, depth).then_some(())?;
            self.accept(place, Contact { witness: Some(witness), ..on_face });
        } else if self.ghosts.try_push(Ghost { place, witness: witness.0 }).is_ok()
            && self.ghosts.is_full()
        {
            self.blocks.iter_mut().for_each(|block| block.open &= block.on_faces);
        }
        Some(())
    }

    /// Accepts a contact, and marks the triangles that it covers: those that its plane parts from the
    /// body, and those with its normal that are no deeper.
    pub fn accept(&mut self, place: Place, contact: Contact) {
        if self.marks_used == MAX_ACCEPTED {
            return self.blocks.iter_mut().for_each(|block| block.open = 0);
        }
        let Contact { normal, depth, .. } = contact;
        let (mark, height) = (1 << self.marks_used, self.height(place, normal));
        (self.covering, self.marks_used) = (self.covering | mark, self.marks_used + 1);
        self.accepted.push(Accepted { place, contact, mark });
        L::enter(
            #[inline(always)]
            || {
                let normal = Vectors::<L, 3>::splat(normal.0);
                for block in &mut *self.blocks {
                    let facets = block.facets::<L>();
                    let is_parallel = block.normal.load().dot(normal).ge(PARALLEL as f32);
                    let is_under = facets.height(normal).le(facets.tolerance + height);
                    let is_covered = Floats::new(block.depth).le(facets.tolerance + depth)
                        & (is_parallel | is_under)
                        & Mask::from_bits(block.near);
                    block.marks =
                        (Ints::new(block.marks) | Ints::splat(mark).only(is_covered)).to_array();
                    block.open &= !is_covered.bits();
                }
            },
        );
        self.blocks[place.block()].marks[place.lane()] |= mark;
    }

    /// A triangle across a gap whose nearest point is in an inner corner can only be reached over its face.
    fn accept_faces_ahead(&mut self) {
        for index in 0..self.ghosts.len() {
            let Ghost { place, witness } = self.ghosts[index];
            let (block, lane) = (self.block(place), place.lane());
            let (face, depth) = (block.face(lane), block.face_depth[lane]);
            let is_ahead =
                (-self.body.margin..0.0).contains(&depth) && block.slivers >> lane & 1 == 0;
            if is_ahead && !self.is_covered(place) && self.rises_at(place, witness, face) {
                self.accept(place, self.on_face(place));
            }
        }
    }
}
