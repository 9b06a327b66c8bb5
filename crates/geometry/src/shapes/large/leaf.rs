//! The convex pieces that a compound keeps.

use alloc::sync::Arc;

use super::input::ShapeError;
use crate::part::Part;
use crate::pose::Pose;
use crate::shapes::aabb::Aabb;
use crate::shapes::ball::Ball;
use crate::shapes::capsule::Capsule;
use crate::shapes::convex::ShapeKind;
use crate::shapes::cuboid::Cuboid;
use crate::shapes::cylinder::Cylinder;
use crate::shapes::hull::Hull;
use crate::shapes::triangle::Triangle;

/// A convex shape that a compound owns.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Convex<const D: usize> {
    Ball(Ball<D>),
    Capsule(Capsule<D>),
    Cuboid(Cuboid<D>),
    Triangle(Triangle<D>),
    Hull(Arc<Hull<D>>),
    /// `D` is 3.
    Cylinder(Cylinder),
}

impl<const D: usize> Convex<D> {
    /// The shape, borrowed.
    #[inline]
    pub fn kind(&self) -> ShapeKind<'_, D> {
        match self {
            Self::Ball(ball) => ShapeKind::Ball(ball),
            Self::Capsule(capsule) => ShapeKind::Capsule(capsule),
            Self::Cuboid(cuboid) => ShapeKind::Cuboid(cuboid),
            Self::Triangle(triangle) => ShapeKind::Triangle(triangle),
            Self::Hull(hull) => ShapeKind::Hull(hull),
            Self::Cylinder(cylinder) => ShapeKind::Cylinder(cylinder),
        }
    }
}

/// A convex piece of a compound, in the frame of the outermost one.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Leaf<const D: usize> {
    pub shape: Convex<D>,
    pub pose: Pose<D>,
    pub bounds: Aabb<D>,
    pub part: Part,
}

impl<const D: usize> Leaf<D> {
    /// Checks the shape and its pose. An error blames `child`.
    pub(super) fn new(
        shape: Convex<D>,
        pose: Pose<D>,
        part: Part,
        child: usize,
    ) -> Result<Self, ShapeError> {
        if !shape.kind().is_valid() || D == 2 && matches!(shape, Convex::Cylinder(_)) {
            return Err(ShapeError::InvalidChildShape { child });
        } else if !pose.is_valid() {
            return Err(ShapeError::InvalidChildPose { child });
        }
        let bounds = shape.kind().bounds(&pose);
        Ok(Self { shape, pose, bounds, part })
    }
}
