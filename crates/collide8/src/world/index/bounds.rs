//! The bounds of the colliders, and the enlarged ones that pairs are kept behind.
//!
//! Every pair with an enlarged collider is in its page if their fat AABBs and filters meet. So that
//! collider needs no broad phase for as long as it stays within its own.

use alloc::vec::Vec;

use collide8_geometry::{Aabb, Pose};

use crate::world::state::{Differences, SlotSet};

/// Those of changed slots mean nothing outside an update, unless they are enlarged.
#[derive(Clone, Default)]
pub struct Bounds<const D: usize> {
    /// What the trees hold for each slot: its bounds, enlarged or not, or an empty box.
    pub fat: Vec<Aabb<D>>,
    /// The bounds themselves. This list and the next are empty until any are enlarged.
    pub tight: Vec<Aabb<D>>,
    /// Where each enlarged collider was at the last update.
    pub poses: Vec<Pose<D>>,
    /// A bit for each slot.
    pub enlarged: Vec<u64>,
    /// Whether the last update found that enlarging would pay.
    pub are_enlarging: bool,
}

impl<const D: usize> Bounds<D> {
    /// Adds slots up to `len`, and makes room for `capacity`.
    pub fn grow(&mut self, len: usize, capacity: usize) {
        fn grow<T: Copy>(column: &mut Vec<T>, [len, capacity]: [usize; 2], filler: T) {
            if column.len() < len {
                column.reserve_exact(capacity - column.len());
                column.resize(len, filler);
            }
        }
        if self.are_enlarging && !self.may_be_enlarged() {
            self.tight.clone_from(&self.fat);
        }
        grow(&mut self.fat, [len, capacity], Aabb::EMPTY);
        if self.may_be_enlarged() {
            grow(&mut self.tight, [len, capacity], Aabb::EMPTY);
            grow(&mut self.poses, [len, capacity], Pose::IDENTITY);
        }
        self.enlarged.resize(len.div_ceil(64), 0);
    }

    #[inline]
    pub fn may_be_enlarged(&self) -> bool {
        !self.tight.is_empty()
    }

    pub fn has_enlarged(&self) -> bool {
        self.may_be_enlarged() && self.enlarged.iter().any(|&word| word != 0)
    }

    #[inline]
    pub fn is_enlarged(&self, slot: u32) -> bool {
        self.enlarged[slot as usize / 64] >> (slot % 64) & 1 == 1
    }

    /// The bounds of each slot, not enlarged.
    #[inline]
    pub fn exact(&self) -> &[Aabb<D>] {
        if self.may_be_enlarged() { &self.tight } else { &self.fat }
    }

    /// Has these slots go through the broad phase in the next update.
    pub fn forget(&mut self, slots: &SlotSet) {
        self.enlarged.iter_mut().zip(slots.words()).for_each(|(word, bits)| *word &= !bits);
    }

    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        let Self { fat, tight, poses, enlarged, are_enlarging } = source;
        differences.copy(&mut self.fat, fat);
        differences.copy(&mut self.tight, tight);
        differences.copy(&mut self.poses, poses);
        self.enlarged.clone_from(enlarged);
        self.are_enlarging = *are_enlarging;
    }
}
