//! The welded colliders that a query sees, as one level.

use collide8_batch::internal::dispatch::{Collider, Welded};
use collide8_geometry::{Aabb, Pose};

use super::scope::Query;
use crate::world::state::Frame;

/// That level, with the query's shape.
pub struct Level<'l, const D: usize> {
    query: &'l Query<'l, D>,
    pub frame: Frame<'l, D>,
    body: Collider<'l, D, Pose<D>>,
}

impl<const D: usize> Level<'_, D> {
    /// Lends it to `work`.
    #[inline]
    pub fn with<R>(
        query: &Query<'_, D>,
        body: Collider<'_, D, Pose<D>>,
        work: impl FnOnce(&Level<'_, D>) -> R,
    ) -> R {
        Frame::with(&query.world.state.slots, query.origin, |frame| {
            work(&Level { query, frame, body })
        })
    }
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
        let cover = &self.frame.cover(region);
        let changed = &|visit: &mut dyn FnMut(u32)| world.for_each_changed_in(cover, visit);
        world.index.trees.for_each_welded((world.instruction_set, slots), changed, cover, |slot| {
            if self.frame.confirms(slot, region) && self.query.sees(slot) {
                visit(slot, self.frame.welded(slot));
            }
        });
    }
}
