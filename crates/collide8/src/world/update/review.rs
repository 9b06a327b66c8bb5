//! The third stage: from a page's kept pairs, and those that the broad phase has found, to the pairs
//! that are due for a query.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use collide8_batch::internal::buffer::{clear_and_reserve, prefetch_item, reserved};
use collide8_batch::internal::kept::{self, Reuse, Verdicts};

use super::candidates::Packing;
use super::outcomes::{DuePairs, Outcomes};
use super::setting::Setting;
use super::welded;
use crate::world::state::{Entry, Page, Version};

/// One thread's memory for the stage.
#[derive(Default)]
pub struct Reviewer {
    merged: Vec<Entry>,
    verdicts: Verdicts,
}

impl Reviewer {
    /// Takes the sorted `keys` into their page, reuses what it can, and adds the pairs that are due to
    /// `outcomes`. It counts the candidates.
    pub fn review<const D: usize>(
        &mut self,
        setting: &Setting<'_, D>,
        page: &mut Page,
        keys: &[u64],
        outcomes: &mut Outcomes<D>,
    ) -> usize {
        let Setting { set, slots, bounds, motions, margin, reuse_distance, .. } = *setting;
        if setting.are_all_found_due && !keys.is_empty() {
            (page.version, page.summary.has_none_buried) = (Version::new(setting.stamp), false);
            self.admit_as_due(setting, page, keys, outcomes);
            // In a later update the page may get no keys, and take the other way.
            self.verdicts.reserve(page.entries.len());
            return keys.len();
        }
        if !keys.is_empty() {
            self.admit(page, keys, Packing::new(slots.len()));
        }
        let (verdicts, columns) = (&mut self.verdicts, (bounds.exact(), &motions.travels[..]));
        if !kept::cull(set, &mut page.entries, columns, verdicts) && !page.summary.has_passes {
            return 0;
        }
        (page.version, page.summary.has_none_buried) = (Version::new(setting.stamp), false);
        let candidates = verdicts.candidates.count();
        if setting.pair_filter.is_some() {
            apply_pair_filter(setting, &page.entries, verdicts);
        }
        if reuse_distance > 0.0 {
            let Page { entries, words, .. } = page;
            let pose = |slot: u32| &slots.bodies[slot as usize].pose;
            let (positions, distance) =
                (slots.far.as_ref().map(|far| &far.positions[..]), reuse_distance);
            kept::reuse(set, Reuse { entries, words, pose, positions, distance, margin, verdicts });
            if !slots.welds.is_empty() {
                welded::reuse_by_body(setting, entries, verdicts);
            }
        }
        list_due(&page.entries, verdicts, outcomes);
        candidates
    }

    /// Marks the pairs of the `keys` as found, and adds those that are new. Where few move this is mostly
    /// a plain copy, so it shares no loop with [`admit_as_due`](Self::admit_as_due), which visits every pair.
    /// With one loop for both, frames take up to 1.5 times as long.
    #[inline(never)]
    fn admit(&mut self, page: &mut Page, keys: &[u64], packing: Packing) {
        let (old, mut next, mut len) = (&page.entries[..], 0, 0);
        let merged = reserved(&mut self.merged, old.len() + keys.len());
        for &key in keys {
            let [a, b] = packing.unpack(key);
            let new = Entry::blank(a, b);
            while let Some(entry) = old.get(next).filter(|entry| entry.key() < new.key()) {
                (merged[len], len, next) = (*entry, len + 1, next + 1);
            }
            let kept = old.get(next).unwrap_or(&new);
            let is_kept = (next < old.len()) & (kept.key() == new.key());
            merged[len] = *select_unpredictable(is_kept, kept, &new);
            merged[len].flags |= Entry::FOUND;
            (len, next) = (len + 1, next + usize::from(is_kept));
        }
        merged[len..][..old.len() - next].copy_from_slice(&old[next..]);
        len += old.len() - next;
        replace_entries(page, &merged[..len]);
    }

    /// The whole stage in one merge, where the pairs that were found are the candidates and all are due.
    /// A new pair counts as lost until it proves to be a contact.
    #[inline(never)]
    fn admit_as_due<const D: usize>(
        &mut self,
        setting: &Setting<'_, D>,
        page: &mut Page,
        keys: &[u64],
        outcomes: &mut Outcomes<D>,
    ) {
        let (old, packing) = (&page.entries[..], Packing::new(setting.slots.len()));
        let merged = reserved(&mut self.merged, old.len() + keys.len());
        let (mut due, mut next, mut len) = (outcomes.room_for(merged.len()), 0, 0);
        let pass_over = |entry: &Entry, place: usize, due: &mut DuePairs<'_>| {
            let is_lost = setting.has_changed(entry);
            let entry = Entry { flags: entry.flags | (Entry::LOST * u8::from(is_lost)), ..*entry };
            if is_lost | entry.has(Entry::PASSED) {
                due.push(entry, place, Entry::LOST);
            }
            entry
        };
        for &key in keys {
            let [a, b] = packing.unpack(key);
            let new = Entry { flags: Entry::LOST, ..Entry::blank(a, b) };
            while let Some(entry) = old.get(next).filter(|entry| entry.key() < new.key()) {
                (merged[len], len, next) = (pass_over(entry, len, &mut due), len + 1, next + 1);
            }
            let kept = old.get(next).unwrap_or(&new);
            let is_kept = (next < old.len()) & (kept.key() == new.key());
            let entry = *select_unpredictable(is_kept, kept, &new);
            due.push(entry, len, 0);
            // Such a page has its records in no order, and the later stages would wait for each.
            prefetch_item(&page.words, entry.words().start);
            (merged[len], len, next) = (entry, len + 1, next + usize::from(is_kept));
        }
        for entry in &old[next..] {
            (merged[len], len) = (pass_over(entry, len, &mut due), len + 1);
        }
        outcomes.len += due.len;
        replace_entries(page, &merged[..len]);
    }
}

fn replace_entries(page: &mut Page, entries: &[Entry]) {
    // A page's first pairs may only just fit the room that it was made with.
    let spare = if page.entries.is_empty() { entries.len().min(16) } else { 0 };
    clear_and_reserve(&mut page.entries, entries.len() + spare);
    page.entries.extend_from_slice(entries);
}

/// A pair that the filter rejects is no candidate, and its contact ends.
#[inline(never)]
fn apply_pair_filter<const D: usize>(
    Setting { slots, pair_filter, .. }: &Setting<'_, D>,
    entries: &[Entry],
    verdicts: &mut Verdicts,
) {
    let Some(keeps) = pair_filter else { return };
    for (position, entry) in entries.iter().enumerate() {
        if verdicts.candidates.has(position)
            && !keeps(slots.identity(entry.a), slots.identity(entry.b))
        {
            verdicts.candidates.remove(position);
            verdicts.reusable.remove(position);
        }
    }
}

/// Those that are no candidates are listed as lost.
#[inline(never)]
fn list_due<const D: usize>(entries: &[Entry], verdicts: &Verdicts, outcomes: &mut Outcomes<D>) {
    let (mut due, candidates) = (outcomes.room_for(verdicts.due.count()), &verdicts.candidates);
    verdicts.due.for_each(
        #[inline(always)]
        |place| due.push(entries[place], place, Entry::LOST * u8::from(!candidates.has(place))),
    );
    outcomes.len += due.len;
}
