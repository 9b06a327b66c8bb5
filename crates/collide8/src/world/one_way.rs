//! The calls about one-way colliders.

use collide8_batch::precompiled;

use super::api::World;
use super::error::WorldError;
use super::handle::Handle;
use super::state::{Passage, Slots};

impl<const D: usize> World<D> {
    /// The unit direction, in its own frame, in which a collider is [one-way](crate::Collider::one_way).
    #[inline]
    pub fn one_way_direction(&self, handle: Handle) -> Result<Option<[f32; D]>, WorldError> {
        self.state.slots.find(handle)?;
        Ok(self.state.slots.rules.one_way(handle.index))
    }

    /// Lets a collider fall through a [one-way](crate::Collider::one_way) `platform`. Their contact ends
    /// in the next update, and they have none until an update finds them further apart than the margin.
    pub fn drop_through(&mut self, collider: Handle, platform: Handle) -> Result<(), WorldError> {
        precompiled!(|slots: &mut Slots<D>, pair: [Handle; 2]| -> Result<(), WorldError> {
            let [collider, platform] = slots.find_pair(pair)?;
            slots.rules.one_way(platform).ok_or(WorldError::NotOneWay(pair[1]))?;
            slots.rules.set_passage(Passage::new(collider, platform, true));
            slots.edit(collider);
            Ok(())
        })(&mut self.state.slots, [collider, platform])
    }
}
