//! The welded colliders that a query sees, as one level.

use collide8_batch::internal::dispatch::{Collider, Welded};
use collide8_geometry::{Aabb, Pose};

use super::scope::Query;

/// That level, with the query's shape.
pub struct Level<'l, const D: usize> {
    pub query: &'l Query<'l, D>,
    pub body: Collider<'l, D, Pose<D>>,
}

impl<const D: usize> Welded<D> for Level<'_, D> {
    fn body(&self, _: usize) -> Collider<'_, D, Pose<D>> {
        self.body
    }

    fn for_each_in<'w>(
        &'w self,
        _: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        let (world, slots) = (self.query.world, &self.query.world.state.slots);
        let changed = &|visit: &mut dyn FnMut(u32)| world.for_each_changed_in(region, visit);
        world.index.trees.for_each_welded(
            (world.instruction_set, slots),
            changed,
            region,
            |slot| {
                if self.query.sees(slot) {
                    visit(slot, slots.welded(slot));
                }
            },
        );
    }
}
