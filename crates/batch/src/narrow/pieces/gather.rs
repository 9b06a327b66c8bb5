//! Finding the pairs of pieces that are worth a convex query.

use core::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;
use collide8_geometry::internal::{Real, Vector};
use collide8_geometry::{DistanceOptions, PairCache};
use collide8_scalar::internal::Piece;
use collide8_scalar::{Dim, Dimension};

use super::sieve::Sieve;
use super::trees::{Goal, Trees};
use crate::lanes::{LANES, Lanes, set_bits};

/// The most candidates that are held before they are answered.
pub const MAX_CANDIDATES: usize = 64;

/// A pair of pieces.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// The number of the smaller shape's piece, and of the larger one's.
    pub pieces: [u32; 2],
    /// The fraction before which they do not touch.
    earliest: f32,
}

pub type Candidates = ArrayVec<Candidate, MAX_CANDIDATES>;

/// Answers candidates that fill their list, and gives the limit from then on, unless it is over.
pub type Spill<'s> = dyn FnMut(&[Candidate]) -> Option<f32> + 's;

/// One search for candidates.
pub struct Gather<'g, 's, 'a, L, const D: usize> {
    pub trees: &'g Trees<'a, L, D>,
    pub goal: Goal<D>,
    pub limit: f32,
    pub found: &'g mut Candidates,
    pub spill: &'g mut Spill<'s>,
}

impl<L: Lanes, const D: usize> Gather<'_, '_, '_, L, D>
where
    Dim<D>: Dimension<D>,
{
    /// Leaves in `found` the candidates that were not spilled. `whole` is the smaller shape, if it
    /// is convex.
    pub fn run(mut self, whole: Option<&Piece<'_, D>>) {
        let (trees, goal) = (self.trees, self.goal);
        let (smaller, bodies) = (trees.scene.smaller, &trees.scene.bodies);
        let _ = match whole {
            Some(piece) => self.against(0, piece),
            None => {
                let extent = |axis| bodies[1 - smaller].extent(axis);
                trees.search(smaller, (extent, 0.0), (&goal, self.limit), &mut |index| {
                    if let Some(piece) = bodies[smaller].piece(index) {
                        self.against(index, &piece)?;
                    }
                    Continue(self.limit)
                })
            }
        };
        self.tidy();
    }

    /// Finds the pieces of the larger shape for one of the smaller.
    fn against(&mut self, own: u32, piece: &Piece<'_, D>) -> ControlFlow<()> {
        let (trees, goal, side) = (self.trees, self.goal, 1 - self.trees.scene.smaller);
        let body = &trees.scene.bodies[side];
        let velocity = match goal {
            Goal::Along { translation, .. } => trees.seen_from(side, translation),
            _ => Vector::ZERO,
        };
        let (mut waiting, mut sieve) = (ArrayVec::<u32, LANES>::new(), None);
        let mut empty = |this: &mut Self, waiting: &mut ArrayVec<u32, LANES>| {
            let has_triangles = D == 3 && body.sides().is_some();
            let sieve = has_triangles
                .then(|| &*sieve.get_or_insert_with(|| Sieve::new(body, piece, velocity)));
            let flow = this.admit(own, waiting, sieve);
            waiting.clear();
            flow
        };
        let (mut is_first, frame) = (true, piece.frame());
        let extent = |axis| piece.extent_in(&frame, axis);
        trees.search(side, (extent, 0.0), (&goal, self.limit), &mut |index| {
            if let Goal::Nearest(options) = goal
                && core::mem::take(&mut is_first)
            {
                self.bound_by(piece, index, &options);
            }
            waiting.push(index);
            if waiting.is_full() {
                empty(self, &mut waiting)?;
            }
            Continue(self.limit)
        })?;
        if waiting.is_empty() { Continue(()) } else { empty(self, &mut waiting) }
    }

    /// Lowers the limit to the gap of two pieces, so that a search for the nearest need not wait
    /// for lanes to fill.
    fn bound_by(&mut self, piece: &Piece<'_, D>, index: u32, options: &DistanceOptions) {
        let scene = &self.trees.scene;
        let Some(other) = scene.bodies[1 - scene.smaller].piece(index) else { return };
        let ([a, b], cache) = ([piece.form.shape(), other.form.shape()], &mut PairCache::default());
        if let Ok(Some(gap)) =
            collide8_scalar::distance_with(a, &piece.pose, b, &other.pose, options, cache)
        {
            self.limit = (gap.distance() + scene.noise([piece, &other]) as f32).lesser(self.limit);
        }
    }

    /// Keeps those of up to eight pieces that pass the sieve.
    fn admit(&mut self, own: u32, pieces: &[u32], sieve: Option<&Sieve>) -> ControlFlow<()> {
        let (mut kept, mut earliest) = (((1u32 << pieces.len()) - 1) as u8, [0.0; LANES]);
        let scene = &self.trees.scene;
        if let (Some(sieve), Some(surface)) = (sieve, scene.bodies[1 - scene.smaller].large()) {
            let (margin, last, stops) = match self.goal {
                Goal::Along { stops, .. } => (0.0, self.limit, stops),
                _ => (self.limit, 0.0, false),
            };
            let sifted = sieve.sift::<L, D>(surface, pieces, margin, last);
            (kept, earliest) = (sifted.kept, sifted.earliest);
            if stops {
                self.limit = sifted.latest.lesser(self.limit);
            }
        }
        for lane in set_bits(kept) {
            if self.found.is_full() {
                self.tidy();
                let limit = (self.spill)(self.found);
                self.found.clear();
                let Some(limit) = limit else { return Break(()) };
                self.limit = limit.lesser(self.limit);
            }
            self.found
                .push(Candidate { pieces: [own, pieces[lane]], earliest: earliest[lane % LANES] });
        }
        Continue(())
    }

    /// Drops the candidates that the limit has overtaken, and puts the rest in the order in which
    /// the scalar crate meets them.
    fn tidy(&mut self) {
        self.found.retain(|candidate| candidate.earliest <= self.limit);
        self.found.sort_unstable_by_key(|candidate| candidate.pieces);
    }
}
