//! The contacts, in pages by their collider B.
//!
//! They are always sorted by B and then A, so their order follows from the handles alone. An update
//! rewrites only the pages that a change reaches, and each on its own.

use alloc::vec::Vec;
use core::ops::Range;

pub const PAGE_BITS: u32 = 8;
/// How many slots share a page.
pub const PAGE_SIZE: usize = 1 << PAGE_BITS;

/// A contact, with the place of its record among some words.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Entry {
    pub a: u32,
    pub b: u32,
    pub at: u32,
    /// Zero without manifolds.
    pub len: u16,
    pub points: u8,
    pub flags: u8,
}

impl Entry {
    pub const TOUCHING: u8 = 1;
    /// A swept pair touched during its motion, but is apart now. It ends at the next update.
    pub const PASSED: u8 = 1 << 1;
    pub const SENSOR: u8 = 1 << 2;
    /// No query could answer for it.
    pub const FAILED: u8 = 1 << 3;
    /// Within an update, that its record is not yet in its page.
    pub const FRESH: u8 = 1 << 4;

    #[inline]
    pub fn key(&self) -> u64 {
        u64::from(self.b) << 32 | u64::from(self.a)
    }

    #[inline]
    pub fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// Whether there is anything to keep.
    #[inline]
    pub fn matters(&self) -> bool {
        (self.len > 0) | self.has(Self::TOUCHING | Self::PASSED | Self::FAILED)
    }

    #[inline]
    pub fn words(&self) -> Range<usize> {
        self.at as usize..self.at as usize + usize::from(self.len)
    }
}

#[derive(Clone, Default)]
pub struct Page {
    pub entries: Vec<Entry>,
    /// The records, with gaps where others have been.
    pub words: Vec<u32>,
    /// Whether any entry has passed. The bounds of such a pair need not meet.
    pub has_passes: bool,
    /// Whether a solver has ever stored impulses here.
    pub has_impulses: bool,
    /// Whether it was searched for bodies that are buried in the level, in vain, since it last changed.
    pub has_none_buried: bool,
}

impl Page {
    /// The entries whose B is `slot`.
    pub fn owned_by(&self, slot: u32) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|entry| entry.b < slot)..];
        &rest[..rest.partition_point(|entry| entry.b == slot)]
    }
}

#[derive(Clone, Default)]
pub struct Pages<const D: usize> {
    pub pages: Vec<Page>,
    /// How many entries they have in all.
    pub count: usize,
}

impl<const D: usize> Pages<D> {
    /// Adds the pages for so many slots, each with room for its first contacts.
    pub fn reserve_slots(&mut self, slots: usize) {
        self.pages.resize_with(slots.div_ceil(PAGE_SIZE), || Page {
            entries: Vec::with_capacity(16),
            words: Vec::with_capacity(256),
            ..Page::default()
        });
    }

    /// The contact of two slots in this order, with the number of its page.
    pub fn find(&self, a: u32, b: u32) -> Option<(usize, Entry)> {
        let number = b as usize / PAGE_SIZE;
        let entries = self.pages.get(number)?.owned_by(b);
        Some((number, entries[entries.binary_search_by_key(&a, |entry| entry.a).ok()?]))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Page, &Entry)> {
        self.pages.iter().flat_map(|page| page.entries.iter().map(move |entry| (page, entry)))
    }
}
