//! What the narrow phase has found for the pairs of one job that are due.

use alloc::vec::Vec;
use core::slice::from_ref;

use collide8_batch::internal::buffer::reserved;
use collide8_batch::internal::kept::Member;
use collide8_geometry::{Manifold, PairCache};

use super::setting::Setting;
use crate::world::event::{SweptContact, SweptHit};
use crate::world::state::record::{self, Memory};
use crate::world::state::{Entry, PAGE_SIZE, Page, Slots};

/// On an outcome, that its manifold has been written over the old one, in its page.
pub const IN_PLACE: u8 = 1 << 6;

/// A job's pages, from the one with the number `first`.
pub struct JobPages<'a> {
    pub first: usize,
    pub pages: &'a mut [Page],
}

impl JobPages<'_> {
    #[inline(always)]
    pub fn of(&mut self, entry: &Entry) -> &mut Page {
        &mut self.pages[entry.b as usize / PAGE_SIZE - self.first]
    }
}

#[derive(Default)]
pub struct Outcomes<const D: usize> {
    /// In the order of their keys.
    pub entries: Vec<Entry>,
    /// Each as it is in its page, and its position there.
    pub olds: Vec<Entry>,
    pub places: Vec<u32>,
    /// Their records are among the first `used`.
    pub words: Vec<u32>,
    pub used: usize,
    /// By key, the first touch of each entry that is marked as having passed.
    pub hits: Vec<(u64, SweptContact<D>)>,
    /// The swept hits of all this thread's jobs so far.
    pub swept_hits: Vec<SweptHit<D>>,
}

impl<const D: usize> Outcomes<D> {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.olds.clear();
        self.places.clear();
    }

    /// Gives a convex pair its manifold. That of a lasting contact mostly fits the old record.
    #[inline(always)]
    pub fn write_convex(
        &mut self,
        (setting, pages): (&Setting<'_, D>, &mut JobPages<'_>),
        position: u32,
        manifold: &Manifold<D>,
        cache: Option<&PairCache<D>>,
    ) {
        let old = &self.olds[position as usize];
        let (Page { words, summary, .. }, members) = (pages.of(old), members(setting, old));
        let memory = Memory { members: members.as_ref(), cache };
        match record::overwrite(&mut words[old.words()], summary.has_impulses, manifold, memory) {
            Some(touches) => {
                let flags = IN_PLACE | (Entry::TOUCHING * u8::from(touches));
                self.entries[position as usize] = Entry { flags, ..*old };
            }
            None => self.write(setting, position, from_ref(manifold), cache),
        }
    }

    /// Gives the entry at `position` a record.
    #[inline(always)]
    pub fn write(
        &mut self,
        setting: &Setting<'_, D>,
        position: u32,
        manifolds: &[Manifold<D>],
        cache: Option<&PairCache<D>>,
    ) {
        let entry = &mut self.entries[position as usize];
        let origin = setting.slots.bodies[entry.a as usize].pose.position();
        let members = members(setting, entry);
        let words = reserved(&mut self.words, self.used + record::most_words::<D>(manifolds.len()));
        let memory = Memory { members: members.as_ref(), cache };
        record::write(&mut words[self.used..], entry, (origin, manifolds), memory);
        entry.at = self.used as u32;
        self.used += usize::from(entry.len);
    }

    pub fn hit_of(&self, entry: &Entry) -> Option<SweptContact<D>> {
        let index = self.hits.binary_search_by_key(&entry.key(), |(key, _)| *key).ok()?;
        Some(self.hits[index].1)
    }
}

/// A and B, if manifolds are reused.
#[inline(always)]
fn members<'s, const D: usize>(
    &Setting { slots, reuse_distance, .. }: &Setting<'s, D>,
    entry: &Entry,
) -> Option<[Member<'s, D>; 2]> {
    (reuse_distance > 0.0).then(|| [member(slots, entry.a), member(slots, entry.b)])
}

#[inline(always)]
fn member<const D: usize>(slots: &Slots<D>, slot: u32) -> Member<'_, D> {
    let body = &slots.bodies[slot as usize];
    let shape = body.shape_id.radius().is_none().then(|| slots.shapes.shared(body.shape_id));
    Member { pose: &body.pose, reach: slots.shapes.reach(body.shape_id), shape }
}
