//! The fourth stage: a page's contacts and its new outcomes, side by side, become events.

use alloc::vec::Vec;
use core::ops::Range;

use collide8_batch::internal::buffer::{clear_and_reserve, reserve_ahead};

use super::outcomes::Outcomes;
use crate::world::event::{Event, EventKind, SweptContact};
use crate::world::state::record::{Record, carry_impulses};
use crate::world::state::{Entry, Page, Slots};

/// One thread's memory for the stage, and what it has found.
#[derive(Default)]
pub struct Merger<const D: usize> {
    merged: Vec<Entry>,
    /// The records that stay, while their page is packed again.
    kept_words: Vec<u32>,
    has_passes: bool,
    pub events: Vec<Event<D>>,
    pub failures: usize,
}

impl<const D: usize> Merger<D> {
    /// Puts the `fresh` entries of `outcomes` in the place of the contacts with a changed collider.
    pub fn merge(
        &mut self,
        slots: &Slots<D>,
        page: &mut Page,
        outcomes: &mut Outcomes<D>,
        fresh: Range<usize>,
    ) {
        let fresh_words =
            || outcomes.entries[fresh.clone()].iter().map(|it| usize::from(it.len)).sum::<usize>();
        // A few records are written where their old ones were, or at the end.
        let is_patch = 2 * fresh.len() < page.entries.len()
            && page.words.len() + fresh_words() <= page.words.capacity();
        clear_and_reserve(&mut self.merged, page.entries.len() + fresh.len());
        self.has_passes = false;

        let mut rest = &page.entries[..];
        for position in fresh {
            let mut entry = outcomes.entries[position];
            if rest.first().is_some_and(|old| old.key() < entry.key()) {
                rest = self.pass_over(slots, rest, entry.key());
            }
            let mut old = Entry::default();
            if let Some((same, after)) =
                rest.split_first().filter(|(old, _)| old.key() == entry.key())
            {
                (old, rest) = (*same, after);
                if page.has_impulses {
                    carry_impulses(
                        Record::<D>::new(&page.words, &old),
                        &mut outcomes.words,
                        &entry,
                    );
                }
            }
            // Most pairs go on as they were.
            if (old.flags ^ entry.flags) & Entry::TOUCHING
                | (old.flags | entry.flags) & (Entry::PASSED | Entry::FAILED)
                != 0
            {
                let hit = outcomes.hit_of(&entry);
                entry.flags = self.change(slots, old.flags, entry, hit);
                if !entry.matters() {
                    continue;
                }
            }
            if is_patch {
                entry = patch(&mut page.words, old, entry, &outcomes.words);
            }
            self.merged.push(entry);
        }
        self.pass_over(slots, rest, u64::MAX);

        if page.entries.is_empty() {
            // A page's first contacts may only just fit the room that it was made with.
            clear_and_reserve(&mut page.entries, self.merged.len() + self.merged.len().min(16));
            let words: usize = self.merged.iter().map(|entry| usize::from(entry.len)).sum();
            clear_and_reserve(&mut page.words, words + words.min(256));
        }
        if !is_patch {
            self.pack(&mut page.words, &outcomes.words);
        }
        clear_and_reserve(&mut page.entries, self.merged.len());
        page.entries.extend_from_slice(&self.merged);
        page.has_passes = self.has_passes;
    }

    /// Deals with the contacts before `key`, which have no outcome, and gives the rest.
    #[inline(never)]
    fn pass_over<'e>(&mut self, slots: &Slots<D>, mut rest: &'e [Entry], key: u64) -> &'e [Entry] {
        let has_changed = |old: &Entry| slots.changes.has(old.a) | slots.changes.has(old.b);
        loop {
            let ends_run =
                |old: &Entry| (old.key() >= key) | old.has(Entry::PASSED) | has_changed(old);
            let resting;
            (resting, rest) = rest.split_at(rest.iter().position(ends_run).unwrap_or(rest.len()));
            if !resting.is_empty() {
                self.merged.extend_from_slice(resting);
            }
            let Some((&old, after)) = rest.split_first().filter(|(old, _)| old.key() < key) else {
                return rest;
            };
            rest = after;
            if old.has(Entry::TOUCHING | Entry::PASSED) {
                self.report(slots, old, EventKind::End, None);
            }
            let ended = Entry { flags: old.flags & !Entry::PASSED, ..old };
            if !has_changed(&old) && ended.matters() {
                self.merged.push(ended);
            }
        }
    }

    /// Reports how a pair has changed, and gives the flags that it is left with.
    #[inline(never)]
    fn change(
        &mut self,
        slots: &Slots<D>,
        old_flags: u8,
        mut entry: Entry,
        hit: Option<SweptContact<D>>,
    ) -> u8 {
        let touched = old_flags & Entry::TOUCHING != 0;
        if entry.has(Entry::FAILED) {
            entry.flags |= old_flags & Entry::TOUCHING;
            self.failures += 1;
        }
        let touches = entry.has(Entry::TOUCHING);
        if old_flags & Entry::PASSED != 0 || touched && !touches {
            self.report(slots, entry, EventKind::End, None);
        }
        if !touched && (touches || hit.is_some()) {
            self.report(slots, entry, EventKind::Begin, hit);
        }
        if touched || touches {
            entry.flags &= !Entry::PASSED;
        }
        self.has_passes |= entry.has(Entry::PASSED);
        entry.flags
    }

    fn report(
        &mut self,
        slots: &Slots<D>,
        entry: Entry,
        kind: EventKind,
        swept_hit: Option<SweptContact<D>>,
    ) {
        let (a, b) = (slots.identity(entry.a), slots.identity(entry.b));
        reserve_ahead(&mut self.events, 1);
        self.events.push(Event { a, b, kind, is_sensor: entry.has(Entry::SENSOR), swept_hit });
    }

    /// Makes `words` the records of the merged entries, in order and without gaps.
    fn pack(&mut self, words: &mut Vec<u32>, fresh_words: &[u32]) {
        let (mut len, mut are_fresh) = (0, Entry::FRESH);
        for entry in &self.merged {
            (len, are_fresh) = (len + usize::from(entry.len), are_fresh & entry.flags);
        }
        if are_fresh == 0 {
            clear_and_reserve(&mut self.kept_words, words.capacity());
            self.kept_words.extend_from_slice(words);
        }
        clear_and_reserve(words, len);

        // Records that lie in a row are copied as one.
        let sources = [&self.kept_words, fresh_words];
        let (mut is_fresh, mut row, mut at) = (true, 0..0, 0);
        for entry in &mut self.merged {
            if (entry.at as usize != row.end) | (entry.has(Entry::FRESH) != is_fresh) {
                words.extend_from_slice(&sources[usize::from(is_fresh)][row]);
                (is_fresh, row) = (entry.has(Entry::FRESH), entry.at as usize..entry.at as usize);
            }
            (entry.at, entry.flags) = (at, entry.flags & !Entry::FRESH);
            (row.end, at) = (row.end + usize::from(entry.len), at + u32::from(entry.len));
        }
        words.extend_from_slice(&sources[usize::from(is_fresh)][row]);
    }
}

/// Copies a fresh entry's record into its page's `words`, over the `old` one if it fits.
#[inline(never)]
fn patch(words: &mut Vec<u32>, old: Entry, fresh: Entry, fresh_words: &[u32]) -> Entry {
    let at = if fresh.len <= old.len { old.at } else { words.len() as u32 };
    let (entry, record) =
        (Entry { at, flags: fresh.flags & !Entry::FRESH, ..fresh }, &fresh_words[fresh.words()]);
    match words.get_mut(entry.words()) {
        Some(place) => place.copy_from_slice(record),
        None => words.extend_from_slice(record),
    }
    entry
}
