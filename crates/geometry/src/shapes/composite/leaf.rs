//! The convex pieces that a compound keeps.

use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::part::Part;
use crate::pose::Pose;
use crate::shapes::aabb::Aabb;
use crate::shapes::any::OwnedShape;
use crate::shapes::error::ShapeError;

/// A convex piece of a compound, in the frame of the outermost one.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Leaf<const D: usize> {
    pub shape: OwnedShape<D>,
    pub pose: Pose<D>,
    pub bounds: Aabb<D>,
    pub part: Part,
}

// A piece is never a custom shape, which alone may not be unwind safe.
impl<const D: usize> UnwindSafe for Leaf<D> {}
impl<const D: usize> RefUnwindSafe for Leaf<D> {}

impl<const D: usize> Leaf<D> {
    /// Checks the shape and its pose. An error blames `child`.
    pub(super) fn new(
        shape: OwnedShape<D>,
        pose: Pose<D>,
        part: Part,
        child: usize,
    ) -> Result<Self, ShapeError> {
        let view = shape.view();
        if !(view.is_convex() && view.is_valid() && view.exists_in_dimension()) {
            return Err(ShapeError::InvalidChildShape { child });
        } else if !pose.is_valid() {
            return Err(ShapeError::InvalidChildPose { child });
        }
        let bounds = view.bounds(&pose);
        Ok(Self { shape, pose, bounds, part })
    }
}
