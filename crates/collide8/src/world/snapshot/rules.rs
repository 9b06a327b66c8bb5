//! The sections that hold the rules of the colliders, and the passages through one-way colliders.

use alloc::vec::Vec;

use collide8_geometry::internal::codec::{Fault, Sink, Source, ensure};

use super::markers::{PASSAGES, RULES, takes};
use crate::world::state::{Passage, Rule, Slots, Tag, is_unit, sorted_contains};

/// Whether a collider has a rule to save. Its body is saved with the bodies.
pub fn is_saved<const D: usize>(rule: &Rule<D>) -> bool {
    rule.one_way.is_some() || !rule.ignored.is_empty()
}

pub fn write<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>) {
    let rules = (0..).zip(slots.rules.of_slots.rows()).filter(|(_, rule)| is_saved(rule));
    if let count @ 1.. = rules.clone().count() {
        sink.words(&[RULES, count as u32]);
        rules.for_each(|(slot, rule)| write_rule(sink, slot, rule));
    }
}

pub fn write_rule<const D: usize>(sink: &mut impl Sink, slot: u32, rule: &Rule<D>) {
    sink.words(&[slot, rule.one_way.is_some().into()]);
    rule.one_way.iter().for_each(|direction| sink.floats(direction));
    sink.list(rule.ignored.iter(), |sink, &other| sink.word(other));
}

pub fn write_passages<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>) {
    if !slots.rules.passages.is_empty() {
        sink.word(PASSAGES);
        sink.list(slots.rules.passages.iter(), |sink, &Passage { pair: [one, other], is_drop }| {
            sink.words(&[one, other, is_drop.into()]);
        });
    }
}

pub fn read<const D: usize>(source: &mut Source<'_>, slots: &mut Slots<D>) -> Result<(), Fault> {
    if !takes(source, RULES) {
        return Ok(());
    }
    let mut last = None;
    for _ in 0..source.count()? {
        let slot = live_slot(source, slots)?;
        ensure(last.replace(slot) < Some(slot), "the rules are out of order")?;
        let one_way = source.flag()?.then(|| source.floats()).transpose()?;
        ensure(one_way.is_none_or(is_unit), "a one-way direction is not of unit length")?;
        let ignored = source.list(Source::word)?;
        *slots.rules.of_slots.edit(slot) = Rule { body: None, one_way, ignored };
    }
    check_ignored(slots.rules.of_slots.rows(), |rule| &rule.ignored)
}

pub fn read_passages<const D: usize>(
    source: &mut Source<'_>,
    slots: &mut Slots<D>,
) -> Result<(), Fault> {
    if takes(source, PASSAGES) {
        slots.rules.passages = source.list(|source| {
            let pair = [live_slot(source, slots)?, live_slot(source, slots)?];
            let is_possible = pair[0] < pair[1] && slots.rules.either_is_one_way(pair[0], pair[1]);
            ensure(is_possible, "a passage is through no one-way collider")?;
            Ok(Passage { pair, is_drop: source.flag()? })
        })?;
    }
    let is_sorted = slots.rules.passages.is_sorted_by(|one, next| one.pair < next.pair);
    ensure(is_sorted, "the passages are out of order")
}

/// Checks that each row lists others in order, and that those list it.
pub fn check_ignored<T>(rows: &[T], list_of: impl Fn(&T) -> &Vec<u32>) -> Result<(), Fault> {
    let is_sound = |(own, row): (u32, &T)| {
        let is_mutual = |&other: &u32| {
            other != own
                && rows.get(other as usize).is_some_and(|it| sorted_contains(list_of(it), own))
        };
        list_of(row).is_sorted_by(|one, next| one < next) && list_of(row).iter().all(is_mutual)
    };
    ensure((0..).zip(rows).all(is_sound), "two that ignore each other do not both say so")
}

pub fn live_slot<const D: usize>(source: &mut Source<'_>, slots: &Slots<D>) -> Result<u32, Fault> {
    let slot = source.word()?;
    let is_live = slots.tags.get(slot as usize).is_some_and(|tag| tag.has(Tag::LIVE));
    ensure(is_live, "a rule names no collider").map(|()| slot)
}
