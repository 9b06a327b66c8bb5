//! Meshes that differ from an earlier one only in their sides and their scale.

use core::any::Any;

use collide8_batch::Shape;
use collide8_geometry::internal::codec::{Fault, Sink, Source, tag};
use collide8_geometry::{Sides, TriangleMesh};

use crate::world::digest::write_variation;

/// Writes `mesh` as a copy of the shape with the number `original`.
pub fn write_copy(sink: &mut impl Sink, original: u32, mesh: &TriangleMesh) {
    sink.words(&[tag::MESH_COPY, original]);
    write_variation(sink, mesh);
}

/// Reads what follows the kind. `shape` gives those so far, by their numbers. The copy shares the tree
/// of its original.
pub fn read_copy<'s, const D: usize>(
    source: &mut Source<'_>,
    shape: impl Fn(usize) -> Option<&'s Shape<D>>,
) -> Result<Shape<D>, Fault> {
    const NO_MESH: Fault = "a copy of a mesh names no earlier mesh";
    let original: &dyn Any = shape(source.word()? as usize).ok_or(NO_MESH)?;
    let original = original.downcast_ref::<Shape<3>>().ok_or(NO_MESH)?;
    let mesh = original.as_mesh().ok_or(NO_MESH)?.clone();
    let mesh = match source.word()? {
        0 => Ok(mesh.with_sides(Sides::Both)),
        1 => Ok(mesh.with_sides(Sides::Front)),
        2 if mesh.is_solid() => Ok(mesh),
        2 => mesh.solid(),
        _ => return Err("the sides of a surface are of no known kind"),
    };
    let scale = source.floats::<3>()?;
    let mesh = mesh.and_then(|mesh| mesh.with_scale(scale)).map_err(|_| "a mesh is not valid")?;
    let copy: &dyn Any = &original.with_mesh(mesh);
    copy.downcast_ref().cloned().ok_or(NO_MESH)
}
