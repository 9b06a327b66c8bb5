//! The pairs with a one-way collider, which keep only the manifolds of a landing.
//!
//! A pair that touches without one is no contact, and is remembered as a passage. Without that memory a
//! body on its way up would be pushed out once its feet were near the top.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_batch::internal::buffer::{clear_and_reserve, reserve_ahead};
use collide8_geometry::Manifold;
use collide8_geometry::internal::math::Real;
use collide8_scalar::{Dim, Dimension, Manifolds};

use super::landing::{Before, Landing};
use super::later_landing::later_landing;
use super::outcomes::{JobPages, Outcomes, position_of};
use super::queues::Queues;
use super::setting::Setting;
use super::touches::in_world;
use crate::world::event::SweptContact;
use crate::world::state::record::Record;
use crate::world::state::{Entry, Passage, Slots};

/// Moves the pairs with a one-way collider from their queues to `positions`.
#[inline(never)]
pub fn take_out<const D: usize>(
    slots: &Slots<D>,
    queues: &mut Queues,
    entries: &[Entry],
    positions: &mut Vec<u32>,
) {
    clear_and_reserve(positions, entries.len());
    for queue in [Queues::ROUND, Queues::SOLID] {
        queues.retain(queue, |position| {
            let is_one_way = applies_to(slots, &entries[position as usize]);
            positions.extend(is_one_way.then_some(position));
            !is_one_way
        });
    }
}

/// Gives the pair at a position its outcome. Without `manifolds`, no query could answer for it.
pub fn settle<const D: usize>(
    (setting, pages): (&Setting<'_, D>, &mut JobPages<'_>),
    outcomes: &mut Outcomes<D>,
    position: u32,
    manifolds: Option<&[Manifold<D>]>,
) {
    let (slots, old) = (setting.slots, outcomes.olds[position as usize]);
    let mut passage = slots.rules.passage(old.a, old.b);
    match manifolds {
        None => outcomes.entries[position as usize].flags |= Entry::FAILED,
        Some([]) => return,
        Some(_) if passage.is_some_and(|it| it.is_drop) => {}
        Some(manifolds) => {
            let (landings, before) =
                (Landing::of(slots, [old.a, old.b]), before(slots, pages, &old, passage));
            let landings = || landings.iter().flatten();
            let holding = manifolds.iter().filter(|it| landings().all(|own| own.holds(it, before)));
            let held: ArrayVec<_, { Manifolds::<3>::MAX }> = holding.copied().collect();
            if !held.is_empty() {
                return outcomes.write(setting, position, &held, None);
            }
            let is_inside = |manifold: &Manifold<D>| {
                manifold.separation() <= 0.0
                    && (before == Before::Passing || !landings().all(|it| it.is_at_step(manifold)))
            };
            passage = manifolds.iter().any(is_inside).then(|| Passage::new(old.a, old.b, false));
        }
    }
    // The passage of a pair that rests is kept as it is.
    if setting.has_changed(&old) {
        reserve_ahead(&mut outcomes.passages, 1);
        outcomes.passages.extend(passage);
    }
}

/// Whether the first touch or the hit of a swept pair counts.
pub fn counts<const D: usize>(slots: &Slots<D>, entry: &Entry, hit: &SweptContact<D>) -> bool {
    !applies_to(slots, entry)
        || !slots.rules.is_dropping(entry.a, entry.b)
            && Landing::of(slots, [entry.a, entry.b])
                .iter()
                .flatten()
                .all(|it| it.stops(hit.normal))
}

/// Drops the first touches that are no landings, or puts a later landing in their place. A pair that was held
/// may slide on to a hit.
#[inline(never)]
pub fn drop_touches<const D: usize>(slots: &Slots<D>, outcomes: &mut Outcomes<D>)
where
    Dim<D>: Dimension<D>,
{
    let Outcomes { len, entries, olds, hits, .. } = outcomes;
    hits.retain_mut(|(key, touch)| {
        let position = position_of(&entries[..*len], *key);
        let entry = &mut entries[position];
        if olds[position].has(Entry::TOUCHING) || counts(slots, entry, touch) {
            return true;
        }
        let later = later_landing(slots, entry, false);
        match later {
            Some(later) => *touch = in_world(slots, entry, later),
            None => entry.flags &= !Entry::PASSED,
        }
        later.is_some()
    });
}

/// Replaces the passages of the pairs that have changed with those that the jobs have `found`.
pub fn renew_passages<'a, const D: usize>(
    slots: &mut Slots<D>,
    found: impl Iterator<Item = &'a [Passage]>,
) {
    let (passages, changes) = (&mut slots.rules.passages, &slots.changes);
    passages.retain(|passage| !passage.pair.iter().any(|&slot| changes.has(slot)));
    found.for_each(|some| passages.extend_from_slice(some));
    passages.sort_unstable();
}

#[inline]
fn applies_to<const D: usize>(slots: &Slots<D>, entry: &Entry) -> bool {
    slots.rules.either_is_one_way(entry.a, entry.b) && !entry.has(Entry::SENSOR)
}

fn before<const D: usize>(
    slots: &Slots<D>,
    pages: &mut JobPages<'_>,
    old: &Entry,
    passage: Option<Passage>,
) -> Before {
    let is_convex = |slot: u32| slots.shapes.is_convex(slots.bodies[slot as usize].shape_id);
    if old.len > 0 && is_convex(old.a) && is_convex(old.b) {
        // Two convex shapes have one contact, so this is the one that held.
        Before::Held(f64::INFINITY)
    } else if old.len == 0
        && old.has(Entry::TOUCHING)
        && !old.has(Entry::PASSED)
        && passage.is_none()
    {
        // A and B have changed places, which drops the manifolds that held it.
        Before::Held(f64::INFINITY)
    } else if old.len > 0 || old.has(Entry::TOUCHING | Entry::PASSED) {
        let manifolds = Record::<D>::new(&pages.of(old).words, old).manifolds();
        Before::Held(manifolds.map(|it| -it.separation()).fold(0.0, f32::greater).into())
    } else if passage.is_some() {
        Before::Passing
    } else {
        Before::Apart
    }
}
