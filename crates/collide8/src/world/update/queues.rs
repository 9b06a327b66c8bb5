//! Sorting one job's pairs by the query that each needs.

use alloc::vec::Vec;

use collide8_batch::internal::buffer::{clear_and_reserve, reserved, set_bits};
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::padded;
use collide8_scalar::aabb;

use super::setting::Setting;
use crate::world::state::{Entry, Tag};

/// The share of a distance that rounding cannot have added to it, here or in a later query.
pub const SURE_SHARE: f32 = 1.0 - 64.0 * f32::EPSILON;

/// How many pairs are taken together: a bit of a word each.
pub const RUN: usize = 64;

/// A bit for each of the `len` pairs of a run, which must not be empty.
#[inline(always)]
pub fn bits_of_run(len: usize) -> u64 {
    u64::MAX >> (RUN - len)
}

/// Lists of positions among a job's entries.
#[derive(Default)]
pub struct Queues {
    /// The first three queues, each with room for all.
    places: Vec<u32>,
    lens: [usize; 3],
    room: usize,
    /// Pairs of which one is under way. Each may be in one of the other queues too.
    pub swept: Vec<u32>,
}

impl Queues {
    /// Two balls.
    pub const ROUND: usize = 0;
    /// Other pairs that need manifolds.
    pub const SOLID: usize = 1;
    /// Other pairs, which need only be tested for overlap.
    pub const SENSED: usize = 2;

    /// Queues each entry that is not lost and may matter, and gives the others their clearances.
    ///
    /// The pairs come in no pattern, so nothing here branches on their shapes or their distance.
    #[inline(never)]
    pub fn fill<const D: usize>(
        &mut self,
        setting: &Setting<'_, D>,
        olds: &[Entry],
        entries: &mut [Entry],
    ) {
        (self.room, self.lens) = (entries.len(), [0; 3]);
        reserved(&mut self.places, 3 * self.room);
        clear_and_reserve(&mut self.swept, self.room);
        let bodies = &setting.slots.bodies[..];
        let position = |slot: u32| Vector(bodies[slot as usize].pose.position());
        let runs = entries.chunks_mut(RUN).zip(olds.chunks(RUN));
        for (first, (entries, olds)) in (0..).step_by(RUN).zip(runs) {
            let mut kinds = Kinds::of(setting, olds, entries);
            match &setting.slots.far {
                None => kinds.test(setting, entries, |a, b| position(b) - position(a)),
                Some(far) => kinds.test(setting, entries, |a, b| far.between(a, b)),
            }
            for bit in set_bits(kinds.under_way & kinds.candidates) {
                self.swept.push(first + bit as u32);
                kinds.near &= !(u64::from(!end_near(setting, &entries[bit])) << bit);
            }
            let (near, Kinds { round, sensed, .. }) = (kinds.near & kinds.candidates, kinds);
            self.add(Self::ROUND, first, near & round);
            self.add(Self::SOLID, first, near & !round & !sensed);
            self.add(Self::SENSED, first, near & !round & sensed);
        }
    }

    /// Adds a pair for each bit, counted from `first`.
    #[inline(always)]
    fn add(&mut self, queue: usize, first: u32, bits: u64) {
        let count = bits.count_ones() as usize;
        let places = &mut self.places[queue * self.room + self.lens[queue]..][..count];
        places.iter_mut().zip(set_bits(bits)).for_each(|(place, bit)| *place = first + bit as u32);
        self.lens[queue] += count;
    }

    #[inline]
    pub fn get(&self, queue: usize) -> &[u32] {
        &self.places[queue * self.room..][..self.lens[queue]]
    }

    /// Keeps the pairs of a queue whose positions `keeps` accepts, in order.
    pub fn retain(&mut self, queue: usize, mut keeps: impl FnMut(u32) -> bool) {
        let (places, mut len) = (&mut self.places[queue * self.room..][..self.lens[queue]], 0);
        for place in 0..places.len() {
            places[len] = places[place];
            len += usize::from(keeps(places[place]));
        }
        self.lens[queue] = len;
    }

    /// Adds pairs from another queue to [`SENSED`](Self::SENSED).
    pub fn sense(&mut self, positions: &[u32]) {
        let end = Self::SENSED * self.room + self.lens[Self::SENSED];
        self.places[end..end + positions.len()].copy_from_slice(positions);
        self.lens[Self::SENSED] += positions.len();
    }
}

/// A bit for each pair of a run.
#[derive(Default)]
struct Kinds {
    /// It needs a query, unless it is lost.
    near: u64,
    /// It is not lost.
    candidates: u64,
    /// It may be too far apart for a query.
    maybe_far: u64,
    round: u64,
    sensed: u64,
    under_way: u64,
}

impl Kinds {
    /// A pair that had manifolds is likely to be near, and sure to have no sensor.
    #[inline(always)]
    fn of<const D: usize>(setting: &Setting<'_, D>, olds: &[Entry], entries: &[Entry]) -> Self {
        let (bodies, mut kinds) = (&setting.slots.bodies[..], Self::default());
        let is_ball = |slot: u32| bodies[slot as usize].shape_id.radius().is_some();
        let mut lasting = 0;
        for (old, entry) in olds.iter().zip(entries).rev() {
            kinds.round = kinds.round << 1 | u64::from(is_ball(entry.a) & is_ball(entry.b));
            kinds.candidates = kinds.candidates << 1 | u64::from(!entry.has(Entry::LOST));
            lasting = lasting << 1 | u64::from(old.len > 0);
        }
        kinds.near = if setting.has_sweeps { 0 } else { kinds.candidates & lasting };
        kinds.maybe_far = !kinds.near & bits_of_run(entries.len());
        kinds
    }

    /// Of the pairs that may be far, finds those whose bounding balls are within the margin, and gives each
    /// its clearance.
    #[inline(always)]
    fn test<const D: usize>(
        &mut self,
        &Setting { slots, margin, .. }: &Setting<'_, D>,
        entries: &mut [Entry],
        between: impl Fn(u32, u32) -> Vector<D>,
    ) {
        let (tags, bodies) = (&slots.tags[..], &slots.bodies[..slots.len()]);
        for bit in set_bits(self.maybe_far) {
            let entry @ &mut Entry { a, b, .. } = &mut entries[bit];
            let either = Tag { flags: tags[a as usize].flags | tags[b as usize].flags, layer: 0 };
            let reach_of = |slot: u32| slots.shapes.reach(bodies[slot as usize].shape_id);
            let (reach, squared) =
                (padded(reach_of(a) + reach_of(b) + margin), between(a, b).length_squared());
            self.near |= u64::from(squared <= reach * reach + f32::MIN_POSITIVE) << bit;
            self.sensed |= u64::from(either.has(Tag::SENSOR)) << bit;
            self.under_way |= u64::from(either.has(Tag::UNDER_WAY)) << bit;
            entry.flags = Entry::SENSOR * u8::from(either.has(Tag::SENSOR));
            entry.at = (squared.root() * SURE_SHARE - reach).greater(0.0).to_bits();
        }
    }
}

/// Whether the bounds of two colliders still meet where their ways end.
#[inline(never)]
fn end_near<const D: usize>(setting: &Setting<'_, D>, entry: &Entry) -> bool {
    let [a, b] = [entry.a, entry.b].map(|slot| setting.slots.bounds(slot as usize, setting.margin));
    aabb::overlap(&a, &b)
}
