//! A shape of any kind, as an enum variant that is named for its type.

use alloc::sync::Arc;
use core::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, Unexpected, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::shapes::any::{OwnedShape, ShapeView};
use crate::shapes::shape_ref::ShapeRef;

/// An enum as serde sees it. Some formats go by the order of the variants, so add new ones last.
#[derive(Clone, Copy)]
struct Form {
    name: &'static str,
    variants: &'static [&'static str],
}

const ANY: Form = Form {
    name: "Shape",
    variants: &[
        "Ball",
        "Capsule",
        "Cuboid",
        "Triangle",
        "Hull",
        "Cylinder",
        "TriangleMesh",
        "HeightField",
        "Chain",
        "Compound",
        "Cone",
        "Ellipsoid",
        "VoxelGrid",
        "HalfSpace",
    ],
};

/// The piece of a compound. As it cannot be a compound, no input can make reading recurse.
const CONVEX: Form = Form {
    name: "Convex",
    variants: &["Ball", "Capsule", "Cuboid", "Triangle", "Hull", "Cylinder", "Cone", "Ellipsoid"],
};

impl Form {
    fn write<S: Serializer, const D: usize>(
        self,
        shape: ShapeView<'_, D>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        match shape {
            ShapeView::Ball(ball) => self.write_variant("Ball", ball, to),
            ShapeView::Capsule(capsule) => self.write_variant("Capsule", capsule, to),
            ShapeView::Cuboid(cuboid) => self.write_variant("Cuboid", cuboid, to),
            ShapeView::Triangle(triangle) => self.write_variant("Triangle", triangle, to),
            ShapeView::Hull(hull) => self.write_variant("Hull", hull, to),
            ShapeView::Cylinder(cylinder) => self.write_variant("Cylinder", cylinder, to),
            ShapeView::Cone(cone) => self.write_variant("Cone", cone, to),
            ShapeView::Ellipsoid(ellipsoid) => self.write_variant("Ellipsoid", ellipsoid, to),
            ShapeView::Mesh(mesh) => self.write_variant("TriangleMesh", mesh, to),
            ShapeView::HeightField(field) => self.write_variant("HeightField", field, to),
            ShapeView::Chain(chain) => self.write_variant("Chain", chain, to),
            ShapeView::Compound(compound) => self.write_variant("Compound", compound, to),
            ShapeView::Voxels(grid) => self.write_variant("VoxelGrid", grid, to),
            ShapeView::HalfSpace(half_space) => self.write_variant("HalfSpace", half_space, to),
            ShapeView::Points(_) | ShapeView::Custom(_) => {
                Err(ser::Error::custom("a custom shape or a point cloud cannot be serialized"))
            }
        }
    }

    fn write_variant<S: Serializer>(
        self,
        variant: &'static str,
        shape: &impl Serialize,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let index = self.variants.iter().position(|&known| known == variant);
        let index = index
            .ok_or_else(|| ser::Error::custom(format_args!("{variant} is no {}", self.name)))?;
        to.serialize_newtype_variant(self.name, index as u32, variant, shape)
    }

    fn read<'de, S: Deserializer<'de>, const D: usize>(
        self,
        from: S,
    ) -> Result<OwnedShape<D>, S::Error> {
        from.deserialize_enum(self.name, self.variants, ShapeVisitor(self))
    }
}

struct ShapeVisitor<const D: usize>(Form);

impl<'de, const D: usize> Visitor<'de> for ShapeVisitor<D> {
    type Value = OwnedShape<D>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "enum {}", self.0.name)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Self::Value, A::Error> {
        let (variant, data) = access.variant_seed(VariantName(self.0))?;
        Ok(match variant {
            "Ball" => OwnedShape::Ball(data.newtype_variant()?),
            "Capsule" => OwnedShape::Capsule(data.newtype_variant()?),
            "Cuboid" => OwnedShape::Cuboid(data.newtype_variant()?),
            "Triangle" => OwnedShape::Triangle(data.newtype_variant()?),
            "Hull" => OwnedShape::Hull(Arc::new(data.newtype_variant()?)),
            "Cylinder" => OwnedShape::Cylinder(data.newtype_variant()?),
            "Cone" => OwnedShape::Cone(data.newtype_variant()?),
            "Ellipsoid" => OwnedShape::Ellipsoid(data.newtype_variant()?),
            "TriangleMesh" => OwnedShape::Mesh(Arc::new(data.newtype_variant()?)),
            "HeightField" => OwnedShape::HeightField(Arc::new(data.newtype_variant()?)),
            "Chain" => OwnedShape::Chain(Arc::new(data.newtype_variant()?)),
            "Compound" => OwnedShape::Compound(Arc::new(data.newtype_variant()?)),
            "VoxelGrid" => OwnedShape::Voxels(Arc::new(data.newtype_variant()?)),
            "HalfSpace" => OwnedShape::HalfSpace(data.newtype_variant()?),
            _ => return Err(de::Error::unknown_variant(variant, self.0.variants)),
        })
    }
}

/// Reads a variant of a form, by its name or its index.
struct VariantName(Form);

impl<'de> DeserializeSeed<'de> for VariantName {
    type Value = &'static str;

    fn deserialize<S: Deserializer<'de>>(self, from: S) -> Result<Self::Value, S::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for VariantName {
    type Value = &'static str;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a variant of {}", self.0.name)
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self::Value, E> {
        let variant = usize::try_from(index).ok().and_then(|index| self.0.variants.get(index));
        variant.copied().ok_or_else(|| E::invalid_value(Unexpected::Unsigned(index), &self))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let variant = self.0.variants.iter().find(|&&known| known == name);
        variant.copied().ok_or_else(|| E::unknown_variant(name, self.0.variants))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        self.visit_str(&alloc::string::String::from_utf8_lossy(name))
    }
}

impl<const D: usize> Serialize for ShapeRef<'_, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ANY.write(ShapeView::of(*self), serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for OwnedShape<D> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        ANY.read(deserializer)
    }
}

/// The shape of a compound's piece.
pub struct PieceShape<const D: usize>(pub OwnedShape<D>);

impl<const D: usize> Serialize for PieceShape<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        CONVEX.write(self.0.view(), serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for PieceShape<D> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        CONVEX.read(deserializer).map(Self)
    }
}
