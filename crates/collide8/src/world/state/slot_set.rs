//! Sets of slots, such as those that have changed since the last update.

use alloc::vec::Vec;
use core::ops::Range;

/// A bit for each slot.
#[derive(Clone, Default)]
pub struct SlotSet {
    words: Vec<u64>,
    count: usize,
}

impl SlotSet {
    pub fn reserve_slots(&mut self, slots: usize) {
        self.words.resize(slots.div_ceil(64), 0);
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn has(&self, slot: u32) -> bool {
        self.words[slot as usize / 64] >> (slot % 64) & 1 == 1
    }

    #[inline]
    pub fn add(&mut self, slot: u32) {
        self.count += usize::from(!self.has(slot));
        self.words[slot as usize / 64] |= 1 << (slot % 64);
    }

    pub fn remove(&mut self, slot: u32) {
        self.count -= usize::from(self.has(slot));
        self.words[slot as usize / 64] &= !(1 << (slot % 64));
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn roll_back(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.count = source.count;
    }

    /// The bits, for a writer that then passes `count_in` the number that it has set.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub fn count_in(&mut self, added: usize) {
        self.count += added;
    }

    pub fn clear(&mut self) {
        if core::mem::take(&mut self.count) > 0 {
            self.words.fill(0);
        }
    }

    /// Whether it has any of `slots`. They must start at a multiple of 64, and end at one or
    /// past the last.
    #[inline]
    pub fn any_in(&self, slots: Range<usize>) -> bool {
        self.words_of(slots).iter().fold(0, |all, word| all | word) != 0
    }

    /// Its members among such `slots`, in order.
    #[inline]
    pub fn within(&self, slots: Range<usize>) -> Members<'_> {
        Members { end: slots.start as u32, words: self.words_of(slots).iter(), bits: 0 }
    }

    /// All of them, in order.
    #[inline]
    pub fn iter(&self) -> Members<'_> {
        self.within(0..if self.count == 0 { 0 } else { 64 * self.words.len() })
    }

    #[inline]
    fn words_of(&self, slots: Range<usize>) -> &[u64] {
        &self.words[slots.start / 64..slots.end.div_ceil(64).min(self.words.len())]
    }
}

#[derive(Clone)]
pub struct Members<'a> {
    words: core::slice::Iter<'a, u64>,
    /// What is left of the word before those, and the slot after its last.
    bits: u64,
    end: u32,
}

impl Iterator for Members<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        while self.bits == 0 {
            (self.bits, self.end) = (*self.words.next()?, self.end + 64);
        }
        let slot = self.end - 64 + self.bits.trailing_zeros();
        self.bits &= self.bits - 1;
        Some(slot)
    }
}
