//! What the narrow phase has found for the pairs of one job that are due.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::reserved;
use collide8_batch::internal::kept::Member;
use collide8_geometry::{Manifold, PairCache, Pose};

use super::setting::Setting;
use crate::world::event::{SweptContact, SweptHit};
use crate::world::state::record::{self, Memory};
use crate::world::state::{Entry, PAGE_SIZE, Page, Passage, Slots};

/// On an outcome, that its manifold has been written over the old one, in its page.
pub const IN_PLACE: u8 = 1 << 6;

/// The flags of such an outcome.
#[inline(always)]
pub fn in_place(touches: bool) -> u8 {
    IN_PLACE | (Entry::TOUCHING * u8::from(touches))
}

/// Where a pair's key is among the sorted `entries`.
#[inline]
pub fn position_of(entries: &[Entry], key: u64) -> usize {
    entries.partition_point(|entry| entry.key() < key)
}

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
    /// How many pairs there are. The next three lists are never shortened, which spares filling them again.
    pub len: usize,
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
    /// And their passages through one-way colliders.
    pub passages: Vec<Passage>,
}

/// Room for more pairs that are due, after those that are listed.
pub struct DuePairs<'a> {
    entries: &'a mut [Entry],
    olds: &'a mut [Entry],
    places: &'a mut [u32],
    pub len: usize,
}

impl DuePairs<'_> {
    /// Adds the pair at a place of its page, with a blank outcome that has these flags.
    #[inline(always)]
    pub fn push(&mut self, old: Entry, place: usize, flags: u8) {
        self.entries[self.len] = Entry { flags, ..Entry::blank(old.a, old.b) };
        (self.olds[self.len], self.places[self.len]) = (old, place as u32);
        self.len += 1;
    }
}

impl<const D: usize> Outcomes<D> {
    #[inline(always)]
    pub fn room_for(&mut self, count: usize) -> DuePairs<'_> {
        let (first, end) = (self.len, self.len + count);
        // Small counts swing more, in proportion, than large ones.
        let len = if end > self.entries.len() { end + end.min(1024) + 16 } else { end };
        DuePairs {
            entries: &mut reserved(&mut self.entries, len)[first..end],
            olds: &mut reserved(&mut self.olds, len)[first..end],
            places: &mut reserved(&mut self.places, len)[first..end],
            len: 0,
        }
    }

    /// Gives the entry at `position` a record.
    #[inline(never)]
    pub fn write(
        &mut self,
        setting: &Setting<'_, D>,
        position: u32,
        manifolds: &[Manifold<D>],
        cache: Option<&PairCache<D>>,
    ) {
        let entry = &mut self.entries[position as usize];
        // With positions in `f64`, a pair is tested with its A at zero.
        let origin = match setting.slots.far {
            None => setting.slots.bodies[entry.a as usize].pose.position(),
            Some(_) => [0.0; D],
        };
        let poses = &mut None;
        let members = members(setting, entry, poses);
        let words = reserved(&mut self.words, self.used + record::most_words::<D>(manifolds.len()));
        let memory = Memory { members: members.as_ref(), cache };
        record::write(&mut words[self.used..], entry, (origin, manifolds), memory);
        entry.at = self.used as u32;
        self.used += usize::from(entry.len);
    }

    /// Writes the manifold of a convex pair over its old record, if it fits, and says whether it did.
    /// That of a lasting contact mostly does.
    #[inline(always)]
    pub fn overwrite(
        &mut self,
        (setting, pages): (&Setting<'_, D>, &mut JobPages<'_>),
        position: u32,
        manifold: &Manifold<D>,
        cache: Option<&PairCache<D>>,
    ) -> bool {
        let old = &self.olds[position as usize];
        let Page { words, summary, .. } = pages.of(old);
        let (words, has_impulses) = (&mut words[old.words()], summary.has_impulses);
        // Two calls, so that the one for exact contacts is compiled without anchors.
        let touches = if let Some(members) = &members(setting, old, &mut None) {
            let memory = Memory { members: Some(members), cache };
            record::overwrite(words, has_impulses, manifold, memory)
        } else {
            record::overwrite(words, has_impulses, manifold, Memory { members: None, cache })
        };
        let Some(touches) = touches else { return false };
        self.entries[position as usize].flags = in_place(touches);
        true
    }
}

/// A and B, if manifolds are reused. `poses` is a place for theirs, if they must be made relative.
#[inline(always)]
fn members<'s, const D: usize>(
    &Setting { slots, reuse_distance, .. }: &Setting<'s, D>,
    &Entry { a, b, .. }: &Entry,
    poses: &'s mut Option<[Pose<D>; 2]>,
) -> Option<[Member<'s, D>; 2]> {
    (reuse_distance > 0.0).then_some(())?;
    let [first, second] = [member(slots, a), member(slots, b)];
    let Some(far) = &slots.far else { return Some([first, second]) };
    let [of_a, of_b] = poses.insert(far.pair(&slots.bodies, a, b));
    Some([Member { pose: of_a, ..first }, Member { pose: of_b, ..second }])
}

#[inline(always)]
fn member<const D: usize>(slots: &Slots<D>, slot: u32) -> Member<'_, D> {
    let body = &slots.bodies[slot as usize];
    let shape = body.shape_id.radius().is_none().then(|| slots.shapes.shared(body.shape_id));
    Member { pose: &body.pose, reach: slots.shapes.reach(body.shape_id), shape }
}
