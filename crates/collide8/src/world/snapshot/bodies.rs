//! The section that holds the bodies.

use core::num::NonZeroU32;

use collide8_geometry::internal::codec::{Fault, Sink, Source, ensure};

use super::far::{read_pose, write_pose};
use super::markers::{BODIES, takes};
use super::rules::{check_ignored, live_slot};
use crate::world::far_pose::FarPose;
use crate::world::state::{Attachment, RigidBody, Slots, is_valid_for_body};

pub fn write<const D: usize>(sink: &mut impl Sink, slots: &Slots<D>) {
    let rows = slots.rules.bodies.table.rows();
    write_around(sink, slots, |sink| rows.iter().for_each(|body| write_body(sink, body)));
}

/// Writes the section, if there is one, around what `rows` does.
pub fn write_around<S: Sink, const D: usize>(
    sink: &mut S,
    slots: &Slots<D>,
    rows: impl FnOnce(&mut S),
) {
    let bodies = &slots.rules.bodies;
    if let count @ 1.. = bodies.table.rows().len() {
        sink.words(&[BODIES, count as u32]);
        rows(sink);
        sink.list(bodies.vacant.iter(), |sink, &row| sink.word(row));
    }
}

pub fn write_body<const D: usize>(sink: &mut impl Sink, body: &RigidBody<D>) {
    sink.words(&[body.generation.get(), body.pose.is_some().into()]);
    let Some(pose) = &body.pose else { return };
    write_pose(sink, pose);
    sink.list(body.attachments.iter(), |sink, Attachment { slot, pose }| {
        sink.word(*slot);
        sink.pose(pose);
    });
    sink.list(body.ignored.iter(), |sink, &other| sink.word(other));
}

pub fn read<const D: usize>(source: &mut Source<'_>, slots: &mut Slots<D>) -> Result<(), Fault> {
    if !takes(source, BODIES) {
        return Ok(());
    }
    let count = source.count()?;
    ensure((1..=Slots::<D>::MAX).contains(&count), "there are no bodies, or too many")?;
    for row in 0..count as u32 {
        *slots.rules.bodies.table.edit(row) = read_body(source, slots, row)?;
    }
    let bodies = &mut slots.rules.bodies;
    bodies.vacant = source.list(Source::word)?;
    let mut is_listed = alloc::vec![false; count];
    for &row in &bodies.vacant {
        let is_vacant = bodies.table.get(row).is_some_and(|body| body.pose.is_none());
        ensure(is_vacant && !is_listed[row as usize], "a list of bodies names one that is in use")?;
        is_listed[row as usize] = true;
    }
    check_ignored(bodies.table.rows(), |body| &body.ignored)
}

fn read_body<const D: usize>(
    source: &mut Source<'_>,
    slots: &mut Slots<D>,
    row: u32,
) -> Result<RigidBody<D>, Fault> {
    let generation = NonZeroU32::new(source.word()?).ok_or("a generation is 0")?;
    if !source.flag()? {
        return Ok(RigidBody { generation, ..RigidBody::default() });
    }
    let pose = read_pose(source)?;
    ensure(is_valid_for_body(&pose), "the pose of a body is not valid")?;
    let attachments = source.list(|source| {
        let (slot, pose) = (live_slot(source, slots)?, source.pose()?);
        ensure(is_valid_for_body(&FarPose::new([0.0; D], pose)), "a local pose is not valid")?;
        let other = slots.rules.of_slots.edit(slot).body.replace(row);
        ensure(other.is_none(), "a collider is attached twice").map(|()| Attachment { slot, pose })
    })?;
    ensure(attachments.is_sorted_by_key(|it| it.slot), "the colliders of a body are out of order")?;
    Ok(RigidBody { generation, pose: Some(pose), attachments, ignored: source.list(Source::word)? })
}
