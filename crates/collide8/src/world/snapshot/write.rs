//! The state as words. Nothing that depends on memory, threads or the trees goes in.

use collide8_geometry::internal::{Sink, part_words};

use crate::world::event::{Event, EventKind};
use crate::world::handle::Identity;
use crate::world::state::{Entry, ShapeId, Slots, State, Tag};

/// Beside a slot's tag, that it has changed since the last update.
pub const CHANGED: u32 = 1 << 8;
/// Beside a live slot's tag, that its shape is a ball about its position.
pub const IS_RADIUS: u32 = 1 << 9;

/// The bits of an event.
pub const IS_END: u32 = 1;
pub const IS_SENSOR: u32 = 1 << 1;
pub const HAS_HIT: u32 = 1 << 2;

/// `shape` writes each shape that is not a radius.
pub fn state<S: Sink, const D: usize>(
    sink: &mut S,
    state: &State<D>,
    mut shape: impl FnMut(&mut S, ShapeId),
) {
    let slots = &state.slots;
    sink.words(&[state.margin.to_bits(), state.pair_limit]);
    sink.list(0..slots.len(), |sink, number| slot(sink, slots, number, &mut shape));
    for list in [&slots.vacant, &slots.retired] {
        sink.list(list.iter().copied(), Sink::word);
    }
    sink.word(state.pages.count as u32);
    for (page, entry) in state.pages.iter() {
        let &Entry { a, b, len, points, flags, .. } = entry;
        sink.words(&[a, b, u32::from(len) << 16 | u32::from(points) << 8 | u32::from(flags)]);
        sink.words(&page.words[entry.words()]);
    }
    sink.list(state.events.iter(), event);
}

fn slot<S: Sink, const D: usize>(
    sink: &mut S,
    slots: &Slots<D>,
    slot: usize,
    shape: &mut impl FnMut(&mut S, ShapeId),
) {
    let (tag, body) = (slots.tags[slot], &slots.bodies[slot]);
    let mut flags = u32::from(tag.flags);
    flags |= CHANGED * u32::from(slots.changes.has(slot as u32));
    flags |= IS_RADIUS * u32::from(tag.has(Tag::LIVE) && body.shape_id.radius().is_some());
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
}

fn event<const D: usize>(sink: &mut impl Sink, event: &Event<D>) {
    for Identity { handle, user_data } in [event.a, event.b] {
        sink.long(handle.to_bits());
        sink.long(user_data);
    }
    let mut flags = IS_END * u32::from(event.kind == EventKind::End);
    flags |= IS_SENSOR * u32::from(event.is_sensor);
    sink.word(flags | (HAS_HIT * u32::from(event.swept_hit.is_some())));
    if let Some(hit) = event.swept_hit {
        sink.floats(&[hit.fraction]);
        sink.floats([hit.point, hit.offset, hit.normal].as_flattened());
        sink.words(hit.parts.map(part_words).as_flattened());
    }
}
