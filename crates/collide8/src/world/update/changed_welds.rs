//! The welded colliders that have changed since the last update.
//!
//! A body meets them all as one level. So the bodies near the old and the new place of each count as
//! changed too.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use collide8_batch::InstructionSet;
use collide8_batch::internal::jobs::OneThread;
use collide8_batch::internal::sort::Buckets;
use collide8_batch::internal::trees::{BuildScratch, DynamicTree};
use collide8_geometry::Aabb;
use collide8_geometry::internal::shapes::padded;
use collide8_scalar::aabb;

use super::buried::for_each_buried;
use crate::world::index::Index;
use crate::world::state::{Slots, State};

/// Up to this many are quicker to look through than a tree.
const FEW: usize = 16;

#[derive(Default)]
pub struct ChangedWelds<const D: usize> {
    pub slots: Vec<u32>,
    /// Where each is now.
    bounds: Vec<Aabb<D>>,
    /// Their places in those lists, if there are more than a few.
    tree: DynamicTree<D>,
    pending: Vec<u32>,
    scratch: BuildScratch,
    buckets: Buckets,
}

impl<const D: usize> ChangedWelds<D> {
    /// Lists them, and has the bodies near them change too.
    pub fn wake_bodies(
        &mut self,
        set: InstructionSet,
        State { slots, pages, margin, .. }: &mut State<D>,
        index: &Index<D>,
    ) {
        self.slots.clear();
        self.bounds.clear();
        if slots.welds.is_empty() {
            return;
        }
        self.slots.extend(slots.changes.iter().filter(|&slot| slots.welds.has(slot)));
        self.bounds.extend(self.slots.iter().map(|&slot| slots.bounds_in_level(slot)));
        if self.slots.len() > FEW {
            self.build_tree(set);
        }
        for (&slot, &now) in self.slots.iter().zip(&self.bounds) {
            let places = [slots.welds.old_bounds(slot).unwrap_or(Aabb::EMPTY), now];
            // The bounds of the bodies hold the other half of the margin.
            let regions = places.map(|it| {
                if it.is_valid() { slots.loosened(&it.grown(padded(0.5 * *margin))) } else { it }
            });
            let seekers = (0..).zip(regions).map(|(number, region)| (number, region, u64::MAX));
            let _ = index.trees.movable().meet(set, seekers, |region, body| {
                if aabb::overlap(&regions[region as usize], &index.bounds.exact()[body as usize]) {
                    slots.changes.add(body);
                }
                Continue(())
            });
        }
        if !self.slots.is_empty() {
            for_each_buried(slots, pages, |slots, body, level| {
                if slots.welds.has(level) {
                    slots.changes.add(body);
                }
            });
        }
    }

    fn build_tree(&mut self, set: InstructionSet) {
        let Self { slots, bounds, tree, pending, scratch, buckets } = self;
        tree.clear();
        pending.extend(0..slots.len() as u32);
        tree.rebuild((set, &OneThread), (bounds, &|_| 1), pending, (scratch, buckets));
    }

    /// Visits at least the slots of those whose bounds meet a region.
    pub fn for_each_in(&self, set: InstructionSet, region: &Aabb<D>, visit: &mut dyn FnMut(u32)) {
        if self.slots.len() <= FEW {
            return self.slots.iter().copied().for_each(visit);
        }
        let _ = self.tree.meet(set, [(0, *region, u64::MAX)].into_iter(), |_, place| {
            visit(self.slots[place as usize]);
            Continue(())
        });
    }

    /// Notes where they are now.
    pub fn settle(&self, slots: &mut Slots<D>) {
        self.slots.iter().zip(&self.bounds).for_each(|(&slot, &now)| slots.welds.set(slot, now));
    }
}
