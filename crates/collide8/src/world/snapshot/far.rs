//! Positions in `f64`: those of the slots, the origin, and the poses of the last update.

use alloc::vec::Vec;

use collide8_geometry::MAX_LENGTH;
use collide8_geometry::internal::codec::{Fault, Sink, Source, ensure};
use collide8_geometry::internal::math::{Rotation, Vector, Wide};

use super::markers::{HISTORY, ORIGIN, takes};
use crate::world::far_pose::{FarPose, is_within};
use crate::world::state::{Slots, Tag};

/// What a slot ends with. It is kept until the origin has been read.
pub struct SlotPositions<const D: usize> {
    slot: usize,
    position: Wide<D>,
    start: Option<Wide<D>>,
}

#[inline(never)]
pub fn write_slot<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>, slot: usize) {
    write_point(sink, slots.far_pose(slot).position);
    if let Some(start) = slots.far_start(slot).filter(|_| slots.tags[slot].has(Tag::UNDER_WAY)) {
        write_point(sink, start);
    }
}

pub fn read_slot<const D: usize>(
    source: &mut Source<'_>,
    slot: usize,
    tag: Tag,
) -> Result<SlotPositions<D>, Fault> {
    let position = read_point(source)?;
    let start = tag.has(Tag::UNDER_WAY).then(|| read_point(source)).transpose()?;
    Ok(SlotPositions { slot, position, start })
}

pub fn write<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>) {
    if let Some(far) = &slots.far {
        sink.word(ORIGIN);
        write_point(sink, far.origin);
    }
    if let Some(history) = &slots.history {
        sink.word(HISTORY);
        for slot in changed_live_slots(slots) {
            let target = history.target(slot);
            let left = target.filter(|&target| target != slots.far_pose(slot));
            sink.word(u32::from(target.is_some()) + u32::from(left.is_some()));
            write_pose(sink, &history.pose(slot));
            left.iter().for_each(|target| write_pose(sink, target));
        }
    }
}

pub fn read<const D: usize>(
    source: &mut Source<'_>,
    slots: &mut Slots<D>,
    positions: Vec<SlotPositions<D>>,
) -> Result<(), Fault> {
    if takes(source, ORIGIN) {
        let origin = read_point(source)?;
        ensure(is_within(origin, MAX_LENGTH), "the origin is not valid")?;
        slots.keep_positions(origin);
    }
    let expected = if slots.far.is_some() { slots.live } else { 0 };
    ensure(positions.len() == expected, "only some colliders have positions in f64")?;
    for SlotPositions { slot, position, start } in positions {
        let sweep = slots.sweep(slot);
        slots.put_position(slot, position);
        start.into_iter().for_each(|start| slots.put_start(slot, start));
        ensure(slots.sweep(slot) == sweep, "a pose is not at its position")?;
    }
    if takes(source, HISTORY) {
        slots.keep_history();
        let mut history = slots.history.take().unwrap_or_default();
        for slot in changed_live_slots(slots) {
            let jump = source.word()?;
            history.set_pose(slot, read_pose(source)?);
            match jump {
                0 => {}
                1 => history.set_target(slot, slots.far_pose(slot)),
                2 => history.set_target(slot, read_pose(source)?),
                _ => return Err("a teleport is of no known kind"),
            }
        }
        slots.history = Some(history);
    }
    let has_one_way = slots.rules.of_slots.rows().iter().any(|rule| rule.one_way.is_some());
    let needs_history = has_one_way || slots.far.is_some();
    ensure(slots.history.is_some() || !needs_history, "the poses of the last update are missing")
}

pub fn write_pose<const D: usize>(
    sink: &mut impl Sink,
    FarPose { position, rotation }: &FarPose<D>,
) {
    write_point(sink, *position);
    sink.floats(&rotation.imaginary.0[..2 * D - 3]);
    sink.floats(&[rotation.real]);
}

pub fn read_pose<const D: usize>(source: &mut Source<'_>) -> Result<FarPose<D>, Fault> {
    let (position, mut imaginary) = (read_point(source)?, Vector::ZERO);
    for k in 0..2 * D - 3 {
        imaginary[k] = source.float()?;
    }
    let rotation = Rotation { imaginary, real: source.float()? };
    ensure(rotation.is_valid(), "a pose is not valid").map(|()| FarPose { position, rotation })
}

/// The slots whose pose may differ from that at the last update.
fn changed_live_slots<const D: usize>(slots: &Slots<D>) -> impl Iterator<Item = usize> {
    let changed = slots.changes.iter().map(|slot| slot as usize);
    changed.filter(|&slot| slots.tags[slot].has(Tag::LIVE))
}

fn write_point<const D: usize>(sink: &mut impl Sink, point: Wide<D>) {
    point.0.iter().for_each(|x| sink.long(x.to_bits()));
}

fn read_point<const D: usize>(source: &mut Source<'_>) -> Result<Wide<D>, Fault> {
    let mut point = Vector::ZERO;
    for k in 0..D {
        point[k] = f64::from_bits(source.long()?);
    }
    // A position may be the sum of an origin and a pose.
    ensure(is_within(point, 2.0 * MAX_LENGTH), "a position is not valid").map(|()| point)
}
