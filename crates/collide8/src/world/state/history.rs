//! Where the colliders were at the last update, in a world that needs to know.
//!
//! A one-way collider tells a landing from any other contact by it. With positions in `f64`, it is also where
//! the points of contacts are measured from.

use collide8_geometry::internal::math::{Vector, Wide};

use super::slots::{Slots, Tag};
use crate::world::far_pose::{FarPose, narrowed};

/// One collider at the last update, or at its insertion since.
#[derive(Clone, Copy)]
pub struct Past<const D: usize> {
    pub pose: FarPose<D>,
    /// Whether it has been teleported since, so that it has not come from there.
    pub has_jumped: bool,
}

impl<const D: usize> Slots<D> {
    /// Keeps the past of each collider from now on. It begins where they are.
    pub fn keep_history(&mut self) {
        if self.history.is_none() {
            self.history = Some((0..self.len()).map(|slot| self.present(slot)).collect());
            self.chunks.renew_all();
        }
    }

    /// Begins the past of a new collider.
    pub fn start_history(&mut self, slot: usize) {
        let present = self.present(slot);
        if let Some(history) = &mut self.history {
            history.resize(self.tags.len(), present);
            history[slot] = present;
        }
    }

    /// Notes that a collider has come to its pose along no way.
    pub fn note_jump(&mut self, slot: usize) {
        self.tags[slot].set(Tag::UNDER_WAY, false);
        if let Some(history) = self.history.as_mut().filter(|_| self.changes.has(slot as u32)) {
            history[slot].has_jumped = true;
        }
    }

    /// The pose that a collider has come from.
    pub fn came_from(&self, slot: usize) -> FarPose<D> {
        let past = self.history.as_ref().map(|history| history[slot]);
        past.filter(|past| !past.has_jumped).map_or_else(|| self.far_pose(slot), |past| past.pose)
    }

    /// Where a collider was at the last update, as seen from `origin`, if the world keeps positions.
    #[inline]
    pub fn last_position(&self, slot: u32, origin: Wide<D>) -> Option<Vector<D>> {
        let history = self.far.as_ref().and(self.history.as_ref())?;
        Some(narrowed(history[slot as usize].pose.position - origin))
    }

    /// Makes the present of the changed colliders their past.
    pub(super) fn settle_history(&mut self) {
        let Some(mut history) = self.history.take() else { return };
        for slot in self.changes.iter() {
            history[slot as usize] = self.present(slot as usize);
        }
        self.history = Some(history);
    }

    #[inline(always)]
    fn present(&self, slot: usize) -> Past<D> {
        Past { pose: self.far_pose(slot), has_jumped: false }
    }
}
