//! The bodies that colliders are attached to.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use collide8_geometry::{MAX_LENGTH, Pose};

use super::table::Table;
use crate::world::error::WorldError;
use crate::world::far_pose::{FarPose, is_within};
use crate::world::handle::{BodyHandle, Handle};

/// A collider, and its pose in its body's frame.
#[derive(Clone, Copy)]
pub struct Attachment<const D: usize> {
    pub slot: u32,
    pub pose: Pose<D>,
}

pub struct RigidBody<const D: usize> {
    pub generation: NonZeroU32,
    /// There is none while the row is vacant.
    pub pose: Option<FarPose<D>>,
    /// In the order of their slots.
    pub attachments: Vec<Attachment<D>>,
    /// The rows of the bodies that it ignores, in order.
    pub ignored: Vec<u32>,
}

impl<const D: usize> RigidBody<D> {
    /// Where a slot is among the attachments, or would be.
    pub fn place_of(&self, slot: u32) -> usize {
        self.attachments.partition_point(|it| it.slot < slot)
    }
}

impl<const D: usize> Default for RigidBody<D> {
    fn default() -> Self {
        Self {
            generation: NonZeroU32::MIN,
            pose: None,
            attachments: Vec::new(),
            ignored: Vec::new(),
        }
    }
}

/// A rollback keeps the memory of the lists.
impl<const D: usize> Clone for RigidBody<D> {
    fn clone(&self) -> Self {
        Self { attachments: self.attachments.clone(), ignored: self.ignored.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.generation, self.pose) = (source.generation, source.pose);
        self.attachments.clone_from(&source.attachments);
        self.ignored.clone_from(&source.ignored);
    }
}

/// A body's row is the index of its handle.
#[derive(Clone, Default)]
pub struct RigidBodies<const D: usize> {
    pub table: Table<RigidBody<D>>,
    /// The last is used first.
    pub vacant: Vec<u32>,
}

impl<const D: usize> RigidBodies<D> {
    #[inline]
    pub fn row(&self, row: u32) -> &RigidBody<D> {
        &self.table.rows()[row as usize]
    }

    #[inline]
    pub fn handle(&self, row: u32) -> BodyHandle {
        BodyHandle(Handle { index: row, generation: self.row(row).generation })
    }

    /// The pose of a body, unless it is stale.
    #[inline]
    pub fn find(&self, body: BodyHandle) -> Result<FarPose<D>, WorldError> {
        let row = self.table.get(body.0.index).filter(|row| row.generation == body.0.generation);
        row.and_then(|row| row.pose).ok_or(WorldError::StaleBody(body))
    }

    pub fn insert(&mut self, pose: FarPose<D>, limit: usize) -> Result<BodyHandle, WorldError> {
        let len = self.table.rows().len();
        let row = self.vacant.pop().or((len < limit).then_some(len as u32));
        let row = row.ok_or(WorldError::TooManyBodies { limit })?;
        self.table.edit(row).pose = Some(pose);
        Ok(self.handle(row))
    }

    /// Removes a body that has no colliders. A row that has run out of generations is never used again.
    pub fn remove(&mut self, row: u32) {
        let own = self.table.edit(row);
        let (ignored, next) = (core::mem::take(&mut own.ignored), own.generation.checked_add(1));
        (own.pose, own.generation) = (None, next.unwrap_or(own.generation));
        self.vacant.extend(next.map(|_| row));
        ignored
            .into_iter()
            .for_each(|other| self.table.edit(other).ignored.retain(|&it| it != row));
    }

    pub fn roll_back(&mut self, source: &Self) {
        self.table.roll_back(&source.table);
        self.vacant.clone_from(&source.vacant);
    }
}

/// Whether a pose will do for a body, or for a collider on one. Two such compose to a valid pose.
#[inline]
pub fn is_valid_for_body<const D: usize>(pose: &FarPose<D>) -> bool {
    is_within(pose.position, 0.25 * MAX_LENGTH) && pose.rotation.is_valid()
}
