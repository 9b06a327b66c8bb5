//! The calls about bodies, which move colliders together and keep them from meeting each other.

use collide8_batch::precompiled;
use collide8_geometry::Pose;

use super::api::World;
use super::error::WorldError;
use super::far_pose::FarPose;
use super::handle::{BodyHandle, Handle};
use super::state::{Attachment, Slots, State, is_valid_for_body};

/// One for each of some bodies.
#[derive(Clone, Copy)]
enum Poses<'a, const D: usize> {
    Near(&'a [Pose<D>]),
    Far(&'a [FarPose<D>]),
}

impl<const D: usize> World<D> {
    /// Adds a body: a frame that colliders can be [attached](Self::attach) to. They move with it, and never
    /// meet each other.
    ///
    /// ```
    /// # use collide8::{Ball, Collider, Pose, d2};
    /// let mut world = d2::World::new();
    /// let cart = world.insert_body(Pose::IDENTITY)?;
    /// for x in [-0.5, 0.5] {
    ///     let wheel = world.insert(Collider::new(Ball::from_radius(1.0)))?;
    ///     world.attach(wheel, cart, Pose::at([x, 0.0]))?;
    /// }
    /// world.set_body_pose(cart, Pose::at([5.0, 0.0]))?;
    /// assert_eq!(world.update()?.contacts(), 0);
    /// let (wheel, _) = world.colliders_of(cart)?.next().unwrap();
    /// assert_eq!(world.pose(wheel)?, Pose::at([4.5, 0.0]));
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn insert_body(&mut self, pose: Pose<D>) -> Result<BodyHandle, WorldError> {
        precompiled!(|slots: &mut Slots<D>, pose: Pose<D>| -> Result<BodyHandle, WorldError> {
            let pose = Some(FarPose::new(slots.origin().0, pose)).filter(is_valid_for_body);
            slots.rules.bodies.insert(pose.ok_or(WorldError::InvalidNewPose)?, Slots::<D>::MAX)
        })(&mut self.state.slots, pose)
    }

    /// Takes a body out, and [removes](Self::remove) its colliders.
    pub fn remove_body(&mut self, body: BodyHandle) -> Result<(), WorldError> {
        precompiled!(|slots: &mut Slots<D>, body: BodyHandle| -> Result<(), WorldError> {
            slots.rules.bodies.find(body)?;
            while let Some(last) = slots.rules.bodies.row(body.index()).attachments.last() {
                slots.remove(last.slot as usize);
            }
            slots.rules.bodies.remove(body.index());
            Ok(())
        })(&mut self.state.slots, body)
    }

    /// The handle of each body, in the order of their indices.
    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        let bodies = &self.state.slots.rules.bodies;
        let live = (0..).zip(bodies.table.rows()).filter(|(_, body)| body.pose.is_some());
        live.map(|(row, _)| bodies.handle(row))
    }

    /// Puts a collider on a body, at a pose in the body's frame. It is [teleported](Self::teleport) there,
    /// and leaves any other body.
    ///
    /// [`set_pose`](Self::set_pose) still moves it alone, until its body is next given a pose.
    pub fn attach(
        &mut self,
        collider: Handle,
        body: BodyHandle,
        local_pose: Pose<D>,
    ) -> Result<(), WorldError> {
        precompiled!(|slots: &mut Slots<D>,
                      collider: Handle,
                      body: BodyHandle,
                      pose: Pose<D>|
         -> Result<(), WorldError> {
            let (slot, frame) = (slots.find(collider)? as u32, slots.rules.bodies.find(body)?);
            if !is_valid_for_body(&FarPose::new([0.0; D], pose)) {
                return Err(WorldError::InvalidPose(collider));
            }
            slots.rules.detach(slot);
            slots.rules.of_slots.edit(slot).body = Some(body.index());
            let own = slots.rules.bodies.table.edit(body.index());
            own.attachments.insert(own.place_of(slot), Attachment { slot, pose });
            slots.place(slot, frame.compose(&pose));
            slots.edit(slot);
            slots.note_jump(slot as usize);
            Ok(())
        })(&mut self.state.slots, collider, body, local_pose)
    }

    /// Takes a collider off its body, if it has one, and leaves it where it is.
    pub fn detach(&mut self, collider: Handle) -> Result<(), WorldError> {
        precompiled!(|slots: &mut Slots<D>, collider: Handle| -> Result<(), WorldError> {
            let slot = slots.find(collider)? as u32;
            if slots.rules.detach(slot) {
                slots.edit(slot);
            }
            Ok(())
        })(&mut self.state.slots, collider)
    }

    /// The body that a collider is attached to.
    #[inline]
    pub fn body_of(&self, collider: Handle) -> Result<Option<BodyHandle>, WorldError> {
        let (slot, rules) = (self.state.slots.find(collider)? as u32, &self.state.slots.rules);
        Ok(rules.body_of(slot).map(|row| rules.bodies.handle(row)))
    }

    /// The colliders of a body with their local poses, in the order of their indices.
    pub fn colliders_of(
        &self,
        body: BodyHandle,
    ) -> Result<impl ExactSizeIterator<Item = (Handle, Pose<D>)>, WorldError> {
        let slots = &self.state.slots;
        slots.rules.bodies.find(body)?;
        let attachments = slots.rules.bodies.row(body.index()).attachments.iter();
        Ok(attachments.map(|it| (slots.handle(it.slot), it.pose)))
    }

    /// Where a body is, relative to the [origin](Self::set_origin).
    #[inline]
    pub fn body_pose(&self, body: BodyHandle) -> Result<Pose<D>, WorldError> {
        Ok(self.body_far_pose(body)?.relative_to(self.origin()))
    }

    /// Moves a body, and each of its colliders as [`set_pose`](Self::set_pose) does. One that is swept goes in a
    /// straight line, and not in an arc about the body's position.
    pub fn set_body_pose(&mut self, body: BodyHandle, pose: Pose<D>) -> Result<(), WorldError> {
        self.set_body_poses(&[body], &[pose])
    }

    /// Moves each body to the pose beside it. After an error none has moved.
    pub fn set_body_poses(
        &mut self,
        bodies: &[BodyHandle],
        poses: &[Pose<D>],
    ) -> Result<(), WorldError> {
        self.move_bodies(bodies, Poses::Near(poses), false)
    }

    /// Moves a body without sweeping any of its colliders.
    pub fn teleport_body(&mut self, body: BodyHandle, pose: Pose<D>) -> Result<(), WorldError> {
        self.move_bodies(&[body], Poses::Near(&[pose]), true)
    }

    /// Where a body is, in `f64`.
    #[inline]
    pub fn body_far_pose(&self, body: BodyHandle) -> Result<FarPose<D>, WorldError> {
        self.state.slots.rules.bodies.find(body)
    }

    /// As [`set_body_pose`](Self::set_body_pose), with a position in `f64`.
    pub fn set_body_far_pose(
        &mut self,
        body: BodyHandle,
        pose: FarPose<D>,
    ) -> Result<(), WorldError> {
        self.set_body_far_poses(&[body], &[pose])
    }

    /// As [`set_body_poses`](Self::set_body_poses), with positions in `f64`.
    pub fn set_body_far_poses(
        &mut self,
        bodies: &[BodyHandle],
        poses: &[FarPose<D>],
    ) -> Result<(), WorldError> {
        self.move_bodies(bodies, Poses::Far(poses), false)
    }

    /// The same for [`teleport_body`](Self::teleport_body).
    pub fn teleport_body_far(
        &mut self,
        body: BodyHandle,
        pose: FarPose<D>,
    ) -> Result<(), WorldError> {
        self.move_bodies(&[body], Poses::Far(&[pose]), true)
    }

    fn move_bodies(
        &mut self,
        bodies: &[BodyHandle],
        poses: Poses<'_, D>,
        jumps: bool,
    ) -> Result<(), WorldError> {
        precompiled!(|state: &mut State<D>,
                      bodies: &[BodyHandle],
                      poses: Poses<'_, D>,
                      jumps: bool|
         -> Result<(), WorldError> { move_all(state, bodies, poses, jumps) })(
            &mut self.state,
            bodies,
            poses,
            jumps,
        )
    }
}

fn move_all<const D: usize>(
    state: &mut State<D>,
    bodies: &[BodyHandle],
    poses: Poses<'_, D>,
    jumps: bool,
) -> Result<(), WorldError> {
    let (origin, count) = match poses {
        Poses::Near(poses) => (state.slots.origin().0, poses.len()),
        Poses::Far(poses) => ([0.0; D], poses.len()),
    };
    if count != bodies.len() {
        return Err(WorldError::UnequalLengths { handles: bodies.len(), poses: count });
    }
    let moves = bodies.iter().enumerate().map(|(position, &body)| match poses {
        Poses::Near(poses) => (body, FarPose::new(origin, poses[position])),
        Poses::Far(poses) => (body, poses[position]),
    });
    for (body, pose) in moves.clone() {
        state.slots.rules.bodies.find(body)?;
        is_valid_for_body(&pose).then_some(()).ok_or(WorldError::InvalidBodyPose(body))?;
    }
    if matches!(poses, Poses::Far(_)) {
        state.go_far();
    }
    // Moving a collider reads no rule, so the bodies can be borrowed meanwhile.
    let (mut all, slots) = (core::mem::take(&mut state.slots.rules.bodies), &mut state.slots);
    for (body, pose) in moves {
        if all.row(body.index()).pose != Some(pose) {
            all.table.edit(body.index()).pose = Some(pose);
        }
        let attachments = &all.row(body.index()).attachments;
        slots.place_all(attachments.iter().map(|it| (it.slot, pose.compose(&it.pose))));
        if jumps {
            attachments.iter().for_each(|it| slots.note_jump(it.slot as usize));
        }
    }
    slots.rules.bodies = all;
    Ok(())
}
