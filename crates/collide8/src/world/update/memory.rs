//! Asking for much memory before it is needed, and giving it back when it no longer is.

use alloc::vec::Vec;

use collide8_batch::Executor;
use collide8_batch::internal::jobs::threads_for;
use collide8_batch::internal::sort::Buckets;

use crate::world::error::WorldError;
use crate::world::event::Event;
use crate::world::state::{Entry, State, record};

/// Memory goes back once this many updates in a row have needed little of it.
const WINDOW: u32 = 128;
/// Little is one part in this many.
const SLACK: usize = 4;
/// The memory for this many pairs is never worth giving back.
const FEW_PAIRS: usize = 4096;
/// Nor is it checked that there is memory for this many.
const MANY_PAIRS: usize = 1 << 17;

/// How many pairs the buffers have been grown for, and how many have lately been in use.
#[derive(Default)]
pub struct Demand {
    peak: usize,
    recent: usize,
    updates: u32,
    /// How many pairs an update may find without a check for room.
    granted_found: usize,
    /// The same for those that it finds and those that are kept, together.
    granted_all: usize,
}

impl Demand {
    pub fn note(&mut self, pairs: usize) {
        (self.peak, self.recent) = (self.peak.max(pairs), self.recent.max(pairs));
    }

    /// What is left of it once the scratch memory is freed. The pages may still be large.
    pub fn without_scratch(&self) -> Self {
        Self { granted_found: 0, granted_all: 0, ..*self }
    }

    /// Counts an update, and says whether the buffers are far larger than a world of so many
    /// `colliders` has lately needed.
    pub fn should_shrink(&mut self, colliders: usize) -> bool {
        self.updates = (self.updates + 1) % WINDOW;
        self.updates == 0
            && self.peak > SLACK * (core::mem::take(&mut self.recent) + colliders) + FEW_PAIRS
    }

    /// Fails if the allocator has no room for a contact and an event for each of the `found` pairs.
    /// Asking once, before anything changes, spares every list a way to fail.
    pub fn check_room<const D: usize>(
        &mut self,
        executor: &dyn Executor,
        state: &State<D>,
        found: &Buckets,
    ) -> Result<(), WorldError> {
        let (pairs, all) = (found.len(), found.len() + state.pages.kept);
        if pairs < self.granted_found + MANY_PAIRS && all < self.granted_all + MANY_PAIRS {
            return Ok(());
        }
        let words = record::convex_len::<D>(state.reuse_distance > 0.0);
        let contact = size_of::<Entry>() + 4 * words;
        // Each thread also holds the outcomes of a page, and a copy of that page.
        let of_pages = (0..state.pages.pages.len()).map(|page| found.len_of(page..page + 1));
        let in_jobs =
            pairs.min(of_pages.max().unwrap_or(0).saturating_mul(threads_for(executor, pairs, 1)));
        // Lists grow ahead of need.
        let bytes = (pairs.saturating_mul(7 * (contact + size_of::<Event<D>>()) / 4))
            .saturating_add(in_jobs.saturating_mul(4 * contact));
        let mut probe = Vec::<u8>::new();
        let has_room = probe.try_reserve_exact(bytes).is_ok();
        core::hint::black_box(&probe);
        if !has_room {
            return Err(WorldError::OutOfMemory { pairs, bytes });
        }
        // The next update may keep these pairs and find them again, which takes no more memory.
        self.granted_found = pairs.max(self.granted_found);
        self.granted_all = (all + pairs).max(self.granted_all);
        Ok(())
    }
}

/// Gives back the memory of the state's lists that their items do not need.
pub fn shrink<const D: usize>(State { pages, events, swept_hits, .. }: &mut State<D>) {
    pages.pages.iter_mut().for_each(|page| page.shrink());
    events.shrink_to_fit();
    swept_hits.shrink_to_fit();
}
