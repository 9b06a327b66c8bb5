//! Volume, centre of mass and inertia. Each shape's file sums its own `moments`.

pub mod moments;
mod principal;

use core::array::from_fn;
use core::ops::Add;

use self::moments::{Tensor, outer};
use crate::math::vector::Vector;
use crate::math::wide::{Wide, wide};
use crate::pose::{Pose, rotation_of};

/// How the mass of a solid is laid out, in the solid's own frame.
///
/// Place it with [`at`](Self::at), and add those of a body's colliders with `+`. It is computed in
/// `f64`, and a result that is too large for `f32` is infinite.
///
/// ```
/// # use collide8_geometry::{Ball, Pose, ShapeRef};
/// let weight = ShapeRef::from(&Ball::<3>::from_radius(0.1)).mass_properties(7800.0)?;
/// let dumbbell = weight.at(&Pose::at([-0.2, 0.0, 0.0])) + weight.at(&Pose::at([0.2, 0.0, 0.0]));
/// assert_eq!((dumbbell.mass().round(), dumbbell.center_of_mass()), (65.0, [0.0; 3]));
/// assert!(dumbbell.inertia()[1][1] > 10.0 * dumbbell.inertia()[0][0]);
/// # Ok::<(), collide8_geometry::MassError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties<const D: usize> {
    volume: f64,
    mass: f64,
    /// In 2D, z is zero here and below.
    center: Wide<3>,
    /// The integral of x xᵀ over the mass, with x measured from the centre.
    spread: Tensor,
}

/// Why a shape has no [`MassProperties`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MassError {
    /// The shape is not valid, or its [`Support`](crate::Support) gave a point that is not.
    #[error("the shape is empty, or has a negative, NaN or too large size")]
    InvalidShape,
    /// The density is negative, infinite or NaN.
    #[error("the density is negative, infinite or NaN")]
    InvalidDensity,
    /// The shape is a mesh, height field or chain that was not made solid.
    #[error("a surface has no inside unless it is made solid")]
    NotSolid,
    /// A [`PointCloud`](crate::PointCloud) has more than [`Hull::MAX_POINTS`](crate::Hull::MAX_POINTS).
    #[error("the point cloud has more points than a hull takes")]
    TooManyPoints,
    /// The shape is a half-space.
    #[error("a half-space has no end, and so no mass")]
    Unbounded,
}

impl<const D: usize> MassProperties<D> {
    /// Those of a solid of density 1.
    pub(crate) fn new(volume: f64, center: Wide<3>, spread: Tensor) -> Self {
        Self { volume, mass: volume, center, spread }
    }

    /// The volume, which in 2D is the area.
    pub fn volume(&self) -> f32 {
        self.volume as f32
    }

    pub(crate) fn wide_volume(&self) -> f64 {
        self.volume
    }

    /// The volume times the density.
    pub fn mass(&self) -> f32 {
        self.mass as f32
    }

    /// The centre of mass. Without a volume, it is a point in the middle of the shape.
    pub fn center_of_mass(&self) -> [f32; D] {
        self.center.narrowed().resized().0
    }

    /// The same solid, as seen from a frame in which it has the valid `pose`.
    #[must_use]
    pub fn at(&self, pose: &Pose<D>) -> Self {
        let rotation = rotation_of(pose).matrix::<f64>();
        let rotate = |vector: Wide<3>| rotation.rotate(vector.resized()).resized::<3>();
        // R S Rᵀ, as the sum over k of (R S)ₖ Rₖᵀ.
        let term = |k: usize| outer(rotate(self.spread.0[k]), rotate(Vector::along(k, 1.0)));
        let spread = (term(0) + term(1) + term(2)).symmetric();
        Self { center: rotate(self.center) + wide(pose.position()).resized(), spread, ..*self }
    }

    /// The same solid, `factor` times as dense.
    pub(crate) fn denser(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, spread: self.spread * factor, ..self }
    }

    /// The inertia tensor about the centre of mass.
    fn tensor(&self) -> Tensor {
        let spread = &self.spread.0;
        // Adding the two others, and not taking one from the trace, keeps a thin rod's own axis exact.
        let about = |k: usize| spread[(k + 1) % 3][(k + 1) % 3] + spread[(k + 2) % 3][(k + 2) % 3];
        let entry = |i: usize, j: usize| if i == j { about(i) } else { 0.0 - spread[i][j] };
        Tensor(from_fn(|i| Vector(from_fn(|j| entry(i, j)))))
    }
}

impl MassProperties<2> {
    /// The moment of inertia about the centre of mass.
    pub fn inertia(&self) -> f32 {
        self.tensor().0[2][2] as f32
    }
}

impl MassProperties<3> {
    /// The inertia tensor about the centre of mass, which is symmetric.
    pub fn inertia(&self) -> [[f32; 3]; 3] {
        self.tensor().0.map(|row| row.narrowed().0)
    }

    /// The frame at the centre of mass in which the tensor is diagonal, and that diagonal.
    pub fn principal_inertia(&self) -> (Pose<3>, [f32; 3]) {
        let (quaternion, moments) = principal::diagonalize(&self.tensor());
        (Pose::from_quaternion(self.center_of_mass(), quaternion), moments)
    }
}

/// Both solids as one body, by the parallel axis theorem. Where they overlap, both count.
impl<const D: usize> Add for MassProperties<D> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (mass, between) = (self.mass + other.mass, other.center - self.center);
        let share = if mass > 0.0 { other.mass / mass } else { 0.5 };
        Self {
            volume: self.volume + other.volume,
            mass,
            center: self.center + between * share,
            spread: self.spread + other.spread + outer(between, between) * (self.mass * share),
        }
    }
}
