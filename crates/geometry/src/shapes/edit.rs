//! Edits of voxel grids and height fields, and what they touch.
//!
//! The data of such a shape is cut into blocks, so that a hash of it can follow an edit.

use alloc::vec::Vec;

use super::aabb::{Aabb, resized_box};
use super::any::ShapeView;
use super::composite::height_field::{HeightField, RUN};
use super::composite::pieces::LocalPiece;
use super::composite::voxels::{Cell, Voxels};
use super::error::ShapeError;
use crate::codec::Sink;

/// The changes of one call.
#[derive(Clone, Copy)]
pub enum Edit<'a, const D: usize> {
    /// Cells of a grid, each with its material or none.
    Cells(&'a [([u32; D], Option<u16>)]),
    /// Samples of a height field, each with its height.
    Heights(&'a [([u32; 2], f32)]),
    /// Cells of a height field, each with whether it is a hole.
    Holes(&'a [([u32; 2], bool)]),
}

/// What one change touches.
pub struct Footprint<const D: usize> {
    /// The block of the shape's data.
    pub block: u32,
    /// A box of the shape's frame, around all that changes within its bounds.
    pub region: Aabb<D>,
}

impl<const D: usize> Edit<'_, D> {
    /// Checks that a shape can take the edit, and gives the footprint of each change.
    pub fn footprints(self, shape: ShapeView<'_, D>) -> Result<Vec<Footprint<D>>, ShapeError> {
        Ok(match (self, shape) {
            (Self::Cells(edits), ShapeView::Voxels(grid)) => {
                grid.check_cells(edits)?;
                let of_cell = |&(at, _): &([u32; D], _)| Footprint {
                    block: Voxels(grid).cells().chunk_number(at),
                    region: LocalPiece::Cell(Cell { grid, at }).bounds(),
                };
                edits.iter().map(of_cell).collect()
            }
            (Self::Heights(edits), ShapeView::HeightField(field)) => {
                field.check_heights(edits)?;
                let of_sample = |&([row, column], _): &([u32; 2], f32)| Footprint {
                    block: (row * field.columns() + column) / RUN as u32,
                    // A sample is a corner of the cells before it too.
                    region: around_cell(field, [row, column], 1.0),
                };
                edits.iter().map(of_sample).collect()
            }
            (Self::Holes(edits), ShapeView::HeightField(field)) => {
                field.check_holes(edits)?;
                let of_cell = |&([row, column], _): &([u32; 2], bool)| Footprint {
                    block: (row * (field.columns() - 1) + column) / RUN as u32,
                    region: around_cell(field, [row, column], 0.0),
                };
                edits.iter().map(of_cell).collect()
            }
            (Self::Cells(_), _) => return Err(ShapeError::NotAVoxelGrid),
            (Self::Heights(_) | Self::Holes(_), _) => return Err(ShapeError::NotAHeightField),
        })
    }
}

/// A box of the field's whole height, around a cell and the `before` rows and columns before it.
fn around_cell<const D: usize>(
    field: &HeightField,
    [row, column]: [u32; 2],
    before: f32,
) -> Aabb<D> {
    let ([x, z], [dx, dz]) = ([column as f32, row as f32], field.cell_size());
    let bounds = ShapeView::<D>::HeightField(field).local_bounds();
    let low = [(x - before) * dx, bounds.min()[1], (z - before) * dz];
    resized_box(&Aabb::new(low, [(x + 1.0) * dx, bounds.max()[1], (z + 1.0) * dz]))
}

impl<const D: usize> ShapeView<'_, D> {
    /// Writes what no edit changes, and says how many blocks hold the rest. For a shape that takes no
    /// edits, that is all of it and none.
    pub fn encode_frame(self, sink: &mut impl Sink) -> u32 {
        match self {
            Self::Voxels(grid) => {
                sink.word(self.tag());
                grid.encode_frame(sink);
                Voxels(grid).cells().chunk_count()
            }
            Self::HeightField(field) => {
                sink.word(self.tag());
                field.encode_frame(sink);
                field.heights().len().div_ceil(RUN) as u32
            }
            _ => {
                self.encode(sink);
                0
            }
        }
    }

    /// Writes one of those blocks.
    pub fn encode_block(self, block: u32, sink: &mut impl Sink) {
        match self {
            Self::Voxels(grid) => {
                Voxels(grid).cells().chunk(block).inspect(|chunk| chunk.encode(sink));
            }
            Self::HeightField(field) => field.encode_run(block as usize, sink),
            _ => {}
        }
    }
}
