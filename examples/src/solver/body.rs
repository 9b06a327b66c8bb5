//! A rigid body. A 2D one is a 3D one that stays in the plane, so one solver serves both.

use collide8::Pose;

use crate::vector::{Vec3, vec3};

/// How a body moves. Its inertia is the same about every axis, as a cube's or a ball's is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// Zero for a body that is fixed.
    pub inverse_mass: f32,
    /// Zero for a body that cannot turn.
    pub inverse_inertia: f32,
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
    /// A square or cube with sides and a mass of 1.
    pub fn unit_box() -> Self {
        Self { inverse_mass: 1.0, inverse_inertia: 6.0, ..Self::default() }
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
    pub(super) fn give(&self, arm: Vec3, direction: Vec3) -> f32 {
        let lever = arm.cross(direction);
        self.inverse_mass + self.inverse_inertia * lever.dot(lever)
    }

    #[inline]
    pub(super) fn push(&mut self, arm: Vec3, impulse: Vec3) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += arm.cross(impulse) * self.inverse_inertia;
    }
}

/// All that differs between the dimensions.
pub trait Moved {
    /// This pose after a shift and a small turn, both in world axes.
    #[must_use]
    fn moved(&self, shift: Vec3, turn: Vec3) -> Self;
}

impl Moved for Pose<2> {
    fn moved(&self, shift: Vec3, turn: Vec3) -> Self {
        let [cos, sin] = self.cos_sin();
        let x_axis = vec3(cos - turn.z * sin, sin + turn.z * cos, 0.0).normalized();
        Self::from_cos_sin(Vec3::from(self.position()) + shift, x_axis)
    }
}

impl Moved for Pose<3> {
    fn moved(&self, shift: Vec3, turn: Vec3) -> Self {
        let ([x, y, z, w], half) = (self.quaternion(), turn * 0.5);
        let axis = vec3(x, y, z);
        let (axis, w) = (axis + half * w + half.cross(axis), w - half.dot(axis));
        let norm = (axis.dot(axis) + w * w).sqrt();
        let quaternion = [axis.x, axis.y, axis.z, w].map(|part| part / norm);
        Self::from_quaternion(Vec3::from(self.position()) + shift, quaternion)
    }
}
