//! Sorting one job's pairs by the query that each needs.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use collide8_batch::internal::buffer::{clear_and_reserve, reserved};
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::padded;
use collide8_scalar::aabb;

use super::setting::Setting;
use crate::world::state::{Entry, Slots, Tag};

/// The share of a distance that rounding cannot have added to it, here or in a later query.
pub const SURE_SHARE: f32 = 1.0 - 64.0 * f32::EPSILON;

/// Lists of positions among a job's entries.
#[derive(Default)]
pub struct Queues {
    /// The first three queues, each with room for all.
    places: Vec<u32>,
    lens: [usize; 3],
    room: usize,
    /// The positions of the lasting contacts, and then those of the other pairs.
    order: Vec<u32>,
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
        // The pairs with the level must stay in order, and those under way have more to be done.
        let may_last = setting.slots.welds.is_empty() && !setting.has_sweeps;
        let mut order = core::mem::take(&mut self.order);
        let (lasting, others) = reserved(&mut order, 2 * self.room).split_at_mut(self.room);
        let mut count = 0;
        for (position, (old, entry)) in olds.iter().zip(&*entries).enumerate() {
            (lasting[count], others[position - count]) = (position as u32, position as u32);
            count += usize::from(may_last & (old.len > 0) & !entry.has(Entry::LOST));
        }
        self.add_lasting(setting.slots, &lasting[..count], entries);
        let (others, bodies) =
            (&others[..self.room - count], &setting.slots.bodies[..setting.slots.len()]);
        let position = |slot: u32| Vector(bodies[slot as usize].pose.position());
        match &setting.slots.far {
            None => self.add_if_near(setting, others, entries, |a, b| position(b) - position(a)),
            Some(far) => self.add_if_near(setting, others, entries, |a, b| far.between(a, b)),
        }
        self.order = order;
    }

    /// Queues pairs that had manifolds, and so are likely to be near and sure to have no sensor.
    #[inline(always)]
    fn add_lasting<const D: usize>(
        &mut self,
        slots: &Slots<D>,
        positions: &[u32],
        entries: &[Entry],
    ) {
        let (round, solid) = self.places.split_at_mut(Self::SOLID * self.room);
        let (bodies, mut count) = (&slots.bodies[..], 0);
        for (number, &position) in positions.iter().enumerate() {
            let is_ball = |slot: u32| bodies[slot as usize].shape_id.radius().is_some();
            let Entry { a, b, .. } = entries[position as usize];
            (round[count], solid[number - count]) = (position, position);
            count += usize::from(is_ball(a) & is_ball(b));
        }
        self.lens = [count, positions.len() - count, 0];
    }

    /// Queues the pairs whose bounding balls are within the margin.
    #[inline(always)]
    fn add_if_near<const D: usize>(
        &mut self,
        setting: &Setting<'_, D>,
        positions: &[u32],
        entries: &mut [Entry],
        between: impl Fn(u32, u32) -> Vector<D>,
    ) {
        let (&Setting { slots, margin, .. }, room) = (setting, self.room);
        let mut ends = [0, 1, 2].map(|queue| queue * room + self.lens[queue]);
        let places = &mut self.places[..];
        let (tags, bodies) = (&slots.tags[..], &slots.bodies[..slots.len()]);
        for &position in positions {
            let entry = &mut entries[position as usize];
            let (Entry { a, b, .. }, is_candidate) = (*entry, !entry.has(Entry::LOST));
            let either = Tag { flags: tags[a as usize].flags | tags[b as usize].flags, layer: 0 };
            let (first, second) = (&bodies[a as usize], &bodies[b as usize]);
            let reach = padded(
                slots.shapes.reach(first.shape_id) + slots.shapes.reach(second.shape_id) + margin,
            );
            let squared = between(a, b).length_squared();
            let mut is_near = is_candidate & (squared <= reach * reach + f32::MIN_POSITIVE);
            if either.has(Tag::UNDER_WAY) && is_candidate {
                self.swept.push(position);
                is_near = is_near && end_near(setting, [a, b]);
            }

            let are_balls = first.shape_id.radius().is_some() & second.shape_id.radius().is_some();
            let queue = select_unpredictable(
                are_balls,
                Self::ROUND,
                Self::SOLID + usize::from(either.has(Tag::SENSOR)),
            );
            places[ends[queue]] = position;
            ends[queue] += usize::from(is_near);
            entry.flags = Entry::SENSOR * u8::from(either.has(Tag::SENSOR));
            entry.at = (squared.root() * SURE_SHARE - reach).greater(0.0).to_bits();
        }
        self.lens = [0, 1, 2].map(|queue| ends[queue] - queue * room);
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

/// Whether the bounds of two colliders still meet where their ways end.
#[inline(never)]
fn end_near<const D: usize>(setting: &Setting<'_, D>, sides: [u32; 2]) -> bool {
    let [a, b] = sides.map(|slot| setting.slots.bounds(slot as usize, setting.margin));
    aabb::overlap(&a, &b)
}
