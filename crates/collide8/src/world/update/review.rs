//! The third stage: from a page's kept pairs, and those that the broad phase has found, to the pairs
//! that are due for a query.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::{clear_and_reserve, reserve_ahead, reserved};
use collide8_batch::internal::kept::{self, Reuse, Verdicts};

use super::candidates::Packing;
use super::outcomes::Outcomes;
use super::setting::Setting;
use super::welded;
use crate::world::state::{Entry, Page, SlotSet, Version};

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
        if motions.escaped.count() > 0 {
            self.admit(page, keys, Packing::new(slots.len()), &motions.escaped);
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
            let distance = reuse_distance;
            kept::reuse(set, Reuse { entries, words, pose, distance, margin, verdicts });
            if !slots.welds.is_empty() {
                welded::reuse_by_body(setting, entries, verdicts);
            }
        }
        list_due(&page.entries, verdicts, outcomes);
        candidates
    }

    /// Adds the pairs that are new. An escaped collider has lost those that were not found again.
    #[inline(never)]
    fn admit(&mut self, page: &mut Page, keys: &[u64], packing: Packing, escaped: &SlotSet) {
        let mark = |entry: &Entry, is_found: bool| {
            let is_lost = (escaped.has(entry.a) | escaped.has(entry.b)) & !is_found;
            Entry { flags: entry.flags | (Entry::LOST * u8::from(is_lost)), ..*entry }
        };
        if keys.is_empty() {
            return page.entries.iter_mut().for_each(|entry| *entry = mark(entry, false));
        }
        let (old, mut next, mut len) = (&page.entries[..], 0, 0);
        let merged = reserved(&mut self.merged, old.len() + keys.len());
        for &key in keys {
            let [a, b] = packing.unpack(key);
            let new = Entry::blank(a, b);
            while let Some(entry) = old.get(next).filter(|entry| entry.key() < new.key()) {
                (merged[len], len, next) = (mark(entry, false), len + 1, next + 1);
            }
            let kept = old.get(next).unwrap_or(&new);
            let is_kept = kept.key() == new.key();
            merged[len] = *core::hint::select_unpredictable(is_kept, kept, &new);
            (len, next) = (len + 1, next + usize::from(is_kept));
        }
        for entry in old.get(next..).unwrap_or_default() {
            (merged[len], len) = (mark(entry, false), len + 1);
        }
        // A page's first pairs may only just fit the room that it was made with.
        let room = if old.is_empty() { len + len.min(16) } else { len };
        clear_and_reserve(&mut page.entries, room);
        page.entries.extend_from_slice(&merged[..len]);
    }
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
    let (count, Outcomes { entries: due, olds, places, .. }) = (verdicts.due.count(), outcomes);
    reserve_ahead(due, count);
    reserve_ahead(olds, count);
    reserve_ahead(places, count);
    let first = places.len();
    places.resize(first + count, 0);
    let (places, mut len) = (&mut places[first..], 0);
    verdicts.due.for_each(|position| (places[len], len) = (position as u32, len + 1));
    olds.extend(places.iter().map(move |&place| entries[place as usize]));
    let candidates = &verdicts.candidates;
    due.extend(places.iter().zip(&olds[first..]).map(move |(&place, old)| {
        let flags = Entry::LOST * u8::from(!candidates.has(place as usize));
        Entry { flags, ..Entry::blank(old.a, old.b) }
    }));
}
