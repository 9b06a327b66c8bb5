//! Where the colliders were at the last update.
//!
//! The shape of the trees and the size of the fat AABBs depend on a world's history, so no result may
//! depend on them.

mod bounds;
mod trees;
mod welded;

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
}

impl<const D: usize> Index<D> {
    /// The index of the colliders that have not changed, none of them enlarged.
    pub fn of(set: InstructionSet, State { slots, margin, .. }: &State<D>) -> Self {
        let (mut index, mut scratch) = (Self::default(), TreeScratch::default());
        index.reserve_slots(slots);
        for slot in slots.having(Tag::ENABLED).filter(|&slot| !slots.changes.has(slot)) {
            index.bounds.fat[slot as usize] = slots.bounds(slot as usize, *margin);
            scratch.pending[usize::from(slots.tags[slot as usize].has(Tag::FIXED))].push(slot);
        }
        index.trees.insert_pending(
            (set, slots),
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

    /// Becomes `source`, whose state differs from this one's in no other slots.
    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        self.bounds.roll_back(&source.bounds, differences);
        self.trees.roll_back(&source.trees, differences);
        self.is_partial = source.is_partial;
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
