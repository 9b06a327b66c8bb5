//! Poses whose positions are `f64`.

use collide8_geometry::Pose;
use collide8_geometry::internal::math::{Rotation, Vector, Wide, rotation_of};

/// A position in `f64`, and a rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FarPose<const D: usize> {
    pub(super) position: Wide<D>,
    pub(super) rotation: Rotation<D>,
}

impl<const D: usize> FarPose<D> {
    /// `pose`, which is relative to `origin`.
    #[inline]
    pub fn new(origin: impl Into<[f64; D]>, pose: Pose<D>) -> Self {
        let position = Vector(origin.into()) + Vector(pose.position()).widened();
        Self { position, rotation: rotation_of(&pose) }
    }
}
