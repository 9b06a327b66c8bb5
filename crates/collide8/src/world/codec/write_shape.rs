//! Shapes as words. The manual's page on determinism has the layout.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use collide8_batch::Shape;
use collide8_geometry::internal::{
    Convex, Inside, Large, ShapeKind, face_vertices_of, faces_of, inside_of, kind_of, leaves_of,
};
use collide8_geometry::{Compound, Hull, Part, Sides};
use xxhash_rust::xxh3::Xxh3Default;

use super::sink::Sink;

/// The first word of each kind of shape.
pub mod kind {
    pub const BALL: u32 = 1;
    pub const CAPSULE: u32 = 2;
    pub const CUBOID: u32 = 3;
    pub const TRIANGLE: u32 = 4;
    pub const HULL: u32 = 5;
    pub const CYLINDER: u32 = 6;
    pub const CUSTOM: u32 = 7;
    pub const MESH: u32 = 8;
    pub const HEIGHT_FIELD: u32 = 9;
    pub const CHAIN: u32 = 10;
    pub const COMPOUND: u32 = 11;
    /// Within a compound, the hull of an earlier piece.
    pub const SAME_HULL: u32 = 12;
}

/// A hash that equal shapes share. Of a custom shape it knows only the key.
pub fn digest_of<const D: usize>(shape: &Shape<D>) -> u128 {
    let mut hasher = Xxh3Default::new();
    write_shape(&mut hasher, shape);
    hasher.digest128()
}

/// For a custom shape, its key or that it has none.
pub fn key_of<const D: usize>(shape: &Shape<D>) -> Option<Option<u64>> {
    match kind_of(shape.into())? {
        ShapeKind::Custom(custom) => Some(custom.key()),
        _ => None,
    }
}

pub fn write_shape<const D: usize>(sink: &mut impl Sink, shape: &Shape<D>) {
    match inside_of(shape.into()) {
        Inside::Convex(convex) => write_convex(sink, convex),
        Inside::Large(large) => write_large(sink, large),
    }
}

fn write_convex<const D: usize>(sink: &mut impl Sink, shape: ShapeKind<'_, D>) {
    let mut rounded = |kind: u32, radius: f32, numbers: &[f32]| {
        sink.words(&[kind, radius.to_bits()]);
        sink.floats(numbers);
    };
    match shape {
        ShapeKind::Ball(ball) => rounded(kind::BALL, ball.radius(), &ball.center()),
        ShapeKind::Capsule(it) => rounded(kind::CAPSULE, it.radius(), it.ends().as_flattened()),
        ShapeKind::Cuboid(it) => rounded(kind::CUBOID, it.radius(), &it.half_extents()),
        ShapeKind::Triangle(it) => {
            rounded(kind::TRIANGLE, it.radius(), it.vertices().as_flattened())
        }
        ShapeKind::Cylinder(it) => rounded(kind::CYLINDER, it.radius(), &[it.half_height()]),
        ShapeKind::Hull(hull) => write_hull(sink, hull),
        ShapeKind::Custom(custom) => {
            sink.word(kind::CUSTOM);
            sink.long(custom.key().unwrap_or(0));
        }
        ShapeKind::Points(_) => unreachable!("a shape owns its points"),
    }
}

/// The faces go along, as building the hull again could number them differently.
fn write_hull<const D: usize>(sink: &mut impl Sink, hull: &Hull<D>) {
    sink.words(&[kind::HULL, hull.radius().to_bits()]);
    write_points(sink, hull.vertices());
    sink.list(faces_of(hull).iter().enumerate(), |sink, (index, face)| {
        sink.floats(&face.normal());
        sink.list(face_vertices_of(hull, index).iter().copied(), Sink::word);
    });
}

fn write_large<const D: usize>(sink: &mut impl Sink, shape: Large<'_, D>) {
    let is_one_sided = u32::from(shape.sides() == Some(Sides::Front));
    match shape {
        Large::Mesh(mesh) => {
            sink.words(&[kind::MESH, is_one_sided]);
            sink.floats(&mesh.scale());
            write_points(sink, mesh.vertices());
            sink.word(mesh.triangle_count());
            sink.words(mesh.indices().as_flattened());
            write_materials(sink, (0..mesh.triangle_count()).map(|i| mesh.part(i)));
        }
        Large::HeightField(field) => {
            sink.words(&[kind::HEIGHT_FIELD, is_one_sided, field.rows(), field.columns()]);
            sink.floats(&field.cell_size());
            sink.floats(field.heights());
            let (cells, width) = (0..field.triangle_count() / 2, field.columns() - 1);
            let holes = cells.clone().filter(|&cell| field.is_hole(cell / width, cell % width));
            sink.word(holes.clone().count() as u32);
            holes.for_each(|cell| sink.word(cell));
            write_materials(sink, cells.map(|cell| field.part(2 * cell)));
        }
        Large::Chain(chain) => {
            sink.words(&[kind::CHAIN, is_one_sided, chain.is_closed().into()]);
            write_points(sink, chain.vertices());
            write_materials(sink, (0..chain.segment_count()).map(|i| chain.part(i)));
        }
        Large::Compound(compound) => write_compound(sink, compound),
    }
}

fn write_compound<const D: usize>(sink: &mut impl Sink, compound: &Compound<D>) {
    let mut first_uses = BTreeMap::new();
    sink.word(kind::COMPOUND);
    sink.list(leaves_of(compound).iter().enumerate(), |sink, (piece, leaf)| {
        sink.words(&[leaf.part.child().unwrap_or(0), leaf.part.material().into()]);
        sink.pose(&leaf.pose);
        let first_use = match &leaf.shape {
            Convex::Hull(hull) => *first_uses.entry(Arc::as_ptr(hull)).or_insert(piece),
            _ => piece,
        };
        if first_use < piece {
            sink.words(&[kind::SAME_HULL, first_use as u32]);
        } else {
            write_convex(sink, leaf.shape.kind());
        }
    });
}

fn write_points<const D: usize>(sink: &mut impl Sink, points: &[[f32; D]]) {
    sink.word(points.len() as u32);
    sink.floats(points.as_flattened());
}

/// The list is empty if they are all 0.
fn write_materials(sink: &mut impl Sink, parts: impl ExactSizeIterator<Item = Part> + Clone) {
    let count = if parts.clone().any(|part| part.material() != 0) { parts.len() } else { 0 };
    sink.list(parts.take(count), |sink, part| sink.word(part.material().into()));
}
