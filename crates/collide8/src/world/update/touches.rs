//! From the impact of a swept pair to its contact.

use collide8_geometry::internal::math::wide;
use collide8_geometry::{Impact, ImpactStatus, QueryError};

use crate::world::event::SweptContact;
use crate::world::far_pose::narrowed;
use crate::world::state::{Entry, Slots};

/// A search that gave up counts as a touch, so that nothing tunnels.
#[inline]
pub fn touch_of<const D: usize>(answer: &Result<Impact<D>, QueryError>) -> Option<SweptContact<D>> {
    let impact = answer.ok().filter(|impact| impact.status() != ImpactStatus::Separated)?;
    Some(SweptContact {
        fraction: impact.fraction(),
        point: impact.point(),
        offset: impact.offset(),
        parts: [impact.part_a(), impact.part_b()],
        normal: impact.normal().unwrap_or([0.0; D]),
    })
}

/// The same contact with its point in the world's frame, if its pair was tested in one of its own.
pub fn in_world<const D: usize>(
    slots: &Slots<D>,
    entry: &Entry,
    contact: SweptContact<D>,
) -> SweptContact<D> {
    let Some(start) = slots.far_start(entry.a as usize) else { return contact };
    SweptContact { point: narrowed(start - slots.origin() + wide(contact.offset)).0, ..contact }
}
