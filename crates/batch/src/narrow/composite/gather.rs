//! Finding the pairs of pieces that are worth a convex query.

use core::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector, resized};
use collide8_geometry::internal::shapes::LocalPiece;
use collide8_geometry::{DistanceOptions, PairCache};
use collide8_scalar::internal::Piece;
use collide8_scalar::{Dim, Dimension};

use super::cull::Cull;
use super::trees::{Goal, Trees};
use crate::lanes::{LANES, set_bits};
use crate::midphase::Triangles;

/// The most candidates that are held before they are answered.
pub const MAX_CANDIDATES: usize = 32;

/// A pair of pieces.
#[derive(Clone, Copy)]
pub struct Candidate<const D: usize> {
    /// The number of the smaller shape's piece, and of the larger one's.
    pub pieces: [u32; 2],
    /// The corners of the latter if it is a triangle, which are then not looked up again.
    pub corners: Option<[[f32; D]; 3]>,
    /// The fraction before which they do not touch.
    earliest: f32,
}

pub type Candidates<const D: usize> = ArrayVec<Candidate<D>, MAX_CANDIDATES>;

/// Answers candidates that fill their list, and gives the limit from then on, unless it is over.
pub type Spill<'s, const D: usize> = dyn FnMut(&[Candidate<D>]) -> Option<f32> + 's;

/// One search for candidates.
pub struct Gather<'g, 's, 'a, const D: usize> {
    pub trees: &'g Trees<'a, D>,
    pub goal: Goal<D>,
    pub limit: f32,
    pub found: &'g mut Candidates<D>,
    pub spill: &'g mut Spill<'s, D>,
}

impl<const D: usize> Gather<'_, '_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Leaves in `found` the candidates that were not spilled. `whole` is the smaller shape, if it
    /// is convex. `untested` is scratch.
    pub fn run(mut self, whole: Option<&Piece<'_, D>>, untested: &mut Triangles) {
        let (trees, goal) = (self.trees, self.goal);
        let (smaller, bodies) = (trees.scene.smaller, &trees.scene.shapes);
        let velocity = match goal {
            Goal::Along { translation, .. } => trees.seen_from(1 - smaller, translation),
            _ => Vector::ZERO,
        };
        let cull_of = |piece: &Piece<'_, D>| Cull::new(&bodies[1 - smaller], piece, velocity);
        let _ = match whole {
            Some(piece) => self.against(0, piece, &cull_of(piece), untested),
            None => {
                let extent = |axis| bodies[1 - smaller].extent(axis);
                trees.search(smaller, (extent, 0.0), (&goal, self.limit), &mut |index| {
                    if let Some(piece) = bodies[smaller].piece(index) {
                        self.against(index, &piece, &cull_of(&piece), untested)?;
                    }
                    Continue(self.limit)
                })
            }
        };
        self.prune_and_sort();
    }

    /// Finds the pieces of the larger shape for one of the smaller.
    fn against(
        &mut self,
        own: u32,
        piece: &Piece<'_, D>,
        cull: &Cull,
        untested: &mut Triangles,
    ) -> ControlFlow<()> {
        let (trees, goal, side) = (self.trees, self.goal, 1 - self.trees.scene.smaller);
        let Some(tree) = trees.shapes[side].prepared() else {
            return self.keep([own, 0], None, 0.0);
        };
        let surface = Some(tree.view()).filter(|large| D == 3 && large.sides().is_some());
        untested.clear();
        if let Goal::Within = goal {
            let region = cull.bounds(self.limit);
            if surface.is_none() {
                return tree
                    .pieces_in(trees.set, &region, |index| self.keep([own, index], None, 0.0));
            }
            tree.triangles_in(trees.set, &region, untested, &mut |full| {
                self.admit(own, full, cull)
            })?;
            return self.admit(own, untested, cull);
        }

        let (mut is_first, frame) = (true, piece.frame());
        let extent = |axis| piece.extent_in(&frame, axis);
        trees.search(side, (extent, 0.0), (&goal, self.limit), &mut |index| {
            if let Goal::Nearest(options) = goal
                && core::mem::take(&mut is_first)
            {
                self.bound_by(piece, index, &options);
            }
            match surface.and_then(|surface| surface.piece(index)) {
                Some(LocalPiece::Facet(corners)) => {
                    untested.push(index, corners.map(resized));
                }
                _ => self.keep([own, index], None, 0.0)?,
            }
            // Culling may lower the limit, so it does not wait for more than fill the lanes.
            if untested.len() == LANES {
                self.admit(own, untested, cull)?;
            }
            Continue(self.limit)
        })?;
        self.admit(own, untested, cull)
    }

    /// Lowers the limit to the gap of two pieces, so that a search for the nearest need not wait
    /// for lanes to fill.
    fn bound_by(&mut self, piece: &Piece<'_, D>, index: u32, options: &DistanceOptions) {
        let scene = &self.trees.scene;
        let Some(other) = scene.shapes[1 - scene.smaller].piece(index) else { return };
        let ([a, b], cache) = ([piece.form.shape(), other.form.shape()], &mut PairCache::default());
        if let Ok(Some(gap)) =
            collide8_scalar::distance_with(a, &piece.pose, b, &other.pose, options, cache)
        {
            self.limit =
                (gap.distance() + scene.tolerance([piece, &other]) as f32).lesser(self.limit);
        }
    }

    /// Keeps the triangles that pass the cull, and empties their list.
    fn admit(&mut self, own: u32, untested: &mut Triangles, cull: &Cull) -> ControlFlow<()> {
        for first in (0..untested.len()).step_by(LANES) {
            let (margin, last, stops) = match self.goal {
                Goal::Along { stops, .. } => (0.0, self.limit, stops),
                _ => (self.limit, 0.0, false),
            };
            let culled = cull.test(self.trees.set, untested, first, margin, last);
            if stops {
                self.limit = culled.latest.lesser(self.limit);
            }
            for lane in set_bits(culled.kept) {
                let (index, corners) = untested.get(first + lane);
                self.keep([own, index], Some(corners), culled.earliest[lane % LANES])?;
            }
        }
        untested.clear();
        Continue(())
    }

    #[inline]
    fn keep(
        &mut self,
        pieces: [u32; 2],
        corners: Option<[[f32; D]; 3]>,
        earliest: f32,
    ) -> ControlFlow<()> {
        if self.found.is_full() {
            self.prune_and_sort();
            let limit = (self.spill)(self.found);
            self.found.clear();
            let Some(limit) = limit else { return Break(()) };
            self.limit = limit.lesser(self.limit);
        }
        self.found.push(Candidate { pieces, corners, earliest });
        Continue(())
    }

    /// Drops the candidates that the limit has overtaken, and puts the rest in the order in which
    /// the scalar crate meets them.
    fn prune_and_sort(&mut self) {
        self.found.retain(|candidate| candidate.earliest <= self.limit);
        self.found.sort_unstable_by_key(|candidate| candidate.pieces);
    }
}
