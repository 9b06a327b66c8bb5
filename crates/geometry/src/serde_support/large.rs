//! The large shapes. Materials may be left out, and so may all that has a default.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::through;
use crate::part::Part;
use crate::pose::Pose;
use crate::shapes::ball::Ball;
use crate::shapes::capsule::Capsule;
use crate::shapes::cuboid::Cuboid;
use crate::shapes::cylinder::Cylinder;
use crate::shapes::hull::Hull;
use crate::shapes::large::chain::Chain;
use crate::shapes::large::compound::{Compound, Piece, compound_of_pieces, depth_of, leaves_of};
use crate::shapes::large::height_field::HeightField;
use crate::shapes::large::input::ShapeError;
use crate::shapes::large::leaf::Convex;
use crate::shapes::large::mesh::TriangleMesh;
use crate::shapes::sides::Sides;
use crate::shapes::triangle::Triangle;

#[derive(Serialize, Deserialize)]
#[serde(rename = "TriangleMesh", deny_unknown_fields)]
struct PlainMesh {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    scale: Option<[f32; 3]>,
    #[serde(default)]
    sides: Sides,
    materials: Option<Vec<u16>>,
}

through!(
    TriangleMesh as PlainMesh,
    |it| PlainMesh {
        vertices: it.vertices().into(),
        triangles: it.indices().into(),
        scale: Some(it.scale()),
        sides: it.sides(),
        materials: materials((0..it.triangle_count()).map(|triangle| it.part(triangle))),
    },
    |it| {
        let mesh = TriangleMesh::new(it.vertices, it.triangles)?.with_sides(it.sides);
        let mesh = mesh.with_scale(it.scale.unwrap_or([1.0; 3]))?;
        Ok(with_any(mesh, it.materials, TriangleMesh::with_materials)?)
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "HeightField", deny_unknown_fields)]
struct PlainHeightField {
    rows: Vec<Vec<f32>>,
    cell_size: [f32; 2],
    /// Each a row and a column.
    holes: Option<Vec<[u32; 2]>>,
    #[serde(default)]
    sides: Sides,
    materials: Option<Vec<u16>>,
}

through!(
    HeightField as PlainHeightField,
    |it| {
        let (cells, width) = (0..it.triangle_count() / 2, it.columns() - 1);
        let holes = cells.clone().map(|cell| [cell / width, cell % width]);
        let holes: Vec<_> = holes.filter(|&[row, column]| it.is_hole(row, column)).collect();
        PlainHeightField {
            rows: it.heights().chunks(it.columns() as usize).map(Vec::from).collect(),
            cell_size: it.cell_size(),
            holes: Some(holes).filter(|holes| !holes.is_empty()),
            sides: it.sides(),
            materials: materials(cells.map(|cell| it.part(2 * cell))),
        }
    },
    |it| {
        let field = HeightField::new(it.rows, it.cell_size)?.with_sides(it.sides);
        let field = with_any(field, it.holes, HeightField::with_holes)?;
        Ok(with_any(field, it.materials, HeightField::with_materials)?)
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Chain", deny_unknown_fields)]
struct PlainChain {
    vertices: Vec<[f32; 2]>,
    #[serde(default)]
    closed: bool,
    #[serde(default)]
    sides: Sides,
    materials: Option<Vec<u16>>,
}

through!(
    Chain as PlainChain,
    |it| PlainChain {
        vertices: it.vertices().into(),
        closed: it.is_closed(),
        sides: it.sides(),
        materials: materials((0..it.segment_count()).map(|segment| it.part(segment))),
    },
    |it| {
        let chain = if it.closed { Chain::closed(it.vertices) } else { Chain::open(it.vertices) };
        Ok(with_any(chain?.with_sides(it.sides), it.materials, Chain::with_materials)?)
    }
);

/// Nested compounds are written flat, as they are kept.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Compound", deny_unknown_fields)]
struct PlainCompound<const D: usize> {
    pieces: Vec<PlainPiece<D>>,
    depth: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Piece", deny_unknown_fields)]
struct PlainPiece<const D: usize> {
    shape: PlainConvex<D>,
    #[serde(default)]
    pose: Pose<D>,
    /// By default, the piece's own number.
    child: Option<u32>,
    #[serde(default)]
    material: u16,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Convex")]
#[allow(clippy::large_enum_variant, reason = "it lives only while a compound is read or written")]
enum PlainConvex<const D: usize> {
    Ball(Ball<D>),
    Capsule(Capsule<D>),
    Cuboid(Cuboid<D>),
    Triangle(Triangle<D>),
    Hull(Hull<D>),
    Cylinder(Cylinder),
}

through!(
    Compound<D> as PlainCompound<D>,
    |it| {
        let pieces = leaves_of(it).iter().map(|leaf| PlainPiece {
            shape: match &leaf.shape {
                Convex::Ball(ball) => PlainConvex::Ball(*ball),
                Convex::Capsule(capsule) => PlainConvex::Capsule(*capsule),
                Convex::Cuboid(cuboid) => PlainConvex::Cuboid(*cuboid),
                Convex::Triangle(triangle) => PlainConvex::Triangle(*triangle),
                Convex::Hull(hull) => PlainConvex::Hull(Hull::clone(hull)),
                Convex::Cylinder(cylinder) => PlainConvex::Cylinder(*cylinder),
            },
            pose: leaf.pose,
            child: leaf.part.child(),
            material: leaf.part.material(),
        });
        PlainCompound { pieces: pieces.collect(), depth: Some(depth_of(it)) }
    },
    |it| {
        let pieces = it.pieces.into_iter().zip(0..).map(|(piece, number)| Piece {
            shape: match piece.shape {
                PlainConvex::Ball(ball) => Convex::Ball(ball),
                PlainConvex::Capsule(capsule) => Convex::Capsule(capsule),
                PlainConvex::Cuboid(cuboid) => Convex::Cuboid(cuboid),
                PlainConvex::Triangle(triangle) => Convex::Triangle(triangle),
                PlainConvex::Hull(hull) => Convex::Hull(Arc::new(hull)),
                PlainConvex::Cylinder(cylinder) => Convex::Cylinder(cylinder),
            },
            pose: piece.pose,
            child: piece.child.unwrap_or(number),
            material: piece.material,
        });
        Ok(compound_of_pieces(pieces.collect(), it.depth.unwrap_or(1))?)
    }
);

/// None if they are all 0.
fn materials(parts: impl Iterator<Item = Part>) -> Option<Vec<u16>> {
    Some(parts.map(Part::material).collect::<Vec<_>>())
        .filter(|all| all.iter().any(|&material| material != 0))
}

fn with_any<S, T>(
    shape: S,
    option: Option<T>,
    with: fn(S, T) -> Result<S, ShapeError>,
) -> Result<S, ShapeError> {
    match option {
        Some(value) => with(shape, value),
        None => Ok(shape),
    }
}
