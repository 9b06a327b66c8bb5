//! Poses whose positions are `f64`.

use core::fmt;

use collide8_geometry::internal::math::{Real, Rotation, Vector, Wide, pose, rotation_of, wide};
use collide8_geometry::{MAX_LENGTH, Pose};

/// A position in `f64` and a rotation, for a collider or a body in a large world.
///
/// ```
/// use collide8::{FarPose, Pose};
///
/// let far = FarPose::new([1e7, 0.0], Pose::from_angle([0.125, 0.0], 1.0));
/// assert_eq!(far.position(), [10_000_000.125, 0.0]);
/// assert_eq!(far.relative_to([1e7 - 1.0, 0.0]), Pose::from_angle([1.125, 0.0], 1.0));
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct FarPose<const D: usize> {
    pub(super) position: Wide<D>,
    pub(super) rotation: Rotation<D>,
}

impl<const D: usize> FarPose<D> {
    /// `pose`, which is relative to `origin`.
    #[inline]
    pub fn new(origin: impl Into<[f64; D]>, pose: Pose<D>) -> Self {
        Self {
            position: Vector(origin.into()) + wide(pose.position()),
            rotation: rotation_of(&pose),
        }
    }

    /// At `position`, and not turned.
    #[inline]
    pub fn at(position: impl Into<[f64; D]>) -> Self {
        Self::new(position, Pose::IDENTITY)
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> [f64; D] {
        self.position.0
    }

    /// The pose as seen from `origin`: the same rotation, and the nearest position that a `Pose` can have.
    #[inline]
    pub fn relative_to(&self, origin: impl Into<[f64; D]>) -> Pose<D> {
        pose(narrowed(self.position - Vector(origin.into())), self.rotation)
    }

    /// Whether its position is within [`MAX_LENGTH`], and its rotation is [valid](Pose::is_valid).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_within(self.position, MAX_LENGTH) & self.rotation.is_valid()
    }

    /// Where a shape is that has the pose `inner` in this frame.
    #[inline]
    pub(super) fn compose(&self, inner: &Pose<D>) -> Self {
        let offset = self.rotation.matrix::<f64>().rotate(wide(inner.position()));
        Self { position: self.position + offset, rotation: self.rotation.after(rotation_of(inner)) }
    }
}

impl<const D: usize> fmt::Debug for FarPose<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let turned = self.relative_to(self.position());
        formatter.debug_tuple("FarPose").field(&self.position()).field(&turned).finish()
    }
}

/// Whether no coordinate is NaN or beyond `limit`.
#[inline(always)]
pub fn is_within<const D: usize>(point: Wide<D>, limit: f32) -> bool {
    point.0.iter().fold(true, |all, x| all & (x.abs() <= limit.into()))
}

/// The nearest vector that queries accept.
#[inline(always)]
pub fn narrowed<const D: usize>(vector: Wide<D>) -> Vector<D> {
    vector.narrowed().map(|x| x.greater(-MAX_LENGTH).lesser(MAX_LENGTH))
}
