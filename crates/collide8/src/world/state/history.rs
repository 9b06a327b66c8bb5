//! Where the colliders were at the last update, in a world that needs to know.
//!
//! A one-way collider tells a landing from any other contact by it. With positions in `f64`, it is also where
//! the points of contacts are measured from.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::set_bits;
use collide8_geometry::internal::math::{Vector, Wide, pose, rotation_of, wide};

use super::slot_set::SlotSet;
use super::slots::{Body, Slots, Tag};
use super::versions::Differences;
use crate::world::far_pose::{FarPose, narrowed};

/// With this many changes among 64 slots, it is quicker to copy them all.
const MANY_CHANGES: u32 = 8;

/// Columns as they were at the last update, or at a collider's insertion since.
#[derive(Clone, Default)]
pub struct History<const D: usize> {
    /// Only their poses count. They are whole so that they can be copied in runs.
    bodies: Vec<Body<D>>,
    /// If the world keeps positions in `f64`, these count in place of those in the poses.
    pub positions: Vec<Wide<D>>,
    /// The slots that have been teleported since, and so have not come from there.
    jumps: SlotSet,
    /// Where each of those was teleported to, by slot. It may have moved on.
    targets: Vec<FarPose<D>>,
}

impl<const D: usize> History<D> {
    pub fn pose(&self, slot: usize) -> FarPose<D> {
        let pose = &self.bodies[slot].pose;
        let position = self.positions.get(slot).copied().unwrap_or(wide(pose.position()));
        FarPose { position, rotation: rotation_of(pose) }
    }

    pub fn set_pose(&mut self, slot: usize, FarPose { position, rotation }: FarPose<D>) {
        self.bodies[slot].pose = pose(narrowed(position), rotation);
        self.positions.get_mut(slot).into_iter().for_each(|own| *own = position);
    }

    /// Where a slot was last teleported to, if that was since the last update.
    pub fn target(&self, slot: usize) -> Option<FarPose<D>> {
        self.jumps.has(slot as u32).then(|| self.targets[slot])
    }

    pub fn set_target(&mut self, slot: usize, target: FarPose<D>) {
        self.jumps.add(slot as u32);
        if self.targets.len() <= slot {
            self.targets.resize(self.bodies.len(), target);
        }
        self.targets[slot] = target;
    }

    /// Gives each slot the position that its pose has.
    pub fn keep_positions(&mut self) {
        self.positions = self.bodies.iter().map(|body| wide(body.pose.position())).collect();
    }

    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        differences.copy(&mut self.bodies, &source.bodies);
        differences.copy(&mut self.positions, &source.positions);
        self.jumps.roll_back(&source.jumps);
        if source.jumps.count() > 0 {
            let slots = source.jumps.iter().map(|slot| slot as usize);
            slots.for_each(|slot| self.set_target(slot, source.targets[slot]));
        }
    }
}

impl<const D: usize> Slots<D> {
    /// Keeps the last pose of each collider from now on. At first that is its current one.
    pub fn keep_history(&mut self) {
        if self.history.is_none() {
            let positions = self.far.as_ref().map_or(Vec::new(), |far| far.positions.clone());
            let mut history =
                History { bodies: self.bodies.clone(), positions, ..History::default() };
            history.jumps.reserve_slots(self.len());
            self.history = Some(history);
            self.chunks.renew_all();
        }
    }

    /// Gives a new collider its current pose as its last.
    pub fn start_history(&mut self, slot: usize) {
        let (present, len) = (self.far_pose(slot), self.len());
        let Some(history) = &mut self.history else { return };
        history.bodies.resize(len, self.bodies[slot]);
        history.positions.resize(if self.far.is_some() { len } else { 0 }, present.position);
        history.jumps.reserve_slots(len);
        history.jumps.remove(slot as u32);
        history.set_pose(slot, present);
    }

    /// Notes that a collider has been teleported to its pose.
    pub fn note_jump(&mut self, slot: usize) {
        self.tags[slot].set(Tag::UNDER_WAY, false);
        let target = self.far_pose(slot);
        if let Some(history) = self.history.as_mut().filter(|_| self.changes.has(slot as u32)) {
            history.set_target(slot, target);
        }
    }

    /// The pose that a collider has come from.
    pub fn came_from(&self, slot: usize) -> FarPose<D> {
        let Some(history) = &self.history else { return self.far_pose(slot) };
        history.target(slot).unwrap_or_else(|| history.pose(slot))
    }

    /// Where a collider was at the last update, as seen from `origin`, if the world keeps positions.
    #[inline]
    pub fn last_position(&self, slot: u32, origin: Wide<D>) -> Option<Vector<D>> {
        Some(narrowed(*self.history.as_ref()?.positions.get(slot as usize)? - origin))
    }

    /// Makes the current pose of each changed collider its last.
    pub(super) fn settle_history(&mut self) {
        let Some(history) = &mut self.history else { return };
        copy_changed(&mut history.bodies, &self.bodies, &self.changes);
        if let Some(far) = &self.far {
            copy_changed(&mut history.positions, &far.positions, &self.changes);
        }
        history.jumps.clear();
    }
}

fn copy_changed<T: Copy>(past: &mut [T], present: &[T], changes: &SlotSet) {
    let chunks = past.chunks_mut(64).zip(present.chunks(64)).zip(changes.words());
    for ((past, present), &word) in chunks.filter(|(_, word)| **word != 0) {
        match word.count_ones() {
            MANY_CHANGES.. => past.copy_from_slice(present),
            _ => set_bits(word).for_each(|bit| past[bit] = present[bit]),
        }
    }
}
