//! Trees of falling sizes, so that a change costs what it touches.
//!
//! Fixed colliders have one series of trees, and the others another. A collider that moves a little
//! stays in its tree. One that is new or has strayed goes into the smallest tree with room, which is
//! built again with all those below it. Each may hold eight times what the next may, so the large
//! ones are seldom built.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;
use collide8_batch::InstructionSet;
use collide8_batch::internal::buffer::reserve_ahead;
use collide8_batch::internal::sort::Buckets;
use collide8_batch::internal::trees::{HilbertSorter, PackedTree};
use collide8_geometry::Aabb;

use super::places::Places;
use crate::world::state::{Differences, SlotSet, Slots, Stamp, Tag};

const TIERS: usize = 8;
/// The trees of the colliders that are not fixed, largest first, and then those of the fixed.
pub const TREES: usize = 2 * TIERS;

const SMALLEST_TREE: usize = 16;

/// A tree with its counts.
#[derive(Clone, Default)]
pub struct Stand<const D: usize> {
    pub tree: PackedTree<D>,
    /// How many colliders it holds. It must not be searched if there are none.
    pub members: usize,
    /// How many it was built with.
    places: usize,
    /// That of its build.
    stamp: Stamp,
}

#[derive(Clone, Default)]
pub struct Forest<const D: usize> {
    places: Places,
    stands: [Stand<D>; TREES],
}

/// The slots that have left their fat AABBs, how many of them each tree holds, and whether all are enabled.
pub type Escapes<'a> = (&'a SlotSet, &'a [usize; TREES], bool);

/// The memory for changing trees.
#[derive(Default)]
pub struct Planting {
    /// The colliders that need a tree, with the fixed ones second.
    pub homeless: [Vec<u32>; 2],
    strays: Vec<u32>,
    spare_lists: Vec<Vec<u32>>,
    curve: HilbertSorter,
}

impl<const D: usize> Forest<D> {
    /// Adds slots up to `len`, and makes room for `capacity`.
    pub fn grow(&mut self, len: usize, capacity: usize) {
        self.places.grow(len, capacity);
    }

    /// The number of a slot's tree.
    #[inline]
    pub fn tree_of(&self, slot: u32) -> Option<usize> {
        self.places.get(slot as usize).map(|(tree, _)| tree)
    }

    /// The bounds that a slot had at the last update.
    fn old_bounds(&self, slot: u32) -> Option<Aabb<D>> {
        let (tree, place) = self.places.get(slot as usize)?;
        Some(self.stands[tree].tree.get(place))
    }

    pub fn is_fixed(tree: usize) -> bool {
        tree >= TIERS
    }

    /// The trees that hold anything.
    pub fn trees(&self) -> impl Iterator<Item = (usize, &Stand<D>)> {
        self.stands.iter().enumerate().filter(|(_, stand)| stand.members > 0)
    }

    /// Visits each slot that may be the B of a contact with one of `slots`, unless that has passed.
    /// Each comes with the layers that it may have met.
    pub fn for_each_owner_near(
        &self,
        set: InstructionSet,
        slots: impl Iterator<Item = (u32, u64)> + Clone,
        mut visit: impl FnMut(u32),
    ) {
        let seekers =
            slots.filter_map(|(slot, layers)| Some((slot, self.old_bounds(slot)?, layers)));
        for (_, stand) in self.trees().filter(|&(tree, _)| !Self::is_fixed(tree)) {
            let _ = stand.tree.meet(set, seekers.clone(), |_, found| {
                visit(found);
                Continue(())
            });
        }
    }

    /// Takes in the new `bounds` of the slots that have escaped. A [`plant`](Self::plant) must follow.
    pub fn follow(
        &mut self,
        (set, slots): (InstructionSet, &Slots<D>),
        bounds: &[Aabb<D>],
        (escaped, changed, are_enabled): Escapes<'_>,
        planting: &mut Planting,
    ) {
        let Planting { homeless, strays, spare_lists, .. } = planting;
        reserve_ahead(strays, slots.changes.count() / 4);
        for slot in slots.edits.iter() {
            if let Some((tree, place)) = self.places.get(slot as usize) {
                self.stands[tree].tree.add_layers(place, 1 << slots.tags[slot as usize].layer);
            }
        }
        let mut one_by_one = [false; TREES];
        for (tree, stand) in
            self.stands.iter_mut().enumerate().filter(|(tree, _)| changed[*tree] > 0)
        {
            if stand.places > escaped.count().max(8 * changed[tree]) {
                one_by_one[tree] = true;
                continue;
            }
            let known = strays.len();
            stand.tree.refit(set, bounds, strays, spare_lists);
            if are_enabled {
                // All of them are about to get new places, so none needs a look.
                stand.members -= strays.len() - known;
                homeless[tree / TIERS].extend(strays.drain(known..));
            }
        }
        if one_by_one.contains(&true) {
            self.replace_escaped((escaped, bounds), &one_by_one, strays);
        }
        for slot in strays.drain(..) {
            let (tree, _) = self.places.take(slot as usize).expect("a stray was in a tree");
            self.stands[tree].members -= 1;
            if slots.tags[slot as usize].has(Tag::ENABLED) {
                homeless[tree / TIERS].push(slot);
            }
        }
    }

    /// Moves each escaped slot of the `chosen` trees within its tree, or else to `strays`.
    fn replace_escaped(
        &mut self,
        (escaped, bounds): (&SlotSet, &[Aabb<D>]),
        chosen: &[bool; TREES],
        strays: &mut Vec<u32>,
    ) {
        // Each is a few misses of the cache, which a group can wait for together.
        const GROUP: usize = 16;
        let mut changed = escaped.iter().peekable();
        while changed.peek().is_some() {
            let mut group = ArrayVec::<_, GROUP>::new();
            for slot in changed.by_ref().take(GROUP) {
                let Some((tree, place)) = self.places.get(slot as usize) else { continue };
                if chosen[tree] {
                    self.stands[tree].tree.prefetch(place);
                    group.push((slot, tree, place, bounds[slot as usize]));
                }
            }
            for (slot, tree, place, bounds) in group {
                if !self.stands[tree].tree.replace(place, &bounds) {
                    strays.push(slot);
                }
            }
        }
    }

    /// Panics unless each tree is sound, and together they hold just the enabled colliders.
    pub fn check(&self, slots: &Slots<D>, bounds: &[Aabb<D>]) {
        let mut members = 0;
        for (tree, stand) in self.trees() {
            assert_eq!(stand.tree.check(), stand.members, "tree {tree} is miscounted");
            members += stand.members;
        }
        assert_eq!(members, slots.having(Tag::ENABLED).count(), "the trees hold other colliders");
        for slot in slots.having(Tag::ENABLED) {
            let (tree, place) = self.places.get(slot as usize).expect("a collider is in no tree");
            let (holder, bounds) = (&self.stands[tree].tree, bounds[slot as usize]);
            assert_eq!(holder.number_at(place), Some(slot), "a collider is not at its place");
            assert!(
                !bounds.is_valid() || holder.get(place) == bounds,
                "collider {slot} has old bounds"
            );
            assert_eq!(Self::is_fixed(tree), slots.tags[slot as usize].has(Tag::FIXED));
        }
    }

    /// Becomes `source`, whose slots differ from its own in no others than these.
    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        let (count, stands) = (differences.count(), || self.stands.iter().zip(&source.stands));
        let mut is_patched = [false; TREES];
        for (tree, (own, source)) in stands().enumerate() {
            is_patched[tree] = own.stamp.is_like(source.stamp) && source.places > 8 * count;
        }
        for slot in differences.slots().take_while(|_| is_patched.contains(&true)) {
            let places = [self.places.get(slot), source.places.get(slot)].into_iter().flatten();
            for (tree, place) in places.filter(|&(tree, _)| is_patched[tree]) {
                self.stands[tree].tree.copy_place(&source.stands[tree].tree, place);
            }
        }
        self.places.resize_as(&source.places);
        differences.slots().for_each(|slot| self.places.copy(&source.places, slot));
        for (tree, (own, theirs)) in self.stands.iter_mut().zip(&source.stands).enumerate() {
            if !is_patched[tree] && theirs.places > 0 {
                own.tree.clone_from(&theirs.tree);
            }
            // A build gives new places to colliders that have not changed.
            if !own.stamp.is_like(theirs.stamp) {
                let members = (0..theirs.places).filter_map(|place| theirs.tree.number_at(place));
                members.for_each(|slot| self.places.copy(&source.places, slot as usize));
            }
            (own.members, own.places, own.stamp) = (theirs.members, theirs.places, theirs.stamp);
        }
    }

    /// Builds trees over the colliders that have none.
    pub fn plant(
        &mut self,
        (set, slots): (InstructionSet, &Slots<D>),
        bounds: &[Aabb<D>],
        planting: &mut Planting,
        buckets: &mut Buckets,
    ) {
        let kinds = self.stands.chunks_mut(TIERS).zip(&mut planting.homeless);
        for (kind, (stands, homeless)) in kinds.enumerate() {
            // A tree that is mostly gaps is slow to search.
            for stand in stands.iter_mut().filter(|stand| 4 * stand.members < stand.places) {
                stand.fell(homeless, &mut planting.spare_lists);
            }
            if homeless.is_empty() {
                continue;
            }
            let count =
                |stands: &[Stand<D>]| stands.iter().map(|stand| stand.members).sum::<usize>();
            let total = homeless.len() + count(stands);
            let room =
                |tier: usize| Some(total >> (3 * tier)).filter(|&room| room >= SMALLEST_TREE);
            let fits = |&tier: &usize| room(tier) >= Some(homeless.len() + count(&stands[tier..]));
            let tier = (1..TIERS).rfind(fits).unwrap_or(0);
            for (lower, stand) in stands.iter_mut().enumerate().skip(tier) {
                stand.fell(homeless, &mut planting.spare_lists);
                stand.tree.reserve(room(lower).unwrap_or(0));
            }

            planting.curve.sort(homeless, bounds, buckets);
            let stand = &mut stands[tier];
            stand.tree.build(set, homeless, bounds, |slot| 1 << slots.tags[slot as usize].layer);
            (stand.members, stand.places) = (homeless.len(), homeless.len());
            stand.stamp = Stamp::fresh();
            self.places.assign(kind * TIERS + tier, homeless);
            homeless.clear();
        }
    }
}

impl<const D: usize> Stand<D> {
    fn fell(&mut self, homeless: &mut Vec<u32>, spare_lists: &mut Vec<Vec<u32>>) {
        if self.members > 0 {
            self.tree.list_numbers(|_| true, homeless, spare_lists);
        }
        (self.members, self.places, self.stamp) = (0, 0, Stamp::default());
    }
}
