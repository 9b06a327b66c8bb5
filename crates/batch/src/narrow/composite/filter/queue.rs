//! Taking the pieces near many bodies through the convex lanes together.

use alloc::borrow::Cow;
use core::ops::ControlFlow::Continue;
use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::require;
use collide8_geometry::internal::shapes::LocalPiece;
use collide8_geometry::{Pose, QueryError};
use collide8_scalar::internal::Piece;
use collide8_scalar::{Dim, Dimension};

use super::level::Level;
use super::scratch::{Loaded, Pieces, Queued, Scratch};
use super::select::Selection;
use crate::lanes::{InstructionSet, LANES, set_bits};
use crate::midphase::Triangles;
use crate::narrow::composite::cull::Cull;
use crate::narrow::composite::trees::{Goal, MAX_PAIRS, Trees, shape_of_form};
use crate::narrow::convex::answer_convex;
use crate::narrow::pairs::{PairSource, Placed};
use crate::narrow::queries::Manifolds;
use crate::narrow::query::Answer;

/// The most bodies whose pieces wait for the lanes.
const MAX_WAITING: usize = 32;

/// Levels with their bodies, each with a position and a margin.
pub type Requests<'r, 'a, const D: usize> =
    dyn Iterator<Item = (usize, Answer<Level<'a, D>>, f32)> + 'r;

/// Takes a position, and the contacts of the body there.
pub type Report<'r, 'a, const D: usize> = dyn FnMut(usize, Answer<&mut Selection<'_, 'a, D>>) + 'r;

/// A body whose pairs of pieces are queued.
struct Waiting<'a, const D: usize> {
    position: usize,
    level: Answer<Level<'a, D>>,
    margin: f32,
    places: Range<usize>,
}

/// Finds the contacts of each body with its level, and reports them in order. Lanes take one margin,
/// `widest`, and each body drops what is beyond its own.
#[inline(never)]
pub fn for_each_selection<'a, const D: usize>(
    set: InstructionSet,
    widest: f32,
    requests: &mut Requests<'_, 'a, D>,
    report: &mut Report<'_, 'a, D>,
) where
    Dim<D>: Dimension<D>,
{
    let mut queue = Queue::new(set, widest);
    for (position, level, margin) in requests {
        queue.push(position, level, margin, report);
    }
    queue.settle(report);
}

/// Bodies that wait until their pieces fill the lanes.
pub struct Queue<'a, const D: usize> {
    set: InstructionSet,
    widest: f32,
    pub scratch: Scratch<'a, D>,
    pub triangles: Triangles,
    waiting: ArrayVec<Waiting<'a, D>, MAX_WAITING>,
}

impl<'a, const D: usize> Queue<'a, D>
where
    Dim<D>: Dimension<D>,
{
    #[inline(always)]
    pub fn new(set: InstructionSet, widest: f32) -> Self {
        Self {
            set,
            widest,
            scratch: Scratch::take(),
            triangles: Triangles::new(),
            waiting: ArrayVec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Adds a body, and settles if enough are waiting.
    #[inline(never)]
    pub fn push(
        &mut self,
        position: usize,
        mut level: Answer<Level<'a, D>>,
        margin: f32,
        report: &mut Report<'_, 'a, D>,
    ) {
        let (first, pieces) = (self.scratch.pieces.pairs.len(), &mut self.scratch.pieces);
        if let Ok(valid) = &level
            && let Err(error) = pieces.gather(valid, margin, &mut self.triangles)
        {
            level = Err(error);
        }
        self.waiting.push(Waiting { position, level, margin, places: first..pieces.pairs.len() });
        if self.waiting.is_full() || pieces.pairs.len() >= 3 * MAX_PAIRS / 4 {
            self.settle(report);
        }
    }

    /// Answers and reports the bodies that wait.
    #[inline(never)]
    pub fn settle(&mut self, report: &mut Report<'_, 'a, D>) {
        let Scratch { pieces, candidates, points, .. } = &mut self.scratch;
        let mut answers = core::mem::take(&mut pieces.answers);
        answers.resize(pieces.pairs.len(), Ok(None));
        let query = Manifolds::new(self.widest);
        for (answers, first) in answers.chunks_mut(MAX_PAIRS).zip((0..).step_by(MAX_PAIRS)) {
            answer_convex(
                self.set,
                &query,
                &Run { pieces, first, count: answers.len() },
                None,
                answers,
            );
        }
        pieces.answers = answers;
        for Waiting { position, level, margin, places } in &self.waiting {
            match level {
                Ok(level) => {
                    let mut selection = Selection::new(level, pieces, candidates, points, *margin);
                    let outcome = selection.select(places.clone());
                    report(*position, outcome.map(|()| &mut selection));
                }
                Err(error) => report(*position, Err(*error)),
            }
        }
        pieces.clear();
        self.waiting.clear();
    }
}

impl<const D: usize> Drop for Queue<'_, D> {
    fn drop(&mut self) {
        core::mem::take(&mut self.scratch).give_back();
    }
}

/// Some of the queued pairs, with the level as A.
struct Run<'r, 'a, const D: usize> {
    pieces: &'r Pieces<'a, D>,
    first: usize,
    count: usize,
}

impl<const D: usize> PairSource<D, Pose<D>, MAX_PAIRS> for Run<'_, '_, D> {
    fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Pose<D>>> {
        Some(self.pieces.placed(self.first + position))
    }
}

impl<'a, const D: usize> Pieces<'a, D> {
    /// Queues the pairs of pieces that may be within `margin`, by the body's piece.
    fn gather(
        &mut self,
        level: &Level<'a, D>,
        margin: f32,
        triangles: &mut Triangles,
    ) -> Answer<()> {
        require(margin >= 0.0, QueryError::InvalidMargin)?;
        let (trees, first) = (&level.trees, self.members.len());
        let (side, body) = (trees.scene.smaller, trees.scene.body());
        level.for_each_member(margin.into(), |number, trees| {
            self.members.push((number, *trees));
        });
        let mut is_valid = true;
        let mut gather_under = |pieces: &mut Self, index: u32| {
            let Some(piece) = body.piece(index) else { return };
            is_valid &= piece.reach().is_finite();
            if is_valid {
                let shape = Cow::Borrowed(trees.shapes[side].solid_piece(index));
                pieces.bodies.push(Loaded { piece, shape });
                (first..pieces.members.len())
                    .for_each(|member| pieces.gather_in(member, margin, triangles));
            }
        };
        if body.composite().is_none() {
            gather_under(self, 0);
        } else if let Some(reach) = self.reach_of_members(first) {
            let extent = |axis: Vector<D, f64>| {
                (0..D).map(|k| reach[usize::from(axis[k] > 0.0)][k] * axis[k]).sum()
            };
            let _ = trees.search(side, (extent, 0.0), (&Goal::Within, margin), &mut |index| {
                gather_under(self, index);
                Continue(margin)
            });
        }
        require(is_valid, [QueryError::InvalidShapeA, QueryError::InvalidShapeB][side])
    }

    /// The lowest and the highest corner of a box around the members from `first` on.
    fn reach_of_members(&self, first: usize) -> Option<[Vector<D, f64>; 2]> {
        let side = |sign: f64| {
            let mut corner = Vector::ZERO;
            for k in 0..D {
                let extents = self.members[first..]
                    .iter()
                    .map(|(_, it)| it.scene.level().extent(Vector::along(k, sign)));
                corner[k] = sign * extents.reduce(f64::greater)?;
            }
            Some(corner)
        };
        Some([side(-1.0)?, side(1.0)?])
    }

    /// Queues the pieces of one member that may be within `margin` of the last piece of a body.
    fn gather_in(&mut self, member: usize, margin: f32, triangles: &mut Triangles) {
        let Self { members, bodies, pairs, .. } = self;
        let (trees @ Trees { scene, shapes, set }, body) = (&members[member].1, bodies.len() - 1);
        let (level, shape, near) = (scene.level(), shapes[1 - scene.smaller], &bodies[body].piece);
        let mut queue = |index: u32, piece: Piece<'a, D>, is_exit: bool| {
            let level = Loaded { shape: shape_of_form(&piece.form, shape, index), piece };
            pairs.push(Queued { level, member: member as u32, body: body as u32, is_exit });
        };
        if let Some(exit) = trees.exit_for(near.center) {
            return queue(0, exit, true);
        }
        let mut push = |index: u32, piece: Option<Piece<'a, D>>| {
            if let Some(piece) = piece.filter(|piece| scene.faces(piece, near.center)) {
                queue(index, piece, false);
            }
        };
        let Some(tree) = shape.prepared() else { return push(0, level.piece(0)) };
        let cull = Cull::new(level, near, Vector::ZERO);
        let region = cull.bounds(margin);
        if D == 2 || level.sides().is_none() {
            let _ = tree.pieces_in(*set, &region, |index| {
                push(index, level.piece(index));
                Continue(())
            });
            return;
        }
        triangles.clear();
        let mut drain = |triangles: &mut Triangles| {
            for first in (0..triangles.len()).step_by(LANES) {
                for lane in set_bits(cull.test(*set, triangles, first, margin, 0.0).kept) {
                    let (index, corners) = triangles.get(first + lane);
                    push(index, level.placed(index, LocalPiece::Facet(corners)));
                }
            }
            triangles.clear();
            Continue(())
        };
        let _ = tree.triangles_in(*set, &region, triangles, &mut drain);
        let _ = drain(triangles);
    }
}
