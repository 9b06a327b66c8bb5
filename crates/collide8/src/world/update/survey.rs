//! The first stage: the bounds of what has changed, and the sets that it is swept in.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::at_least;
use collide8_batch::internal::jobs::{share, threads_for};
use collide8_geometry::Aabb;

use crate::world::index::{Index, TREES};
use crate::world::state::{FilterGroups, Slots, Tag};

const SLOTS_IN_A_JOB: usize = 2048;
const CHANGES_WORTH_A_THREAD: usize = 768;

/// Colliders of one filter group that are all fixed or not, and all resting or changed.
#[derive(Clone, Copy)]
pub struct Set(pub usize);

impl Set {
    pub const COUNT: usize = 4 * FilterGroups::COUNT;
    const FIXED: usize = 1;
    const RESTING: usize = 2;

    #[inline]
    pub fn of(filter_groups: &FilterGroups, tag: Tag, is_resting: bool) -> Self {
        let role = usize::from(tag.has(Tag::FIXED)) * Self::FIXED
            + usize::from(is_resting) * Self::RESTING;
        Self(4 * filter_groups.of(tag.layer) + role)
    }

    pub fn is_fixed(self) -> bool {
        self.0 & Self::FIXED != 0
    }

    pub fn is_resting(self) -> bool {
        self.0 & Self::RESTING != 0
    }

    pub fn is_mixed(self) -> bool {
        self.0 / 4 == FilterGroups::MIXED
    }

    /// Whether an update looks for pairs between the two.
    #[inline]
    pub fn meets(self, other: Self, filter_groups: &FilterGroups) -> bool {
        self.0 & other.0 & (Self::FIXED | Self::RESTING) == 0
            && filter_groups.may_meet(self.0 / 4, other.0 / 4)
    }
}

/// A slot below a bit that says it is not fixed. Of a pair's two, the greater is its B.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u32);

impl Rank {
    const MOVABLE: u32 = 1 << 31;

    #[inline]
    pub fn new(slot: u32, is_fixed: bool) -> Self {
        Self(if is_fixed { slot } else { slot | Self::MOVABLE })
    }

    #[inline]
    pub fn slot(self) -> u32 {
        self.0 & !Self::MOVABLE
    }
}

/// What one thread has found out about the changed slots.
#[derive(Default)]
pub struct Survey {
    /// The enabled ones, in no fixed order.
    pub sets: [Vec<Rank>; Set::COUNT],
    /// The enabled ones without a tree, with the fixed second.
    pub homeless: [Vec<u32>; 2],
    /// How many each tree holds.
    pub in_trees: [usize; TREES],
    /// The flags that any of them has.
    pub flags: Tag,
    pub has_disabled: bool,
}

/// Bounds the changed slots. The first of `surveys` gets all that is found.
pub fn survey<'s, const D: usize>(
    slots: &Slots<D>,
    filter_groups: &FilterGroups,
    margin: f32,
    index: &mut Index<D>,
    surveys: &'s mut Vec<Survey>,
) -> &'s mut Survey {
    let surveys = at_least(surveys, threads_for(slots.changes.count(), CHANGES_WORTH_A_THREAD));
    surveys.iter_mut().for_each(Survey::clear);
    let (bounds, tree_of) = index.split();
    let jobs = bounds.chunks_mut(SLOTS_IN_A_JOB).zip((0..).step_by(SLOTS_IN_A_JOB));
    let jobs = jobs.filter(|&(_, first)| slots.changes.any_in(first..first + SLOTS_IN_A_JOB));
    share(surveys, jobs, |survey, (bounds, first)| {
        let mut numbers = [0; SLOTS_IN_A_JOB];
        let changed = slots.changes.within(first..first + SLOTS_IN_A_JOB);
        let count = numbers.iter_mut().zip(changed).map(|(number, slot)| *number = slot).count();
        for &slot in &numbers[..count] {
            let (slot, tag) = (slot as usize, slots.tags[slot as usize]);
            bounds[slot - first] = match tag.flags & (Tag::ENABLED | Tag::UNDER_WAY) {
                0 => Aabb::EMPTY,
                Tag::ENABLED => slots.bounds(slot, margin),
                _ => slots.swept_bounds(slot, margin),
            };
        }
        let kind = |slot: u32| (slots.tags[slot as usize], tree_of(slot as usize));
        let mut rest = &numbers[..count];
        while let Some(own) = rest.first().map(|&slot| kind(slot)) {
            let alike;
            (alike, rest) = rest
                .split_at(rest.iter().position(|&slot| kind(slot) != own).unwrap_or(rest.len()));
            survey.add(alike, own, filter_groups);
        }
    });
    let (whole, parts) = surveys.split_first_mut().expect("there is at least one thread");
    parts.iter_mut().for_each(|part| whole.join(part));
    whole
}

/// Ends the ways of the swept colliders, which leaves them their bounds at rest, and makes the new
/// ones old.
pub fn arrive<const D: usize>(slots: &mut Slots<D>, margin: f32, bounds: &mut [Aabb<D>]) {
    let Slots { tags, bodies, shapes, changes, .. } = slots;
    let mut workers = alloc::vec![(); threads_for(changes.count(), CHANGES_WORTH_A_THREAD)];
    let jobs = tags.chunks_mut(SLOTS_IN_A_JOB).zip(bounds.chunks_mut(SLOTS_IN_A_JOB));
    share(&mut workers, jobs.zip((0..).step_by(SLOTS_IN_A_JOB)), |(), ((tags, bounds), first)| {
        changes.within(first..first + SLOTS_IN_A_JOB).for_each(|slot| {
            let (body, tag) = (&bodies[slot as usize], &mut tags[slot as usize - first]);
            if tag.has(Tag::UNDER_WAY) {
                bounds[slot as usize - first] = shapes.bounds(body.shape_id, &body.pose, margin);
            }
            tag.set(Tag::UNDER_WAY | Tag::NEW, false);
        });
    });
}

impl Survey {
    /// Takes in changed slots with the same tag and tree.
    #[inline]
    fn add(
        &mut self,
        slots: &[u32],
        (tag, tree): (Tag, Option<usize>),
        filter_groups: &FilterGroups,
    ) {
        self.flags.set(tag.flags, true);
        self.has_disabled |= !tag.has(Tag::ENABLED);
        let is_fixed = tag.has(Tag::FIXED);
        match tree {
            Some(tree) => self.in_trees[tree] += slots.len(),
            None if tag.has(Tag::ENABLED) => {
                self.homeless[usize::from(is_fixed)].extend_from_slice(slots)
            }
            None => {}
        }
        if tag.has(Tag::ENABLED) {
            self.sets[Set::of(filter_groups, tag, false).0]
                .extend(slots.iter().map(|&slot| Rank::new(slot, is_fixed)));
        }
    }

    fn clear(&mut self) {
        self.sets.iter_mut().for_each(Vec::clear);
        self.homeless.iter_mut().for_each(Vec::clear);
        (self.in_trees, self.flags, self.has_disabled) = Default::default();
    }

    fn join(&mut self, part: &mut Self) {
        self.sets.iter_mut().zip(&mut part.sets).for_each(|(all, some)| all.append(some));
        self.homeless.iter_mut().zip(&mut part.homeless).for_each(|(all, some)| all.append(some));
        self.in_trees.iter_mut().zip(part.in_trees).for_each(|(all, some)| *all += some);
        self.flags.set(part.flags.flags, true);
        self.has_disabled |= part.has_disabled;
    }
}
