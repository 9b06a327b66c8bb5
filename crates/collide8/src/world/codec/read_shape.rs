//! Shapes from words. Each goes through the checks of its constructor.

use alloc::sync::Arc;
use alloc::vec::Vec;

use collide8_batch::Shape;
use collide8_batch::internal::{in_dimension, shape_of_convex};
use collide8_geometry::internal::{Convex, Face, Piece, compound_of_pieces, hull_of_faces};
use collide8_geometry::{
    Ball, Capsule, Chain, Cuboid, Cylinder, HeightField, ShapeError, Sides, Triangle, TriangleMesh,
};

use super::source::{Fault, Source, ensure};
use super::write_shape::kind;

const WRONG_DIMENSION: Fault = "a shape is of the other dimension";

pub enum SavedShape<const D: usize> {
    Whole(Shape<D>),
    Key(u64),
}

pub fn read_shape<const D: usize>(source: &mut Source<'_>) -> Result<SavedShape<D>, Fault> {
    let shape = match source.word()? {
        kind::CUSTOM => return source.long().map(SavedShape::Key),
        kind::MESH => in_dimension(read_mesh(source)?.into()),
        kind::HEIGHT_FIELD => in_dimension(read_height_field(source)?.into()),
        kind::CHAIN => in_dimension(read_chain(source)?.into()),
        kind::COMPOUND => Some(read_compound(source)?),
        kind => shape_of_convex(read_convex(source, kind)?),
    };
    shape.map(SavedShape::Whole).ok_or(WRONG_DIMENSION)
}

fn read_convex<const D: usize>(source: &mut Source<'_>, kind: u32) -> Result<Convex<D>, Fault> {
    let radius = source.float()?;
    Ok(match kind {
        kind::BALL => Convex::Ball(Ball::new(source.floats()?, radius)),
        kind::CAPSULE => Convex::Capsule(Capsule::new(source.floats()?, source.floats()?, radius)),
        kind::CUBOID => Convex::Cuboid(Cuboid::new(source.floats()?).with_radius(radius)),
        kind::TRIANGLE => {
            let triangle = Triangle::new(source.floats()?, source.floats()?, source.floats()?);
            Convex::Triangle(triangle.with_radius(radius))
        }
        kind::CYLINDER => Convex::Cylinder(Cylinder::new(source.float()?, radius)),
        kind::HULL => {
            let vertices = source.list(Source::floats)?;
            let faces = source.list(|source| {
                Ok(Face { normal: source.floats()?, vertices: source.list(Source::word)? })
            })?;
            let hull = hull_of_faces(vertices, &faces).ok_or("a hull is not closed and convex")?;
            Convex::Hull(Arc::new(hull.with_radius(radius)))
        }
        _ => return Err("a shape is of no known kind"),
    })
}

fn read_mesh(source: &mut Source<'_>) -> Result<TriangleMesh, Fault> {
    let (sides, scale) = (read_sides(source)?, source.floats::<3>()?);
    let mesh = TriangleMesh::new(source.list(Source::floats::<3>)?, source.list(Source::words)?);
    let mesh = mesh.and_then(|mesh| mesh.with_sides(sides).with_scale(scale));
    read_materials(source, mesh, TriangleMesh::with_materials, "a mesh is not valid")
}

fn read_height_field(source: &mut Source<'_>) -> Result<HeightField, Fault> {
    const FAULT: Fault = "a height field is not valid";
    let (sides, rows, columns) = (read_sides(source)?, source.count()?, source.count()?);
    let cell_size = source.floats::<2>()?;
    ensure(columns > 1, FAULT)?;
    let heights =
        (0..rows.saturating_mul(columns)).map(|_| source.float()).collect::<Result<Vec<_>, _>>()?;
    let width = columns as u32 - 1;
    let holes = source.list(Source::word)?.into_iter().map(|cell| [cell / width, cell % width]);
    let field = HeightField::new(heights.chunks(columns), cell_size);
    let field = field.and_then(|field| field.with_sides(sides).with_holes(holes));
    read_materials(source, field, HeightField::with_materials, FAULT)
}

fn read_chain(source: &mut Source<'_>) -> Result<Chain, Fault> {
    let (sides, is_closed, vertices) =
        (read_sides(source)?, source.flag()?, source.list(Source::floats::<2>)?);
    let chain = if is_closed { Chain::closed(vertices) } else { Chain::open(vertices) };
    read_materials(
        source,
        chain.map(|it| it.with_sides(sides)),
        Chain::with_materials,
        "a chain is not valid",
    )
}

fn read_compound<const D: usize>(source: &mut Source<'_>) -> Result<Shape<D>, Fault> {
    let mut pieces = Vec::<Piece<D>>::new();
    for _ in 0..source.count()? {
        let (child, material, pose) = (source.word()?, read_material(source)?, source.pose()?);
        let shape = match source.word()? {
            kind::SAME_HULL => pieces
                .get(source.word()? as usize)
                .ok_or("a piece names a later one")?
                .shape
                .clone(),
            kind => read_convex(source, kind)?,
        };
        pieces.push(Piece { shape, pose, child, material });
    }
    compound_of_pieces(pieces, 1).map(Shape::from).map_err(|_| "a compound is not valid")
}

fn read_sides(source: &mut Source<'_>) -> Result<Sides, Fault> {
    Ok(if source.flag()? { Sides::Front } else { Sides::Both })
}

fn read_material(source: &mut Source<'_>) -> Result<u16, Fault> {
    source.word()?.try_into().map_err(|_| "a material is too large")
}

fn read_materials<S>(
    source: &mut Source<'_>,
    surface: Result<S, ShapeError>,
    with_materials: fn(S, Vec<u16>) -> Result<S, ShapeError>,
    fault: Fault,
) -> Result<S, Fault> {
    let (surface, materials) = (surface.map_err(|_| fault)?, source.list(read_material)?);
    if materials.is_empty() {
        Ok(surface)
    } else {
        with_materials(surface, materials).map_err(|_| fault)
    }
}
