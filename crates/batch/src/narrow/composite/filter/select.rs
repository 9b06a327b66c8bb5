//! From the contacts of all pieces to those of the body with its level. It accepts
//!
//! 1. the admissible contacts that touch, deepest first;
//! 2. the corrections of the ghosts that touch, shallowest first;
//! 3. the way over the rim of a gap, in place of contacts that pinch the body;
//! 4. the contacts across a gap, nearest first.
//!
//! A normal is admissible on the level's Gauss map unless a piece that holds the contact's point rises
//! above it along that normal. Each accepted contact marks the candidates that it covers, and those
//! are skipped. On flat ground the first covers them all.

use alloc::vec::Vec;
use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Wide;
use collide8_scalar::internal::{Contact, PiecePair, neighbour_reach};
use collide8_scalar::{Dim, Dimension};

use super::candidates::{Candidate, Candidates, JUDGED, Solids};
use super::level::{Level, can_push, height_to_beat};
use super::scratch::{Found, Pieces};
use crate::lanes::LANES;
use crate::narrow::composite::limits::{MAX_ACCEPTED, MAX_GHOSTS};
use crate::narrow::query::Answer;

/// Up to this many candidates are quicker to look through than a tree.
const FEW: usize = 8 * LANES;

/// A contact of the body with its level.
#[derive(Clone, Copy)]
pub struct Accepted<const D: usize> {
    /// The index of its candidate.
    pub index: usize,
    pub contact: Contact<D>,
    /// What the candidates that it covers are marked with.
    pub mark: u32,
}

/// The contacts of one body.
pub struct Selection<'s, 'a, const D: usize> {
    pub level: &'s Level<'a, D>,
    pub pieces: &'s Pieces<'a, D>,
    pub candidates: &'s mut Candidates<D>,
    pub points: &'s mut Vec<Found<D>>,
    pub margin: f64,
    pub accepted: ArrayVec<Accepted<D>, MAX_ACCEPTED>,
    /// In the end, the ghosts across a gap that nothing covers.
    pub ghosts: ArrayVec<usize, MAX_GHOSTS>,
    /// The marks of the accepted contacts.
    pub(super) covering: u32,
    /// How many marks have been given out.
    marks_used: usize,
    has_solids: bool,
}

impl<'s, 'a, const D: usize> Selection<'s, 'a, D>
where
    Dim<D>: Dimension<D>,
{
    #[inline(always)]
    pub fn new(
        level: &'s Level<'a, D>,
        pieces: &'s Pieces<'a, D>,
        candidates: &'s mut Candidates<D>,
        points: &'s mut Vec<Found<D>>,
        margin: f32,
    ) -> Self {
        Self {
            level,
            pieces,
            candidates,
            points,
            margin: margin.into(),
            accepted: ArrayVec::new(),
            ghosts: ArrayVec::new(),
            covering: 0,
            marks_used: 0,
            has_solids: level.trees.scene.body().composite().is_some(),
        }
    }

    /// Accepts the contacts among the queued pairs at `places`.
    pub fn select(&mut self, places: Range<usize>) -> Answer<()> {
        self.list_candidates(places)?;
        let Some(deepest) = self.next() else {
            return Ok(());
        };
        let (mut next, was_full) = self.accept_admissible(Some(deepest), 0.0);
        if was_full || !self.ghosts.is_empty() {
            self.accept_corrections();
            if self.accepted.is_empty() {
                self.accept_way_out(deepest);
            }
            self.ghosts.clear();
            self.close_touching();
            next = self.next();
        }
        if (0..self.accepted.len()).any(|number| self.may_pinch(number) && self.accept_rim(number))
        {
            self.close_touching();
            next = self.next();
        }
        self.accept_admissible(next, f64::NEG_INFINITY);
        self.accept_faces_ahead();
        Ok(())
    }

    /// The pieces of a candidate.
    #[inline]
    pub fn pair(&self, index: usize) -> PiecePair<'a, D> {
        self.pieces.pair(self.candidates.list[index].place)
    }

    fn list_candidates(&mut self, places: Range<usize>) -> Answer<()> {
        self.candidates.clear();
        for place in places {
            let scene = &self.pieces.member(place).1.scene;
            let answer =
                self.pieces.answers[place].as_ref().map_err(|&error| scene.blame(error))?;
            let manifold = answer.as_ref().filter(|it| f64::from(it.separation()) <= self.margin);
            let is_exit = self.pieces.pairs[place].is_exit;
            if manifold.is_none() && !is_exit {
                continue;
            }
            let pair = self.pieces.pair(place);
            let own = manifold.filter(|_| !is_exit).map(|it| pair.deepest(it));
            let own = own.map_or_else(|| pair.on_exit(), |own| pair.tied_face(&own).unwrap_or(own));
            let is_on_face = pair.level.has_face_normal(own.normal);
            self.has_solids |= !pair.level.is_facet();
            self.candidates
                .push(Candidate { place, own, tolerance: pair.tolerance, is_on_face }, &pair.level);
        }
        Ok(())
    }

    /// The deepest candidate that is still open.
    fn next(&self) -> Option<usize> {
        let (set, marks) = (self.level.trees.set, self.covering | JUDGED);
        let has_room = self.marks_used < MAX_ACCEPTED;
        let (list, must_be_on_face) = (&self.candidates.list, self.ghosts.is_full());
        let deepest = self.candidates.deepest(set, marks, must_be_on_face).filter(|_| has_room)?;
        if list.len() == 1 {
            return Some(deepest);
        }
        let least = self.pair(deepest).least_tying_depth(list[deepest].own.depth);
        let ties = |&index: &usize| {
            list[index].own.depth >= least
                && self.candidates.marks(index) & marks == 0
                && (list[index].is_on_face || !must_be_on_face)
        };
        let numbers = |&index: &usize| {
            let place = list[index].place;
            [self.pieces.level(place), self.pieces.body(place)].map(|piece| piece.part.piece())
        };
        (0..list.len()).filter(ties).min_by_key(numbers)
    }

    pub fn is_covered(&self, index: usize) -> bool {
        self.candidates.marks(index) & self.covering != 0
    }

    /// Returns the contact's mark.
    pub(super) fn accept(&mut self, index: usize, contact: Contact<D>) -> u32 {
        self.accept_beside(index, contact, true)
    }

    /// The same for a contact that need not cover its candidate.
    pub(super) fn accept_beside(&mut self, index: usize, contact: Contact<D>, covers: bool) -> u32 {
        if self.marks_used == MAX_ACCEPTED {
            return 0;
        }
        let (mark, pieces, normal) = (1 << self.marks_used, self.pieces, contact.normal);
        (self.covering, self.marks_used) = (self.covering | mark, self.marks_used + 1);
        self.accepted.push(Accepted { index, contact, mark });
        self.candidates.mark(index, if covers { mark } else { 0 });
        if self.candidates.list.len() == 1 {
            return mark;
        }

        let (list, set) = (core::mem::take(&mut self.candidates.list), self.level.trees.set);
        let own_body = pieces.body(list[index].place);
        let mut last = (own_body.part, own_body.extent(-normal));
        let (reach_of_body, mut reach) = (last.1 as f32, |index: usize| {
            let (level, body) = (pieces.level(list[index].place), pieces.body(list[index].place));
            if body.part != last.0 {
                last = (body.part, body.extent(-normal));
            }
            (last.1 + if level.is_facet() { 0.0 } else { level.extent(normal) }) as f32
        });
        let solids =
            if self.has_solids { Solids::Each(&mut reach) } else { Solids::Body(reach_of_body) };
        self.candidates.cover(set, &contact, mark, solids);
        self.candidates.list = list;
        mark
    }

    /// Goes through the open candidates from `next` on that are at least this deep, and lists the
    /// ghosts among them that nothing covers. Returns the candidate after those, and whether the
    /// list filled up.
    fn accept_admissible(
        &mut self,
        mut next: Option<usize>,
        least_depth: f64,
    ) -> (Option<usize>, bool) {
        while let Some(index) =
            next.filter(|&index| self.candidates.list[index].own.depth >= least_depth)
        {
            self.candidates.mark(index, JUDGED);
            if self.is_admissible(index) {
                self.accept(index, self.candidates.list[index].own);
            } else if !self.ghosts.is_full() {
                self.ghosts.push(index);
            }
            next = self.next();
        }
        let (candidates, covering) = (&*self.candidates, self.covering);
        let was_full = self.ghosts.is_full();
        self.ghosts.retain(|&mut index| candidates.marks(index) & covering == 0);
        (next, was_full)
    }

    /// Those that touch get one chance, even if there was no time for them or their cover was dropped.
    fn close_touching(&mut self) {
        for index in 0..self.candidates.list.len() {
            if self.candidates.list[index].own.depth >= 0.0 {
                self.candidates.mark(index, JUDGED);
            }
        }
    }

    fn is_admissible(&self, index: usize) -> bool {
        let Candidate { place, own: Contact { normal, depth, witness, .. }, is_on_face, .. } =
            self.candidates.list[index];
        let scene = &self.pieces.member(place).1.scene;
        can_push(scene, self.pieces.level(place), normal)
            && (is_on_face || !self.rises_at(index, normal))
            && (scene.body().composite().is_none()
                || !self.level.body_hides(&self.pair(index), || witness - normal * depth, -normal))
    }

    /// Whether a piece of the level holds the witness of a candidate, and rises above it along `normal`.
    pub(super) fn rises_at(&self, index: usize, normal: Wide<D>) -> bool {
        let (Candidate { place, own, tolerance, .. }, list) =
            (self.candidates.list[index], &self.candidates.list);
        let (level, body) = (self.pieces.level(place), self.pieces.body(place));
        if list.len() <= FEW {
            let (height, reach) = (
                height_to_beat(level, own.witness, normal, tolerance),
                neighbour_reach(body, tolerance),
            );
            let rises = |other: usize, is_held: bool| {
                let piece = self.pieces.level(list[other].place);
                other != index
                    && piece.extent(normal) > height
                    && (is_held || piece.holds(own.witness, reach))
            };
            let blocks = 0..list.len().div_ceil(LANES);
            if self
                .candidates
                .find_near(self.level.trees.set, own.witness, reach as f32, blocks, rises)
                .is_some()
            {
                return true;
            }
            // Unless the cores overlap, the witness is the nearest point to the body, so that any
            // piece which holds it is a candidate too.
            let sees_all = !self.pieces.member(place).1.scene.level().is_one_sided();
            if own.depth < body.radius && self.margin + own.depth > 2.0 * reach && sees_all {
                return false;
            }
        }
        self.level.rising(&self.pair(index), own.witness, normal).is_some()
    }
}
