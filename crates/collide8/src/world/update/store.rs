//! The last stage: outcomes take the places of their pairs' old contacts, and differences become events.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use collide8_batch::internal::buffer::{clear_and_reserve, set_bits};
use collide8_scalar::aabb;

use super::events::EventLog;
use super::outcomes::{IN_PLACE, Outcomes};
use super::setting::Setting;
use crate::world::event::{EventKind, SweptContact};
use crate::world::state::record::{Record, carry_impulses, single_len};
use crate::world::state::{Entry, Page, Tag};

/// On an entry of a page, that its record is still among the words of the outcomes.
const WAITING: u8 = 1 << 7;

/// One thread's memory for the stage, and what it has found.
#[derive(Default)]
pub struct Storer<const D: usize> {
    /// The records that stay, while their page is packed again.
    old_words: Vec<u32>,
    pub events: EventLog<D>,
    pub failures: usize,
}

impl<const D: usize> Storer<D> {
    /// Puts the `fresh` entries of `outcomes` in their page.
    #[inline(never)]
    pub fn store(
        &mut self,
        setting: &Setting<'_, D>,
        page: &mut Page,
        outcomes: &mut Outcomes<D>,
        fresh: Range<usize>,
    ) {
        let Page { entries, words, summary, .. } = page;
        let Outcomes { entries: news, olds, places, words: fresh_words, hits, .. } = outcomes;
        let (mut all_flags, mut contacts, kept) = (0, summary.contacts, &mut entries[..]);
        let mut any_lost = false;
        let (olds, news, places) = (&olds[fresh.clone()], &news[fresh.clone()], &places[fresh]);
        // Most pairs need nothing, in no pattern, so the others are picked out first.
        let picks = olds.chunks(64).zip(news.chunks(64)).map(|(olds, news)| pick(olds, news));
        let picked = picks.enumerate().flat_map(|(chunk, (bits, has_lost))| {
            any_lost |= has_lost;
            set_bits(bits).map(move |bit| 64 * chunk + bit)
        });
        for position in picked {
            let (old, new, place) = (&olds[position], &news[position], places[position]);
            let is_in_place = new.has(IN_PLACE);
            let mut entry = *select_unpredictable(is_in_place, old, new);
            entry.flags = new.flags & !IN_PLACE;
            if old.has(Entry::PASSED) && !setting.has_changed(old) {
                self.events.add(old, EventKind::End, None);
                entry = Entry { flags: old.flags & !Entry::PASSED, ..*old };
            } else {
                // Most pairs go on as they were.
                let flipped = (old.flags ^ entry.flags) & Entry::TOUCHING;
                let rare = (old.flags | entry.flags) & (Entry::PASSED | Entry::FAILED);
                if flipped | rare != 0 {
                    entry.flags = self.change(old, entry, hits);
                }
                if entry.len > 0 && !is_in_place {
                    if summary.has_impulses {
                        carry_impulses(Record::<D>::new(words, old), fresh_words, &entry);
                    }
                    place_record::<D>(words, old, &mut entry, fresh_words);
                }
            }
            let matters = entry.matters();
            if !matters && !setting.keeps(old) {
                entry.flags |= Entry::LOST;
            }
            contacts = contacts + usize::from(matters) - usize::from(old.matters());
            kept[place as usize] = entry;
            all_flags |= entry.flags;
        }
        (summary.contacts, summary.has_passes) = (contacts, all_flags & Entry::PASSED != 0);
        if any_lost || all_flags & Entry::LOST != 0 {
            drop_lost(entries);
        }
        if all_flags & WAITING != 0 {
            self.pack(page, fresh_words);
        }
    }

    /// Reports how a pair has changed, and gives the flags that it is left with.
    #[inline(always)]
    fn change(&mut self, old: &Entry, mut entry: Entry, hits: &[(u64, SweptContact<D>)]) -> u8 {
        let touched = old.has(Entry::TOUCHING);
        if entry.has(Entry::FAILED) {
            entry.flags |= old.flags & Entry::TOUCHING;
            self.failures += 1;
        }
        let touches = entry.has(Entry::TOUCHING);
        if old.has(Entry::PASSED) || touched && !touches {
            self.events.add(old, EventKind::End, None);
        }
        if !touched && entry.has(Entry::TOUCHING | Entry::PASSED) {
            let place = || hits.binary_search_by_key(&entry.key(), |(key, _)| *key).ok();
            let hit = entry.has(Entry::PASSED).then(place).flatten().map(|place| hits[place].1);
            self.events.add(&entry, EventKind::Begin, hit);
        }
        if touched || touches { entry.flags & !Entry::PASSED } else { entry.flags }
    }

    /// Makes a page's words the records of its entries, in order and without gaps.
    #[inline(never)]
    fn pack(&mut self, Page { entries, words, .. }: &mut Page, fresh_words: &[u32]) {
        clear_and_reserve(&mut self.old_words, words.capacity());
        self.old_words.extend_from_slice(words);
        // Without room to spare, the next new record would have it packed again.
        let len: usize = entries.iter().map(|entry| usize::from(entry.len)).sum();
        clear_and_reserve(words, len + len / 8);

        // Records that lie in a row are copied as one.
        let sources = [&self.old_words, fresh_words];
        let (mut is_fresh, mut row, mut at) = (true, 0..0, 0);
        for entry in entries.iter_mut().filter(|entry| entry.len > 0) {
            if (entry.at as usize != row.end) | (entry.has(WAITING) != is_fresh) {
                words.extend_from_slice(&sources[usize::from(is_fresh)][row]);
                (is_fresh, row) = (entry.has(WAITING), entry.at as usize..entry.at as usize);
            }
            (entry.at, entry.flags) = (at, entry.flags & !WAITING);
            (row.end, at) = (row.end + usize::from(entry.len), at + u32::from(entry.len));
        }
        words.extend_from_slice(&sources[usize::from(is_fresh)][row]);
    }
}

impl<const D: usize> Setting<'_, D> {
    /// Whether a pair stays in its page even if it is no contact.
    #[inline(always)]
    fn keeps(&self, old: &Entry) -> bool {
        let Self { slots, bounds, .. } = self;
        if old.has(Entry::LOST) | !(bounds.is_enlarged(old.a) | bounds.is_enlarged(old.b)) {
            return false;
        }
        let either = slots.tags[old.a as usize].flags | slots.tags[old.b as usize].flags;
        either & Tag::UNDER_WAY == 0 && !old.has(Entry::PASSED) || self.end_in_reach(old)
    }

    /// Whether the fat AABBs of a pair will meet once its ways have ended.
    #[cold]
    fn end_in_reach(&self, entry: &Entry) -> bool {
        let [a, b] = [entry.a as usize, entry.b as usize].map(|slot| {
            match self.slots.tags[slot].has(Tag::UNDER_WAY) {
                true => self.slots.bounds(slot, self.margin),
                false => self.bounds.fat[slot],
            }
        });
        aabb::overlap(&a, &b)
    }
}

/// A bit for each of up to 64 outcomes that changes its page, and whether any pair is lost.
#[inline(always)]
fn pick(olds: &[Entry], news: &[Entry]) -> (u64, bool) {
    let (mut bits, mut flags) = (0, 0);
    for (old, new) in olds.iter().zip(news).rev() {
        let goes_on = (new.flags == old.flags | IN_PLACE) & (old.flags & !Entry::TOUCHING == 0);
        let was_no_contact = (old.flags == Entry::LOST) & (old.len == 0);
        bits = bits << 1 | u64::from(!(goes_on | was_no_contact & !new.matters()));
        flags |= old.flags;
    }
    (bits, flags & Entry::LOST != 0)
}

/// Copies the record of a `fresh` entry over the `old` one if it fits, or else to the end of the
/// `words` if they have room.
#[inline(always)]
fn place_record<const D: usize>(
    words: &mut Vec<u32>,
    old: &Entry,
    fresh: &mut Entry,
    fresh_words: &[u32],
) {
    let record = &fresh_words[fresh.words()];
    if fresh.len <= old.len {
        fresh.at = old.at;
        let place = &mut words[fresh.words()];
        // A copy of a known length needs no call.
        if record.len() == single_len::<D>() {
            place[..single_len::<D>()].copy_from_slice(&record[..single_len::<D>()]);
        } else {
            place.copy_from_slice(record);
        }
    } else if record.len() <= words.capacity() - words.len() {
        fresh.at = words.len() as u32;
        words.extend_from_slice(record);
    } else {
        fresh.flags |= WAITING;
    }
}

#[inline(never)]
fn drop_lost(entries: &mut Vec<Entry>) {
    let (all, mut kept) = (&mut entries[..], 0);
    for position in 0..all.len() {
        let is_lost = all[position].has(Entry::LOST);
        all[kept] = all[position];
        kept += usize::from(!is_lost);
    }
    entries.truncate(kept);
}
