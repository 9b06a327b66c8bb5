//! What the narrow phase has found for the pairs of one job that are due.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::reserved;
use collide8_batch::internal::kept::Member;
use collide8_geometry::{Manifold, PairCache};

use super::setting::Setting;
use crate::world::event::{SweptContact, SweptHit};
use crate::world::state::record::{self, Memory};
use crate::world::state::{Entry, Slots};

#[derive(Default)]
pub struct Outcomes<const D: usize> {
    /// In the order of their keys.
    pub entries: Vec<Entry>,
    /// The position of each in its page.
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
    /// Gives the entry at `position` a record.
    #[inline(always)]
    pub fn write(
        &mut self,
        &Setting { slots, reuse_distance, .. }: &Setting<'_, D>,
        position: u32,
        manifolds: &[Manifold<D>],
        cache: Option<&PairCache<D>>,
    ) {
        let entry = &mut self.entries[position as usize];
        let origin = slots.bodies[entry.a as usize].pose.position();
        let members =
            (reuse_distance > 0.0).then(|| [member(slots, entry.a), member(slots, entry.b)]);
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

#[inline(always)]
fn member<const D: usize>(slots: &Slots<D>, slot: u32) -> Member<'_, D> {
    let body = &slots.bodies[slot as usize];
    let shape = body.shape_id.radius().is_none().then(|| slots.shapes.shared(body.shape_id));
    Member { pose: &body.pose, reach: slots.shapes.reach(body.shape_id), shape }
}
