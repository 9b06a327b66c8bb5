//! What a kind of query supplies, and what those kinds share.

use arrayvec::ArrayVec;
use collide8_batch::internal::short_lists;
use collide8_batch::internal::trees::{Candidate, Seeker, Target};
use collide8_geometry::QueryError;

use super::hit::Visits;
use super::scope::Query;
use crate::world::error::WorldError;
use crate::world::state::Slots;

/// The most candidates in a test of one query, or of composite pairs, which need much stack.
pub const FEW: usize = 16;

/// One kind of query, with its list of inputs. Each input is known by its position.
pub trait Question<const D: usize>: Sync {
    /// What one query has found so far.
    type State: Default + 'static;
    type Output;

    /// Checks an input, clears its state, and says what to search for.
    fn start(
        &self,
        query: &Query<'_, D>,
        position: usize,
        state: &mut Self::State,
    ) -> Result<Target<D>, WorldError>;

    /// How its convex candidates are best tested.
    fn pace(&self) -> Pace;

    /// Raises the bounds of up to `N` convex candidates, if the pace is [`Pace::Ordered`].
    fn raise_bounds<const N: usize>(&self, _: &Run<'_, D, Self::State>, _: &mut [Candidate]) {}

    /// Whether an input with a convex collider takes the way of a composite pair.
    fn is_composite(&self, _: &Slots<D>, _position: usize, _slot: u32) -> bool {
        false
    }

    /// Whether an input finds nothing of a composite collider that has no piece within its target.
    fn may_cull(&self, _position: usize) -> bool {
        true
    }

    /// Tests up to `N` candidates.
    fn test<const N: usize>(&self, run: &mut Run<'_, D, Self::State>, candidates: &mut [Candidate]);

    /// Tests any number of composite ones, in the order of their colliders.
    fn test_composite(&self, run: &mut Run<'_, D, Self::State>, candidates: &mut [Candidate]) {
        test_in_fews(self, run, candidates);
    }

    fn finish(
        &self,
        query: &Query<'_, D>,
        ended: Ended,
        state: &mut Self::State,
    ) -> Result<Self::Output, WorldError>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Each as soon as it is found, since a test is cheap or may end the search.
    AsFound,
    /// Many at once, since all must be.
    Gathered,
    /// The most promising first, since a test is costly and its answer rules others out.
    Ordered,
}

/// The queries that search together. A candidate's seeker is its place among them.
pub struct Run<'r, const D: usize, S> {
    pub query: &'r Query<'r, D>,
    /// The position of the first.
    pub first: usize,
    pub seekers: &'r mut [Seeker<D>],
    pub states: &'r mut [S],
}

impl<const D: usize, S> Run<'_, D, S> {
    #[inline(always)]
    pub fn position(&self, candidate: &Candidate) -> usize {
        self.first + candidate.seeker as usize
    }

    #[inline(always)]
    pub fn own(&mut self, candidate: &Candidate) -> (&mut Seeker<D>, &mut S) {
        (&mut self.seekers[candidate.seeker as usize], &mut self.states[candidate.seeker as usize])
    }

    /// The candidates that are still within their limits.
    #[inline]
    pub fn still_wanted<'c>(&self, candidates: &'c mut [Candidate]) -> &'c mut [Candidate] {
        keep_if(candidates, |candidate| self.wants(candidate))
    }

    /// Whether a candidate is still within its seeker's limit.
    #[inline(always)]
    pub fn wants(&self, candidate: &Candidate) -> bool {
        candidate.bound <= self.seekers[candidate.seeker as usize].limit()
    }
}

/// Moves the candidates that pass a test to the front, and gives them.
#[inline]
pub fn keep_if(
    candidates: &mut [Candidate],
    mut test: impl FnMut(&Candidate) -> bool,
) -> &mut [Candidate] {
    let mut len = 0;
    for place in 0..candidates.len() {
        let candidate = candidates[place];
        candidates[len] = candidate;
        len += usize::from(test(&candidate));
    }
    &mut candidates[..len]
}

/// A search that is over.
#[derive(Clone, Copy)]
pub struct Ended {
    pub position: usize,
    pub limit: f32,
    pub visits: Visits,
}

impl Ended {
    #[inline]
    pub fn of<const D: usize>(position: usize, seeker: &Seeker<D>) -> Self {
        Self {
            position,
            limit: seeker.limit(),
            visits: Visits { nodes: seeker.nodes, leaves: seeker.leaves },
        }
    }
}

/// Of the colliders that had no answer, the first by its measure and its slot.
#[derive(Default)]
pub struct Failure(Option<((f32, u32), QueryError)>);

impl Failure {
    #[cold]
    pub fn note(&mut self, candidate: &Candidate, cause: QueryError) {
        let rank = (candidate.measure, candidate.number);
        self.0 = self.0.filter(|&(earlier, _)| earlier < rank).or(Some((rank, cause)));
    }

    /// Only a failure within the last limit counts, as the order of a search decides which others it meets.
    #[inline]
    pub fn check<const D: usize>(
        &self,
        query: &Query<'_, D>,
        ended: &Ended,
    ) -> Result<(), WorldError> {
        match self.0 {
            Some(((measure, slot), cause)) if measure <= ended.limit => {
                Err(WorldError::QueryFailed(query.world.state.slots.handle(slot), cause))
            }
            _ => Ok(()),
        }
    }
}

/// Tests composite candidates a few at a time, but for those whose colliders have no piece near.
pub fn test_in_fews<const D: usize, Q: Question<D> + ?Sized>(
    question: &Q,
    run: &mut Run<'_, D, Q::State>,
    candidates: &[Candidate],
) {
    let (world, mut few) = (run.query.world, ArrayVec::<_, FEW>::new());
    let slots = &world.state.slots;
    for candidate in candidates {
        let may_find = || {
            let (body, target) = (
                &slots.bodies[candidate.number as usize],
                run.seekers[candidate.seeker as usize].target(),
            );
            question.is_composite(slots, run.position(candidate), candidate.number)
                || !question.may_cull(run.position(candidate))
                || short_lists::may_find(
                    world.instruction_set,
                    (slots.shapes.shared(body.shape_id), &body.pose),
                    target,
                )
        };
        if run.wants(candidate) && may_find() {
            few.push(*candidate);
        }
        if few.is_full() {
            question.test::<FEW>(run, &mut few.take());
        }
    }
    if !few.is_empty() {
        question.test::<FEW>(run, &mut few);
    }
}
