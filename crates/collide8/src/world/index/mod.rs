//! Where the colliders were at the last update.
//!
//! The shape of the trees and the size of the fat AABBs depend on a world's history, so no result may
//! depend on them.

mod bounds;
mod trees;
mod welded;

use core::ops::ControlFlow::Continue;

use collide8_batch::Executor;
use collide8_batch::InstructionSet;
use collide8_batch::internal::sort::Buckets;

pub use bounds::Bounds;
pub use trees::{TreeScratch, Trees};

use super::state::{Differences, Slots, State, Tag};

#[derive(Clone, Default)]
pub struct Index<const D: usize> {
    pub bounds: Bounds<D>,
    pub trees: Trees<D>,
    /// Whether colliders with contacts may be missing, as changed ones are from a new index.
    pub is_partial: bool,
    /// Whether any has been fixed or freed since the last update, and is still in its old tree.
    pub has_misplaced: bool,
}

impl<const D: usize> Index<D> {
    /// The index of the colliders that have not changed, none of them enlarged.
    pub fn of(
        (set, executor): (InstructionSet, &dyn Executor),
        State { slots, margin, .. }: &State<D>,
    ) -> Self {
        let (mut index, mut scratch) = (Self::default(), TreeScratch::default());
        index.reserve_slots(slots);
        for slot in slots.having(Tag::ENABLED).filter(|&slot| !slots.changes.has(slot)) {
            index.bounds.fat[slot as usize] = slots.bounds(slot as usize, *margin);
            scratch.pending[usize::from(slots.tags[slot as usize].has(Tag::FIXED))].push(slot);
        }
        index.trees.insert_pending(
            (set, executor, slots),
            &index.bounds.fat,
            &mut scratch,
            &mut Buckets::default(),
        );
        index.is_partial = slots.changes.count() > 0;
        index
    }

    pub fn reserve_slots(&mut self, slots: &Slots<D>) {
        self.bounds.grow(slots.len(), slots.tags.capacity());
    }

    /// Visits each slot that may be the B of a contact with one of `slots`, unless that has passed.
    /// Each comes with the layers that it may have met.
    pub fn for_each_owner_near(
        &self,
        set: InstructionSet,
        slots: impl Iterator<Item = (u32, u64)> + Clone,
        mut visit: impl FnMut(u32),
    ) {
        let old_bounds = |slot| self.trees.0.iter().find_map(|tree| tree.get(slot));
        let seekers = slots.filter_map(|(slot, layers)| Some((slot, old_bounds(slot)?, layers)));
        for tree in &self.trees.0[..1 + usize::from(self.has_misplaced)] {
            let _ = tree.meet(set, seekers.clone(), |_, found| {
                visit(found);
                Continue(())
            });
        }
    }

    /// Becomes `source`, whose state differs from this one's in no other slots.
    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        self.bounds.roll_back(&source.bounds, differences);
        self.trees.roll_back(&source.trees, differences);
        (self.is_partial, self.has_misplaced) = (source.is_partial, source.has_misplaced);
    }

    /// Panics unless the bounds and the trees are as an update must leave them.
    pub fn check(&self, State { slots, pages, .. }: &State<D>) {
        let (fat, exact) = (&self.bounds.fat, self.bounds.exact());
        self.trees.check(slots, fat);
        for slot in slots.having(Tag::ENABLED).filter(|&slot| exact[slot as usize].is_valid()) {
            let (fat, exact) = (fat[slot as usize], exact[slot as usize]);
            let holds = if self.bounds.is_enlarged(slot) { fat.union(&exact) } else { exact };
            assert_eq!(holds, fat, "collider {slot} has left its fat AABB");
        }
        for entry in pages.pages.iter().flat_map(|page| &page.entries).filter(|it| !it.matters()) {
            let (a, b) = (entry.a, entry.b);
            let meet = collide8_scalar::aabb::overlap(&fat[a as usize], &fat[b as usize]);
            assert!(meet, "pair {a}, {b} is kept, but the trees do not lead to it");
        }
    }
}
