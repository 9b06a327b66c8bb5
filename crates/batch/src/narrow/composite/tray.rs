//! Pairs of pieces on their way through lanes.

use alloc::borrow::Cow;
use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::internal::{LocalPiece, Vector};
use collide8_geometry::{Pose, QueryError};
use collide8_scalar::internal::{Fold, Form, Neighbours, Piece};

use super::folds::InLanes;
use super::gather::{Candidate, MAX_CANDIDATES};
use super::sieve::Sieve;
use super::trees::Trees;
use crate::lanes::InstructionSet;
use crate::narrow::convex::answer_convex;
use crate::narrow::pairs::{PairSource, Placed};
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// Enough to fill lanes, and few enough to stay in cache and on the stack.
const MAX_PAIRS: usize = MAX_CANDIDATES;
/// An empty tray holds any list of candidates, even if no two share a piece.
const MAX_PIECES: usize = 2 * MAX_CANDIDATES;

/// Up to this many pieces are quicker to look through than a tree.
const FEW: usize = 24;

/// The answers for the pairs of a tray.
pub type TrayAnswers<A> = ArrayVec<Answer<A>, MAX_PAIRS>;

/// Pieces, and the pairs of them.
pub struct Tray<'a, const D: usize> {
    pieces: ArrayVec<Piece<'a, D>, MAX_PIECES>,
    shapes: ArrayVec<Cow<'a, Shape<D>>, MAX_PIECES>,
    /// The places of a piece of A and a piece of B.
    pairs: ArrayVec<[u16; 2], MAX_PAIRS>,
    translations: ArrayVec<[f32; D], MAX_PAIRS>,
}

/// Where the candidates of one pair of shapes are in a tray.
pub struct Portion {
    pairs: Range<usize>,
    /// The pieces of the large shape, if the other is convex.
    pieces: Option<Range<usize>>,
}

impl<'a, const D: usize> Tray<'a, D> {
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

    /// Whether some candidates fit. If the smaller shape `is_convex`, they all share it.
    pub fn has_room_for(&self, candidates: usize, is_convex: bool) -> bool {
        let pieces = if is_convex { candidates + 1 } else { 2 * candidates };
        self.pairs.remaining_capacity() >= candidates && self.pieces.remaining_capacity() >= pieces
    }

    /// Adds candidates for which there is room. `whole` is the smaller shape, if it is convex.
    #[inline(never)]
    pub fn load(
        &mut self,
        trees: &Trees<'a, D>,
        whole: Option<&Piece<'a, D>>,
        candidates: &[Candidate<D>],
        translation: [f32; D],
    ) -> Portion {
        let (smaller, bodies) = (trees.scene.smaller, &trees.scene.bodies);
        let (first_pair, first_piece, mut last) = (self.pairs.len(), self.pieces.len(), None);
        for &Candidate { pieces: [own, other], corners, .. } in candidates {
            let small = match last {
                Some((index, place)) if index == own => place,
                _ => {
                    let piece = whole.copied().or_else(|| bodies[smaller].piece(own));
                    let Some(piece) = piece else { continue };
                    self.push(piece, trees.shapes[smaller], own)
                }
            };
            last = Some((own, small));
            let (body, facet) = (&bodies[1 - smaller], corners.map(LocalPiece::Facet));
            let piece = facet.map_or_else(|| body.piece(other), |facet| body.placed(other, facet));
            let Some(piece) = piece else { continue };
            let large = self.push(piece, trees.shapes[1 - smaller], other);
            self.pairs.push(if smaller == 0 { [small, large] } else { [large, small] });
            self.translations.push(translation);
        }
        let pieces = last.and(whole).map(|_| first_piece + 1..self.pieces.len());
        Portion { pairs: first_pair..self.pairs.len(), pieces }
    }

    #[inline(always)]
    fn push(&mut self, piece: Piece<'a, D>, shape: &'a Shape<D>, index: u32) -> u16 {
        self.shapes.push(match piece.form {
            Form::Triangle(triangle) => Cow::Owned(triangle.into()),
            Form::Segment(segment) => Cow::Owned(segment.into()),
            Form::Solid(_) => Cow::Borrowed(shape.solid_piece(index)),
        });
        self.pieces.push(piece);
        (self.pieces.len() - 1) as u16
    }

    /// Replaces `answers` with one for each pair.
    pub fn answer<F: InLanes<D>>(
        &self,
        set: InstructionSet,
        fold: &F,
        answers: &mut TrayAnswers<F::Answer>,
    ) {
        answers.clear();
        answers.extend(self.pairs.iter().map(|_| Err(QueryError::NotConverged)));
        if !answers.is_empty() {
            answer_convex(set, &fold.query(&self.translations), self, None, answers);
        }
    }

    /// Gives a fold some of the answers. With a `sieve`, they are for all the pieces that passed it.
    pub fn feed<F: Fold<D>>(
        &self,
        fold: &mut F,
        answers: &[Answer<F::Answer>],
        trees: &Trees<'a, D>,
        portion: &Portion,
        sieve: Option<&Sieve>,
    ) -> Result<(), QueryError> {
        let few = portion.pieces.clone().filter(|pieces| pieces.len() <= FEW).zip(sieve);
        let margin = fold.limit().unwrap_or(0.0);
        let few = few.map(|(own, sieve)| Few { pieces: &self.pieces[own], sieve, margin, trees });
        let neighbours: &dyn Neighbours<D> = match &few {
            Some(few) => few,
            None => trees,
        };
        for i in portion.pairs.clone() {
            if fold.limit().is_none() {
                break;
            }
            let [a, b] = self.pairs[i];
            let pieces = [&self.pieces[usize::from(a)], &self.pieces[usize::from(b)]];
            let answer = answers[i].as_ref().map_err(|&error| error)?;
            fold.take(&trees.scene, pieces, answer, neighbours)?;
        }
        Ok(())
    }
}

impl<const D: usize> PairSource<D, Pose<D>, MAX_PAIRS> for Tray<'_, D> {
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

/// All the pieces that are within a margin of a convex shape.
struct Few<'f, 'a, const D: usize> {
    pieces: &'f [Piece<'a, D>],
    sieve: &'f Sieve,
    margin: f32,
    trees: &'f Trees<'a, D>,
}

impl<const D: usize> Neighbours<D> for Few<'_, '_, D> {
    fn any(
        &self,
        side: usize,
        ends: [Vector<D, f64>; 2],
        margin: f64,
        test: &mut dyn FnMut(&Piece<'_, D>) -> bool,
    ) -> bool {
        // A deep contact's point on the large shape can be outside the convex one, among other
        // pieces. The second end is that point again, or the convex shape's centre.
        let is_near = || self.sieve.holds(&self.trees.scene.bodies[side], ends[0], self.margin);
        self.pieces.iter().any(&mut *test) || !is_near() && self.trees.any(side, ends, margin, test)
    }
}
