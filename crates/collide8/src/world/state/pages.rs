//! The kept pairs and their contacts, in pages by their collider B.
//!
//! They are always sorted by B and then A, so their order follows from the handles alone. An update
//! rewrites only the pages that a change reaches, and each on its own. The pairs that are no contacts
//! only save time, and are no part of the state.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::clear_and_reserve;
use collide8_batch::internal::kept::Entry;

use super::versions::{Stamp, Version};

pub const PAGE_BITS: u32 = 8;
/// How many slots share a page.
pub const PAGE_SIZE: usize = 1 << PAGE_BITS;

/// The room for entries and words that a page is made with.
const FIRST_ENTRIES: usize = 16;
const FIRST_WORDS: usize = 256;

#[derive(Clone, Default)]
pub struct Page {
    pub entries: Vec<Entry>,
    /// The records, with gaps where others have been.
    pub words: Vec<u32>,
    pub summary: Summary,
    pub version: Version,
}

/// What is known of a page as a whole.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// How many entries matter.
    pub contacts: usize,
    /// Whether any entry has passed. The bounds of such a pair need not meet.
    pub has_passes: bool,
    /// Whether a solver has ever stored impulses here.
    pub has_impulses: bool,
    /// Whether a search since it last changed has found no body that is buried in a level.
    pub has_none_buried: bool,
}

impl Page {
    /// The entries whose B is `slot`.
    pub fn owned_by(&self, slot: u32) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|entry| entry.b < slot)..];
        &rest[..rest.partition_point(|entry| entry.b == slot)]
    }

    #[inline]
    pub fn contacts(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.matters())
    }

    /// Readies it for a solver to write impulses.
    pub fn expect_impulses(&mut self, stamp: Stamp) {
        (self.summary.has_impulses, self.version) = (true, Version::new(stamp));
    }

    /// Becomes these entries and words, in the memory that it has.
    pub fn assign(&mut self, entries: &[Entry], words: &[u32]) {
        clear_and_reserve(&mut self.entries, entries.len());
        self.entries.extend_from_slice(entries);
        clear_and_reserve(&mut self.words, words.len());
        self.words.extend_from_slice(words);
    }

    /// Gives back the memory that it does not need.
    pub fn shrink(&mut self) {
        let len: usize = self.entries.iter().map(|entry| usize::from(entry.len)).sum();
        let mut words = Vec::with_capacity(len + len / 2 + FIRST_WORDS);
        for entry in self.entries.iter_mut().filter(|entry| entry.len > 0) {
            let at = words.len() as u32;
            words.extend_from_slice(&self.words[entry.words()]);
            entry.at = at;
        }
        self.words = words;
        self.entries.shrink_to(self.entries.len() * 3 / 2 + FIRST_ENTRIES);
    }
}

#[derive(Clone, Default)]
pub struct Pages<const D: usize> {
    pub pages: Vec<Page>,
    /// How many contacts they have in all.
    pub count: usize,
    /// How many entries.
    pub kept: usize,
}

impl<const D: usize> Pages<D> {
    /// Adds the pages for so many slots, each with room for its first contacts.
    pub fn reserve_slots(&mut self, slots: usize) {
        self.pages.resize_with(slots.div_ceil(PAGE_SIZE), || Page {
            entries: Vec::with_capacity(FIRST_ENTRIES),
            words: Vec::with_capacity(FIRST_WORDS),
            summary: Summary::default(),
            version: Version::new(Stamp::fresh()),
        });
    }

    /// Adds up the pages again.
    pub fn recount(&mut self) {
        (self.count, self.kept) = self.pages.iter().fold((0, 0), |(count, kept), page| {
            (count + page.summary.contacts, kept + page.entries.len())
        });
    }

    /// Drops the pairs that are no contacts.
    pub fn forget_pairs(&mut self) {
        let stamp = Stamp::fresh();
        for page in self.pages.iter_mut().filter(|it| it.entries.len() > it.summary.contacts) {
            page.entries.retain(Entry::matters);
            page.version = Version::new(stamp);
        }
        self.kept = self.count;
    }

    /// The contact of two slots in this order, with the number of its page.
    pub fn find(&self, a: u32, b: u32) -> Option<(usize, Entry)> {
        let number = b as usize / PAGE_SIZE;
        let entries = self.pages.get(number)?.owned_by(b);
        let entry = entries[entries.binary_search_by_key(&a, |entry| entry.a).ok()?];
        entry.matters().then_some((number, entry))
    }

    /// Takes a contact out between updates, and puts an entry of the same two slots in if that matters.
    pub fn replace(&mut self, old: &Entry, new: Entry) {
        let stamp = Stamp::fresh();
        let page = &mut self.pages[old.b as usize / PAGE_SIZE];
        page.entries.remove(page.entries.partition_point(|entry| entry.key() < old.key()));
        (page.summary.contacts, page.version) = (page.summary.contacts - 1, Version::new(stamp));
        if new.matters() {
            let page = &mut self.pages[new.b as usize / PAGE_SIZE];
            page.entries.insert(page.entries.partition_point(|entry| entry.key() < new.key()), new);
            (page.summary.contacts, page.version) =
                (page.summary.contacts + 1, Version::new(stamp));
            page.summary.has_passes |= new.has(Entry::PASSED);
        } else {
            (self.count, self.kept) = (self.count - 1, self.kept - 1);
        }
    }

    pub fn contacts(&self) -> impl Iterator<Item = (&Page, &Entry)> {
        self.pages.iter().flat_map(|page| page.contacts().map(move |entry| (page, entry)))
    }

    /// Becomes `source`, and copies only the pages that differ.
    pub fn roll_back(&mut self, source: &Self) {
        self.pages.resize_with(source.pages.len(), Page::default);
        for (page, source) in self.pages.iter_mut().zip(&source.pages) {
            if !page.version.stamp.is_like(source.version.stamp) {
                page.assign(&source.entries, &source.words);
                page.version = source.version.clone();
            }
            page.summary = source.summary;
        }
        (self.count, self.kept) = (source.count, source.kept);
    }
}
