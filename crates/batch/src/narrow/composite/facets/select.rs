//! Accepting contacts, in the order and by the rules of the general filter.

use core::marker::PhantomData;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_scalar::internal::{OPPOSED, PARALLEL};
use collide8_scalar::{Dim, Dimension};

use super::block::Block;
use super::body::Body;
use super::contact::{Contact, Place};
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors, set_bits};
use crate::narrow::composite::limits::{FAR_SIDE, MAX_ACCEPTED, MAX_GHOSTS, RIM_DEPTH, TIE};

/// A contact of the body with its level.
#[derive(Clone, Copy)]
pub struct Accepted<const D: usize> {
    pub contact: Contact<D>,
    /// What the facets that it covers are marked with.
    pub mark: u32,
}

/// A facet whose own contact was not accepted.
#[derive(Clone, Copy)]
pub struct Ghost<const D: usize> {
    pub place: Place,
    /// The point at which a neighbour hides that contact.
    pub witness: Vector<D>,
}

/// The contacts of one body.
pub struct Selection<'s, L: Lanes, const D: usize> {
    pub body: &'s Body<'s, D>,
    pub blocks: &'s mut [Block<D>],
    pub accepted: ArrayVec<Accepted<D>, MAX_ACCEPTED>,
    pub ghosts: ArrayVec<Ghost<D>, MAX_GHOSTS>,
    /// The marks of the accepted contacts, and how many have been given out.
    pub covering: u32,
    marks_used: usize,
    lanes: PhantomData<L>,
}

impl<L: Lanes, const D: usize> Selection<'_, L, D>
where
    Dim<D>: Dimension<D>,
{
    /// `None` if the general filter is needed.
    #[inline(always)]
    pub fn select(&mut self) -> Option<()> {
        L::enter(
            #[inline(always)]
            || {
                let mut is_touching = true;
                loop {
                    let next = self.deepest();
                    if is_touching && next.is_none_or(|(_, depth)| depth < 0.0) {
                        is_touching = false;
                        if self.has_bare_ghosts() {
                            self.accept_corrections()?;
                            self.ghosts.clear();
                            self.reopen();
                            continue;
                        }
                    }
                    let Some((place, depth)) = next else { break };
                    self.judge(self.first_of_ties(place, depth))?;
                }
                self.accept_faces_ahead();
                (!self.may_be_pinched()).then_some(())
            },
        )
    }

    #[inline(always)]
    fn judge(&mut self, place: Place) -> Option<()> {
        let (body, block, lane) = (self.body, &mut self.blocks[place.block()], place.lane());
        if block.own.bounds >> lane & 1 == 1 {
            block.own.tighten::<L>(body, &block.facets, Vector::ZERO, lane, body.margin);
            block.near &= !(u8::from(block.own.depth[lane] < -body.margin) << lane);
            block.open &= block.near;
            return Some(());
        }
        block.open &= !(1 << lane);
        let (normal, depth) = (block.own.normal.lane(lane), block.own.depth[lane]);
        let (is_on_face, known) =
            (block.own.on_faces >> lane & 1 == 1, block.own.witness.lane(lane));
        let mut contact = Contact { place, normal, depth, witness: None };
        if !body.has_back && block.own.backs >> lane & 1 == 1 {
            return None;
        } else if is_on_face && block.is_sliver(lane) {
            return self.ask_scalar(place);
        }
        // Where the cores overlap, the depth of a face is exact.
        if !(is_on_face && depth >= body.radius) {
            let found = if known[0].is_nan() { self.locate(place) } else { Some(known) };
            let Some(witness) = found else { return self.ask_scalar(place) };
            if !is_on_face {
                if !self.can_push(place, normal) || self.rises_at(place, witness, normal) {
                    self.add_ghost(Ghost { place, witness });
                    return Some(());
                } else if depth - body.radius > body.slack && !self.is_at_hand(witness) {
                    return None;
                }
                contact.witness = Some(witness);
            }
        }
        self.accept(&contact);
        Some(())
    }
}

impl<'s, L: Lanes, const D: usize> Selection<'s, L, D> {
    #[inline(always)]
    pub fn new(body: &'s Body<'s, D>, blocks: &'s mut [Block<D>]) -> Self {
        let (accepted, ghosts) = (ArrayVec::new(), ArrayVec::new());
        Self { body, blocks, accepted, ghosts, covering: 0, marks_used: 0, lanes: PhantomData }
    }

    #[inline(always)]
    pub fn block(&self, place: Place) -> &Block<D> {
        &self.blocks[place.block()]
    }

    #[inline(always)]
    pub fn is_covered(&self, place: Place) -> bool {
        self.block(place).marks[place.lane()] & self.covering != 0
    }

    /// The first of the deepest open facets, and its depth.
    #[inline(always)]
    fn deepest(&self) -> Option<(Place, f32)> {
        let (mut best, mut indices) = (Floats::<L>::splat(f32::NEG_INFINITY), Ints::splat(0));
        let mut open = 0;
        for (index, block) in self.blocks.iter().enumerate() {
            let is_deeper = Mask::from_bits(block.open) & Floats::new(block.own.depth).gt(best);
            best = is_deeper.select(Floats::new(block.own.depth), best);
            (indices, open) = (is_deeper.select_ints(index as u32, indices), open | block.open);
        }
        (open != 0).then(
            #[inline(always)]
            || {
                let lane = best.lane_of_greatest();
                (Place::new(indices.lane(lane) as usize, lane), best.lane(lane))
            },
        )
    }

    /// Facets that share an edge often have one contact. This is the one of them with the least number.
    #[inline(always)]
    fn first_of_ties(&self, mut first: Place, depth: f32) -> Place {
        let own = &self.block(first).own;
        if (own.on_faces | own.bounds) >> first.lane() & 1 == 1 {
            return first;
        }
        let floor = if depth >= 0.0 { 0.0 } else { f32::MIN };
        let least = (depth - TIE * self.tolerance(first)).greater(floor);
        for (index, block) in self.blocks.iter().enumerate() {
            for lane in set_bits(Floats::<L>::new(block.own.depth).ge(least).bits() & block.open) {
                if block.numbers[lane] < self.block(first).numbers[first.lane()] {
                    first = Place::new(index, lane);
                }
            }
        }
        first
    }

    /// Once their list is full, only faces are judged.
    #[inline(always)]
    fn add_ghost(&mut self, ghost: Ghost<D>) {
        if self.ghosts.try_push(ghost).is_ok() && self.ghosts.is_full() {
            self.blocks.iter_mut().for_each(|block| block.open &= block.own.on_faces);
        }
    }

    /// Drops the ghosts that are covered. Says whether any are left, or may have been passed over.
    #[inline(always)]
    fn has_bare_ghosts(&mut self) -> bool {
        let (was_full, mut kept) = (self.ghosts.is_full(), 0);
        for index in 0..self.ghosts.len() {
            self.ghosts[kept] = self.ghosts[index];
            kept += usize::from(!self.is_covered(self.ghosts[kept].place));
        }
        self.ghosts.truncate(kept);
        was_full || kept > 0
    }

    /// Opens the facets across a gap that only a contact which was dropped had covered.
    #[inline(always)]
    fn reopen(&mut self) {
        for block in &mut *self.blocks {
            let is_bare = (Ints::<L>::new(block.marks) & self.covering).eq(0).bits();
            let may_be_apart = Floats::<L>::new(block.own.depth).lt(0.0).bits() | block.own.bounds;
            block.open = is_bare & may_be_apart & block.near;
        }
    }

    /// Accepts a contact, and marks the facets that it covers: those that its plane parts from the
    /// body, and those with its normal that are no deeper.
    #[inline(always)]
    pub fn accept(&mut self, contact: &Contact<D>) {
        L::enter(
            #[inline(always)]
            move || {
                if self.marks_used == MAX_ACCEPTED {
                    return self.blocks.iter_mut().for_each(|block| block.open = 0);
                }
                let &Contact { place, normal, depth, .. } = contact;
                let (mark, normal) = (1 << self.marks_used, Vectors::<L, D>::splat(normal.0));
                (self.covering, self.marks_used) = (self.covering | mark, self.marks_used + 1);
                self.accepted.push(Accepted { contact: *contact, mark });
                let height = self.block(place).facets.load().height(normal).lane(place.lane());
                for (index, block) in self.blocks.iter_mut().enumerate() {
                    let tolerance = Floats::new(block.facets.tolerance);
                    let is_under = block.facets.load().height(normal).le(tolerance + height);
                    let is_like = block.own.normal.load().dot(normal).ge(PARALLEL as f32)
                        & Floats::new(block.own.depth).le(tolerance + depth);
                    let own = u8::from(index == place.block()) << place.lane();
                    let covered = (is_under | is_like).bits() & block.near | own;
                    let marked = Ints::<L>::splat(mark).only(Mask::from_bits(covered));
                    block.marks = (marked | Ints::new(block.marks)).to_array();
                    block.open &= !covered;
                }
            },
        );
    }

    /// Whether a facet may be just beyond the far side of the body from a shallow contact.
    #[inline(always)]
    fn may_be_pinched(&self) -> bool {
        let (body, mut beyond) = (self.body, 0);
        for &Accepted { contact: Contact { normal, depth, .. }, .. } in &self.accepted {
            if !(0.0..RIM_DEPTH * body.reach).contains(&depth) {
                continue;
            }
            for block in &*self.blocks {
                let height = block.facets.load::<L>().height(Vectors::splat((-normal).0));
                let cosine = block.own.normal.load().dot(Vectors::splat(normal.0));
                let is_near = Floats::new(block.own.depth).ge(-FAR_SIDE * body.reach)
                    & cosine.lt(0.5 * OPPOSED as f32);
                beyond |= (is_near & height.le(-body.center.dot(normal))).bits() & block.present;
            }
        }
        beyond != 0
    }

    /// A facet across a gap whose nearest point is in an inner corner can only be reached over its face.
    #[inline(always)]
    fn accept_faces_ahead(&mut self) {
        for index in 0..self.ghosts.len() {
            let Ghost { place, witness } = self.ghosts[index];
            let contact = self.on_face(place);
            let is_ahead = (-self.body.margin..0.0).contains(&contact.depth)
                & !self.block(place).is_sliver(place.lane())
                & !self.is_covered(place);
            if is_ahead
                && !self.is_nearer_than_all(&contact)
                && self.rises_at(place, witness, contact.normal)
            {
                self.accept(&contact);
            }
        }
    }

    /// A plane that is nearer than the level itself runs through open space there.
    #[inline(always)]
    fn is_nearer_than_all(&self, contact: &Contact<D>) -> bool {
        let nearest = self.accepted.iter().map(|it| it.contact.depth).reduce(f32::greater);
        nearest.is_some_and(|nearest| contact.depth > nearest + self.tolerance(contact.place))
    }
}
