//! An update: from the changed colliders to bounds, pairs, contacts and events.
//!
//! The `survey` bounds what has changed, and `candidates` finds the pairs of the colliders that have
//! escaped their fat AABBs. The `renewal` then takes each page that is due through a `review` of its
//! kept pairs and the `narrow` phase, to `store` the outcomes.
//!
//! An update is whole or nothing. All that can refuse it, and every call of a pair filter or a custom
//! shape, comes before the commit.

mod balls;
mod buried;
mod candidates;
mod changed_welds;
mod events;
mod landing;
mod later_landing;
mod memory;
mod narrow;
mod one_way;
mod options;
mod outcomes;
mod queues;
mod renewal;
mod review;
mod sets;
mod setting;
mod sides;
mod slides;
mod store;
mod survey;
mod touches;
mod undo;
mod welded;

use alloc::vec::Vec;
use core::time::Duration;

use collide8_batch::InstructionSet;
use collide8_batch::internal::jobs::SharedExecutor;
use collide8_batch::internal::jobs::side_by_side;
use collide8_batch::internal::sort::Buckets;
use collide8_scalar::{Dim, Dimension};

pub use self::buried::{buried_in, for_each_buried};
use self::candidates::Finder;
use self::changed_welds::ChangedWelds;
use self::memory::Demand;
use self::options::PairFilter;
pub use self::options::{UpdateOptions, UpdateStats};
use self::renewal::Renewal;
use self::setting::Setting;
use self::survey::{Motions, Survey, Tally, bound_arrivals, survey};
use super::error::WorldError;
use super::index::{Index, TreeScratch};
use super::state::{Differences, Stamp, State, Tag};

/// Where fewer than one slot in this many has escaped, one thread takes them all into the trees.
const SLOTS_FOR_A_CHANGE: usize = 8;
/// Bounds are enlarged if no more than one changed collider in this many is fast.
const CHANGES_FOR_A_FAST_ONE: usize = 4;
/// And only while the pair limit is this many times the pairs, since enlarged bounds have more.
const ROOM_FOR_A_PAIR: usize = 8;

/// Memory that is kept from one update to the next. What it holds decides nothing.
#[derive(Default)]
pub struct Scratch<const D: usize> {
    surveys: Vec<Survey>,
    motions: Motions,
    finder: Finder<D>,
    /// The pairs of the escaped colliders, by page.
    found: Buckets,
    renewal: Renewal<D>,
    changed_welds: ChangedWelds<D>,
    tree_scratch: TreeScratch,
    demand: Demand,
    /// For rollbacks.
    pub differences: Differences,
}

impl<const D: usize> Scratch<D> {
    /// Notes that the state's lists have been grown for another's.
    pub fn note_copy_of(&mut self, state: &State<D>) {
        self.demand.note(state.pages.kept.max(state.events.len()));
    }

    /// Frees all its memory.
    #[inline(never)]
    fn release(&mut self) {
        *self = Self::default();
    }
}

/// An update in progress. If it is dropped before its commit, it leaves the world as a refused one does.
pub struct Update<'a, const D: usize> {
    set: InstructionSet,
    executor: &'a SharedExecutor,
    state: &'a mut State<D>,
    index: &'a mut Index<D>,
    scratch: &'a mut Scratch<D>,
    is_committed: bool,
}

impl<const D: usize> Drop for Update<'_, D> {
    fn drop(&mut self) {
        let Self { state, index, scratch, is_committed: false, .. } = self else { return };
        scratch.renewal.undo(&mut state.pages.pages);
        state.events.clear();
        state.swept_hits.clear();
        index.bounds.forget(&state.slots.changes);
        state.slots.moved.forget();
        let demand = scratch.demand.without_scratch();
        scratch.release();
        scratch.demand = demand;
    }
}

impl<'a, const D: usize> Update<'a, D>
where
    Dim<D>: Dimension<D>,
{
    pub fn new(
        (set, executor): (InstructionSet, &'a SharedExecutor),
        state: &'a mut State<D>,
        index: &'a mut Index<D>,
        scratch: &'a mut Scratch<D>,
    ) -> Self {
        Self { set, executor, state, index, scratch, is_committed: false }
    }

    pub fn run(&mut self, options: &UpdateOptions<'_>) -> Result<UpdateStats, WorldError> {
        let now = || options.clock.map_or(Duration::ZERO, |clock| clock());
        let mut lap_start = now();
        let mut lap = || {
            let start = core::mem::replace(&mut lap_start, now());
            lap_start.saturating_sub(start)
        };
        self.scratch.changed_welds.wake_bodies(self.set, self.state, self.index);
        let mut stats =
            UpdateStats { changed: self.state.slots.changes.count(), ..UpdateStats::default() };
        self.state.pages.reserve_slots(self.state.slots.len());

        let tally = self.find_pairs(&mut || stats.bounds_time += lap())?;
        self.scratch.demand.check_room(&**self.executor, self.state, &self.scratch.found)?;
        let pairs = self.scratch.found.len() + self.state.pages.kept;
        self.scratch.demand.note(pairs);
        stats.sweep_time = lap();

        let stamp = Stamp::fresh();
        let are_trees_done = self.renew_pages(options.pair_filter, &tally, stamp);
        if tally.flags.has(Tag::UNDER_WAY) {
            bound_arrivals(
                &**self.executor,
                &self.state.slots,
                self.state.margin,
                &mut self.index.bounds,
            );
        }
        self.is_committed = true;
        self.scratch.renewal.finish(&**self.executor, self.state);
        let counts = self.scratch.renewal.counts;
        (stats.candidates, stats.failures) = (counts.candidates, counts.failures);
        (stats.contacts, stats.events) = (self.state.pages.count, self.state.events.len());
        stats.contacts_time = lap();

        if stats.changed > 0 {
            let fast = stats.changed - tally.slow;
            self.index.bounds.are_enlarging = CHANGES_FOR_A_FAST_ONE * fast <= stats.changed
                && ROOM_FOR_A_PAIR * pairs < self.state.pair_limit as usize;
        }
        self.settle(&tally, stamp, are_trees_done);
        stats.trees_time = lap();
        if cfg!(feature = "check-invariants") {
            self.state.check();
            self.index.check(self.state);
        }
        Ok(stats)
    }

    /// Bounds the changed colliders, and finds the pairs of those that have escaped.
    #[inline(never)]
    fn find_pairs(&mut self, after_bounds: &mut dyn FnMut()) -> Result<Tally, WorldError> {
        let Self { set, executor, state, index, scratch, .. } = self;
        let (shared, executor) = (*executor, &***executor);
        let Scratch { surveys, motions, finder, found, tree_scratch, .. } = scratch;
        let (limit, filter_groups) =
            (state.pair_limit as usize, &state.slots.layers.filter_groups());
        loop {
            let (slots, margin) = (&state.slots, state.margin);
            index.reserve_slots(slots);
            let survey = survey(
                executor,
                &survey::Setting { slots, filter_groups, margin },
                index,
                motions,
                surveys,
            );
            after_bounds();

            let escaped = &motions.escaped;
            let setting = candidates::Setting {
                set: *set,
                executor: shared,
                slots,
                filter_groups,
                index,
                escaped,
                limit,
            };
            let is_found = finder.find(&setting, survey, found).is_ok();
            // The limit is on the candidates, which are the pairs found only if no bounds are enlarged.
            let is_exact = !index.bounds.may_be_enlarged();
            if is_found && (is_exact || found.len() + state.pages.kept <= limit) {
                let lists = tree_scratch.pending.iter_mut().zip(&mut survey.pending);
                lists.for_each(|(all, new)| all.append(new));
                return Ok(survey.tally);
            } else if is_exact {
                return Err(WorldError::TooManyPairs { limit });
            }
            // Try again with no bounds enlarged.
            motions.escaped.clear();
            **index = Index::of((*set, executor), state);
            state.pages.forget_pairs();
            state.slots.chunks.renew_all();
        }
    }

    /// Takes the pages through their stages, and says whether the trees have followed meanwhile.
    #[inline(never)]
    fn renew_pages(
        &mut self,
        pair_filter: Option<&PairFilter<'_>>,
        tally: &Tally,
        stamp: Stamp,
    ) -> bool {
        let Scratch { motions, found, renewal, changed_welds, tree_scratch, .. } = self.scratch;
        let executor = &**self.executor;
        let threads = renewal.plan((self.set, executor), self.state, self.index, found);
        let State { ref slots, ref mut pages, margin, reuse_distance, .. } = *self.state;
        let (set, Index { bounds, trees, has_misplaced, .. }) = (self.set, &mut *self.index);
        let (bounds, motions, changed_welds) = (&*bounds, &*motions, &*changed_welds);
        let may_panic = pair_filter.is_some() || slots.shapes.has_custom();
        let has_sweeps = tally.flags.has(Tag::UNDER_WAY);
        let are_all_found_due =
            !bounds.has_enlarged() && reuse_distance == 0.0 && pair_filter.is_none();
        let mut renew = |trees| {
            let setting = Setting {
                set,
                slots,
                bounds,
                motions,
                margin,
                reuse_distance,
                has_sweeps,
                are_all_found_due,
                pair_filter,
                trees,
                changed_welds,
                stamp,
            };
            renewal.run(executor, &setting, &mut pages.pages, found, may_panic);
        };
        // The trees wait for final bounds and for the commit, and contacts with the level need them.
        let must_wait = has_sweeps || may_panic || !slots.welds.is_empty() || *has_misplaced;
        let are_few = (1..slots.len() / SLOTS_FOR_A_CHANGE).contains(&tally.escaped);
        if threads == 1 || must_wait || !are_few || !self.executor.can_nest() {
            renew(Some(&*trees));
            return false;
        }
        let escapes = (&motions.escaped, tally.in_trees);
        side_by_side(
            || renew(None),
            || trees.follow((set, executor, slots), &bounds.fat, escapes, tree_scratch),
        );
        true
    }

    /// Brings the trees up to date, and leaves no collider changed.
    #[inline(never)]
    fn settle(&mut self, tally: &Tally, stamp: Stamp, are_trees_done: bool) {
        let Scratch { motions, found, changed_welds, tree_scratch, demand, .. } = self.scratch;
        let (slots, Index { bounds, trees, is_partial, has_misplaced }) =
            (&mut self.state.slots, &mut *self.index);
        if core::mem::take(has_misplaced) {
            trees.drop_misplaced(slots);
        }
        if !are_trees_done {
            let escapes = (&motions.escaped, tally.in_trees);
            trees.follow((self.set, &**self.executor, slots), &bounds.fat, escapes, tree_scratch);
        }
        trees.insert_pending((self.set, &**self.executor, slots), &bounds.fat, tree_scratch, found);
        *is_partial = false;
        changed_welds.settle(slots);
        motions.clear(&slots.changes);
        slots.settle(tally.flags, stamp);
        if demand.should_shrink(slots.live) {
            self.scratch.release();
            memory::shrink(self.state);
        }
    }
}
