//! The calls for worlds that are too large for `f32`.

use collide8_batch::precompiled;
use collide8_geometry::MAX_LENGTH;
use collide8_geometry::internal::math::Vector;

use super::api::World;
use super::error::WorldError;
use super::far_pose::{FarPose, is_within};
use super::handle::Handle;
use super::state::State;

impl<const D: usize> World<D> {
    /// What the world's `f32` poses and points are relative to. It is zero in a new world.
    #[inline]
    pub fn origin(&self) -> [f64; D] {
        self.state.slots.origin().0
    }

    /// Makes each `f32` pose and point that goes in or comes out relative to `origin`. Nothing moves, and
    /// there are no events, but the next update tests every pair again.
    ///
    /// Contacts are as accurate anywhere. The broad phase works in `f32`, so it is quickest near the origin.
    ///
    /// ```
    /// # use collide8::{Ball, Collider, FarPose, Pose, d2};
    /// let mut world = d2::World::new();
    /// let ball = world.insert(Collider::new(Ball::from_radius(1.0)).at_far(FarPose::at([1e7 + 0.125, 0.0])))?;
    /// world.set_origin([1e7, 0.0])?;
    /// assert_eq!(world.pose(ball)?, Pose::at([0.125, 0.0]));
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn set_origin(&mut self, origin: impl Into<[f64; D]>) -> Result<(), WorldError> {
        precompiled!(|state: &mut State<D>, origin: [f64; D]| -> Result<(), WorldError> {
            is_within(Vector(origin), MAX_LENGTH).then_some(()).ok_or(WorldError::InvalidOrigin)?;
            state.set_origin(Vector(origin));
            Ok(())
        })(&mut self.state, origin.into())
    }

    /// Where a collider is now, in `f64`.
    #[inline]
    pub fn far_pose(&self, handle: Handle) -> Result<FarPose<D>, WorldError> {
        Ok(self.state.slots.far_pose(self.state.slots.find(handle)?))
    }

    /// As [`set_pose`](Self::set_pose), with a position in `f64`. The world keeps such positions for all its
    /// colliders from the first that it is given.
    #[inline]
    pub fn set_far_pose(&mut self, handle: Handle, pose: FarPose<D>) -> Result<(), WorldError> {
        self.set_far_poses(&[handle], &[pose])
    }

    /// The same for [`set_poses`](Self::set_poses).
    pub fn set_far_poses(
        &mut self,
        handles: &[Handle],
        poses: &[FarPose<D>],
    ) -> Result<(), WorldError> {
        if handles.len() != poses.len() {
            return Err(WorldError::UnequalLengths { handles: handles.len(), poses: poses.len() });
        }
        precompiled!(|state: &mut State<D>,
                      handles: &[Handle],
                      poses: &[FarPose<D>]|
         -> Result<(), WorldError> {
            // Without an early exit the check of the poses takes no branches.
            let are_valid = poses.iter().fold(true, |all, pose| all & pose.is_valid());
            for (&handle, pose) in handles.iter().zip(poses) {
                state.slots.find(handle)?;
                if !(are_valid || pose.is_valid()) {
                    return Err(WorldError::InvalidPose(handle));
                }
            }
            state.go_far();
            state
                .slots
                .place_all(handles.iter().zip(poses).map(|(handle, pose)| (handle.index, *pose)));
            Ok(())
        })(&mut self.state, handles, poses)
    }

    /// The same for [`teleport`](Self::teleport).
    pub fn teleport_far(&mut self, handle: Handle, pose: FarPose<D>) -> Result<(), WorldError> {
        self.set_far_pose(handle, pose)?;
        self.state.slots.note_jump(handle.index as usize);
        Ok(())
    }
}
