//! Shapes that were saved, whose kind and dimension are known only when they are read.

use collide8_geometry::internal::shapes::OwnedShape;

use crate::narrow::Shape;

/// Prepares a shape that was read. There is none if its kind is of the other dimension.
pub fn prepare_saved<const D: usize>(shape: OwnedShape<D>) -> Option<Shape<D>> {
    Shape::of_owned(shape)
}

#[cfg(feature = "serde")]
mod serde_support {
    use collide8_geometry::ShapeRef;
    use collide8_geometry::internal::shapes::OwnedShape;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Shape;

    impl<const D: usize> Serialize for Shape<D> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            ShapeRef::from(self).serialize(serializer)
        }
    }

    impl<'de, const D: usize> Deserialize<'de> for Shape<D> {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let shape = Shape::of_owned(OwnedShape::deserialize(deserializer)?);
            shape.ok_or_else(|| Error::custom(format_args!("this kind of shape is not {D}D")))
        }
    }
}
