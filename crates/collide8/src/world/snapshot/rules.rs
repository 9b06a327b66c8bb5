//! The sections that hold the rules of the colliders, and their past.

use collide8_geometry::MAX_LENGTH;
use collide8_geometry::internal::codec::{Fault, Sink, Source, ensure};
use collide8_geometry::internal::math::{Vector, pose, rotation_of};

use super::read::takes;
use super::write::{HISTORY, PASSAGES, RULES};
use crate::world::far_pose::FarPose;
use crate::world::state::{Passage, Past, Rule, Slots, Tag, is_unit};

/// Among the flags of a rule, that a direction follows.
const ONE_WAY: u32 = 1;

/// Writes the tables, of which a checksum has hashes instead.
pub fn write_tables<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>) {
    let rules = (0..).zip(slots.rules.of_slots.rows()).filter(|(_, it)| **it != Rule::default());
    if let count @ 1.. = rules.clone().count() {
        sink.words(&[RULES, count as u32]);
        rules.for_each(|(slot, rule)| write_rule(sink, slot, rule));
    }
}

pub fn write_rule<const D: usize>(sink: &mut impl Sink, slot: u32, rule: &Rule<D>) {
    sink.words(&[slot, ONE_WAY * u32::from(rule.one_way.is_some())]);
    rule.one_way.iter().for_each(|direction| sink.floats(direction));
}

/// Writes what may change at each update.
pub fn write_motion<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>) {
    if !slots.rules.passages.is_empty() {
        sink.word(PASSAGES);
        sink.list(slots.rules.passages.iter(), |sink, &Passage { pair: [one, other], is_drop }| {
            sink.words(&[one, other, is_drop.into()]);
        });
    }
    if let Some(history) = &slots.history {
        sink.word(HISTORY);
        for slot in with_a_past(slots) {
            sink.word(history[slot].has_jumped.into());
            write_far_pose(sink, &history[slot].pose);
        }
    }
}

pub fn read<const D: usize>(source: &mut Source<'_>, slots: &mut Slots<D>) -> Result<(), Fault> {
    let has_rules = takes(source, RULES);
    let mut last = None;
    for _ in 0..if has_rules { source.count()? } else { 0 } {
        let (slot, flags) = (live_slot(source, slots)?, source.word()?);
        ensure(last.replace(slot) < Some(slot), "the rules are out of order")?;
        ensure(flags & !ONE_WAY == 0, "a rule is of no known kind")?;
        let one_way = (flags & ONE_WAY != 0).then(|| source.floats()).transpose()?;
        ensure(one_way.is_none_or(is_unit), "a one-way direction is not of unit length")?;
        *slots.rules.of_slots.edit(slot) = Rule { one_way };
    }
    if takes(source, PASSAGES) {
        slots.rules.passages = source.list(|source| {
            let pair = [live_slot(source, slots)?, live_slot(source, slots)?];
            let is_possible = pair[0] < pair[1] && slots.rules.are_one_way(pair[0], pair[1]);
            ensure(is_possible, "a passage is through no one-way collider")?;
            Ok(Passage { pair, is_drop: source.flag()? })
        })?;
        let is_sorted = slots.rules.passages.is_sorted_by(|one, next| one.pair < next.pair);
        ensure(is_sorted, "the passages are out of order")?;
    }
    if takes(source, HISTORY) {
        slots.keep_history();
        let mut history = slots.history.take().unwrap_or_default();
        for slot in with_a_past(slots) {
            history[slot] = Past { has_jumped: source.flag()?, pose: far_pose(source)? };
        }
        slots.history = Some(history);
    }
    let needs_history = slots.rules.of_slots.rows().iter().any(|rule| rule.one_way.is_some());
    ensure(slots.history.is_some() || !needs_history, "the poses of the last update are missing")
}

/// The slots whose past may differ from their present.
fn with_a_past<const D: usize>(slots: &Slots<D>) -> impl Iterator<Item = usize> {
    let changed = slots.changes.iter().map(|slot| slot as usize);
    changed.filter(|&slot| slots.tags[slot].has(Tag::LIVE))
}

fn live_slot<const D: usize>(source: &mut Source<'_>, slots: &Slots<D>) -> Result<u32, Fault> {
    let slot = source.word()?;
    let is_live = slots.tags.get(slot as usize).is_some_and(|tag| tag.has(Tag::LIVE));
    ensure(is_live, "a rule names no collider").map(|()| slot)
}

fn write_far_pose<const D: usize>(sink: &mut impl Sink, far: &FarPose<D>) {
    far.position.0.iter().for_each(|x| sink.long(x.to_bits()));
    sink.pose(&pose(Vector::ZERO, far.rotation));
}

fn far_pose<const D: usize>(source: &mut Source<'_>) -> Result<FarPose<D>, Fault> {
    let mut position = Vector::ZERO;
    for k in 0..D {
        position[k] = f64::from_bits(source.long()?);
        ensure(position[k].abs() <= MAX_LENGTH.into(), "a position is not valid")?;
    }
    Ok(FarPose { position, rotation: rotation_of(&source.pose()?) })
}
