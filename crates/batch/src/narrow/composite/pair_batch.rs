//! Pairs of pieces on their way through lanes.

use alloc::borrow::Cow;
use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::internal::shapes::LocalPiece;
use collide8_geometry::{Pose, QueryError};
use collide8_scalar::internal::{Piece, PiecePair};

use super::collectors::Collector;
use super::gather::{Candidate, MAX_CANDIDATES};
use super::trees::{Goal, MAX_PAIRS, Trees, shape_of_form};
use crate::lanes::InstructionSet;
use crate::narrow::convex::answer_convex;
use crate::narrow::pairs::{PairSource, Placed};
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// An empty batch holds any list of candidates, even if no two share a piece.
const MAX_PIECES: usize = 2 * MAX_CANDIDATES;

/// The answers for the pairs of a batch.
pub type BatchAnswers<A> = ArrayVec<Answer<A>, MAX_PAIRS>;

/// Pieces, and the pairs of them.
pub struct PairBatch<'a, const D: usize> {
    pieces: ArrayVec<Piece<'a, D>, MAX_PIECES>,
    shapes: ArrayVec<Cow<'a, Shape<D>>, MAX_PIECES>,
    /// The places of a piece of A and a piece of B.
    pairs: ArrayVec<[u16; 2], MAX_PAIRS>,
    translations: ArrayVec<[f32; D], MAX_PAIRS>,
}

impl<'a, const D: usize> PairBatch<'a, D> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            pieces: ArrayVec::new(),
            shapes: ArrayVec::new(),
            pairs: ArrayVec::new(),
            translations: ArrayVec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.pieces.clear();
        self.shapes.clear();
        self.pairs.clear();
        self.translations.clear();
    }

    /// Whether some candidates fit. If the body `is_convex`, they all share it.
    pub fn has_room_for(&self, candidates: usize, is_convex: bool) -> bool {
        let pieces = if is_convex { candidates + 1 } else { 2 * candidates };
        self.pairs.remaining_capacity() >= candidates && self.pieces.remaining_capacity() >= pieces
    }

    /// Adds the candidates that the collector needs for the pair at `position`, and gives their places.
    /// There must be room. `whole` is the body, if it is convex.
    #[inline(never)]
    pub fn load(
        &mut self,
        (collector, position): (&impl Collector<'a, D>, usize),
        trees: &Trees<'a, D>,
        whole: Option<&Piece<'a, D>>,
        candidates: &[Candidate<D>],
    ) -> Range<usize> {
        let (scene, first, mut last) = (&trees.scene, self.pairs.len(), None);
        let translation = match collector.goal(position).0 {
            Goal::Along { translation, .. } => translation.narrowed().0,
            Goal::Within | Goal::Nearest(_) => [0.0; D],
        };
        for &Candidate { pieces: [own, other], corners, .. } in candidates {
            let body = match last {
                Some((index, place)) if index == own => place,
                _ => {
                    let Some(piece) = whole.copied().or_else(|| scene.body().piece(own)) else {
                        continue;
                    };
                    self.push(piece, trees.shapes[scene.smaller], own)
                }
            };
            last = Some((own, body));
            let piece = match corners {
                Some(corners) => scene.level().placed(other, LocalPiece::Facet(corners)),
                None => scene.level().piece(other),
            };
            let is_needed = |piece: &Piece<'a, D>| {
                collector.needs(position, || scene.pair(*piece, self.pieces[usize::from(body)]))
            };
            let Some(piece) = piece.filter(is_needed) else { continue };
            let level = self.push(piece, trees.shapes[1 - scene.smaller], other);
            self.pairs.push(if scene.smaller == 0 { [body, level] } else { [level, body] });
            self.translations.push(translation);
        }
        first..self.pairs.len()
    }

    #[inline(always)]
    fn push(&mut self, piece: Piece<'a, D>, shape: &'a Shape<D>, index: u32) -> u16 {
        self.shapes.push(shape_of_form(&piece.form, shape, index));
        self.pieces.push(piece);
        (self.pieces.len() - 1) as u16
    }

    /// Replaces `answers` with one for each pair.
    pub fn answer<C: Collector<'a, D>>(
        &self,
        set: InstructionSet,
        collector: &C,
        answers: &mut BatchAnswers<C::Answer>,
    ) {
        answers.clear();
        answers.extend(self.pairs.iter().map(|_| Err(QueryError::NotConverged)));
        if !answers.is_empty() {
            answer_convex(set, &collector.query(&self.translations), self, None, answers);
        }
    }

    /// Gives the collector the answers at `places`, until it needs no more. It returns the last limit.
    pub fn feed<C: Collector<'a, D>>(
        &self,
        (collector, position): (&mut C, usize),
        trees: &Trees<'a, D>,
        answers: &[Answer<C::Answer>],
        places: Range<usize>,
    ) -> Answer<Option<f32>> {
        let (scene, mut limit) = (&trees.scene, Some(f32::INFINITY));
        for place in places {
            let piece = |side: usize| self.pieces[usize::from(self.pairs[place][side])];
            let pair = || -> PiecePair<'a, D> {
                scene.pair(piece(1 - scene.smaller), piece(scene.smaller))
            };
            limit = collector.take(
                position,
                scene,
                pair,
                answers[place].as_ref().map_err(|&error| error)?,
            );
            if limit.is_none() {
                break;
            }
        }
        Ok(limit)
    }
}

impl<const D: usize> PairSource<D, Pose<D>, MAX_PAIRS> for PairBatch<'_, D> {
    fn count(&self) -> usize {
        self.pairs.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Pose<D>>> {
        let collider = |place: usize| (&*self.shapes[place], &self.pieces[place].pose);
        let [a, b] = self.pairs[position];
        Some([collider(a.into()), collider(b.into())])
    }
}
