//! The state from words. It is checked for all that the world's code relies on.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use collide8_batch::Shape;
use collide8_batch::internal::saved::prepare_saved;
use collide8_geometry::internal::codec::{Fault, SavedShape, Source, ensure, part_of_words, tag};
use collide8_geometry::internal::math::is_length;
use collide8_geometry::internal::shapes::OwnedShape;
use collide8_geometry::{Aabb, Ball, Filter};

use super::markers::{
    CHANGED, FAR, HAS_HIT, IS_END, IS_RADIUS, IS_SENSOR, ONLY_MOVED, REUSE_DISTANCE, SWEPT_HITS,
    WELDED, takes,
};
use super::meshes::read_copy;
use super::{bodies, far, rules};
use crate::world::digest::key_of;
use crate::world::event::{Event, EventKind, SweptContact, SweptHit};
use crate::world::handle::{Handle, Identity};
use crate::world::state::record::{self, Record};
use crate::world::state::{Body, Entry, PAGE_SIZE, Pages, ShapeId, Slots, State, Tag};

/// Why reading stopped.
pub enum Stop {
    Fault(Fault),
    UnknownKey(u64),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub type Resolve<'a, const D: usize> = dyn FnMut(u64) -> Option<Shape<D>> + 'a;

pub fn state<const D: usize>(
    source: &mut Source<'_>,
    resolve: &mut Resolve<'_, D>,
) -> Result<State<D>, Stop> {
    let (margin, pair_limit) = (source.float()?, source.word()?);
    ensure(is_length(margin) && pair_limit <= State::<D>::MOST_PAIRS, "a setting is out of range")?;
    let (mut slots, mut shape_ids, count) = (Slots::default(), Vec::new(), source.count()?);
    ensure(count <= Slots::<D>::MAX, "there are too many colliders")?;
    let mut positions = Vec::new();
    for number in 0..count {
        if slot(source, &mut slots, &mut shape_ids, resolve)? & FAR != 0 {
            positions.push(far::read_slot(source, number, slots.tags[number])?);
        }
    }
    (slots.vacant, slots.retired) = (source.list(Source::word)?, source.list(Source::word)?);
    check_lists(&slots)?;
    let (pages, events) = (contacts(source, &slots)?, source.list(event)?);
    let (mut swept_hits, mut reuse_distance) = (Vec::new(), 0.0);
    if takes(source, SWEPT_HITS) {
        swept_hits = source.list(|source| {
            Ok(SweptHit {
                a: identity(source)?,
                b: identity(source)?,
                contact: swept_contact(source)?,
            })
        })?;
        ensure(!swept_hits.is_empty(), "a list of swept hits is empty")?;
    }
    if takes(source, REUSE_DISTANCE) {
        reuse_distance = source.float()?;
        ensure(is_length(reuse_distance) && reuse_distance > 0.0, "a setting is out of range")?;
    }
    rules::read(source, &mut slots)?;
    bodies::read(source, &mut slots)?;
    rules::read_passages(source, &mut slots)?;
    far::read(source, &mut slots, positions)?;
    let is_allowed = |&Entry { a, b, .. }: &Entry| {
        !slots.rules.keep_apart(a, b) || slots.edits.has(a) || slots.edits.has(b)
    };
    ensure(pages.contacts().all(|(_, entry)| is_allowed(entry)), "a contact is against a rule")?;
    bound_welds(&mut slots);
    ensure(source.0.is_empty(), "more follows the events")?;
    slots.chunks.renew_all();
    Ok(State { slots, pages, events, swept_hits, margin, reuse_distance, pair_limit })
}

/// Gives the slot's flags. `shape_ids` are those of the shapes so far.
fn slot<const D: usize>(
    source: &mut Source<'_>,
    slots: &mut Slots<D>,
    shape_ids: &mut Vec<ShapeId>,
    resolve: &mut Resolve<'_, D>,
) -> Result<u32, Stop> {
    let (number, [flags, generation]) = (slots.add_slot(), source.words()?);
    let (slot, tag) = (number as usize, Tag { flags: flags as u8, layer: 0 });
    ensure(are_possible(flags), "the flags of a collider contradict each other")?;
    slots.generations[slot] = NonZeroU32::new(generation).ok_or("a generation is 0")?;
    slots.tags[slot] = tag;
    let is_welded = flags & WELDED != 0;
    if flags & ONLY_MOVED != 0 {
        slots.changes.add(number);
    } else if flags & CHANGED != 0 {
        slots.edit(number);
    }
    if tag.has(Tag::LIVE | Tag::RETIRED) {
        slots.user_data[slot] = source.long()?;
    }
    if tag.has(Tag::LIVE) {
        let (filter, pose) = (Filter::new(source.long()?, source.long()?), source.pose()?);
        let shape_id = match flags & IS_RADIUS {
            0 => shared_shape(source, (slots, is_welded), shape_ids, resolve)?,
            _ => slots
                .shapes
                .add(&Ball::from_radius(source.float()?).into(), false)
                .ok_or("a radius is not valid")?,
        };
        ensure(!is_welded || shape_id.radius().is_none(), "a welded collider has only a radius")?;
        slots.fill(slot, tag.flags, Body { pose, shape_id }, filter);
    }
    if tag.has(Tag::UNDER_WAY) {
        slots.starts[slot] = source.pose()?;
    }
    if is_welded && flags & CHANGED != 0 {
        slots.welds.set(number, Aabb::new(source.floats()?, source.floats()?));
    } else if is_welded {
        slots.welds.set(number, Aabb::EMPTY);
    }
    Ok(flags)
}

/// A welded collider that has not changed is where it was at the last update.
fn bound_welds<const D: usize>(slots: &mut Slots<D>) {
    for slot in 0..slots.len() as u32 {
        if slots.welds.has(slot) && !slots.changes.has(slot) {
            slots.welds.set(slot, slots.bounds_in_level(slot));
        }
    }
}

fn are_possible(flags: u32) -> bool {
    let (tag, is_changed) = (Tag { flags: flags as u8, layer: 0 }, flags & CHANGED != 0);
    let allowed = match (tag.has(Tag::LIVE), tag.has(Tag::RETIRED)) {
        (true, _) => u32::from(!Tag::RETIRED) | IS_RADIUS | ONLY_MOVED | FAR,
        (false, true) => u32::from(Tag::RETIRED | Tag::FIXED),
        (false, false) => 0,
    };
    flags & !(allowed | CHANGED | (WELDED * u32::from(tag.has(Tag::FIXED)))) == 0
        && (is_changed || !tag.has(Tag::NEW | Tag::RETIRED | Tag::UNDER_WAY))
        && (flags & ONLY_MOVED == 0 || is_changed && !tag.has(Tag::NEW))
        && (!tag.has(Tag::UNDER_WAY) || tag.has(Tag::SWEPT) && tag.has(Tag::ENABLED))
}

/// A shape's number, which is followed by the shape where it is first used.
fn shared_shape<const D: usize>(
    source: &mut Source<'_>,
    (slots, is_welded): (&mut Slots<D>, bool),
    shape_ids: &mut Vec<ShapeId>,
    resolve: &mut Resolve<'_, D>,
) -> Result<ShapeId, Stop> {
    let number = source.word()? as usize;
    if let Some(&shape_id) = shape_ids.get(number) {
        slots.shapes.retain(shape_id);
        return Ok(shape_id);
    }
    ensure(number == shape_ids.len(), "a collider names a later shape")?;
    if takes(source, tag::MESH_COPY) {
        let earlier = |number: usize| shape_ids.get(number).filter(|id| id.radius().is_none());
        let copy = read_copy(source, |number| earlier(number).map(|&id| slots.shapes.shared(id)))?;
        let shape_id = slots.shapes.add(&copy, is_welded).ok_or("a shape is not valid")?;
        shape_ids.push(shape_id);
        return Ok(shape_id);
    }
    let shape_id = match OwnedShape::decode(source)? {
        SavedShape::Whole(shape) => {
            let shape = prepare_saved(shape).ok_or("a shape is of the other dimension")?;
            slots.shapes.add(&shape, is_welded).ok_or("a shape is not valid")?
        }
        SavedShape::Key(key) => {
            let shape = resolve(key).filter(|shape| key_of(shape) == Some(Some(key)));
            shape
                .and_then(|shape| slots.shapes.add(&shape, is_welded))
                .ok_or(Stop::UnknownKey(key))?
        }
    };
    shape_ids.push(shape_id);
    Ok(shape_id)
}

fn check_lists<const D: usize>(slots: &Slots<D>) -> Result<(), Fault> {
    let mut is_listed = alloc::vec![false; slots.len()];
    for (list, flags) in [(&slots.vacant, 0), (&slots.retired, Tag::RETIRED)] {
        for &slot in list {
            let fits =
                slots.tags.get(slot as usize).is_some_and(|tag| tag.flags & !Tag::FIXED == flags);
            ensure(fits && !is_listed[slot as usize], "a list of slots names one that is in use")?;
            is_listed[slot as usize] = true;
        }
    }
    ensure(
        slots.having(Tag::RETIRED).count() == slots.retired.len(),
        "a removed collider is not listed",
    )
}

fn contacts<const D: usize>(source: &mut Source<'_>, slots: &Slots<D>) -> Result<Pages<D>, Fault> {
    const FLAGS: u8 = Entry::TOUCHING | Entry::PASSED | Entry::SENSOR | Entry::FAILED;
    let (mut pages, mut last_key) = (Pages::default(), None);
    pages.reserve_slots(slots.len());
    for _ in 0..source.count()? {
        let [a, b, bits] = source.words()?;
        ensure(may_have_contact(slots, a, b), "a contact is between colliders that can have none")?;
        let page = &mut pages.pages[b as usize / PAGE_SIZE];
        let len = (bits >> 16) as u16;
        let at = if len > 0 { page.words.len() as u32 } else { 0 };
        let entry = Entry { a, b, at, len, points: (bits >> 8) as u8, flags: bits as u8 };
        ensure(last_key.replace(entry.key()) < Some(entry.key()), "the contacts are out of order")?;
        (0..entry.len).try_for_each(|_| source.word().map(|word| page.words.push(word)))?;
        let is_sound = entry.flags & !FLAGS == 0
            && entry.matters()
            && record::is_sound::<D>(&page.words, &entry);
        ensure(is_sound, "the manifolds of a contact do not add up")?;
        let impulses = Record::<D>::new(&page.words, &entry).impulses.as_flattened();
        page.summary.has_impulses |= impulses.iter().any(|impulse| impulse.to_bits() != 0);
        page.summary.has_passes |= entry.has(Entry::PASSED);
        page.summary.contacts += 1;
        page.entries.push(entry);
    }
    pages.recount();
    Ok(pages)
}

fn may_have_contact<const D: usize>(slots: &Slots<D>, a: u32, b: u32) -> bool {
    let tag_of = |slot: u32| {
        let tag = *slots.tags.get(slot as usize)?;
        let was_seen =
            tag.has(Tag::ENABLED) || tag.has(Tag::LIVE | Tag::RETIRED) && slots.changes.has(slot);
        (was_seen && !tag.has(Tag::NEW)).then_some(tag)
    };
    let Some((first, second)) = tag_of(a).zip(tag_of(b)) else { return false };
    match [first, second].map(|tag| tag.has(Tag::FIXED)) {
        // One has been fixed since, and the next update ends the contact.
        [true, true] => a != b && (slots.edits.has(a) || slots.edits.has(b)),
        [is_fixed, false] => is_fixed || a < b,
        [false, true] => false,
    }
}

fn event<const D: usize>(source: &mut Source<'_>) -> Result<Event<D>, Fault> {
    let (a, b, flags) = (identity(source)?, identity(source)?, source.word()?);
    ensure(flags & !(IS_END | IS_SENSOR | HAS_HIT) == 0, "an event is of no known kind")?;
    let kind = if flags & IS_END == 0 { EventKind::Begin } else { EventKind::End };
    let swept_hit = (flags & HAS_HIT != 0).then(|| swept_contact(source)).transpose()?;
    Ok(Event { a, b, kind, is_sensor: flags & IS_SENSOR != 0, swept_hit })
}

fn identity(source: &mut Source<'_>) -> Result<Identity, Fault> {
    let handle = Handle::from_bits(source.long()?).ok_or("a generation is 0")?;
    Ok(Identity { handle, user_data: source.long()? })
}

fn swept_contact<const D: usize>(source: &mut Source<'_>) -> Result<SweptContact<D>, Fault> {
    Ok(SweptContact {
        fraction: source.float()?,
        point: source.floats()?,
        offset: source.floats()?,
        normal: source.floats()?,
        parts: [source.words()?, source.words()?].map(part_of_words),
    })
}
