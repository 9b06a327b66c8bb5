//! Which tree holds each slot, and where.

use alloc::vec::Vec;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use collide8_batch::internal::jobs::{plain_workers, share};

const PLACE_BITS: u32 = 28;
const NOWHERE: u32 = u32::MAX;
const SLOTS_IN_A_JOB: usize = 8192;

/// For each slot, its tree above its place there. They are atomic only so that threads can write
/// different ones at once.
#[derive(Default)]
pub struct Places(Vec<AtomicU32>);

impl Places {
    /// Adds slots that are nowhere, up to `len`, and makes room for `capacity`.
    pub fn grow(&mut self, len: usize, capacity: usize) {
        if self.0.len() < len {
            self.0.reserve_exact(capacity - self.0.len());
            self.0.resize_with(len, || NOWHERE.into());
        }
    }

    /// Becomes as long as `source`. The slots that it gains are nowhere.
    pub fn resize_as(&mut self, source: &Self) {
        self.0.resize_with(source.0.len(), || NOWHERE.into());
    }

    /// Puts a slot where it is in `source`, if both reach that far.
    #[inline]
    pub fn copy(&mut self, source: &Self, slot: usize) {
        if let Some((own, theirs)) = self.0.get_mut(slot).zip(source.0.get(slot)) {
            *own.get_mut() = theirs.load(Relaxed);
        }
    }

    /// The tree and the place of a slot.
    #[inline]
    pub fn get(&self, slot: usize) -> Option<(usize, usize)> {
        let both = self.0.get(slot)?.load(Relaxed);
        (both != NOWHERE)
            .then_some(((both >> PLACE_BITS) as usize, (both % (1 << PLACE_BITS)) as usize))
    }

    /// The same, and leaves the slot nowhere.
    pub fn take(&mut self, slot: usize) -> Option<(usize, usize)> {
        self.get(slot).inspect(|_| self.0[slot] = NOWHERE.into())
    }

    /// Puts `slots` in a tree, in their order.
    pub fn assign(&mut self, tree: usize, slots: &[u32]) {
        let jobs = slots.chunks(SLOTS_IN_A_JOB).zip((tree << PLACE_BITS..).step_by(SLOTS_IN_A_JOB));
        share(&mut plain_workers(slots.len(), SLOTS_IN_A_JOB), jobs, |(), (slots, first)| {
            for (place, &slot) in slots.iter().enumerate() {
                self.0[slot as usize].store((first + place) as u32, Relaxed);
            }
        });
    }
}

impl Clone for Places {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|both| both.load(Relaxed).into()).collect())
    }
}
