//! The composite shapes. Materials may be left out, and so may all that has a default.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::any_shape::PieceShape;
use super::{Numbers, through};
use crate::part::Part;
use crate::pose::Pose;
use crate::shapes::composite::chain::Chain;
use crate::shapes::composite::compound::{
    Compound, Piece, compound_of_pieces, depth_of, leaves_of,
};
use crate::shapes::composite::height_field::HeightField;
use crate::shapes::composite::interior::Solidity;
use crate::shapes::composite::mesh::TriangleMesh;
use crate::shapes::composite::voxels::VoxelGrid;
use crate::shapes::error::ShapeError;

#[derive(Serialize, Deserialize)]
#[serde(rename = "TriangleMesh", deny_unknown_fields)]
struct PlainMesh {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    scale: Option<[f32; 3]>,
    #[serde(default)]
    sides: Solidity,
    materials: Option<Vec<u16>>,
}

through!(
    TriangleMesh as PlainMesh,
    |it| PlainMesh {
        vertices: it.vertices().into(),
        triangles: it.indices().into(),
        scale: Some(it.scale()),
        sides: it.solidity(),
        materials: materials((0..it.triangle_count()).map(|triangle| it.part(triangle))),
    },
    |it| {
        let mesh = TriangleMesh::new(it.vertices, it.triangles)?.with_solidity(it.sides)?;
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
    sides: Solidity,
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
            sides: it.solidity(),
            materials: materials(cells.map(|cell| it.part(2 * cell))),
        }
    },
    |it| {
        let field = HeightField::new(it.rows, it.cell_size)?.with_solidity(it.sides)?;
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
    sides: Solidity,
    materials: Option<Vec<u16>>,
}

through!(
    Chain as PlainChain,
    |it| PlainChain {
        vertices: it.vertices().into(),
        closed: it.is_closed(),
        sides: it.solidity(),
        materials: materials((0..it.segment_count()).map(|segment| it.part(segment))),
    },
    |it| {
        let chain = if it.closed { Chain::closed(it.vertices) } else { Chain::open(it.vertices) };
        Ok(with_any(chain?.with_solidity(it.sides)?, it.materials, Chain::with_materials)?)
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
    shape: PieceShape<D>,
    #[serde(default)]
    pose: Pose<D>,
    /// By default, the piece's own number.
    child: Option<u32>,
    #[serde(default)]
    material: u16,
}

through!(
    Compound<D> as PlainCompound<D>,
    |it| {
        let pieces = leaves_of(it).iter().map(|leaf| PlainPiece {
            shape: PieceShape(leaf.shape.clone()),
            pose: leaf.pose,
            child: leaf.part.child(),
            material: leaf.part.material(),
        });
        PlainCompound { pieces: pieces.collect(), depth: Some(depth_of(it)) }
    },
    |it| {
        let pieces = it.pieces.into_iter().zip(0..).map(|(piece, number)| Piece {
            shape: piece.shape.0,
            pose: piece.pose,
            child: piece.child.unwrap_or(number),
            material: piece.material,
        });
        Ok(compound_of_pieces(pieces.collect(), it.depth.unwrap_or(1))?)
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "VoxelGrid", deny_unknown_fields)]
struct PlainGrid<const D: usize> {
    size: Numbers<D, u32>,
    cell_size: Numbers<D>,
    #[serde(default)]
    runs: Vec<Run<D>>,
}

/// Filled cells in a row along x.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run<const D: usize> {
    first: Numbers<D, u32>,
    len: u32,
    #[serde(default)]
    material: u16,
}

impl<const D: usize> Run<D> {
    fn cell(&self, step: u32) -> [u32; D] {
        let mut cell = self.first.0;
        cell[0] = cell[0].saturating_add(step);
        cell
    }
}

through!(
    VoxelGrid<D> as PlainGrid<D>,
    |it| {
        let mut runs = Vec::<Run<D>>::new();
        for (cell, material) in it.cells() {
            match runs.last_mut() {
                Some(run) if (run.cell(run.len), run.material) == (cell, material) => run.len += 1,
                _ => runs.push(Run { first: Numbers(cell), len: 1, material }),
            }
        }
        PlainGrid { size: Numbers(it.size()), cell_size: Numbers(it.cell_size()), runs }
    },
    |it| {
        let mut grid = VoxelGrid::new(it.size.0, it.cell_size)?;
        let last = |run: &Run<D>| (run.cell(run.len.saturating_sub(1)), None);
        grid.check_cells(&it.runs.iter().map(last).collect::<Vec<_>>())?;
        // Without this, a short text could have the same cells filled for hours.
        let cell_count: u64 = it.size.0.map(u64::from).iter().product();
        if it.runs.iter().map(|run| u64::from(run.len)).sum::<u64>() > cell_count {
            return Err("the runs have more cells than the grid, so they overlap".into());
        }
        for run in &it.runs {
            (0..run.len).try_for_each(|step| grid.set(run.cell(step), Some(run.material)))?;
        }
        Ok(grid)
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
