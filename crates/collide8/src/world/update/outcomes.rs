//! What the narrow phase has found for one job's candidates.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::reserved;
use collide8_geometry::Manifold;

use crate::world::event::{SweptContact, SweptHit};
use crate::world::state::{Entry, record};

#[derive(Default)]
pub struct Outcomes<const D: usize> {
    /// In the order of their keys.
    pub entries: Vec<Entry>,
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
    pub fn write(&mut self, position: u32, origin: [f32; D], manifolds: &[Manifold<D>]) {
        let entry = &mut self.entries[position as usize];
        let words = reserved(&mut self.words, self.used + record::most_words::<D>(manifolds.len()));
        record::write(&mut words[self.used..], entry, origin, manifolds);
        entry.at = self.used as u32;
        self.used += usize::from(entry.len);
    }

    pub fn hit_of(&self, entry: &Entry) -> Option<SweptContact<D>> {
        let index = self.hits.binary_search_by_key(&entry.key(), |(key, _)| *key).ok()?;
        Some(self.hits[index].1)
    }
}
