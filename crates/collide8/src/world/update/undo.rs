//! Copies of the pages that an update rewrites, to put them back if a user's code panics.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::reserve_ahead;

use crate::world::state::{Entry, Page, Stamp, Summary, Version};

/// One thread's copies.
#[derive(Default)]
pub struct UndoLog {
    pages: Vec<Saved>,
    entries: Vec<Entry>,
    words: Vec<u32>,
}

struct Saved {
    number: usize,
    summary: Summary,
    entries: usize,
    words: usize,
}

impl UndoLog {
    pub fn clear(&mut self) {
        self.pages.clear();
        self.entries.clear();
        self.words.clear();
    }

    pub fn save(&mut self, number: usize, Page { entries, words, summary, .. }: &Page) {
        reserve_ahead(&mut self.pages, 1);
        reserve_ahead(&mut self.entries, entries.len());
        reserve_ahead(&mut self.words, words.capacity());
        self.entries.extend_from_slice(entries);
        self.words.extend_from_slice(words);
        let (summary, entries, words) = (*summary, entries.len(), words.len());
        self.pages.push(Saved { number, summary, entries, words });
    }

    pub fn restore(&self, pages: &mut [Page]) {
        let (mut entries, mut words) = (&self.entries[..], &self.words[..]);
        for saved in &self.pages {
            let page = &mut pages[saved.number];
            page.assign(&entries[..saved.entries], &words[..saved.words]);
            (page.summary, page.version) = (saved.summary, Version::new(Stamp::fresh()));
            (entries, words) = (&entries[saved.entries..], &words[saved.words..]);
        }
    }
}
