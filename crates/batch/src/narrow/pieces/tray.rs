//! Pairs of pieces on their way through lanes.

use alloc::borrow::Cow;
use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::QueryError;
use collide8_geometry::internal::{LocalPiece, Vector};
use collide8_scalar::internal::{Form, Neighbours, Piece};

use super::folds::InLanes;
use super::gather::Candidate;
use super::sieve::Sieve;
use super::trees::Trees;
use crate::lanes::Lanes;
use crate::narrow::job::{Answer, Pairings};
use crate::narrow::shape::Shape;

/// Enough to fill lanes, and few enough to stay in cache and on the stack.
const MAX_PAIRS: usize = 256;
const MAX_PIECES: usize = MAX_PAIRS + MAX_PAIRS / 2;

/// Up to this many pieces are quicker to look through than a tree.
const FEW: usize = 24;

/// Pieces, the pairs of them, and then the answers for those.
pub struct Tray<'a, const D: usize, F: InLanes<D>> {
    pieces: ArrayVec<Piece<'a, D>, MAX_PIECES>,
    shapes: ArrayVec<Cow<'a, Shape<D>>, MAX_PIECES>,
    /// The places of a piece of A and a piece of B.
    pairs: ArrayVec<[u16; 2], MAX_PAIRS>,
    translations: ArrayVec<[f32; D], MAX_PAIRS>,
    answers: ArrayVec<Answer<F::Answer>, MAX_PAIRS>,
}

/// Where the candidates of one pair of shapes are in a tray.
pub struct Portion {
    pairs: Range<usize>,
    /// The pieces of the large shape, if the other is convex.
    pieces: Option<Range<usize>>,
}

impl<'a, const D: usize, F: InLanes<D>> Tray<'a, D, F> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            pieces: ArrayVec::new(),
            shapes: ArrayVec::new(),
            pairs: ArrayVec::new(),
            translations: ArrayVec::new(),
            answers: ArrayVec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.pieces.clear();
        self.shapes.clear();
        self.pairs.clear();
        self.translations.clear();
        self.answers.clear();
    }

    pub fn has_room_for(&self, candidates: usize) -> bool {
        self.pairs.remaining_capacity() >= candidates
            && self.pieces.remaining_capacity() >= 2 * candidates
    }

    /// Adds candidates for which there is room. `whole` is the smaller shape, if it is convex.
    pub fn load<L: Lanes>(
        &mut self,
        trees: &Trees<'a, L, D>,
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

    /// Answers every pair.
    pub fn answer<L: Lanes>(&mut self, fold: &F) {
        if self.pairs.is_empty() {
            return;
        }
        let mut pairings = Pairings::new();
        let collider =
            |place: u16| (&*self.shapes[usize::from(place)], &self.pieces[usize::from(place)].pose);
        pairings.fill(self.pairs.len(), |i| {
            Some([collider(self.pairs[i][0]), collider(self.pairs[i][1])])
        });
        self.answers.extend(self.pairs.iter().map(|_| Err(QueryError::NotConverged)));
        fold.answer::<L>(&mut pairings, &self.translations, &mut self.answers);
    }

    /// Gives a fold some of the answers. With a `sieve`, they are for all the pieces that passed it.
    pub fn feed<L: Lanes>(
        &self,
        fold: &mut F,
        trees: &Trees<'a, L, D>,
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
            let answer = self.answers[i].as_ref().map_err(|&error| error)?;
            fold.take(&trees.scene, pieces, answer, neighbours)?;
        }
        Ok(())
    }
}

/// All the pieces that are within a margin of a convex shape.
struct Few<'f, 'a, L, const D: usize> {
    pieces: &'f [Piece<'a, D>],
    sieve: &'f Sieve,
    margin: f32,
    trees: &'f Trees<'a, L, D>,
}

impl<L: Lanes, const D: usize> Neighbours<D> for Few<'_, '_, L, D> {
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
