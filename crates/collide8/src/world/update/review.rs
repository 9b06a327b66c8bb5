//! The third stage: from a page's kept pairs, and those that the broad phase has found, to the pairs
//! that are due for a query.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::{clear_and_reserve, reserve_ahead, reserved};
use collide8_batch::internal::kept::{self, Reuse, Verdicts};

use super::candidates::Packing;
use super::outcomes::Outcomes;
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

    /// Marks the pairs of the `keys` as found, and adds those that are new.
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
            merged[len] = *core::hint::select_unpredictable(is_kept, kept, &new);
            merged[len].flags |= Entry::FOUND;
            (len, next) = (len + 1, next + usize::from(is_kept));
        }
        merged[len..][..old.len() - next].copy_from_slice(&old[next..]);
        len += old.len() - next;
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
    let (due, olds, places) =
        (lengthen(due, count), lengthen(olds, count), lengthen(places, count));
    let (candidates, mut len) = (&verdicts.candidates, 0);
    verdicts.due.for_each(
        #[inline(always)]
        |position| {
            let old = entries[position];
            let flags = Entry::LOST * u8::from(!candidates.has(position));
            due[len] = Entry { flags, ..Entry::blank(old.a, old.b) };
            (olds[len], places[len], len) = (old, position as u32, len + 1);
        },
    );
}

/// Adds so many items to a list, and gives them.
#[inline(always)]
fn lengthen<T: Copy + Default>(list: &mut Vec<T>, count: usize) -> &mut [T] {
    let first = list.len();
    reserve_ahead(list, count);
    list.resize(first + count, T::default());
    &mut list[first..][..count]
}
