//! Takes one query of a kind, or many, from search to answer.
//!
//! Convex pairs are tested as they are found. Composite ones cost ten times as much, so they wait: by the
//! end of the search, a convex hit has often ruled them out.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};

use arrayvec::ArrayVec;
use collide8_batch::internal::buffer::{at_least, prefetch_item, with_scratch};
use collide8_batch::internal::jobs::{Joiner, plain_workers, share};
use collide8_batch::internal::short_lists::MAX_SHORT;
use collide8_batch::internal::trees::{Candidate, Seeker};
use collide8_geometry::internal::math::Real;

use super::question::{Ended, FEW, Pace, Question, Run, keep_if};
use super::scope::Query;
use super::search::{FEWEST_TOGETHER, Search};
use crate::world::error::WorldError;
use crate::world::state::Slots;

/// A single query puts this many in order at a time, which fill the lanes once.
const ORDERED_AT_ONCE: usize = 8;
const QUERIES_WORTH_A_THREAD: usize = 64;
const QUERIES_IN_A_JOB: usize = 256;
/// How many composite candidates of a query may wait.
const MOST_WAITING: usize = 4;

/// The candidates that pass a test, and the others, without a branch to mispredict.
#[inline]
fn partition(
    candidates: &mut [Candidate],
    test: impl Fn(&Candidate) -> bool,
) -> (&mut [Candidate], &mut [Candidate]) {
    let mut len = 0;
    for place in 0..candidates.len() {
        let passes = test(&candidates[place]);
        candidates.swap(len, place);
        len += usize::from(passes);
    }
    candidates.split_at_mut(len)
}

#[inline(always)]
fn is_composite<const D: usize, Q: Question<D>>(
    question: &Q,
    slots: &Slots<D>,
    position: usize,
    slot: u32,
) -> bool {
    slots.shapes.is_composite(slots.bodies[slot as usize].shape_id)
        || question.is_composite(slots, position, slot)
}

/// Tests the convex candidates of one query, the least bound first.
fn test_in_order<const D: usize, Q: Question<D>>(
    question: &Q,
    run: &mut Run<'_, D, Q::State>,
    candidates: &mut [Candidate],
) {
    question.raise_bounds::<FEW>(run, candidates);
    let candidates = run.still_wanted(candidates);
    candidates.sort_unstable_by_key(|it| it.bound.to_bits());
    for one in candidates.chunks_mut(1) {
        if run.wants(&one[0]) {
            question.test::<FEW>(run, one);
        }
    }
}

/// Tests the convex candidates of many queries. At an ordered pace, each query's least bound comes first.
fn test_in_bulk<const D: usize, Q: Question<D>>(
    question: &Q,
    run: &mut Run<'_, D, Q::State>,
    mut candidates: &mut [Candidate],
) {
    let test = |run: &mut Run<'_, D, Q::State>, all: &mut [Candidate]| {
        // Runs of equal length leave no short one at the end, which would waste lanes.
        let size = all.len().div_ceil(all.len().div_ceil(MAX_SHORT).max(1)).max(1);
        all.chunks_mut(size).for_each(|some| question.test::<MAX_SHORT>(run, some));
    };
    if question.pace() == Pace::Ordered {
        candidates
            .chunks_mut(MAX_SHORT)
            .for_each(|some| question.raise_bounds::<MAX_SHORT>(run, some));
        let (all, mut least) = (run.still_wanted(candidates), [f32::INFINITY; QUERIES_IN_A_JOB]);
        for &Candidate { seeker, bound, .. } in &*all {
            least[seeker as usize] = bound.lesser(least[seeker as usize]);
        }
        let (first, rest) = partition(all, |it| it.bound == least[it.seeker as usize]);
        test(run, first);
        candidates = run.still_wanted(rest);
    }
    test(run, candidates);
}

/// The memory of a job.
struct Scratch<const D: usize, S> {
    seekers: Vec<Seeker<D>>,
    states: Vec<S>,
    waiting: Vec<Candidate>,
}

impl<const D: usize, S> Default for Scratch<D, S> {
    fn default() -> Self {
        Self { seekers: Vec::new(), states: Vec::new(), waiting: Vec::new() }
    }
}

impl<const D: usize> Query<'_, D> {
    /// Answers the input at a position.
    #[inline(never)]
    pub(super) fn ask<Q: Question<D>>(
        &self,
        question: &Q,
        position: usize,
        state: &mut Q::State,
    ) -> Result<Q::Output, WorldError> {
        let mut seeker = Seeker::new(self.aim(question.start(self, position, state)?)?);
        let (search, slots) = (Search::of(self)?, &self.world.state.slots);
        let pace = question.pace();

        let enough = match pace {
            Pace::AsFound => 1,
            Pace::Ordered => ORDERED_AT_ONCE,
            Pace::Gathered => FEW,
        };
        let (mut found, mut waiting) =
            (ArrayVec::<_, FEW>::new(), ArrayVec::<_, { FEW + MOST_WAITING }>::new());
        let mut test = |seeker: &mut Seeker<D>, found: &mut [Candidate], is_last: bool| {
            let (seekers, states) =
                (core::slice::from_mut(seeker), core::slice::from_mut(&mut *state));
            let run = &mut Run { query: self, first: position, seekers, states };
            let (convex, composite) =
                partition(found, |it| !is_composite(question, slots, position, it.number));
            composite.iter().for_each(|it| waiting.push(*it));
            match convex {
                [] => {}
                _ if pace == Pace::Ordered => test_in_order(question, run, convex),
                _ => question.test::<FEW>(run, convex),
            }
            if is_last || waiting.len() >= MOST_WAITING {
                waiting.chunks_mut(1).for_each(|one| question.test_composite(run, one));
                waiting.clear();
            }
        };
        search.alone(&mut seeker, &mut |candidate, seeker| {
            prefetch_item(&slots.bodies, candidate.number as usize);
            found.push(candidate);
            if found.len() == enough {
                test(seeker, &mut found, false);
                found.clear();
            }
        });
        test(&mut seeker, &mut found, true);
        question.finish(self, Ended::of(position, &seeker), state)
    }

    /// Replaces `answers` with one for each of so many inputs.
    pub(super) fn ask_each<Q: Question<D>, A: Default + Clone + Send>(
        &self,
        (question, count): (&Q, usize),
        answers: &mut Vec<Result<A, WorldError>>,
        answer: impl Fn(Q::Output) -> A + Sync,
    ) {
        answers.resize(count, Ok(A::default()));
        let executor = &*self.world.executor;
        let workers = &mut plain_workers(executor, count, QUERIES_WORTH_A_THREAD);
        let size = job_size(count, workers.len());
        let jobs = answers.chunks_mut(size).zip((0..).step_by(size));
        share(executor, workers, jobs, |(), (answers, first)| {
            self.ask_together(
                question,
                first..first + answers.len(),
                #[inline(always)]
                |position, output, _| {
                    answers[position - first] = output.map(&answer);
                },
            );
        });
    }

    /// Replaces `found` with what `list` adds for each of so many inputs in turn. The first that fails
    /// leaves it empty.
    pub(super) fn list_each<Q: Question<D>, T: Send>(
        &self,
        (question, count): (&Q, usize),
        found: &mut Vec<T>,
        list: impl Fn(usize, &Q::State, &mut Vec<T>) + Sync,
    ) -> Result<(), WorldError> {
        found.clear();
        let executor = &*self.world.executor;
        let (workers, failed) =
            (&mut plain_workers(executor, count, QUERIES_WORTH_A_THREAD), AtomicUsize::new(count));
        let size = job_size(count, workers.len());
        Joiner::default().share(
            executor,
            workers,
            count.div_ceil(size),
            found,
            |(), job, found| {
                let positions = job * size..count.min((job + 1) * size);
                self.ask_together(question, positions, |position, output, state| match output {
                    Ok(_) => list(position, state, found),
                    Err(_) => _ = failed.fetch_min(position, Ordering::Relaxed),
                });
            },
        );
        match failed.into_inner() {
            position if position == count => Ok(()),
            position => {
                found.clear();
                self.ask(question, position, &mut Q::State::default()).map(drop)
            }
        }
    }

    /// `report` takes each position with its outcome and its last state.
    pub(super) fn ask_together<Q: Question<D>>(
        &self,
        question: &Q,
        positions: Range<usize>,
        mut report: impl FnMut(usize, Result<Q::Output, WorldError>, &Q::State),
    ) {
        with_scratch(|Scratch { seekers, states, waiting }: &mut Scratch<D, Q::State>| {
            let states = at_least(states, positions.len());
            let (Ok(search), FEWEST_TOGETHER..) = (Search::of(self), positions.len()) else {
                for (position, state) in positions.zip(states) {
                    report(position, self.ask(question, position, state), state);
                }
                return;
            };
            seekers.clear();

            for (position, state) in positions.clone().zip(&mut *states) {
                match question.start(self, position, state).and_then(|target| self.aim(target)) {
                    Ok(target) => seekers.push(Seeker::new(target)),
                    Err(_) => seekers.push(Seeker::idle()),
                }
            }
            self.test_together(question, &search, (positions.start, seekers, states), waiting);
            for ((position, state), seeker) in positions.zip(states).zip(&*seekers) {
                // An invalid input has an idle seeker, and names its fault when it is asked alone.
                if seeker.start().is_valid() {
                    report(
                        position,
                        question.finish(self, Ended::of(position, seeker), state),
                        state,
                    );
                } else {
                    report(position, self.ask(question, position, state), state);
                }
            }
        });
    }

    #[inline(never)]
    fn test_together<Q: Question<D>>(
        &self,
        question: &Q,
        search: &Search<'_, D>,
        (first, seekers, states): (usize, &mut [Seeker<D>], &mut [Q::State]),
        waiting: &mut Vec<Candidate>,
    ) {
        let slots = &self.world.state.slots;
        let test_waiting = |run: &mut Run<'_, D, Q::State>, waiting: &mut Vec<Candidate>| {
            waiting.retain(|candidate| run.wants(candidate));
            waiting.sort_unstable_by_key(|it| u64::from(it.number) << 32 | u64::from(it.seeker));
            question.test_composite(run, waiting);
            waiting.clear();
        };
        waiting.clear();
        search.together(seekers, &mut |candidates, seekers| {
            let run = &mut Run { query: self, first, seekers, states };
            // Those that wait keep their order, which spares a sort where all rays meet one level.
            let convex = keep_if(candidates, |it| {
                let waits = is_composite(question, slots, run.position(it), it.number);
                if waits {
                    waiting.push(*it);
                }
                !waits
            });
            test_in_bulk(question, run, convex);
            if waiting.len() >= MOST_WAITING * run.seekers.len() {
                test_waiting(run, waiting);
            }
        });
        test_waiting(&mut Run { query: self, first, seekers, states }, waiting);
    }
}

fn job_size(count: usize, threads: usize) -> usize {
    count.div_ceil(threads).clamp(1, QUERIES_IN_A_JOB)
}
