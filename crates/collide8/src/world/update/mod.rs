//! An update: from the changed colliders to bounds, candidates, contacts and events.
//!
//! Nothing that counts is changed until the candidates are known to be few enough.

mod balls;
mod candidates;
mod merge;
mod narrow;
mod options;
mod outcomes;
mod queues;
mod sides;
mod slides;
mod survey;
mod welded;

use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};
use core::time::Duration;

use collide8_batch::InstructionSet;
use collide8_batch::internal::buffer::at_least;
use collide8_batch::internal::jobs::{concatenate, share, side_by_side, threads_for};
use collide8_batch::internal::sort::{Buckets, Sorter};
use collide8_scalar::{Dim, Dimension};

use self::candidates::Finder;
use self::merge::Merger;
use self::narrow::Narrow;
use self::options::PairFilter;
pub use self::options::{UpdateOptions, UpdateStats};
use self::outcomes::Outcomes;
use self::survey::{Survey, arrive, survey};
use super::error::WorldError;
use super::index::{Index, Planting};
use super::state::{PAGE_SIZE, Page, Slots, State, Tag};

/// Jobs are small where that is needed to share them out, and else large enough to fill the lanes.
const PAIRS_IN_A_JOB: RangeInclusive<usize> = 512..=2048;
const JOBS_FOR_A_THREAD: usize = 8;
const PAIRS_WORTH_A_THREAD: usize = 1024;
/// Looking through this many contacts takes about as long as testing a pair.
const CONTACTS_FOR_A_PAIR: usize = 16;
/// And this many, as long as a search of the trees.
const CONTACTS_FOR_A_SEARCH: usize = 128;
/// Where fewer than one slot in this many has changed, one thread takes them all into the trees.
const SLOTS_FOR_A_CHANGE: usize = 8;

/// Some pages with their numbers, and a place to say where what they give is.
type PageJob<'a> = ((Range<usize>, &'a mut [Page]), &'a mut Yield);

/// Which worker has which of a job's events and swept hits.
#[derive(Clone, Default)]
struct Yield {
    worker: usize,
    events: Range<usize>,
    swept_hits: Range<usize>,
}

/// Memory that is kept from one update to the next. What it holds decides nothing.
#[derive(Default)]
pub struct Scratch<const D: usize> {
    surveys: Vec<Survey>,
    finder: Finder<D>,
    buckets: Buckets,
    /// For each page, whether it may hold a contact that is out of date.
    is_due: Vec<bool>,
    /// The pages of each job.
    jobs: Vec<Range<usize>>,
    yields: Vec<Yield>,
    changed_welds: Vec<u32>,
    workers: Vec<Worker<D>>,
    planting: Planting,
}

#[derive(Default)]
struct Worker<const D: usize> {
    number: usize,
    sorter: Sorter,
    narrow: Narrow<D>,
    outcomes: Outcomes<D>,
    merger: Merger<D>,
}

impl<const D: usize> Scratch<D> {
    /// Gives the unchanged colliders of a loaded state their trees.
    pub fn plant_all(&mut self, set: InstructionSet, state: &State<D>, index: &mut Index<D>) {
        let slots = &state.slots;
        index.reserve_slots(slots);
        for slot in slots.having(Tag::ENABLED).filter(|&slot| !slots.changes.has(slot)) {
            index.bounds[slot as usize] = slots.bounds(slot as usize, state.margin);
            self.planting.homeless[usize::from(slots.tags[slot as usize].has(Tag::FIXED))]
                .push(slot);
        }
        index.plant(set, &mut self.planting, &mut self.buckets);
        index.is_partial = slots.changes.count() > 0;
    }

    fn find_due_pages(&mut self, set: InstructionSet, state: &State<D>, index: &Index<D>) {
        let (changes, pages) = (&state.slots.changes, &state.pages);
        let are_all_due = index.is_partial || changes.count() * CONTACTS_FOR_A_SEARCH > pages.count;
        self.is_due.clear();
        self.is_due.extend(pages.pages.iter().map(|page| are_all_due | page.has_passes));
        if !are_all_due {
            index.for_each_owner_near(set, changes.iter(), |b| {
                self.is_due[b as usize / PAGE_SIZE] = true
            });
        }
    }
}

impl<const D: usize> Scratch<D>
where
    Dim<D>: Dimension<D>,
{
    pub fn update(
        &mut self,
        set: InstructionSet,
        state: &mut State<D>,
        index: &mut Index<D>,
        options: &UpdateOptions<'_>,
    ) -> Result<UpdateStats, WorldError> {
        let now = || options.clock.map_or(Duration::ZERO, |clock| clock());
        let mut lap_start = now();
        let mut lap = || {
            let start = core::mem::replace(&mut lap_start, now());
            lap_start.saturating_sub(start)
        };
        welded::wake_bodies(set, state, index, &mut self.changed_welds);
        let mut stats =
            UpdateStats { changed: state.slots.changes.count(), ..UpdateStats::default() };
        state.pages.reserve_slots(state.slots.len());
        index.reserve_slots(&state.slots);

        let (slots, filter_groups) = (&state.slots, &state.slots.layers.filter_groups());
        let survey = survey(slots, filter_groups, state.margin, index, &mut self.surveys);
        stats.bounds_time = lap();

        let limit = state.pair_limit as usize;
        let setting = candidates::Setting { set, slots, filter_groups, index, limit };
        if self.finder.find(&setting, survey, &mut self.buckets).is_err() {
            self.buckets = Buckets::default();
            state.events.clear();
            state.swept_hits.clear();
            return Err(WorldError::TooManyPairs { limit });
        }
        let (in_trees, flags, are_enabled) = (survey.in_trees, survey.flags, !survey.has_disabled);
        self.planting
            .homeless
            .iter_mut()
            .zip(&mut survey.homeless)
            .for_each(|(all, new)| all.append(new));
        (stats.candidates, stats.sweep_time) = (self.buckets.len(), lap());

        self.find_due_pages(set, state, index);
        let follow = |index: &mut Index<D>, slots: &Slots<D>, planting: &mut Planting| {
            index.follow(set, slots, &in_trees, are_enabled, planting)
        };
        // Others find the contacts meanwhile, unless the bounds are not yet the final ones.
        let must_arrive = flags.has(Tag::UNDER_WAY | Tag::NEW);
        let threads = threads_for(self.buckets.len(), PAIRS_WORTH_A_THREAD);
        let is_early =
            threads > 1 && !must_arrive && stats.changed * SLOTS_FOR_A_CHANGE < state.slots.len();
        // The contacts with welded colliders may need the trees as they are.
        let is_early = is_early && state.slots.welds.is_empty();
        let (meanwhile, trees) = match is_early {
            true => (
                Some(|slots: &Slots<D>, planting: &mut Planting| follow(index, slots, planting)),
                None,
            ),
            false => (None, Some(&*index)),
        };
        stats.failures =
            self.renew_pages((set, threads), state, options.pair_filter, trees, meanwhile);
        (stats.contacts, stats.events) = (state.pages.count, state.events.len());
        stats.contacts_time = lap();

        if must_arrive {
            arrive(&mut state.slots, state.margin, &mut index.bounds);
        }
        if !is_early {
            follow(index, &state.slots, &mut self.planting);
        }
        index.plant(set, &mut self.planting, &mut self.buckets);
        index.is_partial = false;
        welded::settle(&mut state.slots, &self.changed_welds);
        state.slots.changes.clear();
        state.slots.vacate_retired();
        stats.trees_time = lap();
        if cfg!(feature = "check-invariants") {
            state.check();
            index.check(&state.slots);
        }
        Ok(stats)
    }

    /// Tests the candidates and merges them into their pages. It counts the failures.
    fn renew_pages(
        &mut self,
        (set, threads): (InstructionSet, usize),
        state: &mut State<D>,
        pair_filter: Option<&PairFilter<'_>>,
        trees: Option<&Index<D>>,
        meanwhile: Option<impl FnOnce(&Slots<D>, &mut Planting) + Send>,
    ) -> usize {
        let Self { buckets, is_due, jobs, yields, workers, planting, changed_welds, .. } = self;
        let State { slots, pages, events, swept_hits, margin, .. } = state;
        let review = |page: usize| {
            usize::from(is_due[page])
                * pages.pages[page].entries.len().div_ceil(CONTACTS_FOR_A_PAIR)
        };
        let (least, most) = PAIRS_IN_A_JOB.into_inner();
        let share_of_pairs =
            if threads == 1 { most } else { buckets.len() / (JOBS_FOR_A_THREAD * threads) };
        buckets.cut(share_of_pairs.clamp(least, most), review, jobs);
        yields.reserve(pages.pages.len().saturating_sub(yields.len()));
        yields.resize(jobs.len(), Yield::default());
        let workers = at_least(workers, threads);
        for (number, worker) in workers.iter_mut().enumerate() {
            (worker.number, worker.merger.failures) = (number, 0);
            worker.merger.events.clear();
            worker.outcomes.swept_hits.clear();
        }

        let (mut rest, mut first) = (&mut pages.pages[..], 0);
        let job_pages = jobs.iter().map_while(|job| {
            let taken = rest.split_off_mut(..job.end - first)?;
            let skipped = job.start - core::mem::replace(&mut first, job.end);
            Some((job.clone(), &mut taken[skipped..]))
        });
        let level = trees.map(|index| (index, &changed_welds[..]));
        let setting = queues::Setting { set, slots, margin: *margin, pair_filter, level };
        let renew = |worker: &mut Worker<D>, ((numbers, pages), given): PageJob<'_>| {
            let Worker { number: own_number, sorter, narrow, outcomes, merger } = worker;
            let first_hit = outcomes.swept_hits.len();
            narrow.run(&setting, sorter.sorted(buckets, numbers.clone(), 0), outcomes);
            let (first_event, mut start) = (merger.events.len(), 0);
            for (number, page) in numbers.zip(pages) {
                let rest = &outcomes.entries[start..];
                let end =
                    start + rest.partition_point(|entry| entry.b as usize / PAGE_SIZE == number);
                if start < end || is_due[number] && !page.entries.is_empty() {
                    merger.merge(slots, page, outcomes, start..end);
                    page.has_none_buried = false;
                }
                start = end;
            }
            let (events, swept_hits) =
                (first_event..merger.events.len(), first_hit..outcomes.swept_hits.len());
            *given = Yield { worker: *own_number, events, swept_hits };
        };
        let renew_all = || share(workers, job_pages.zip(&mut *yields), renew);
        let sides = if meanwhile.is_some() { threads } else { 1 };
        side_by_side(sides, renew_all, || meanwhile.map(|work| work(slots, planting)));

        let runs = yields.iter().map(|it| (&workers[it.worker], it));
        concatenate(
            events,
            runs.clone().map(|(worker, it)| &worker.merger.events[it.events.clone()]),
        );
        concatenate(
            swept_hits,
            runs.map(|(worker, it)| &worker.outcomes.swept_hits[it.swept_hits.clone()]),
        );
        pages.count = pages.pages.iter().map(|page| page.entries.len()).sum();
        workers.iter().map(|worker| worker.merger.failures).sum()
    }
}
