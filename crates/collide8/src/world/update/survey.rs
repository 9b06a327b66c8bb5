//! The first stage: the bounds and travels of what has changed, and the sets that it is swept in.
//!
//! A changed collider has escaped unless it has only moved, and within its fat AABB. One that escapes
//! gets enlarged bounds if it is slow and most others are.

use alloc::vec::Vec;

use collide8_batch::Executor;
use collide8_batch::internal::buffer::{at_least, reserve_ahead, set_bits};
use collide8_batch::internal::jobs::{plain_workers, share, threads_for};
use collide8_geometry::internal::math::{Real, Vector, Wide, rotation_of};
use collide8_geometry::{Aabb, Pose};

use super::sets::{Rank, Set};
use crate::world::index::{Bounds, Index, Trees};
use crate::world::state::{Body, FilterGroups, SlotSet, Slots, Tag, shifted};

const SLOTS_IN_A_JOB: usize = 2048;
const WORDS_IN_A_JOB: usize = SLOTS_IN_A_JOB / 64;
const CHANGES_WORTH_A_THREAD: usize = 768;

/// A collider is slow if its bounds move by no more than this share of their mean side in an update.
const SLOW: f32 = 1.0 / 16.0;
/// A world starts to enlarge bounds once most move by under this share. Just under [`SLOW`] they escape
/// so often that searching the trees for them costs as much as sweeping all.
const CALM: f32 = 1.0 / 64.0;
/// Until then, one slot in eight is measured.
const SAMPLED: u64 = u64::from_le_bytes([1; 8]);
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
    pub pending: [Vec<u32>; 2],
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// How many of those that have escaped each tree holds.
    pub in_trees: [usize; 2],
    /// The flags that any of those has.
    pub flags: Tag,
    /// How many have escaped.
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
    executor: &dyn Executor,
    setting: &Setting<'_, D>,
    Index { bounds, trees, .. }: &mut Index<D>,
    Motions { travels, escaped }: &mut Motions,
    surveys: &'s mut Vec<Survey>,
) -> &'s mut Survey {
    let slots = setting.slots;
    if travels.capacity() < slots.len() {
        travels.reserve_exact(slots.tags.capacity() - travels.len());
    }
    travels.resize(slots.len(), 0.0);
    escaped.reserve_slots(slots.len());
    let surveys =
        at_least(surveys, threads_for(executor, slots.changes.count(), CHANGES_WORTH_A_THREAD));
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
    share(executor, surveys, jobs, |survey, mut columns| {
        let words = &slots.changes.words()[columns.first / 64..][..columns.escaped.len()];
        for word in (0..words.len()).filter(|&word| words[word] != 0) {
            survey.tally.slow += match (columns.tight.is_empty(), slots.far.is_some()) {
                (true, false) => columns.bound_plainly::<false>(setting, word),
                (true, true) => columns.bound_plainly::<true>(setting, word),
                (false, false) => columns.bound_within_fat::<false>(setting, word, enlarges),
                (false, true) => columns.bound_within_fat::<true>(setting, word, enlarges),
            };
        }
        survey.add_escaped(setting, trees, &columns);
    });
    let (whole, parts) = surveys.split_first_mut().expect("there is at least one thread");
    parts.iter_mut().for_each(|part| whole.join(part));
    escaped.count_in(whole.tally.escaped);
    whole
}

/// The 64 slots of a word of a set, or as many as there are.
struct Group<'a, const D: usize> {
    setting: &'a Setting<'a, D>,
    first: usize,
    tags: &'a [Tag],
    bodies: &'a [Body<D>],
    /// If positions are `f64`: those now, those at the last update, and the origin.
    positions: &'a [Wide<D>],
    old_positions: &'a [Wide<D>],
    origin: Wide<D>,
    changed: u64,
    edited: u64,
}

impl<'a, const D: usize> Group<'a, D> {
    #[inline(always)]
    fn new<const FAR: bool>(setting: &'a Setting<'a, D>, first: usize) -> Self {
        let slots = setting.slots;
        let len = (slots.len() - first).min(64);
        let [changed, edited] = [&slots.changes, &slots.edits].map(|set| set.words()[first / 64]);
        let (tags, bodies) = (&slots.tags[first..][..len], &slots.bodies[first..][..len]);
        let [positions, old_positions] = match FAR {
            true => {
                let (far, history) = slots
                    .far
                    .as_ref()
                    .zip(slots.history.as_ref())
                    .expect("a far world has a history");
                [&far.positions[first..][..len], &history.positions[first..][..len]]
            }
            false => [&[][..]; 2],
        };
        Self {
            setting,
            first,
            tags,
            bodies,
            positions,
            old_positions,
            origin: slots.origin(),
            changed,
            edited,
        }
    }

    /// Its part of a job's column. Parts of one length share a check of their index.
    #[inline(always)]
    fn part<'c, T>(&self, column: &'c mut [T]) -> &'c mut [T] {
        &mut column[self.first % SLOTS_IN_A_JOB..][..self.tags.len()]
    }

    /// As [`Slots::bounds`] with positions in `f64`, from the group's own columns.
    #[inline(always)]
    fn far_bounds(&self, bit: usize) -> Aabb<D> {
        let (&Setting { slots, margin, .. }, body) = (self.setting, &self.bodies[bit]);
        shifted(
            &slots.shapes.turned_bounds(body.shape_id, &body.pose, margin),
            self.positions[bit] - self.origin,
        )
    }

    /// The bounds of a changed slot, and whether it has only moved. `FAR` is whether positions are `f64`.
    #[inline(always)]
    fn bound<const FAR: bool>(&self, bit: usize) -> (Aabb<D>, bool) {
        let (&Setting { slots, margin, .. }, body) = (self.setting, &self.bodies[bit]);
        match self.tags[bit].flags & (Tag::ENABLED | Tag::UNDER_WAY) {
            0 => (Aabb::EMPTY, false),
            Tag::ENABLED => {
                let bounds = match FAR {
                    true => self.far_bounds(bit),
                    false => slots.shapes.bounds(body.shape_id, &body.pose, margin),
                };
                (bounds, self.edited >> bit & 1 == 0)
            }
            _ => (slots.swept_bounds(self.first + bit, margin), false),
        }
    }
}

impl<const D: usize> Columns<'_, D> {
    /// Bounds the changed slots of a word, in a world that has never enlarged any, so that all escape.
    /// It estimates how many are calm.
    #[inline(never)]
    fn bound_plainly<const FAR: bool>(&mut self, setting: &Setting<'_, D>, word: usize) -> usize {
        let group = Group::new::<FAR>(setting, self.first + 64 * word);
        let (fat, travels) = (group.part(self.fat), group.part(self.travels));
        let lowest = group.changed & group.changed.wrapping_neg();
        let (sampled, mut calm) = (group.changed & SAMPLED | lowest, 0);
        for bit in set_bits(group.changed) {
            let (bounds, has_only_moved) = group.bound::<FAR>(bit);
            if sampled >> bit & 1 == 1 {
                calm += u32::from(has_only_moved & moves_under(CALM, &fat[bit], &bounds));
            }
            fat[bit] = bounds;
            travels[bit] = if has_only_moved { -UNKNOWN_TRAVEL } else { f32::NEG_INFINITY };
        }
        self.escaped[word] = group.changed;
        (calm * group.changed.count_ones() / sampled.count_ones()) as usize
    }

    /// Bounds the changed slots of a word, finds those that escape, and counts the slow ones.
    #[inline(never)]
    fn bound_within_fat<const FAR: bool>(
        &mut self,
        setting: &Setting<'_, D>,
        word: usize,
        enlarges: bool,
    ) -> usize {
        let group = Group::new::<FAR>(setting, self.first + 64 * word);
        let (fat, travels) = (group.part(self.fat), group.part(self.travels));
        let (tight, poses) = (group.part(self.tight), group.part(self.poses));
        let (was_enlarged, mut slow) = (self.enlarged[word], 0u64);
        let mut escaped = 0;
        for bit in set_bits(group.changed) {
            let ((bounds, has_only_moved), body) = (group.bound::<FAR>(bit), &group.bodies[bit]);
            let mut distance = if has_only_moved { UNKNOWN_TRAVEL } else { f32::INFINITY };
            let mut stays = false;
            if has_only_moved && was_enlarged >> bit & 1 == 1 {
                let lever = setting.slots.shapes.lever(body.shape_id);
                let step = match FAR {
                    // The poses may hide a small step in their rounding.
                    true => (group.positions[bit] - group.old_positions[bit]).narrowed(),
                    false => Vector(body.pose.position()) - Vector(poses[bit].position()),
                };
                distance = travel(step, [&poses[bit], &body.pose], lever);
                stays = holds(&fat[bit], &bounds);
            }
            if !stays {
                let is_slow = has_only_moved & moves_under(SLOW, &tight[bit], &bounds);
                fat[bit] = if enlarges && is_slow { enlarge(&tight[bit], &bounds) } else { bounds };
                (escaped, slow) = (escaped | 1 << bit, slow | u64::from(is_slow) << bit);
                distance = -distance;
            }
            (tight[bit], poses[bit], travels[bit]) = (bounds, body.pose, distance);
        }
        self.enlarged[word] = was_enlarged & !escaped | if enlarges { slow } else { 0 };
        self.escaped[word] = escaped;
        (group.changed & !escaped | slow).count_ones() as usize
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
fn moves_under<const D: usize>(share: f32, old: &Aabb<D>, new: &Aabb<D>) -> bool {
    let (step, limit) = (Vector(new.min()) - Vector(old.min()), share * mean_side(new));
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

/// No less than any point within `lever` of its position has moved in a step and a turn, and never zero.
#[inline(always)]
fn travel<const D: usize>(step: Vector<D>, [from, to]: [&Pose<D>; 2], lever: f32) -> f32 {
    let (from, to) = (rotation_of(from), rotation_of(to));
    let real = to.real - from.real;
    // The chord of the angle. A quaternion holds half of that.
    let chord =
        (D - 1) as f32 * ((to.imaginary - from.imaginary).length_squared() + real * real).root();
    // The factor covers rotations that are not quite of unit length, and the term, squares that underflow.
    1.01 * (step.length() + chord * lever) + 1e-18 * (1.0 + lever)
}

/// Gives the swept colliders their bounds at the ends of their ways.
pub fn bound_arrivals<const D: usize>(
    executor: &dyn Executor,
    slots: &Slots<D>,
    margin: f32,
    bounds: &mut Bounds<D>,
) {
    let mut tight = bounds.tight.chunks_mut(SLOTS_IN_A_JOB);
    let jobs =
        bounds.fat.chunks_mut(SLOTS_IN_A_JOB).map(|fat| (fat, tight.next().unwrap_or_default()));
    let workers = &mut plain_workers(executor, slots.changes.count(), CHANGES_WORTH_A_THREAD);
    share(
        executor,
        workers,
        jobs.zip((0..).step_by(SLOTS_IN_A_JOB)),
        |(), ((fat, tight), first)| {
            for slot in
                slots.changes.within(first..first + SLOTS_IN_A_JOB).map(|slot| slot as usize)
            {
                if slots.tags[slot].has(Tag::UNDER_WAY) {
                    fat[slot - first] = slots.bounds(slot, margin);
                    if let Some(tight) = tight.get_mut(slot - first) {
                        *tight = fat[slot - first];
                    }
                }
            }
        },
    );
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            sets: [const { Vec::new() }; _],
            pending: Default::default(),
            tally: Tally::default(),
        }
    }
}

impl Survey {
    fn add_escaped<const D: usize>(
        &mut self,
        setting: &Setting<'_, D>,
        trees: &Trees<D>,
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
        let kind = |slot: u32| {
            let tag = setting.slots.tags[slot as usize];
            (tag, trees.contains(slot, tag))
        };
        let mut rest = &numbers[..count];
        while let Some(own) = rest.first().map(|&slot| kind(slot)) {
            let alike;
            (alike, rest) = rest
                .split_at(rest.iter().position(|&slot| kind(slot) != own).unwrap_or(rest.len()));
            self.add(alike, own, setting.filter_groups);
        }
    }

    /// Takes in escaped slots with the same tag, which are all in their tree or all not.
    #[inline]
    fn add(&mut self, slots: &[u32], (tag, is_in_tree): (Tag, bool), filter_groups: &FilterGroups) {
        self.tally.flags.set(tag.flags, true);

        let is_fixed = tag.has(Tag::FIXED);
        if is_in_tree {
            self.tally.in_trees[usize::from(is_fixed)] += slots.len();
        } else if tag.has(Tag::ENABLED) {
            self.pending[usize::from(is_fixed)].extend_from_slice(slots);
        }
        if tag.has(Tag::ENABLED) {
            let set = &mut self.sets[Set::of(filter_groups, tag, false).0];
            reserve_ahead(set, slots.len());
            set.extend(slots.iter().map(|&slot| Rank::new(slot, is_fixed)));
        }
    }

    fn clear(&mut self) {
        self.sets.iter_mut().for_each(Vec::clear);
        self.pending.iter_mut().for_each(Vec::clear);
        self.tally = Tally::default();
    }

    fn join(&mut self, part: &mut Self) {
        self.sets.iter_mut().zip(&mut part.sets).for_each(|(all, some)| all.append(some));
        self.pending.iter_mut().zip(&mut part.pending).for_each(|(all, some)| all.append(some));
        let (all, some) = (&mut self.tally, part.tally);
        all.in_trees.iter_mut().zip(some.in_trees).for_each(|(all, some)| *all += some);
        all.flags.set(some.flags.flags, true);
        (all.escaped, all.slow) = (all.escaped + some.escaped, all.slow + some.slow);
    }
}
