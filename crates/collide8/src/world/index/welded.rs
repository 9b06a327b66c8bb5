//! Finding the welded colliders in a region.

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;
use collide8_batch::InstructionSet;
use collide8_geometry::Aabb;
use collide8_scalar::aabb;

use super::trees::Trees;
use crate::world::state::Slots;

/// How many are put in order for each search of the trees.
const RUN: usize = 256;

/// Has a visitor take each of some slots.
type ForEachSlot<'a> = dyn Fn(&mut dyn FnMut(u32)) + 'a;

impl<const D: usize> Trees<D> {
    /// Visits the colliders of the level whose bounds meet `region`, in the order of their slots, so
    /// that nothing depends on the trees. `changed` must visit those of them that have changed.
    pub fn for_each_welded(
        &self,
        (set, slots): (InstructionSet, &Slots<D>),
        changed: &ForEachSlot<'_>,
        region: &Aabb<D>,
        mut visit: impl FnMut(u32),
    ) {
        let mut first = 0;
        while first < u32::MAX {
            let (mut found, mut end) = (ArrayVec::<u32, { 2 * RUN }>::new(), u32::MAX);
            let mut offer = |slot: u32| {
                if (first..end).contains(&slot)
                    && aabb::overlap(&slots.bounds_in_level(slot), region)
                {
                    found.push(slot);
                }
                if found.is_full() {
                    // The later half is left to the next search.
                    found.sort_unstable();
                    end = found[RUN];
                    found.truncate(RUN);
                }
            };
            changed(&mut offer);
            let _ = self.fixed().meet(set, [(0, *region, u64::MAX)].into_iter(), |_, slot| {
                if !slots.changes.has(slot) {
                    offer(slot);
                }
                Continue(())
            });
            found.sort_unstable();
            found.into_iter().for_each(&mut visit);
            first = end;
        }
    }
}
