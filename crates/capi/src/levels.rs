//! Meshes, height fields, chains, outlines and grids.

use collide8::{Chain, Compound, HeightField, Shape, Sides, TriangleMesh, VoxelGrid};

use crate::dimension::{Either, make};
use crate::executor::{self, c8Executor};
use crate::memory::{Grows, Options, c8Strided, list, object, read_options, write_default};
use crate::shapes::{c8Shape, create_shape, vector};
use crate::status::{Failure, Outcome, c8Status};
use crate::values::truncated;

/// A surface stops things on both sides.
pub const C8_SIDES_BOTH: u32 = 0;
/// Only in front: where a triangle runs counter-clockwise, above a height field, or to the right of a chain.
pub const C8_SIDES_FRONT: u32 = 1;
/// It is solid inside, for which a mesh or a chain must be closed, or below a height field.
pub const C8_SIDES_SOLID: u32 = 2;

/// The options of a mesh, a height field or a chain.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8SurfaceOptions {
    /// Set by the default call.
    pub size: usize,
    /// One for each triangle, cell or segment. The default is null, for all 0.
    pub materials: *const u16,
    /// Builds the tree of a large mesh. The default is null, for the calling thread.
    pub executor: *const c8Executor,
    /// The default is `C8_SIDES_BOTH`.
    pub sides: u32,
}

impl Grows for c8SurfaceOptions {}

impl Options for c8SurfaceOptions {
    const DEFAULT: Self = Self {
        size: 0,
        materials: std::ptr::null(),
        executor: std::ptr::null(),
        sides: C8_SIDES_BOTH,
    };
}

/// Fills in the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_surface_options_default(
    options: *mut c8SurfaceOptions,
    size: usize,
) -> c8Status {
    unsafe { write_default(options, size) }
}

/// A cell of a grid, and what is in it.
#[repr(C)]
pub struct c8Cell {
    /// Its indices.
    pub at: [u32; 3],
    /// From 0 to 65,535, or -1 for an empty cell.
    pub material: i32,
}

pub(crate) unsafe fn read_cells<const D: usize>(
    cells: *const c8Cell,
    count: usize,
) -> Outcome<Vec<([u32; D], Option<u16>)>> {
    let edit = |cell: &c8Cell| match u16::try_from(cell.material) {
        Ok(material) => Ok((truncated(cell.at), Some(material))),
        Err(_) if cell.material == -1 => Ok((truncated(cell.at), None)),
        Err(_) => Err(Failure::invalid(format!("{} is no material", cell.material))),
    };
    unsafe { list(cells, count, "cells") }?.iter().map(edit).collect()
}

/// Gives a surface of so many pieces its materials and sides.
macro_rules! with_options {
    ($surface:expr, $pieces:expr, $options:expr, $solid:expr) => {{
        let mut surface = $surface;
        if !$options.materials.is_null() {
            surface = surface
                .with_materials(list($options.materials, $pieces, "materials")?.iter().copied())?;
        }
        match $options.sides {
            C8_SIDES_BOTH => surface,
            C8_SIDES_FRONT => surface.with_sides(Sides::Front),
            C8_SIDES_SOLID => $solid(surface)?,
            other => Err(Failure::invalid(format!("{other} names no sides")))?,
        }
    }};
}

/// A mesh in 3D. A vertex is three floats, and a triangle three `uint32_t`. The options may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_mesh(
    vertices: c8Strided,
    vertex_count: usize,
    triangles: c8Strided,
    triangle_count: usize,
    options: *const c8SurfaceOptions,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            let (options, vertices) =
                (read_options(options)?, vertices.read::<[f32; 3]>(vertex_count, "vertices")?);
            let mesh = TriangleMesh::new(vertices, triangles.read(triangle_count, "triangles")?)?;
            let mesh = with_options!(mesh, triangle_count, options, TriangleMesh::solid);
            Ok(Either::Spatial(Shape::from_mesh_with(mesh, &*executor::read(options.executor)?)))
        })
    }
}

/// A height field in 3D, with y up. Its rows lie along z, and each runs along x. The options may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_height_field(
    heights: *const f32,
    rows: usize,
    columns: usize,
    cell_x: f32,
    cell_z: f32,
    options: *const c8SurfaceOptions,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            let (options, heights) =
                (read_options(options)?, list(heights, rows.saturating_mul(columns), "heights")?);
            let field = HeightField::new(heights.chunks(columns.max(1)), [cell_x, cell_z])?;
            let solid = |field: HeightField| Outcome::Ok(field.solid());
            Ok(Either::Spatial(
                with_options!(field, (rows - 1) * (columns - 1), options, solid).into(),
            ))
        })
    }
}

/// A line of segments in 2D, which may close into a loop. The options may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_chain(
    vertices: c8Strided,
    count: usize,
    is_closed: bool,
    options: *const c8SurfaceOptions,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            let (options, vertices) =
                (read_options(options)?, vertices.read::<[f32; 2]>(count, "vertices")?);
            let chain = if is_closed { Chain::closed(vertices) } else { Chain::open(vertices) }?;
            let segments = chain.segment_count() as usize;
            Ok(Either::Planar(with_options!(chain, segments, options, Chain::solid).into()))
        })
    }
}

/// The solid within an outline in 2D, which may be concave, as a compound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_outline(
    vertices: c8Strided,
    count: usize,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(Either::Planar(
                Compound::from_outline(vertices.read::<[f32; 2]>(count, "vertices")?)?.into(),
            ))
        })
    }
}

/// A voxel grid, or a tile map, of `size` cells along each axis. All are empty but those that are listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_grid(
    dimension: u32,
    size: *const u32,
    cell_size: *const f32,
    cells: *const c8Cell,
    count: usize,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(make!(dimension, {
                let size: [u32; D] = *object(size.cast(), "size")?;
                let mut grid = VoxelGrid::new(size, vector::<D>(cell_size, "cell_size")?)?;
                grid.set_cells(&read_cells(cells, count)?)?;
                grid.into()
            }))
        })
    }
}
