//! The first stage: the bounds and travels of what has changed, and the sets that it is swept in.
//!
//! A changed collider has escaped unless it has only moved, and within its fat AABB. One that escapes
//! gets enlarged bounds if it is slow and most others are.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::{at_least, reserve_ahead, set_bits};
use collide8_batch::internal::jobs::{plain_workers, share, threads_for};
use collide8_geometry::internal::math::{Real, Vector, rotation_of};
use collide8_geometry::{Aabb, Pose};

use super::sets::{Rank, Set};
use crate::world::index::{Bounds, Forest, Index, TREES};
use crate::world::state::{FilterGroups, SlotSet, Slots, Tag};

const SLOTS_IN_A_JOB: usize = 2048;
const WORDS_IN_A_JOB: usize = SLOTS_IN_A_JOB / 64;
const CHANGES_WORTH_A_THREAD: usize = 768;

/// A collider is slow if its bounds move by no more than this share of their mean side in an update.
const SLOW: f32 = 1.0 / 16.0;
/// Enlarged bounds are larger by this share all round.
const GROWTH: f32 = 1.0 / 16.0;
/// They also hold the way of so many more updates at the same velocity.
const LOOK_AHEAD: f32 = 8.0;

/// The travel of a collider that has only moved, but from where is not known. It uses up any clearance.
const UNKNOWN_TRAVEL: f32 = 1e30;

/// How each slot has moved since the last update.
#[derive(Default)]
pub struct Motions {
    /// As [`cull`](collide8_batch::internal::kept::cull) takes them. They are zero between updates.
    pub travels: Vec<f32>,
    pub escaped: SlotSet,
}

impl Motions {
    pub fn clear(&mut self, changes: &SlotSet) {
        for (travels, &word) in self.travels.chunks_mut(64).zip(changes.words()) {
            if word != 0 {
                travels.fill(0.0);
            }
        }
        self.escaped.clear();
    }
}

/// What one thread has found out about the changed slots.
pub struct Survey {
    /// The enabled ones that have escaped, in no fixed order.
    pub sets: [Vec<Rank>; Set::COUNT],
    /// The enabled ones without a tree, with the fixed second.
    pub homeless: [Vec<u32>; 2],
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// How many of those that have escaped each tree holds.
    pub in_trees: [usize; TREES],
    /// The flags that any of those has.
    pub flags: Tag,
    pub has_disabled: bool,
    pub escaped: usize,
    /// How many of all that have changed are slow.
    pub slow: usize,
}

/// What the stage reads.
pub struct Setting<'a, const D: usize> {
    pub slots: &'a Slots<D>,
    pub filter_groups: &'a FilterGroups,
    pub margin: f32,
}

/// The columns that a job writes, for the slots from `first` on.
struct Columns<'a, const D: usize> {
    first: usize,
    fat: &'a mut [Aabb<D>],
    /// With `poses`, empty if no bounds are enlarged.
    tight: &'a mut [Aabb<D>],
    poses: &'a mut [Pose<D>],
    enlarged: &'a mut [u64],
    travels: &'a mut [f32],
    escaped: &'a mut [u64],
}

/// Bounds the changed slots. The first of `surveys` gets all that is found.
pub fn survey<'s, const D: usize>(
    setting: &Setting<'_, D>,
    Index { bounds, forest, .. }: &mut Index<D>,
    Motions { travels, escaped }: &mut Motions,
    surveys: &'s mut Vec<Survey>,
) -> &'s mut Survey {
    let slots = setting.slots;
    if travels.capacity() < slots.len() {
        travels.reserve_exact(slots.tags.capacity() - travels.len());
    }
    travels.resize(slots.len(), 0.0);
    escaped.reserve_slots(slots.len());
    let surveys = at_least(surveys, threads_for(slots.changes.count(), CHANGES_WORTH_A_THREAD));
    surveys.iter_mut().for_each(Survey::clear);

    let enlarges = bounds.are_enlarging && bounds.may_be_enlarged();
    let Bounds { fat, tight, poses, enlarged, .. } = bounds;
    let (mut tight, mut poses) =
        (tight.chunks_mut(SLOTS_IN_A_JOB), poses.chunks_mut(SLOTS_IN_A_JOB));
    let lists = fat.chunks_mut(SLOTS_IN_A_JOB).zip(travels.chunks_mut(SLOTS_IN_A_JOB));
    let sets =
        enlarged.chunks_mut(WORDS_IN_A_JOB).zip(escaped.words_mut().chunks_mut(WORDS_IN_A_JOB));
    let jobs = lists.zip(sets).enumerate().map(|(job, ((fat, travels), (enlarged, escaped)))| {
        let (tight, poses) = (tight.next().unwrap_or_default(), poses.next().unwrap_or_default());
        Columns { first: job * SLOTS_IN_A_JOB, fat, tight, poses, enlarged, travels, escaped }
    });
    let jobs = jobs.filter(|job| slots.changes.any_in(job.first..job.first + SLOTS_IN_A_JOB));
    share(surveys, jobs, |survey, mut columns| {
        let words = &slots.changes.words()[columns.first / 64..][..columns.escaped.len()];
        for word in (0..words.len()).filter(|&word| words[word] != 0) {
            survey.tally.slow += columns.bound(setting, word, enlarges);
        }
        survey.add_escaped(setting, forest, &columns);
    });
    let (whole, parts) = surveys.split_first_mut().expect("there is at least one thread");
    parts.iter_mut().for_each(|part| whole.join(part));
    escaped.count_in(whole.tally.escaped);
    whole
}

impl<const D: usize> Columns<'_, D> {
    /// Bounds the changed slots among 64, and counts the slow ones.
    #[inline(always)]
    fn bound(
        &mut self,
        &Setting { slots, margin, .. }: &Setting<'_, D>,
        word: usize,
        enlarges: bool,
    ) -> usize {
        let [changed, edited] =
            [&slots.changes, &slots.edits].map(|set| set.words()[self.first / 64 + word]);
        let (was_enlarged, mut slow) = (self.enlarged[word], 0);
        let (mut enlarged, mut escaped) = (was_enlarged & !changed, changed);
        for bit in set_bits(changed) {
            let (own, slot) = (64 * word + bit, self.first + 64 * word + bit);
            let kind = slots.tags[slot].flags & (Tag::ENABLED | Tag::UNDER_WAY);
            let bounds = match kind {
                0 => Aabb::EMPTY,
                Tag::ENABLED => slots.bounds(slot, margin),
                _ => slots.swept_bounds(slot, margin),
            };
            let has_only_moved = (kind == Tag::ENABLED) & (edited >> bit & 1 == 0);
            self.travels[own] = if has_only_moved { UNKNOWN_TRAVEL } else { f32::INFINITY };
            let Some(tight) = self.tight.get_mut(own) else {
                let old = core::mem::replace(&mut self.fat[own], bounds);
                slow += usize::from(has_only_moved & is_slow(&old, &bounds));
                continue;
            };

            let (old, body) = (core::mem::replace(tight, bounds), &slots.bodies[slot]);
            let old_pose = core::mem::replace(&mut self.poses[own], body.pose);
            if has_only_moved && was_enlarged >> bit & 1 == 1 {
                let lever = slots.shapes.lever(body.shape_id);
                self.travels[own] = travel(&old_pose, &body.pose, lever);
                if holds(&self.fat[own], &bounds) {
                    (enlarged, escaped, slow) = (enlarged | 1 << bit, escaped ^ 1 << bit, slow + 1);
                    continue;
                }
            }
            let is_slow = has_only_moved & is_slow(&old, &bounds);
            self.fat[own] = if enlarges && is_slow { enlarge(&old, &bounds) } else { bounds };
            (enlarged, slow) =
                (enlarged | u64::from(enlarges && is_slow) << bit, slow + usize::from(is_slow));
        }
        (self.enlarged[word], self.escaped[word]) = (enlarged, escaped);
        slow
    }
}

#[inline(always)]
fn holds<const D: usize>(outer: &Aabb<D>, inner: &Aabb<D>) -> bool {
    (0..D).fold(true, |all, k| {
        all & (outer.min()[k] <= inner.min()[k]) & (inner.max()[k] <= outer.max()[k])
    })
}

#[inline(always)]
fn mean_side<const D: usize>(bounds: &Aabb<D>) -> f32 {
    (Vector(bounds.max()) - Vector(bounds.min())).dot(Vector([1.0 / D as f32; D]))
}

#[inline(always)]
fn is_slow<const D: usize>(old: &Aabb<D>, new: &Aabb<D>) -> bool {
    let (step, limit) = (Vector(new.min()) - Vector(old.min()), SLOW * mean_side(new));
    step.length_squared() <= limit * limit
}

fn enlarge<const D: usize>(old: &Aabb<D>, new: &Aabb<D>) -> Aabb<D> {
    let ahead = (Vector(new.center()) - Vector(old.center())) * LOOK_AHEAD;
    let growth = GROWTH * mean_side(new);
    Aabb::new(
        Vector(new.min()).zip(ahead, |low, ahead| low + ahead.lesser(0.0) - growth).0,
        Vector(new.max()).zip(ahead, |high, ahead| high + ahead.greater(0.0) + growth).0,
    )
}

/// No less than any point within `lever` of its position has moved between two poses, and never zero.
#[inline(always)]
fn travel<const D: usize>(from: &Pose<D>, to: &Pose<D>, lever: f32) -> f32 {
    let step = Vector(to.position()) - Vector(from.position());
    let (from, to) = (rotation_of(from), rotation_of(to));
    let real = to.real - from.real;
    // The chord of the angle. A quaternion holds half of that.
    let chord =
        (D - 1) as f32 * ((to.imaginary - from.imaginary).length_squared() + real * real).root();
    // The factor covers rotations that are not quite of unit length, and the term, squares that underflow.
    1.01 * (step.length() + chord * lever) + 1e-18 * (1.0 + lever)
}

/// Gives the swept colliders their bounds at the ends of their ways.
pub fn bound_arrivals<const D: usize>(slots: &Slots<D>, margin: f32, bounds: &mut Bounds<D>) {
    let mut tight = bounds.tight.chunks_mut(SLOTS_IN_A_JOB);
    let jobs =
        bounds.fat.chunks_mut(SLOTS_IN_A_JOB).map(|fat| (fat, tight.next().unwrap_or_default()));
    let workers = &mut plain_workers(slots.changes.count(), CHANGES_WORTH_A_THREAD);
    share(workers, jobs.zip((0..).step_by(SLOTS_IN_A_JOB)), |(), ((fat, tight), first)| {
        for slot in slots.changes.within(first..first + SLOTS_IN_A_JOB).map(|slot| slot as usize) {
            if slots.tags[slot].has(Tag::UNDER_WAY) {
                fat[slot - first] = slots.bounds(slot, margin);
                if let Some(tight) = tight.get_mut(slot - first) {
                    *tight = fat[slot - first];
                }
            }
        }
    });
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            sets: [const { Vec::new() }; _],
            homeless: Default::default(),
            tally: Tally::default(),
        }
    }
}

impl Survey {
    fn add_escaped<const D: usize>(
        &mut self,
        setting: &Setting<'_, D>,
        forest: &Forest<D>,
        columns: &Columns<'_, D>,
    ) {
        let (mut numbers, mut count) = ([0; SLOTS_IN_A_JOB], 0);
        for (word, &bits) in columns.escaped.iter().enumerate() {
            for bit in set_bits(bits) {
                numbers[count] = (columns.first + 64 * word + bit) as u32;
                count += 1;
            }
        }
        self.tally.escaped += count;
        let kind = |slot: u32| (setting.slots.tags[slot as usize], forest.tree_of(slot));
        let mut rest = &numbers[..count];
        while let Some(own) = rest.first().map(|&slot| kind(slot)) {
            let alike;
            (alike, rest) = rest
                .split_at(rest.iter().position(|&slot| kind(slot) != own).unwrap_or(rest.len()));
            self.add(alike, own, setting.filter_groups);
        }
    }

    /// Takes in escaped slots with the same tag and tree.
    #[inline]
    fn add(
        &mut self,
        slots: &[u32],
        (tag, tree): (Tag, Option<usize>),
        filter_groups: &FilterGroups,
    ) {
        self.tally.flags.set(tag.flags, true);
        self.tally.has_disabled |= !tag.has(Tag::ENABLED);
        let is_fixed = tag.has(Tag::FIXED);
        match tree {
            Some(tree) => self.tally.in_trees[tree] += slots.len(),
            None if tag.has(Tag::ENABLED) => {
                self.homeless[usize::from(is_fixed)].extend_from_slice(slots)
            }
            None => {}
        }
        if tag.has(Tag::ENABLED) {
            let set = &mut self.sets[Set::of(filter_groups, tag, false).0];
            reserve_ahead(set, slots.len());
            set.extend(slots.iter().map(|&slot| Rank::new(slot, is_fixed)));
        }
    }

    fn clear(&mut self) {
        self.sets.iter_mut().for_each(Vec::clear);
        self.homeless.iter_mut().for_each(Vec::clear);
        self.tally = Tally::default();
    }

    fn join(&mut self, part: &mut Self) {
        self.sets.iter_mut().zip(&mut part.sets).for_each(|(all, some)| all.append(some));
        self.homeless.iter_mut().zip(&mut part.homeless).for_each(|(all, some)| all.append(some));
        let (all, some) = (&mut self.tally, part.tally);
        all.in_trees.iter_mut().zip(some.in_trees).for_each(|(all, some)| *all += some);
        all.flags.set(some.flags.flags, true);
        all.has_disabled |= some.has_disabled;
        (all.escaped, all.slow) = (all.escaped + some.escaped, all.slow + some.slow);
    }
}
