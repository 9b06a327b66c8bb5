//! The bodies that are deep in a level.
//!
//! The way out of such a body ends beyond its bounds, so a change at any distance may block it or open a
//! shorter one.

use alloc::vec::Vec;

use collide8_geometry::internal::math::Real;

use crate::world::state::record::Record;
use crate::world::state::{Pages, Slots, State};

/// The filter follows a way out for eight times the depth, which past this share of a half extent takes it
/// well beyond the body.
const DEEP: f32 = 0.125;

/// Adds to `found` the colliders that are buried in the one at the slot `level`, or in one that is welded to it.
pub fn buried_in<const D: usize>(state: &mut State<D>, level: u32, found: &mut Vec<u32>) {
    for_each_buried(&mut state.slots, &mut state.pages, |slots, body, other| {
        let is_one_level = other == level || slots.welds.has(level) && slots.welds.has(other);
        found.extend(is_one_level.then_some(body));
    });
}

/// Visits each collider that is deep in another, with that other, unless it has been edited. One that has
/// only moved may reuse its contacts.
pub fn for_each_buried<const D: usize>(
    slots: &mut Slots<D>,
    pages: &mut Pages<D>,
    mut visit: impl FnMut(&mut Slots<D>, u32, u32),
) {
    for page in pages.pages.iter_mut().filter(|page| !page.summary.has_none_buried) {
        let mut has_buried = false;
        for entry in &page.entries {
            let manifolds = Record::<D>::new(&page.words, entry).manifolds();
            let Some(depth) = manifolds.map(|it| -it.separation()).reduce(f32::greater) else {
                continue;
            };
            for (body, level) in [(entry.b, entry.a), (entry.a, entry.b)] {
                if !is_level(slots, level) || slots.edits.has(body) {
                    continue;
                }
                let half_extents = slots.half_extents(body as usize);
                if half_extents.iter().any(|&half| depth > DEEP * half) {
                    visit(slots, body, level);
                    has_buried = true;
                }
            }
        }
        page.summary.has_none_buried = !has_buried;
    }
}

/// Whether a collider is welded, has pieces or is a half-space.
fn is_level<const D: usize>(slots: &Slots<D>, slot: u32) -> bool {
    slots.welds.has(slot) || !slots.shapes.is_convex(slots.bodies[slot as usize].shape_id)
}
