//! A rigid body. A 2D one is a 3D one that stays in the plane, so one solver serves both.

use collide8::{MassProperties, Pose};
use glam::{Quat, Vec2, Vec3, vec3};

use super::space::{from_3d, to_3d};

/// How a body moves. Its own frame is at its centre of mass, along its principal axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// Zero for a body that is fixed.
    pub inverse_mass: f32,
    /// About each of its own axes; zero where it cannot turn.
    pub inverse_moments: Vec3,
    /// The rows of the inverse inertia tensor in world axes, for this step.
    inverse_inertia: [Vec3; 3],
    /// Of the centre.
    pub velocity: Vec3,
    /// The axis of turning, times the radians a second.
    pub spin: Vec3,
    /// The velocity, summed since the manifolds were found.
    pub(super) shift: Vec3,
    /// The spin, summed likewise.
    pub(super) turn: Vec3,
}

impl Body {
    /// A body at rest with this mass, and where its own frame is in that of its shape.
    pub fn new<const D: usize>(mass: &MassProperties<D>) -> (Self, Pose<D>)
    where
        Pose<D>: Moved<D>,
    {
        let (frame, inverse_moments) = Pose::principal_frame(mass);
        (Self { inverse_mass: mass.mass().recip(), inverse_moments, ..Self::default() }, frame)
    }

    /// Turns the inertia to world axes. The spin is kept, so there is no gyroscopic torque.
    pub(super) fn orient<const D: usize>(&mut self, pose: &Pose<D>) {
        // A body in the plane keeps its z axis.
        let turned =
            |axis: Vec3| if D == 2 { axis } else { to_3d(pose.transform_vector(from_3d(axis))) };
        let axes = Vec3::AXES;
        let ([u, v, w], Vec3 { x, y, z }) = (axes.map(turned), self.inverse_moments);
        self.inverse_inertia =
            axes.map(|row| u * (x * u.dot(row)) + v * (y * v.dot(row)) + w * (z * w.dot(row)));
    }

    /// The spin that an angular impulse gives.
    #[inline]
    fn spin_from(&self, impulse: Vec3) -> Vec3 {
        self.inverse_inertia.map(|row| row.dot(impulse)).into()
    }

    /// An `arm` leads from the centre to a point of the body.
    #[inline]
    pub(super) fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(arm)
    }

    #[inline]
    pub(super) fn shift_at(&self, arm: Vec3) -> Vec3 {
        self.shift + self.turn.cross(arm)
    }

    /// The speed that a point gains along a direction from a unit impulse along it.
    #[inline]
    pub(super) fn inverse_effective_mass(&self, arm: Vec3, direction: Vec3) -> f32 {
        let lever = arm.cross(direction);
        self.inverse_mass + self.spin_from(lever).dot(lever)
    }

    #[inline]
    pub(super) fn push(&mut self, arm: Vec3, impulse: Vec3) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += self.spin_from(arm.cross(impulse));
    }
}

/// All that differs between the dimensions.
pub trait Moved<const D: usize>: Sized {
    /// The frame of a body with this mass, and one over its inertia about each axis of that.
    fn principal_frame(mass: &MassProperties<D>) -> (Self, Vec3);

    /// This pose after a shift and a small turn, both in world axes.
    #[must_use]
    fn moved(&self, shift: Vec3, turn: Vec3) -> Self;
}

impl Moved<2> for Pose<2> {
    fn principal_frame(mass: &MassProperties<2>) -> (Self, Vec3) {
        (Self::at(mass.center_of_mass()), vec3(0.0, 0.0, mass.inertia().recip()))
    }

    fn moved(&self, shift: Vec3, turn: Vec3) -> Self {
        let x_axis = Vec2::from(self.cos_sin());
        let x_axis = (x_axis + x_axis.perp() * turn.z).normalize();
        Self::from_cos_sin(Vec2::from(self.position()) + shift.truncate(), x_axis)
    }
}

impl Moved<3> for Pose<3> {
    fn principal_frame(mass: &MassProperties<3>) -> (Self, Vec3) {
        let (frame, moments) = mass.principal_inertia();
        (frame, moments.map(f32::recip).into())
    }

    fn moved(&self, shift: Vec3, turn: Vec3) -> Self {
        let rotation =
            Quat::from_vec4((turn * 0.5).extend(1.0)) * Quat::from_array(self.quaternion());
        Self::from_quaternion(Vec3::from(self.position()) + shift, rotation.normalize())
    }
}
