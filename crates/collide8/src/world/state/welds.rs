//! Which colliders are welded, and where they were at the last update.

use alloc::vec::Vec;

use collide8_geometry::Aabb;

use super::versions::Differences;

/// The list is only as long as it takes to reach every welded collider.
#[derive(Clone, Default)]
pub struct Welds<const D: usize> {
    /// Those of a collider that the last update did not see are empty.
    old_bounds: Vec<Option<Aabb<D>>>,
    count: usize,
}

impl<const D: usize> Welds<D> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn has(&self, slot: u32) -> bool {
        self.old_bounds(slot).is_some()
    }

    /// Where a welded collider was at the last update.
    #[inline]
    pub fn old_bounds(&self, slot: u32) -> Option<Aabb<D>> {
        *self.old_bounds.get(slot as usize)?
    }

    /// Welds a slot that was at `old_bounds`.
    pub fn set(&mut self, slot: u32, old_bounds: Aabb<D>) {
        self.count += usize::from(!self.has(slot));
        self.old_bounds.resize(self.old_bounds.len().max(slot as usize + 1), None);
        self.old_bounds[slot as usize] = Some(old_bounds);
    }

    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        differences.copy(&mut self.old_bounds, &source.old_bounds);
        self.count = source.count;
    }

    pub fn remove(&mut self, slot: u32) {
        if self.has(slot) {
            (self.old_bounds[slot as usize], self.count) = (None, self.count - 1);
        }
    }
}
