//! Shapes that were saved, whose kind and dimension are known only when they are read.

use alloc::sync::Arc;
use core::any::Any;

use collide8_geometry::internal::Convex;

use crate::narrow::Shape;

/// The same shape, if `N` is `D`.
pub fn in_dimension<const N: usize, const D: usize>(shape: Shape<N>) -> Option<Shape<D>> {
    (&shape as &dyn Any).downcast_ref().cloned()
}

/// There is none for a cylinder in 2D.
pub fn shape_of_convex<const D: usize>(convex: Convex<D>) -> Option<Shape<D>> {
    Some(match convex {
        Convex::Ball(ball) => ball.into(),
        Convex::Capsule(capsule) => capsule.into(),
        Convex::Cuboid(cuboid) => cuboid.into(),
        Convex::Triangle(triangle) => triangle.into(),
        Convex::Hull(hull) => Arc::unwrap_or_clone(hull).into(),
        Convex::Cylinder(cylinder) => return in_dimension(cylinder.into()),
    })
}

#[cfg(feature = "serde")]
mod serde_support {
    use collide8_geometry::ShapeRef;
    use collide8_geometry::internal::OwnedShape;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Shape, in_dimension};

    impl<const D: usize> Serialize for Shape<D> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            ShapeRef::from(self).serialize(serializer)
        }
    }

    impl<'de, const D: usize> Deserialize<'de> for Shape<D> {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let shape = match OwnedShape::deserialize(deserializer)? {
                OwnedShape::Ball(ball) => Some(ball.into()),
                OwnedShape::Capsule(capsule) => Some(capsule.into()),
                OwnedShape::Cuboid(cuboid) => Some(cuboid.into()),
                OwnedShape::Triangle(triangle) => Some(triangle.into()),
                OwnedShape::Hull(hull) => Some(hull.into()),
                OwnedShape::Cylinder(cylinder) => in_dimension(cylinder.into()),
                OwnedShape::TriangleMesh(mesh) => in_dimension(mesh.into()),
                OwnedShape::HeightField(field) => in_dimension(field.into()),
                OwnedShape::Chain(chain) => in_dimension(chain.into()),
                OwnedShape::Compound(compound) => Some(compound.into()),
            };
            shape.ok_or_else(|| Error::custom(format_args!("this kind of shape is not {D}D")))
        }
    }
}
