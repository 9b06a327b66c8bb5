//! Where a shape is.

use crate::math::rotation::Rotation;
use crate::math::vector::Vector;

/// A position and a rotation: a shape is rotated about its local origin, then moved.
///
/// ```
/// # use collide8_geometry::Pose;
/// let flat = Pose::from_angle([1.0, 2.0], 0.5);
/// let solid = Pose::from_quaternion([1.0, 2.0, 3.0], [0.0, 0.0, 1.0, 0.0]);
/// assert!(flat.is_valid());
/// assert_eq!(solid.transform_point([1.0, 0.0, 0.0]), [0.0, 2.0, 3.0]);
/// assert_eq!(solid.inverse_transform_point([0.0, 2.0, 3.0]), [1.0, 0.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Pose<const D: usize> {
    position: Vector<D>,
    rotation: Rotation<D>,
}

impl<const D: usize> Pose<D> {
    /// At the origin, not rotated.
    pub const IDENTITY: Self = Self { position: Vector::ZERO, rotation: Rotation::IDENTITY };

    const INVALID: Self = Self { position: Vector([f32::NAN; D]), ..Self::IDENTITY };

    /// At `position`, not rotated.
    #[inline]
    pub fn at(position: impl Into<[f32; D]>) -> Self {
        Self::IDENTITY.with_position(position)
    }

    /// The same rotation at another position.
    #[inline]
    #[must_use]
    pub fn with_position(self, position: impl Into<[f32; D]>) -> Self {
        Self { position: Vector(position.into()), ..self }
    }

    /// Where the local origin is.
    #[inline]
    pub fn position(&self) -> [f32; D] {
        self.position.0
    }

    /// Whether the position is within [`MAX_LENGTH`](crate::MAX_LENGTH) and the rotation has unit
    /// length to 0.39%. Queries divide out a drift that small.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.position.is_in_range() && self.rotation.is_valid()
    }

    /// Where a local point is in the world.
    #[inline]
    #[must_use]
    pub fn transform_point(&self, point: impl Into<[f32; D]>) -> [f32; D] {
        (self.position + Vector(self.transform_vector(point))).0
    }

    /// Which way a local direction points in the world.
    #[inline]
    #[must_use]
    pub fn transform_vector(&self, vector: impl Into<[f32; D]>) -> [f32; D] {
        self.rotation.matrix().rotate(Vector(vector.into())).0
    }

    /// Where a point of the world is in the local frame.
    #[inline]
    #[must_use]
    pub fn inverse_transform_point(&self, point: impl Into<[f32; D]>) -> [f32; D] {
        self.inverse_transform_vector((Vector(point.into()) - self.position).0)
    }

    /// Which way a direction of the world points in the local frame.
    #[inline]
    #[must_use]
    pub fn inverse_transform_vector(&self, vector: impl Into<[f32; D]>) -> [f32; D] {
        self.rotation.matrix().unrotate(Vector(vector.into())).0
    }

    /// Where something is in the world that has the pose `inner` in this one's frame. The result is
    /// not valid unless both are.
    ///
    /// ```
    /// # use collide8_geometry::Pose;
    /// let arm = Pose::from_cos_sin([5.0, 0.0], [0.0, 1.0]);
    /// let hand = arm.compose(&Pose::at([2.0, 0.0]));
    /// assert_eq!(hand, arm.with_position([5.0, 2.0]));
    /// assert_eq!(arm.inverse().compose(&hand), Pose::at([2.0, 0.0]));
    /// ```
    #[inline]
    #[must_use]
    pub fn compose(&self, inner: &Self) -> Self {
        if self.is_valid() && inner.is_valid() { compose(self, inner) } else { Self::INVALID }
    }

    /// The pose that undoes this one, which is that of the world in its frame. The result is not
    /// valid unless this is.
    #[inline]
    #[must_use]
    pub fn inverse(&self) -> Self {
        if !self.is_valid() {
            return Self::INVALID;
        }
        let offset = self.rotation.matrix::<f64>().unrotate(self.position.widened());
        // Subtracting from zero makes no negative zeros.
        let imaginary = Vector::ZERO - self.rotation.imaginary;
        pose(Vector::ZERO - offset.narrowed(), Rotation { imaginary, ..self.rotation })
    }
}

impl Pose<2> {
    /// At `position`, turned counter-clockwise by `radians`.
    #[inline]
    pub fn from_angle(position: impl Into<[f32; 2]>, radians: f32) -> Self {
        let (sin, cos) = libm::sincosf(radians);
        Self::from_cos_sin(position, [cos, sin])
    }

    /// At `position`, with the local x axis along the unit vector `cos_sin`.
    #[inline]
    pub fn from_cos_sin(position: impl Into<[f32; 2]>, cos_sin: impl Into<[f32; 2]>) -> Self {
        let [cos, sin] = cos_sin.into();
        let rotation = Rotation { imaginary: Vector([sin, 0.0]), real: cos };
        Self { position: Vector(position.into()), rotation }
    }

    /// The rotation as `[cos, sin]`.
    #[inline]
    pub fn cos_sin(&self) -> [f32; 2] {
        [self.rotation.real, self.rotation.imaginary[0]]
    }

    /// The rotation in radians, from -π to π.
    #[inline]
    pub fn angle(&self) -> f32 {
        let [cos, sin] = self.cos_sin();
        libm::atan2f(sin, cos)
    }
}

impl Pose<3> {
    /// At `position`, turned by the unit quaternion `[x, y, z, w]`.
    #[inline]
    pub fn from_quaternion(position: impl Into<[f32; 3]>, quaternion: impl Into<[f32; 4]>) -> Self {
        let [x, y, z, w] = quaternion.into();
        let rotation = Rotation { imaginary: Vector([x, y, z]), real: w };
        Self { position: Vector(position.into()), rotation }
    }

    /// At `position`, turned by `radians` about `axis`, by the right-hand rule. The axis may have
    /// any length but zero, which gives an invalid pose.
    pub fn from_axis_angle(
        position: impl Into<[f32; 3]>,
        axis: impl Into<[f32; 3]>,
        radians: f32,
    ) -> Self {
        let axis = Vector(axis.into()).widened();
        let (sin, cos) = libm::sincos(0.5 * f64::from(radians));
        let [x, y, z] = (axis * (sin / axis.length())).narrowed().0;
        Self::from_quaternion(position, [x, y, z, cos as f32])
    }

    /// The rotation as `[x, y, z, w]`.
    #[inline]
    pub fn quaternion(&self) -> [f32; 4] {
        let [x, y, z] = self.rotation.imaginary.0;
        [x, y, z, self.rotation.real]
    }
}

impl<const D: usize> Default for Pose<D> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The rotation of a pose, in either dimension.
#[inline]
pub fn rotation_of<const D: usize>(pose: &Pose<D>) -> Rotation<D> {
    pose.rotation
}

/// The pose of a position and a rotation, in either dimension.
#[inline]
pub fn pose<const D: usize>(position: Vector<D>, rotation: Rotation<D>) -> Pose<D> {
    Pose { position, rotation }
}

/// Where a shape is that has the pose `inner` in a frame at `outer`. Both must be valid.
#[inline]
pub fn compose<const D: usize>(outer: &Pose<D>, inner: &Pose<D>) -> Pose<D> {
    let offset = outer.rotation.matrix::<f64>().rotate(inner.position.widened());
    pose((outer.position.widened() + offset).narrowed(), outer.rotation.after(inner.rotation))
}
