//! Sorting one job's candidates by the query that each needs.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use collide8_batch::InstructionSet;
use collide8_batch::internal::buffer::{clear_and_reserve, reserve_ahead, reserved};
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::shapes::padded;
use collide8_scalar::aabb;

use super::candidates::Packing;
use super::options::PairFilter;
use crate::world::index::Index;
use crate::world::state::{Entry, Slots, Tag};

/// What the narrow phase reads.
pub struct Setting<'a, const D: usize> {
    pub set: InstructionSet,
    pub slots: &'a Slots<D>,
    pub margin: f32,
    pub pair_filter: Option<&'a PairFilter<'a>>,
    /// The trees, and the welded colliders that have changed, unless another thread is changing the trees.
    pub level: Option<(&'a Index<D>, &'a [u32])>,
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

    /// Replaces `entries` with a blank one for each pair that may matter, and queues it.
    ///
    /// The pairs come in no pattern, so nothing here branches on their shapes or their distance.
    #[inline(never)]
    pub fn fill<const D: usize>(
        &mut self,
        setting: &Setting<'_, D>,
        keys: &[u64],
        entries: &mut Vec<Entry>,
    ) {
        let Setting { slots, margin, pair_filter, .. } = *setting;
        clear_and_reserve(&mut self.swept, keys.len());
        reserve_ahead(entries, keys.len().saturating_sub(entries.len()));
        entries.resize(keys.len(), Entry::default());
        let (places, mut ends) =
            (reserved(&mut self.places, 3 * keys.len()), [0, keys.len(), 2 * keys.len()]);
        let (tags, bodies) = (&slots.tags[..], &slots.bodies[..slots.len()]);
        let (packing, blanks, mut count) = (Packing::new(slots.len()), &mut entries[..], 0);
        for &key in keys {
            let [a, b] = packing.unpack(key);
            if pair_filter.is_some_and(|keeps| !keeps(slots.identity(a), slots.identity(b))) {
                continue;
            }
            let either = Tag { flags: tags[a as usize].flags | tags[b as usize].flags, layer: 0 };
            let (first, second) = (&bodies[a as usize], &bodies[b as usize]);
            let reach = padded(
                slots.shapes.reach(first.shape_id) + slots.shapes.reach(second.shape_id) + margin,
            );
            let between = Vector(second.pose.position()) - Vector(first.pose.position());
            let mut is_near = between.length_squared() <= reach * reach + f32::MIN_POSITIVE;
            let is_swept = either.has(Tag::UNDER_WAY);
            if is_swept {
                self.swept.push(count as u32);
                is_near = is_near && end_near(setting, [a, b]);
            }

            let are_balls = first.shape_id.radius().is_some() & second.shape_id.radius().is_some();
            let queue = select_unpredictable(
                are_balls,
                Self::ROUND,
                Self::SOLID + usize::from(either.has(Tag::SENSOR)),
            );
            places[ends[queue]] = count as u32;
            ends[queue] += usize::from(is_near);
            let flags = Entry::FRESH | (Entry::SENSOR * u8::from(either.has(Tag::SENSOR)));
            blanks[count] = Entry { a, b, flags, ..Entry::default() };
            count += usize::from(is_near | is_swept);
        }
        entries.truncate(count);
        (self.room, self.lens) =
            (keys.len(), [0, 1, 2].map(|queue| ends[queue] - queue * keys.len()));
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
