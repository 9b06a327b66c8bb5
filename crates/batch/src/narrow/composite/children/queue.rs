//! Taking the pieces of many pairs through the convex lanes together. The blocks of grids wait here too,
//! so that all are reported in order.

use alloc::vec::Vec;
use core::ops::Range;

use collide8_geometry::internal::math::{Matrix, Real, Vector};
use collide8_geometry::{Manifold, Pose};
use collide8_scalar::{Dim, Dimension, Manifolds};

use super::select::{PiecePair, Select};
use super::side::Sides;
use crate::lanes::{InstructionSet, Lanes, Task, set_bits};
use crate::midphase::RoundedBox;
use crate::narrow::composite::blocks::{BlockQueue, OnGrid};
use crate::narrow::composite::limits::{FAR_SIDE, MAX_PIECE_PAIRS};
use crate::narrow::convex::answer_convex;
use crate::narrow::pairs::{PairSource, Placed};
use crate::narrow::queries;
use crate::narrow::query::Answer;

/// Enough pairs of pieces to fill the lanes of several routes, and few enough to stay in cache.
const ENOUGH: usize = 192;

/// Takes a position, the pair there, and its manifolds unless it needs another filter.
pub type Report<'r, 'a, const D: usize> =
    dyn FnMut(usize, Placed<'a, D, Pose<D>>, Option<&[Manifold<D>]>) + 'r;

struct Waiting<'a, const D: usize> {
    position: usize,
    pair: Placed<'a, D, Pose<D>>,
    pieces: Pieces<'a, D>,
}

/// What a waiting pair has in the queue.
enum Pieces<'a, const D: usize> {
    /// With their places.
    Children(Sides<'a, D>, Range<usize>),
    Blocks(OnGrid<'a, D>),
    /// A pair of other shapes only keeps its turn here.
    None,
}

/// Pairs that wait until their pieces fill the lanes.
#[derive(Default)]
pub struct ChildQueue<'a, const D: usize> {
    waiting: Vec<Waiting<'a, D>>,
    pieces: Vec<PiecePair<'a, D>>,
    answers: Vec<Answer<Option<Manifold<D>>>>,
    blocks: BlockQueue<'a, D>,
}

impl<'a, const D: usize> ChildQueue<'a, D> {
    /// An empty one in the same memory.
    #[cfg(feature = "std")]
    pub fn recycled<'b>(self) -> ChildQueue<'b, D> {
        use crate::buffer::recycled;
        let Self { waiting, pieces, answers, blocks } = self;
        let blocks = blocks.recycled();
        ChildQueue { waiting: recycled(waiting), pieces: recycled(pieces), answers, blocks }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.waiting.len().max(self.pieces.len() + self.blocks.len()) >= ENOUGH
    }

    /// Says whether it has taken care of a pair, which is so for one that misses too.
    #[inline]
    pub fn push(
        &mut self,
        set: InstructionSet,
        position: usize,
        pair: Placed<'a, D, Pose<D>>,
        margin: f32,
    ) -> bool {
        let is_small =
            |side: usize| pair[side].0.prepared().is_none_or(|it| it.small_compound().is_some());
        if is_small(0)
            && is_small(1)
            && set.run(Gather { queue: self, position, pair, margin }).is_some()
        {
            return true;
        } else if let Some(on_grid) = self.blocks.push(set, pair, margin) {
            if !on_grid.places.is_empty() {
                self.waiting.push(Waiting { position, pair, pieces: Pieces::Blocks(on_grid) });
            }
            return true;
        }
        let must_wait = !self.waiting.is_empty();
        if must_wait {
            self.waiting.push(Waiting { position, pair, pieces: Pieces::None });
        }
        must_wait
    }

    /// Reports the pairs that wait, in order.
    #[inline(never)]
    pub fn settle(&mut self, set: InstructionSet, margin: f32, report: &mut Report<'_, 'a, D>)
    where
        Dim<D>: Dimension<D>,
    {
        let Self { waiting, pieces, answers, blocks } = self;
        blocks.answer(set, margin);
        answers.resize(pieces.len(), Ok(None));
        for (run, answers) in
            pieces.chunks(MAX_PIECE_PAIRS).zip(answers.chunks_mut(MAX_PIECE_PAIRS))
        {
            answer_convex(set, &queries::Manifolds::new(margin), &Run(run), None, answers);
        }
        for Waiting { position, pair, pieces: own } in &*waiting {
            let mut found = Manifolds::default();
            let is_found = match own {
                Pieces::Children(sides, places) => {
                    let (pieces, answers) = (&pieces[places.clone()], &answers[places.clone()]);
                    let origin = Vector(pair[0].1.position());
                    set.run(Select { sides, origin, pieces, answers, found: &mut found })
                }
                Pieces::Blocks(on_grid) => blocks.select(on_grid, &mut found),
                Pieces::None => None,
            };
            report(*position, *pair, is_found.map(|()| &found[..]));
        }
        waiting.clear();
        pieces.clear();
        blocks.clear();
    }
}

/// Some of the queued pairs, with the level as A.
struct Run<'r, 'a, const D: usize>(&'r [PiecePair<'a, D>]);

impl<const D: usize> PairSource<D, Pose<D>, MAX_PIECE_PAIRS> for Run<'_, '_, D> {
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Pose<D>>> {
        let PiecePair { shapes, poses, .. } = &self.0[position];
        Some([(shapes[0], &poses[0]), (shapes[1], &poses[1])])
    }
}

/// Queues the pieces of a pair that may be within the margin.
struct Gather<'g, 'a, const D: usize> {
    queue: &'g mut ChildQueue<'a, D>,
    position: usize,
    pair: Placed<'a, D, Pose<D>>,
    margin: f32,
}

impl<const D: usize> Task for Gather<'_, '_, D> {
    type Output = Option<()>;

    #[inline]
    fn run<L: Lanes>(self) -> Option<()> {
        L::enter(
            #[inline(always)]
            || {
                let Self { queue: ChildQueue { waiting, pieces, .. }, position, pair, margin } =
                    self;
                let sides @ Sides { level, body, tolerance, .. } = &Sides::new(pair, margin)?;
                let whole;
                let boxes = match body.boxes {
                    Some(children) => &children.boxes[..],
                    None => {
                        whole = [body.rounded_box::<L>()?];
                        &whole
                    }
                };
                let axes: Matrix<D> = level.frame.relative(&body.frame);
                let (shift, first) = (level.frame.unrotate(level.position), pieces.len());
                for (of_body, own) in (0..).zip(boxes) {
                    let placed = RoundedBox { center: axes.rotate(own.center) - shift, ..*own };
                    let far_side = FAR_SIDE * (own.half.length() + own.radius);
                    let reach = margin.greater(far_side) + tolerance;
                    let near = level.boxes?.near_box::<L>(&placed, &axes, reach);
                    for of_level in set_bits(near).map(|piece| piece as u32) {
                        pieces.push(PiecePair {
                            shapes: [
                                level.shape.solid_piece(of_level),
                                body.shape.solid_piece(of_body),
                            ],
                            poses: [level.pose(of_level), body.pose(of_body)],
                            numbers: [of_level, of_body],
                        });
                    }
                }
                if pieces.len() > first {
                    waiting.push(Waiting {
                        position,
                        pair,
                        pieces: Pieces::Children(*sides, first..pieces.len()),
                    });
                }
                Some(())
            },
        )
    }
}
