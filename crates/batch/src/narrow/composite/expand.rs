//! Taking pairs of shapes to a tray, and its answers to a fold.

use arrayvec::ArrayVec;
use collide8_geometry::internal::require;
use collide8_geometry::{Pose, QueryError};
use collide8_scalar::internal::Scene;
use collide8_scalar::{Dim, Dimension};

use super::folds::InLanes;
use super::gather::{Candidate, Candidates, Gather};
use super::prefetch::{PREFETCHED_PAIRS, prefetch_pieces};
use super::sieve::Sieve;
use super::tray::{Portion, Tray, TrayAnswers};
use super::trees::{Goal, Trees};
use crate::lanes::InstructionSet;
use crate::midphase::Triangles;
use crate::narrow::pairs::Placed;
use crate::narrow::query::Answer;

/// The most pairs of shapes that share a tray.
const MAX_WAITING: usize = 16;

/// The composite pairs of one job, each with its position, in order.
pub type CompositePairs<'p, 'a, const D: usize, P> =
    dyn Iterator<Item = (usize, Placed<'a, D, P>)> + 'p;

/// Takes a pair's position in its job, and its answer with its scene.
pub type Report<'r, T, const D: usize> = dyn FnMut(usize, Answer<(&T, &Scene<'_, D>)>) + 'r;

/// Answers composite pairs, and reports them in their order. `translations` has one for
/// each position, or none.
#[inline(never)]
pub fn expand<const D: usize, F: InLanes<D>>(
    set: InstructionSet,
    fold: &mut F,
    pairs: &mut CompositePairs<'_, '_, D, Pose<D>>,
    translations: &[[f32; D]],
    report: &mut Report<'_, F::Output, D>,
) where
    Dim<D>: Dimension<D>,
{
    // Each is a variable of its own, as moving them into one struct would put them on the stack twice.
    let tray = &mut Tray::new();
    let answers = &mut TrayAnswers::new();
    let waiting = &mut ArrayVec::new();
    let mut expander = Expander { set, fold, tray, answers, waiting, report };
    let mut scratch = Triangles::new();
    loop {
        let next: ArrayVec<_, PREFETCHED_PAIRS> = (&mut *pairs).take(PREFETCHED_PAIRS).collect();
        if next.is_empty() {
            return expander.settle();
        }
        prefetch_pieces(set, &next);
        for (position, colliders) in next {
            let translation = translations.get(position).copied().unwrap_or([0.0; D]);
            if let Err(error) = expander.take(position, colliders, translation, &mut scratch) {
                expander.settle();
                (expander.report)(position, Err(error));
            }
        }
    }
}

/// A pair whose candidates are all in the tray.
struct Waiting<'a, const D: usize> {
    position: usize,
    trees: Trees<'a, D>,
    translation: [f32; D],
    portion: Portion,
    /// That of the smaller shape, if it is convex.
    sieve: Option<Sieve>,
}

struct Expander<'e, 'r, 'a, const D: usize, F: InLanes<D>> {
    set: InstructionSet,
    fold: &'e mut F,
    tray: &'e mut Tray<'a, D>,
    answers: &'e mut TrayAnswers<F::Answer>,
    waiting: &'e mut ArrayVec<Waiting<'a, D>, MAX_WAITING>,
    report: &'e mut Report<'r, F::Output, D>,
}

impl<'a, const D: usize, F: InLanes<D>> Expander<'_, '_, 'a, D, F>
where
    Dim<D>: Dimension<D>,
{
    /// Puts a pair in line. One with more candidates than a list holds is answered at once instead,
    /// a list at a time.
    fn take(
        &mut self,
        position: usize,
        [a, b]: Placed<'a, D, Pose<D>>,
        translation: [f32; D],
        scratch: &mut Triangles,
    ) -> Result<(), QueryError> {
        let trees = Trees::new(self.set, Scene::new(a.0.into(), a.1, b.0.into(), b.1)?, [a.0, b.0]);
        let (scene, goal) = (&trees.scene, self.fold.aim(translation));
        self.fold.start(scene)?;
        let small = &scene.bodies[scene.smaller];
        let whole = if small.large().is_none() { small.piece(0) } else { None };
        let invalid = [QueryError::InvalidShapeA, QueryError::InvalidShapeB][scene.smaller];
        require(whole.as_ref().is_none_or(|whole| whole.reach().is_finite()), invalid)?;

        let (mut found, mut spilled) = (Candidates::new(), None);
        let limit = self.fold.limit().unwrap_or(0.0);
        let mut spill = |candidates: &[Candidate<D>], spilled: &mut Option<Answer<()>>| {
            let so_far = spilled.unwrap_or_else(|| {
                self.settle();
                self.fold.aim(translation);
                self.fold.start(scene)
            });
            let portion = self.tray.load(&trees, whole.as_ref(), candidates, translation);
            self.tray.answer(self.set, self.fold, self.answers);
            let outcome = so_far
                .and_then(|()| self.tray.feed(self.fold, self.answers, &trees, &portion, None));
            self.tray.clear();
            *spilled = Some(outcome);
            outcome.ok().and(self.fold.limit())
        };
        let on_full = &mut |candidates: &[Candidate<D>]| spill(candidates, &mut spilled);
        let sieve = Gather { trees: &trees, goal, limit, found: &mut found, spill: on_full }
            .run(whole.as_ref(), scratch);
        if spilled.is_some() {
            spill(&found, &mut spilled);
            spilled.transpose()?;
            (self.report)(position, Ok((self.fold.finish(scene), scene)));
            return Ok(());
        }

        if self.waiting.is_full() || !self.tray.has_room_for(found.len(), whole.is_some()) {
            self.settle();
        }
        let portion = self.tray.load(&trees, whole.as_ref(), &found, translation);
        self.waiting.push(Waiting { position, trees, translation, portion, sieve });
        Ok(())
    }

    /// Answers and reports the pairs that wait.
    fn settle(&mut self) {
        self.tray.answer(self.set, self.fold, self.answers);
        for Waiting { position, trees, translation, portion, sieve } in self.waiting.iter() {
            let (fold, scene) = (&mut *self.fold, &trees.scene);
            let is_within = matches!(fold.aim(*translation), Goal::Within);
            let sieve = sieve.as_ref().filter(|_| is_within);
            let fed = fold
                .start(scene)
                .and_then(|()| self.tray.feed(fold, self.answers, trees, portion, sieve));
            (self.report)(*position, fed.map(|()| (fold.finish(scene), scene)));
        }
        self.waiting.clear();
        self.tray.clear();
    }
}
