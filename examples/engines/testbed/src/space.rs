//! What differs between 2D and 3D. A 2D scene lies in the plane z = 0 of a 3D one.

use std::array::from_fn;

use collide8::{Chain, Dim, Dimension, HeightField, Pose, Shape};
use macroquad::math::{Quat, Vec3, vec3};

use crate::Outcome;

/// A vector of either dimension in 3D.
pub fn lift<const D: usize>(vector: [f32; D]) -> Vec3 {
    Vec3::from_array(from_fn(|axis| if axis < D { vector[axis] } else { 0.0 }))
}

/// The first `D` coordinates.
pub fn lower<const D: usize>(vector: Vec3) -> [f32; D] {
    from_fn(|axis| vector[axis])
}

/// A pose of either dimension.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Placement {
    pub fn at(x: f32, y: f32, z: f32) -> Self {
        vec3(x, y, z).into()
    }

    /// Turned about its position, in world axes.
    pub fn turned(self, turn: Quat) -> Self {
        Self { rotation: (turn * self.rotation).normalize(), ..self }
    }

    pub fn turned_about(self, center: Vec3, turn: Quat) -> Self {
        Self { position: center + turn * (self.position - center), ..self.turned(turn) }
    }

    pub fn shifted(self, shift: Vec3) -> Self {
        Self { position: self.position + shift, ..self }
    }

    pub fn transform(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

impl From<Vec3> for Placement {
    fn from(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }
}

pub trait Space<const D: usize>: Dimension<D> {
    /// In 2D, only the turn about z counts.
    fn pose(placement: Placement) -> Pose<D>;

    fn placement(pose: &Pose<D>) -> Placement;

    /// A chain or a height field, `cells` wide, with a `height` for each x and z from 0.
    fn terrain(cells: u16, cell: f32, height: impl Fn(f32, f32) -> f32) -> Outcome<Shape<D>>;

    /// The same shape in 3D, and `None` in 2D.
    fn only_in_3d(shape: Shape<3>) -> Option<Shape<D>>;
}

impl Space<2> for Dim<2> {
    fn pose(Placement { position, rotation }: Placement) -> Pose<2> {
        Pose::from_angle(position.truncate(), 2.0 * rotation.z.atan2(rotation.w))
    }

    fn placement(pose: &Pose<2>) -> Placement {
        Placement { position: lift(pose.position()), rotation: Quat::from_rotation_z(pose.angle()) }
    }

    fn terrain(cells: u16, cell: f32, height: impl Fn(f32, f32) -> f32) -> Outcome<Shape<2>> {
        let samples = (0..=cells).map(|index| f32::from(index) * cell);
        Ok(Chain::open(samples.map(|x| [x, height(x, 0.0)]))?.into())
    }

    fn only_in_3d(_: Shape<3>) -> Option<Shape<2>> {
        None
    }
}

impl Space<3> for Dim<3> {
    fn pose(Placement { position, rotation }: Placement) -> Pose<3> {
        Pose::from_quaternion(position, rotation)
    }

    fn placement(pose: &Pose<3>) -> Placement {
        let rotation = Quat::from_array(pose.quaternion()).normalize();
        Placement { position: pose.position().into(), rotation }
    }

    fn terrain(cells: u16, cell: f32, height: impl Fn(f32, f32) -> f32) -> Outcome<Shape<3>> {
        let samples = || (0..=cells).map(|index| f32::from(index) * cell);
        let rows = samples().map(|z| samples().map(|x| height(x, z)).collect::<Vec<_>>());
        Ok(HeightField::new(rows, [cell; 2])?.into())
    }

    fn only_in_3d(shape: Shape<3>) -> Option<Shape<3>> {
        Some(shape)
    }
}
