//! A shape of any kind, as a variant named for its type.

use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};

use crate::shapes::ball::Ball;
use crate::shapes::capsule::Capsule;
use crate::shapes::convex::ShapeKind;
use crate::shapes::cuboid::Cuboid;
use crate::shapes::cylinder::Cylinder;
use crate::shapes::hull::Hull;
use crate::shapes::large::chain::Chain;
use crate::shapes::large::compound::Compound;
use crate::shapes::large::height_field::HeightField;
use crate::shapes::large::mesh::TriangleMesh;
use crate::shapes::large::pieces::Large;
use crate::shapes::shape_ref::{Inside, ShapeRef, inside_of};
use crate::shapes::triangle::Triangle;

/// What a [`ShapeRef`] is read back as. Some formats go by the order of the variants.
#[derive(Deserialize)]
#[serde(rename = "Shape")]
#[allow(missing_docs)]
pub enum OwnedShape<const D: usize> {
    Ball(Ball<D>),
    Capsule(Capsule<D>),
    Cuboid(Cuboid<D>),
    Triangle(Triangle<D>),
    Hull(Hull<D>),
    Cylinder(Cylinder),
    TriangleMesh(TriangleMesh),
    HeightField(HeightField),
    Chain(Chain),
    Compound(Compound<D>),
}

#[derive(Serialize)]
#[serde(rename = "Shape")]
enum BorrowedShape<'a, const D: usize> {
    Ball(&'a Ball<D>),
    Capsule(&'a Capsule<D>),
    Cuboid(&'a Cuboid<D>),
    Triangle(&'a Triangle<D>),
    Hull(&'a Hull<D>),
    Cylinder(&'a Cylinder),
    TriangleMesh(&'a TriangleMesh),
    HeightField(&'a HeightField),
    Chain(&'a Chain),
    Compound(&'a Compound<D>),
}

impl<const D: usize> Serialize for ShapeRef<'_, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = match inside_of(*self) {
            Inside::Convex(ShapeKind::Ball(it)) => BorrowedShape::Ball(it),
            Inside::Convex(ShapeKind::Capsule(it)) => BorrowedShape::Capsule(it),
            Inside::Convex(ShapeKind::Cuboid(it)) => BorrowedShape::Cuboid(it),
            Inside::Convex(ShapeKind::Triangle(it)) => BorrowedShape::Triangle(it),
            Inside::Convex(ShapeKind::Hull(it)) => BorrowedShape::Hull(it),
            Inside::Convex(ShapeKind::Cylinder(it)) => BorrowedShape::Cylinder(it),
            Inside::Convex(ShapeKind::Points(_) | ShapeKind::Custom(_)) => {
                return Err(Error::custom("a custom shape or a point cloud cannot be serialized"));
            }
            Inside::Large(Large::Mesh(it)) => BorrowedShape::TriangleMesh(it),
            Inside::Large(Large::HeightField(it)) => BorrowedShape::HeightField(it),
            Inside::Large(Large::Chain(it)) => BorrowedShape::Chain(it),
            Inside::Large(Large::Compound(it)) => BorrowedShape::Compound(it),
        };
        shape.serialize(serializer)
    }
}
