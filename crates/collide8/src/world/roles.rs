//! Fixing and freeing a collider, and making it a sensor or solid.
//!
//! Its contacts are put right at once, so that an update finds each pair as it would have left it.

use alloc::vec::Vec;

use collide8_batch::precompiled;

use super::api::World;
use super::error::WorldError;
use super::handle::Handle;
use super::own_entries::OwnEntries;
use super::state::{Entry, Passage, Tag};
use super::update::for_each_buried;

impl<const D: usize> World<D> {
    /// Makes a collider [fixed](crate::Collider::fixed), or frees it. One that is freed is no longer welded.
    ///
    /// Its pairs with fixed colliders end or begin in the next update, and the others go on without an
    /// event. A contact whose A and B change places has no manifolds until then, and starts from zero impulses.
    pub fn set_fixed(&mut self, handle: Handle, is_fixed: bool) -> Result<(), WorldError> {
        precompiled!(|world: &mut World<D>,
                      handle: Handle,
                      is_fixed: bool|
         -> Result<(), WorldError> {
            let slot = world.state.slots.find(handle)?;
            if world.state.slots.tags[slot].has(Tag::FIXED) != is_fixed {
                world.change_fixedness(handle.index, is_fixed);
            }
            Ok(())
        })(self, handle, is_fixed)
    }

    /// Makes a collider a [sensor](crate::Collider::sensor), or solid. Its pairs that still touch go on
    /// without an event. A new sensor loses its manifolds and their impulses at once.
    pub fn set_sensor(&mut self, handle: Handle, is_sensor: bool) -> Result<(), WorldError> {
        precompiled!(|world: &mut World<D>,
                      handle: Handle,
                      is_sensor: bool|
         -> Result<(), WorldError> {
            let slot = world.state.slots.find(handle)?;
            if world.state.slots.tags[slot].has(Tag::SENSOR) != is_sensor {
                world.change_sensing(handle.index, is_sensor);
            }
            Ok(())
        })(self, handle, is_sensor)
    }

    fn entries_of(&self, slot: u32) -> Vec<Entry> {
        OwnEntries::new(self, slot).map(|(_, entry)| *entry).collect()
    }

    fn change_fixedness(&mut self, slot: u32, is_fixed: bool) {
        let contacts = self.entries_of(slot);
        self.unweld(slot);
        self.state.slots.set_fixed(slot as usize, is_fixed);
        self.index.has_misplaced = true;
        for old in contacts {
            let fixed = [old.a, old.b].map(|it| self.state.slots.tags[it as usize].has(Tag::FIXED));
            // Two that are fixed stay as they are, for the update to end them.
            if fixed == [false, true] || fixed == [false; 2] && old.a > old.b {
                self.state
                    .pages
                    .replace(&old, Entry { flags: old.flags, ..Entry::blank(old.b, old.a) });
            }
        }
    }

    fn change_sensing(&mut self, slot: u32, is_sensor: bool) {
        self.state.slots.tags[slot as usize].set(Tag::SENSOR, is_sensor);
        self.state.slots.edit(slot);
        for old in self.entries_of(slot) {
            let other = if old.a == slot { old.b } else { old.a };
            let other = self.state.slots.tags[other as usize];
            if other.has(Tag::LIVE) && !other.has(Tag::SENSOR) {
                let flags = old.flags & !Entry::SENSOR | (Entry::SENSOR * u8::from(is_sensor));
                self.state.pages.replace(&old, Entry { flags, ..Entry::blank(old.a, old.b) });
                // A sensor's overlap with a one-way collider is no landing.
                let rules = &mut self.state.slots.rules;
                if !is_sensor
                    && rules.either_is_one_way(old.a, old.b)
                    && rules.passage(old.a, old.b).is_none()
                {
                    rules.set_passage(Passage::new(old.a, old.b, false));
                }
            }
        }
    }

    /// Takes a collider out of the level, if it is welded. That exposes the sides of its neighbours that it hid.
    fn unweld(&mut self, slot: u32) {
        let Some(old_bounds) = self.state.slots.welds.old_bounds(slot) else { return };
        let mut near = Vec::new();
        if old_bounds.is_valid() {
            let reach = self.state.contact_reach();
            self.for_each_near(&self.state.slots.loosened(&old_bounds.grown(reach)), &mut |it| {
                near.push(it)
            });
        }
        let slots = &mut self.state.slots;
        for_each_buried(slots, &mut self.state.pages, |slots, body, level| {
            near.extend(slots.welds.has(level).then_some(body));
        });
        near.retain(|&it| !slots.tags[it as usize].has(Tag::FIXED));
        near.into_iter().for_each(|body| slots.edit(body));
        slots.welds.remove(slot);
        // A ball goes back to being a radius.
        let shape = slots.shapes.get(slots.bodies[slot as usize].shape_id).into_owned();
        slots.set_shape(slot, &shape).expect("the shape of a collider is valid");
    }
}
