//! The second stage: the pairs whose fat AABBs and layers meet, and of which one has escaped.
//!
//! Escaped colliders are swept against each other, set by set, and search the trees for the others,
//! which count as resting. Where a tree has few of those beside the seekers, they join the sweep instead. Either way
//! finds the same pairs, which are then sorted, so the choice shows in nothing but time.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::ControlFlow::{Break, Continue};
use core::sync::atomic::{AtomicUsize, Ordering};

use arrayvec::ArrayVec;
use collide8_batch::Executor;
use collide8_batch::internal::buffer::{at_least, reserve_ahead};
use collide8_batch::internal::jobs::SharedExecutor;
use collide8_batch::internal::jobs::{plain_workers, share, threads_for};
use collide8_batch::internal::sort::Buckets;
use collide8_batch::internal::trees::{BuildScratch, DynamicTree};
use collide8_batch::{InstructionSet, SweepAndPrune};
use collide8_geometry::{Aabb, Filter, Pair};

use super::sets::{Rank, Set};
use super::survey::Survey;
use crate::world::index::Index;
use crate::world::state::{FilterGroups, PAGE_BITS, PAGE_SIZE, SlotSet, Slots};

const SEEKERS_IN_A_JOB: usize = 128;
const SEEKERS_WORTH_A_THREAD: usize = 256;
const BOXES_IN_A_JOB: usize = 2048;
/// A tree of this many is two nodes deep, and searched sooner than anything is swept.
const SHALLOW_TREE: usize = 64;
/// Sweeping this many resting colliders costs about what one search does.
const SWEPT_FOR_A_SEARCH: usize = 2;

/// More pairs were found than are allowed.
pub struct LimitReached;

/// Packs a pair's B above its A, in as few bits as the world's slots take.
#[derive(Clone, Copy)]
pub struct Packing(u32);

impl Packing {
    pub fn new(slots: usize) -> Self {
        Self(slots.next_power_of_two().ilog2())
    }

    #[inline]
    fn pack(self, one: Rank, other: Rank) -> u64 {
        u64::from(one.max(other).slot()) << self.0 | u64::from(one.min(other).slot())
    }

    /// A and B.
    #[inline]
    pub fn unpack(self, key: u64) -> [u32; 2] {
        [key as u32 & ((1 << self.0) - 1), (key >> self.0) as u32]
    }
}

/// What the stage reads.
pub struct Setting<'a, const D: usize> {
    pub set: InstructionSet,
    pub executor: &'a SharedExecutor,
    pub slots: &'a Slots<D>,
    pub filter_groups: &'a FilterGroups,
    pub index: &'a Index<D>,
    pub escaped: &'a SlotSet,
    pub limit: usize,
}

/// The stage's memory.
#[derive(Default)]
pub struct Finder<const D: usize> {
    sweep: SweepAndPrune<D>,
    sides: [Side<D>; 2],
    partners: Vec<Rank>,
    found: Vec<Vec<u64>>,
    resting: Vec<u32>,
    listing: BuildScratch,
}

/// One input of a sweep.
#[derive(Default)]
struct Side<const D: usize> {
    /// Only the first `len` count. The lists are never shortened, which spares filling them again.
    boxes: Vec<Aabb<D>>,
    filters: Vec<Filter>,
    len: usize,
}

impl<const D: usize> Finder<D> {
    /// Fills `pairs` with a bucket for each page.
    pub fn find(
        &mut self,
        setting: &Setting<'_, D>,
        survey: &mut Survey,
        pairs: &mut Buckets,
    ) -> Result<(), LimitReached> {
        let Setting { slots, filter_groups, index, escaped, .. } = *setting;
        pairs.reset(slots.len().div_ceil(PAGE_SIZE), Packing::new(slots.len()).0 + PAGE_BITS);
        let mut searched = ArrayVec::<_, 2>::new();
        for (tree, is_fixed) in index.trees.0.iter().zip([false, true]) {
            let seekers: usize = seekers(setting, survey, is_fixed).map(<[_]>::len).sum();
            let resting = tree.len() - survey.tally.in_trees[usize::from(is_fixed)];
            if resting == 0 || seekers == 0 {
                continue;
            } else if tree.len() <= SHALLOW_TREE || resting > SWEPT_FOR_A_SEARCH * seekers {
                searched.push((tree, is_fixed));
                continue;
            }
            let is_resting = |slot| !escaped.has(slot);
            tree.list_numbers(
                &**setting.executor,
                is_resting,
                &mut self.resting,
                &mut self.listing,
            );
            for slot in self.resting.drain(..) {
                let set = Set::of(filter_groups, slots.tags[slot as usize], true);
                survey.sets[set.0].push(Rank::new(slot, is_fixed));
            }
        }
        self.sweep_sets(setting, survey, pairs)?;
        searched
            .into_iter()
            .try_for_each(|(tree, is_fixed)| self.search(setting, survey, tree, is_fixed, pairs))
    }

    /// Sweeps each set against itself, and against all the smaller ones that it meets at once.
    fn sweep_sets(
        &mut self,
        setting: &Setting<'_, D>,
        Survey { sets, .. }: &Survey,
        pairs: &mut Buckets,
    ) -> Result<(), LimitReached> {
        let Self { sweep, sides: [first, second], partners, .. } = self;
        let in_use = (0..Set::COUNT).filter(|&set| !sets[set].is_empty());
        let mut order: ArrayVec<Set, { Set::COUNT }> = in_use.map(Set).collect();
        order.sort_unstable_by_key(|set| Reverse(sets[set.0].len()));
        let packing = Packing::new(setting.slots.len());
        let executor = &**setting.executor;
        sweep.set_instruction_set(setting.set);
        sweep.set_executor(setting.executor.given());
        for (place, &set) in order.iter().enumerate() {
            let members = &sets[set.0];
            let mut is_mixed = set.is_mixed(setting.filter_groups);
            partners.clear();
            for other in
                order[place + 1..].iter().filter(|other| other.meets(set, setting.filter_groups))
            {
                partners.extend_from_slice(&sets[other.0]);
                is_mixed |= other.is_mixed(setting.filter_groups);
            }
            let meets_itself = members.len() > 1 && set.meets(set, setting.filter_groups);
            if meets_itself || !partners.is_empty() {
                first.gather(setting, members, is_mixed);
            }
            if meets_itself {
                sweep.set_pair_limit(setting.limit - pairs.len());
                let found = match set.is_mixed(setting.filter_groups) {
                    true => sweep.pairs_filtered(first.boxes(), first.filters()),
                    false => sweep.pairs(first.boxes()),
                };
                add_swept(executor, pairs, packing, found.map_err(|_| LimitReached)?, [members; 2]);
            }
            if !partners.is_empty() {
                second.gather(setting, partners, is_mixed);
                sweep.set_pair_limit(setting.limit - pairs.len());
                let (a, b) = (first.boxes(), second.boxes());
                let found = match is_mixed {
                    true => sweep.pairs_between_filtered(a, first.filters(), b, second.filters()),
                    false => sweep.pairs_between(a, b),
                };
                add_swept(
                    executor,
                    pairs,
                    packing,
                    found.map_err(|_| LimitReached)?,
                    [members, partners],
                );
            }
        }
        Ok(())
    }

    /// Finds the resting colliders of one tree that the escaped ones meet.
    fn search(
        &mut self,
        setting: &Setting<'_, D>,
        survey: &Survey,
        tree: &DynamicTree<D>,
        is_fixed: bool,
        pairs: &mut Buckets,
    ) -> Result<(), LimitReached> {
        let Setting { set, slots, index, escaped, limit, .. } = *setting;
        let executor = &**setting.executor;
        let count = seekers(setting, survey, is_fixed).map(<[_]>::len).sum();
        let lists = at_least(&mut self.found, threads_for(executor, count, SEEKERS_WORTH_A_THREAD));
        lists.iter_mut().for_each(Vec::clear);
        let (packing, total) = (Packing::new(slots.len()), AtomicUsize::new(pairs.len()));
        let jobs = seekers(setting, survey, is_fixed).flat_map(|set| set.chunks(SEEKERS_IN_A_JOB));
        share(executor, lists, jobs, |list, ranks| {
            let Some(allowed) = limit.checked_sub(total.load(Ordering::Relaxed)) else { return };
            let before = list.len();
            reserve_ahead(list, 4 * ranks.len());
            let boxes = (0..).zip(ranks).map(|(number, rank)| {
                let slot = rank.slot() as usize;
                (number, index.bounds.fat[slot], slots.layers.met_by(slots.tags[slot].layer))
            });
            let _ = tree.meet(set, boxes, |seeker, slot| {
                let seeker = ranks[seeker as usize];
                if !escaped.has(slot) && slots.filters_match(seeker.slot(), slot) {
                    list.push(packing.pack(seeker, Rank::new(slot, is_fixed)));
                }
                if list.len() - before > allowed { Break(()) } else { Continue(()) }
            });
            total.fetch_add(list.len() - before, Ordering::Relaxed);
        });
        if total.into_inner() > limit {
            return Err(LimitReached);
        }
        lists
            .iter()
            .for_each(|list| pairs.add(executor, list, |found, keys| keys.copy_from_slice(found)));
        Ok(())
    }
}

/// The sets of escaped colliders that may meet any fixed ones, or any that are not.
fn seekers<'s, const D: usize>(
    setting: &Setting<'_, D>,
    survey: &'s Survey,
    is_fixed: bool,
) -> impl Iterator<Item = &'s [Rank]> + Send {
    let filter_groups = setting.filter_groups;
    let is_seeking = move |set: Set| {
        !(set.is_resting() || is_fixed && set.is_fixed())
            && filter_groups.meets_any(set.filter_group(), is_fixed)
    };
    let sets = survey.sets.iter().enumerate();
    sets.filter(move |(set, members)| !members.is_empty() && is_seeking(Set(*set)))
        .map(|(_, set)| &set[..])
}

fn add_swept(
    executor: &dyn Executor,
    pairs: &mut Buckets,
    packing: Packing,
    found: &[Pair],
    [a, b]: [&[Rank]; 2],
) {
    pairs.add(executor, found, |found, keys| {
        for (key, pair) in keys.iter_mut().zip(found) {
            *key = packing.pack(a[pair.a as usize], b[pair.b as usize]);
        }
    });
}

impl<const D: usize> Side<D> {
    fn boxes(&self) -> &[Aabb<D>] {
        &self.boxes[..self.len]
    }

    fn filters(&self) -> &[Filter] {
        &self.filters[..self.len]
    }

    fn gather(&mut self, setting: &Setting<'_, D>, ranks: &[Rank], with_filters: bool) {
        let executor = &**setting.executor;
        self.len = ranks.len();
        gather(executor, &mut self.boxes, ranks, Aabb::EMPTY, |slot| {
            setting.index.bounds.fat[slot]
        });
        if with_filters {
            gather(executor, &mut self.filters, ranks, Filter::ALL, |slot| {
                setting.slots.filter(slot)
            });
        }
    }
}

fn gather<T: Copy + Send + Sync>(
    executor: &dyn Executor,
    list: &mut Vec<T>,
    ranks: &[Rank],
    filler: T,
    of_slot: impl Fn(usize) -> T + Sync,
) {
    if list.capacity() < ranks.len() {
        list.reserve_exact(ranks.len() + ranks.len() / 8 - list.len());
    }
    list.resize(ranks.len().max(list.len()), filler);
    let jobs = list.chunks_mut(BOXES_IN_A_JOB).zip(ranks.chunks(BOXES_IN_A_JOB));
    share(
        executor,
        &mut plain_workers(executor, ranks.len(), 4 * BOXES_IN_A_JOB),
        jobs,
        |(), (items, ranks)| {
            items
                .iter_mut()
                .zip(ranks)
                .for_each(|(item, rank)| *item = of_slot(rank.slot() as usize));
        },
    );
}
