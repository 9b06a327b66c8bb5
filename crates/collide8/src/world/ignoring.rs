//! Chosen pairs of colliders or of bodies that ignore each other.

use alloc::vec::Vec;

use collide8_batch::precompiled;

use super::api::World;
use super::error::WorldError;
use super::handle::{BodyHandle, Handle};
use super::state::{Slots, Tag, sorted_contains};

impl<const D: usize> World<D> {
    /// Has two colliders ignore each other, or no longer. It lasts until either is removed.
    pub fn set_ignored(
        &mut self,
        one: Handle,
        other: Handle,
        is_ignored: bool,
    ) -> Result<(), WorldError> {
        if self.is_ignored(one, other)? != is_ignored {
            precompiled!(|slots: &mut Slots<D>, one: u32, other: u32| {
                for (own, theirs) in [(one, other), (other, one)] {
                    toggle(&mut slots.rules.of_slots.edit(own).ignored, theirs);
                }
                // A fixed collider is likely to have far more pairs to test again.
                slots.edit(if slots.tags[one as usize].has(Tag::FIXED) { other } else { one });
            })(&mut self.state.slots, one.index, other.index);
        }
        Ok(())
    }

    /// Whether two colliders have been [told](Self::set_ignored) to ignore each other.
    pub fn is_ignored(&self, one: Handle, other: Handle) -> Result<bool, WorldError> {
        let [one, other] = self.state.slots.find_pair([one, other])?;
        Ok(self
            .state
            .slots
            .rules
            .of_slots
            .get(one)
            .is_some_and(|rule| sorted_contains(&rule.ignored, other)))
    }

    /// Has all the colliders of one body ignore those of another, as at a joint, or no longer. That includes
    /// those that are attached later.
    pub fn set_bodies_ignored(
        &mut self,
        one: BodyHandle,
        other: BodyHandle,
        is_ignored: bool,
    ) -> Result<(), WorldError> {
        if self.are_bodies_ignored(one, other)? != is_ignored {
            precompiled!(|slots: &mut Slots<D>, one: u32, other: u32| {
                let bodies = &mut slots.rules.bodies;
                for (own, theirs) in [(one, other), (other, one)] {
                    toggle(&mut bodies.table.edit(own).ignored, theirs);
                }
                // Each of their pairs has a collider of the smaller.
                let sizes = [one, other].map(|row| (bodies.row(row).attachments.len(), row));
                let (count, row) = sizes[0].min(sizes[1]);
                (0..count)
                    .for_each(|it| slots.edit(slots.rules.bodies.row(row).attachments[it].slot));
            })(&mut self.state.slots, one.index(), other.index());
        }
        Ok(())
    }

    /// Whether two bodies have been [told](Self::set_bodies_ignored) to ignore each other.
    pub fn are_bodies_ignored(
        &self,
        one: BodyHandle,
        other: BodyHandle,
    ) -> Result<bool, WorldError> {
        let bodies = &self.state.slots.rules.bodies;
        bodies.find(one).and(bodies.find(other))?;
        (one != other).then_some(()).ok_or(WorldError::SameBody(one))?;
        Ok(sorted_contains(&bodies.row(one.index()).ignored, other.index()))
    }
}

/// Adds a number to a sorted list, or takes it out if it is there.
fn toggle(list: &mut Vec<u32>, number: u32) {
    match list.binary_search(&number) {
        Ok(place) => _ = list.remove(place),
        Err(place) => list.insert(place, number),
    }
}
