//! The state as words. Nothing that depends on memory, threads or the trees goes in.

use collide8_geometry::internal::codec::{Sink, part_words};

use super::markers::{
    CHANGED, FAR, HAS_HIT, IS_END, IS_RADIUS, IS_SENSOR, ONLY_MOVED, REUSE_DISTANCE, SWEPT_HITS,
    WELDED,
};
use super::{bodies, far, rules};
use crate::world::event::{Event, EventKind, SweptContact};
use crate::world::handle::Identity;
use crate::world::state::{Entry, Page, ShapeId, Slots, State, Tag};

/// `shape` writes each shape that is not a radius.
pub fn state<S: Sink, const D: usize>(
    sink: &mut S,
    state: &State<D>,
    mut shape: impl FnMut(&mut S, ShapeId),
) {
    let slots = &state.slots;
    settings(sink, state);
    sink.list(0..slots.len(), |sink, number| slot(sink, slots, number, &mut shape));
    free_slots(sink, slots);
    sink.word(state.pages.count as u32);
    state.pages.pages.iter().for_each(|own| page(sink, own));
    ending(sink, state);
    rules::write(sink, slots);
    bodies::write(sink, slots);
    rules::write_passages(sink, slots);
    far::write(sink, slots);
}

pub fn settings<const D: usize>(sink: &mut impl Sink, state: &State<D>) {
    sink.words(&[state.margin.to_bits(), state.pair_limit]);
}

pub fn free_slots<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>) {
    for list in [&slots.vacant, &slots.retired] {
        sink.word(list.len() as u32);
        sink.words(list);
    }
}

pub fn page(sink: &mut impl Sink, page: &Page) {
    for entry in page.contacts() {
        let &Entry { a, b, len, points, flags, .. } = entry;
        sink.words(&[a, b, u32::from(len) << 16 | u32::from(points) << 8 | u32::from(flags)]);
        sink.words(&page.words[entry.words()]);
    }
}

/// The events, the swept hits and the reuse distance.
pub fn ending<const D: usize>(sink: &mut impl Sink, state: &State<D>) {
    sink.list(state.events.iter(), event);
    if !state.swept_hits.is_empty() {
        sink.word(SWEPT_HITS);
        sink.list(state.swept_hits.iter(), |sink, hit| {
            identities(sink, [hit.a, hit.b]);
            swept_contact(sink, &hit.contact);
        });
    }
    if state.reuse_distance > 0.0 {
        sink.words(&[REUSE_DISTANCE, state.reuse_distance.to_bits()]);
    }
}

#[inline(always)]
pub fn slot<S: Sink, const D: usize>(
    sink: &mut S,
    slots: &Slots<D>,
    slot: usize,
    shape: &mut impl FnMut(&mut S, ShapeId),
) {
    let (tag, body) = (slots.tags[slot], &slots.bodies[slot]);
    let mut flags = u32::from(tag.flags);
    flags |= CHANGED * u32::from(slots.changes.has(slot as u32));
    flags |= ONLY_MOVED * u32::from(flags & CHANGED != 0 && !slots.edits.has(slot as u32));
    flags |= IS_RADIUS * u32::from(tag.has(Tag::LIVE) && body.shape_id.radius().is_some());
    flags |= WELDED * u32::from(slots.welds.has(slot as u32));
    flags |= FAR * u32::from(slots.far.is_some() && tag.has(Tag::LIVE));
    sink.words(&[flags, slots.generations[slot].get()]);
    if tag.has(Tag::LIVE | Tag::RETIRED) {
        sink.long(slots.user_data[slot]);
    }
    if tag.has(Tag::LIVE) {
        sink.long(slots.filter(slot).category());
        sink.long(slots.filter(slot).mask());
        sink.pose(&body.pose);
        match body.shape_id.radius() {
            Some(radius) => sink.floats(&[radius]),
            None => shape(sink, body.shape_id),
        }
    }
    if tag.has(Tag::UNDER_WAY) {
        sink.pose(&slots.starts[slot]);
    }
    if let Some(bounds) = slots.welds.old_bounds(slot as u32).filter(|_| flags & CHANGED != 0) {
        sink.floats([bounds.min(), bounds.max()].as_flattened());
    }
    if flags & FAR != 0 {
        far::write_slot(sink, slots, slot);
    }
}

fn event<const D: usize>(sink: &mut impl Sink, event: &Event<D>) {
    identities(sink, [event.a, event.b]);
    let mut flags = IS_END * u32::from(event.kind == EventKind::End);
    flags |= IS_SENSOR * u32::from(event.is_sensor);
    sink.word(flags | (HAS_HIT * u32::from(event.swept_hit.is_some())));
    if let Some(contact) = &event.swept_hit {
        swept_contact(sink, contact);
    }
}

fn identities(sink: &mut impl Sink, pair: [Identity; 2]) {
    for Identity { handle, user_data } in pair {
        sink.long(handle.to_bits());
        sink.long(user_data);
    }
}

fn swept_contact<const D: usize>(sink: &mut impl Sink, contact: &SweptContact<D>) {
    sink.floats(&[contact.fraction]);
    sink.floats([contact.point, contact.offset, contact.normal].as_flattened());
    sink.words(contact.parts.map(part_words).as_flattened());
}
