//! Taking pairs of shapes to a batch of their pieces, and its answers to a collector.

use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::QueryError;
use collide8_geometry::internal::results::require;
use collide8_scalar::{Dim, Dimension};

use super::collectors::Collector;
use super::gather::{Candidate, Candidates, Gather};
use super::pair_batch::{BatchAnswers, PairBatch};
use super::trees::Trees;
use crate::lanes::InstructionSet;
use crate::midphase::Triangles;
use crate::narrow::query::Answer;

/// The most pairs of shapes that share a batch.
const MAX_WAITING: usize = 16;

/// Pairs of shapes that have been checked, each with its position.
pub type Checked<'p, 'a, const D: usize> = dyn Iterator<Item = (usize, Answer<Trees<'a, D>>)> + 'p;

/// Takes a pair's position, and its answer with its shapes.
pub type Report<'r, 'a, T, const D: usize> = dyn FnMut(usize, Answer<(T, &Trees<'a, D>)>) + 'r;

/// Answers composite pairs, and reports them in their order.
#[inline(never)]
pub fn expand<'a, const D: usize, C: Collector<'a, D>>(
    set: InstructionSet,
    collector: &mut C,
    pairs: &mut Checked<'_, 'a, D>,
    report: &mut Report<'_, 'a, C::Output, D>,
) where
    Dim<D>: Dimension<D>,
{
    // Each is a variable of its own, as moving them into one struct would put them on the stack twice.
    let batch = &mut PairBatch::new();
    let answers = &mut BatchAnswers::new();
    let waiting = &mut ArrayVec::new();
    let mut expander = Expander { set, collector, batch, answers, waiting, report };
    let mut scratch = Triangles::new();
    for (position, trees) in pairs {
        if let Err(error) = trees.and_then(|trees| expander.take(position, trees, &mut scratch)) {
            expander.settle();
            (expander.report)(position, Err(error));
        }
    }
    expander.settle();
}

/// A pair whose candidates are all in the batch.
struct Waiting<'a, const D: usize> {
    position: usize,
    trees: Trees<'a, D>,
    places: Range<usize>,
}

struct Expander<'e, 'r, 'a, const D: usize, C: Collector<'a, D>> {
    set: InstructionSet,
    collector: &'e mut C,
    batch: &'e mut PairBatch<'a, D>,
    answers: &'e mut BatchAnswers<C::Answer>,
    waiting: &'e mut ArrayVec<Waiting<'a, D>, MAX_WAITING>,
    report: &'e mut Report<'r, 'a, C::Output, D>,
}

impl<'a, const D: usize, C: Collector<'a, D>> Expander<'_, '_, 'a, D, C>
where
    Dim<D>: Dimension<D>,
{
    /// Queues a pair. One with more candidates than a list holds is answered at once instead, a list
    /// at a time.
    fn take(
        &mut self,
        position: usize,
        trees: Trees<'a, D>,
        scratch: &mut Triangles,
    ) -> Answer<()> {
        let (body, (goal, limit)) = (trees.scene.body(), self.collector.goal(position));
        let whole = if body.composite().is_none() { body.piece(0) } else { None };
        let invalid = [QueryError::InvalidShapeA, QueryError::InvalidShapeB][trees.scene.smaller];
        require(whole.as_ref().is_none_or(|whole| whole.reach().is_finite()), invalid)?;

        let (mut found, mut spilled) = (Candidates::new(), None);
        let mut spill = |candidates: &[Candidate<D>], spilled: &mut Option<Answer<Option<f32>>>| {
            match *spilled {
                None => self.settle(),
                Some(Ok(Some(_))) => {}
                Some(Ok(None) | Err(_)) => return None,
            }
            let places =
                self.batch.load((self.collector, position), &trees, whole.as_ref(), candidates);
            self.batch.answer(self.set, self.collector, self.answers);
            let outcome = self.batch.feed((self.collector, position), &trees, self.answers, places);
            self.batch.clear();
            *spilled = Some(outcome);
            outcome.ok()?
        };
        let on_full = &mut |candidates: &[Candidate<D>]| spill(candidates, &mut spilled);
        Gather { trees: &trees, goal, limit, found: &mut found, spill: on_full }
            .run(whole.as_ref(), scratch);
        if spilled.is_some() {
            spill(&found, &mut spilled);
            let output = self.collector.finish();
            (self.report)(position, spilled.transpose().map(|_| (output, &trees)));
            return Ok(());
        }

        if self.waiting.is_full() || !self.batch.has_room_for(found.len(), whole.is_some()) {
            self.settle();
        }
        let places = self.batch.load((self.collector, position), &trees, whole.as_ref(), &found);
        self.waiting.push(Waiting { position, trees, places });
        Ok(())
    }

    /// Answers and reports the pairs that wait.
    fn settle(&mut self) {
        self.batch.answer(self.set, self.collector, self.answers);
        for Waiting { position, trees, places } in self.waiting.iter() {
            let fed =
                self.batch.feed((self.collector, *position), trees, self.answers, places.clone());
            let output = self.collector.finish();
            (self.report)(*position, fed.map(|_| (output, trees)));
        }
        self.waiting.clear();
        self.batch.clear();
    }
}
