//! What came of a character's move.

use arrayvec::ArrayVec;
use collide8_geometry::{Part, Pose};

use super::passing::Passing;
use crate::world::far_pose::FarPose;
use crate::world::handle::Identity;

/// The most hits that a move reports.
pub const MAX_HITS: usize = 6;

/// Where a [`Character`](crate::Character) ends, what it stands on, and what it hit.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement<const D: usize> {
    pub(super) pose: Pose<D>,
    pub(super) translation: [f32; D],
    pub(super) carried: [f32; D],
    pub(super) ground: Option<Ground<D>>,
    pub(super) hits: ArrayVec<CharacterHit<D>, MAX_HITS>,
    pub(super) depth: f32,
    pub(super) passing: Passing,
}

impl<const D: usize> Movement<D> {
    /// Where it ends. A platform that turns about the up direction has turned it too.
    #[inline]
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// How far it has moved in all.
    #[inline]
    pub fn translation(&self) -> [f32; D] {
        self.translation
    }

    /// The part of that by which its ground carried it. A jump may keep that speed.
    #[inline]
    pub fn carried(&self) -> [f32; D] {
        self.carried
    }

    /// What it stands on. There is nothing in the air, on a slope that is too steep, or on the way up.
    #[inline]
    pub fn ground(&self) -> Option<Ground<D>> {
        self.ground
    }

    /// The first six walls, ceilings and steep slopes that turned it aside.
    #[inline]
    pub fn hits(&self) -> &[CharacterHit<D>] {
        &self.hits
    }

    /// How deep its shape was in something that it could not be pushed out of, as under a press. That is 0
    /// unless it is being crushed.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.depth
    }
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground<const D: usize> {
    pub(super) collider: Identity,
    pub(super) part: Part,
    pub(super) point: [f32; D],
    pub(super) normal: [f32; D],
    /// On an edge, this leans where the surface does not.
    pub(super) contact_normal: [f32; D],
    /// That of the point above the character's position, so below zero.
    pub(super) height: f32,
    /// The collider's pose at the time, from which the next move finds how it has moved.
    pub(super) pose: FarPose<D>,
}

impl<const D: usize> Ground<D> {
    /// The collider.
    #[inline]
    pub fn collider(&self) -> Identity {
        self.collider
    }

    /// Its triangle, child or cell, with the material.
    #[inline]
    pub fn part(&self) -> Part {
        self.part
    }

    /// A point of it under the character.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        self.point
    }

    /// The unit normal of its surface, which is within the slope limit.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal
    }
}

/// Something that a character ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterHit<const D: usize> {
    pub(super) collider: Identity,
    pub(super) part: Part,
    pub(super) point: [f32; D],
    pub(super) normal: [f32; D],
    pub(super) blocked: f32,
}

impl<const D: usize> CharacterHit<D> {
    /// The collider.
    #[inline]
    pub fn collider(&self) -> Identity {
        self.collider
    }

    /// Its triangle, child or cell, with the material.
    #[inline]
    pub fn part(&self) -> Part {
        self.part
    }

    /// The point of the collider that was hit.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        self.point
    }

    /// The unit normal out of the collider.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal
    }

    /// How much further the character would have gone against the normal. To push the collider, move it
    /// that far.
    #[inline]
    pub fn blocked(&self) -> f32 {
        self.blocked
    }
}
