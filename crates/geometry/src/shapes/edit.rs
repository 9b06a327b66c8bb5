//! Edits of voxel grids and height fields, and what they touch.
//!
//! The data of such a shape is cut into blocks, so that a hash of it can follow an edit.

use alloc::vec::Vec;

use super::aabb::{Aabb, resized_box};
use super::any::ShapeView;
use super::composite::height_field::RUN;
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
        // A sample has the four cells around it, and a cell is the last of those.
        let over = |[row, column]: [u32; 2], back: f32, width: u32, [dx, dz]: [f32; 2]| {
            let ([x, z], bounds) = ([column as f32, row as f32], shape.local_bounds());
            let low = [(x - back) * dx, bounds.min()[1], (z - back) * dz];
            let region = Aabb::new(low, [(x + 1.0) * dx, bounds.max()[1], (z + 1.0) * dz]);
            Footprint { block: (row * width + column) / RUN as u32, region: resized_box(&region) }
        };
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
                edits.iter().map(|it| over(it.0, 1.0, field.columns(), field.cell_size())).collect()
            }
            (Self::Holes(edits), ShapeView::HeightField(field)) => {
                field.check_holes(edits)?;
                let width = field.columns() - 1;
                edits.iter().map(|it| over(it.0, 0.0, width, field.cell_size())).collect()
            }
            (Self::Cells(_), _) => return Err(ShapeError::NotAVoxelGrid),
            (Self::Heights(_) | Self::Holes(_), _) => return Err(ShapeError::NotAHeightField),
        })
    }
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
