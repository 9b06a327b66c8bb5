//! Voxel grids and tile maps.

pub mod cells;
pub mod chunk;
pub mod range;
mod view;

use core::fmt;

use self::cells::Cells;
use self::chunk::{CELLS, Chunk};
pub use self::view::{Cell, Voxels};
use super::pieces::{CompositeShape, LocalPiece};
use crate::codec::{Fault, Sink, Source, ensure};
use crate::mass::moments::{Moments, Tensor, of_rounded_box};
use crate::mass::{MassError, MassProperties};
use crate::math::MAX_LENGTH;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, wide};
use crate::part::{MAX_PIECES, Part};
use crate::shapes::aabb::Aabb;
use crate::shapes::cuboid::Cuboid;
use crate::shapes::error::ShapeError;
use crate::shapes::sides::Sides;

/// A grid of boxes, each empty or filled with a material. In 2D it is a tile map.
///
/// Cell `[0; D]` has its lowest corner at the local origin. The filled cells are one solid, with no seams
/// between them. Empty regions take no memory, and clones share all that neither has edited.
///
/// ```
/// # use collide8_geometry::VoxelGrid;
/// const ICE: u16 = 7;
/// let mut map = VoxelGrid::from_fn([100, 20], [0.5, 0.5], |[_, y]| (y < 2).then_some(0))?;
/// map.set([40, 1], Some(ICE))?;
/// map.set([41, 1], None)?;
/// assert_eq!((map.get([40, 1]), map.get([41, 1]), map.len()), (Some(ICE), None, 199));
/// assert_eq!(map.cell_at([20.25, 0.75]), Some([40, 1]));
/// # Ok::<(), collide8_geometry::ShapeError>(())
/// ```
#[derive(Clone)]
pub struct VoxelGrid<const D: usize> {
    cells: Cells<D>,
    /// The shape of each cell.
    cuboid: Cuboid<D>,
    /// One over the size of a cell.
    cells_per_unit: Wide<D>,
}

impl<const D: usize> VoxelGrid<D> {
    /// The most cells in a grid, with each side rounded up to a multiple of 16, or in 2D of 64.
    pub const MAX_CELLS: usize = MAX_PIECES / CELLS as usize * CELLS as usize;

    /// An empty grid with `size` cells along each axis.
    ///
    /// # Errors
    ///
    /// If there are no cells or too many, or a cell size is not positive or takes the grid out of range.
    pub fn new(
        size: impl Into<[u32; D]>,
        cell_size: impl Into<[f32; D]>,
    ) -> Result<Self, ShapeError> {
        let (size, cell_size): ([u32; D], [f32; D]) = (size.into(), cell_size.into());
        match Cells::chunks_in(size).saturating_mul(CELLS.into()) {
            0 => return Err(ShapeError::Empty),
            count if count > Self::MAX_CELLS as u64 => {
                return Err(ShapeError::TooManyPieces { limit: Self::MAX_CELLS });
            }
            _ => {}
        }
        let fits = |k: usize| {
            0.5 * cell_size[k] >= f32::MIN_POSITIVE && size[k] as f32 * cell_size[k] <= MAX_LENGTH
        };
        if let Some(index) = (0..D).find(|&k| !fits(k)) {
            return Err(ShapeError::InvalidCellSize { index });
        }
        Ok(Self {
            cells: Cells::empty(size),
            cuboid: Cuboid::new(cell_size.map(|side| 0.5 * side)),
            cells_per_unit: wide(cell_size).map(|side| 1.0 / side),
        })
    }

    /// A grid in which `material_of` fills each cell or leaves it empty. It is asked once about each, in no
    /// set order. The errors are those of [`new`](Self::new).
    pub fn from_fn(
        size: impl Into<[u32; D]>,
        cell_size: impl Into<[f32; D]>,
        mut material_of: impl FnMut([u32; D]) -> Option<u16>,
    ) -> Result<Self, ShapeError> {
        let mut grid = Self::new(size, cell_size)?;
        grid.cells.fill(&mut material_of);
        Ok(grid)
    }

    /// Fills a cell with a material, or empties it. A cell outside the grid is an error.
    pub fn set(&mut self, cell: [u32; D], material: Option<u16>) -> Result<(), ShapeError> {
        self.set_cells(&[(cell, material)])
    }

    /// The same for many cells, in order. After an error none has changed.
    pub fn set_cells(&mut self, edits: &[([u32; D], Option<u16>)]) -> Result<(), ShapeError> {
        self.check_cells(edits)?;
        edits.iter().for_each(|&(cell, material)| self.cells.set(cell, material));
        Ok(())
    }

    pub(crate) fn check_cells(&self, edits: &[([u32; D], Option<u16>)]) -> Result<(), ShapeError> {
        let size = self.size();
        let outside = |(edit, (cell, _)): (usize, &([u32; D], _))| {
            let axis = (0..D).find(|&k| cell[k] >= size[k])?;
            Some(ShapeError::CellOutOfRange { edit, axis, at: cell[axis], len: size[axis] })
        };
        edits.iter().enumerate().find_map(outside).map_or(Ok(()), Err)
    }

    /// The material of a cell, unless it is empty or outside the grid.
    #[inline]
    pub fn get(&self, cell: [u32; D]) -> Option<u16> {
        self.cells.get(cell)
    }

    /// The filled cells, each with its material.
    pub fn cells(&self) -> impl Iterator<Item = ([u32; D], u16)> {
        let with_material =
            |number| Some((self.cells.cell(number), self.cells.get_numbered(number)?));
        self.cells.numbers_in(self.cells.range()).filter_map(with_material)
    }

    /// How many cells are filled.
    pub fn len(&self) -> usize {
        self.cells.filled()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many cells there are along each axis.
    #[inline]
    pub fn size(&self) -> [u32; D] {
        self.cells.range().end
    }

    /// The size of a cell along each axis.
    #[inline]
    pub fn cell_size(&self) -> [f32; D] {
        self.cuboid.half_extents().map(|half| 2.0 * half)
    }

    /// The cell that a result names. Edits do not change the names.
    pub fn cell_of(&self, part: Part) -> Option<[u32; D]> {
        Some(self.cells.cell(part.triangle()?)).filter(|&cell| self.cells.range().holds(cell))
    }

    /// The cell that holds a point of the grid's own frame. On a border it is the higher one.
    pub fn cell_at(&self, point: impl Into<[f32; D]>) -> Option<[u32; D]> {
        let at = wide(point.into()).zip(wide(self.cell_size()), |x, side| x / side);
        let is_inside = (0..D).all(|k| (0.0..f64::from(self.size()[k])).contains(&at[k]));
        is_inside.then(|| at.0.map(|x| x as u32))
    }

    /// The box around all the cells, filled or not.
    #[inline]
    pub fn local_bounds(&self) -> Aabb<D> {
        Aabb::new([0.0; D], self.corner(self.size()).narrowed().map(f32::next_up).0)
    }

    /// The lowest corner of a cell.
    #[inline(always)]
    fn corner(&self, cell: [u32; D]) -> Wide<D> {
        Vector(cell.map(f64::from)).zip(wide(self.cell_size()), |at, side| at * side)
    }

    #[inline]
    pub(crate) fn part(&self, number: u32) -> Part {
        Part::new(number % MAX_PIECES as u32, None, self.cells.get_numbered(number).unwrap_or(0))
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        const FAULT: Fault = "a voxel grid is not valid";
        let mut grid = Self::new(source.words()?, source.floats()?).map_err(|_| FAULT)?;
        let mut least = 0;
        for _ in 0..source.count()? {
            let (number, chunk) = (source.word()?, Chunk::decode(source)?);
            ensure((least..grid.cells.chunk_count()).contains(&number), FAULT)?;
            let rows = Cells::rows(grid.cells.range_of_chunk(number), &chunk);
            let inside: u32 = rows.map(|(_, bits)| bits.count_ones()).sum();
            ensure(inside as usize == chunk.count(), FAULT)?;
            grid.cells.put(number, chunk);
            least = number + 1;
        }
        Ok(grid)
    }

    /// Writes what no edit changes.
    pub(crate) fn encode_frame(&self, sink: &mut impl Sink) {
        sink.words(&self.size());
        sink.floats(&self.cell_size());
    }
}

impl<const D: usize> CompositeShape<D> for VoxelGrid<D> {
    #[inline]
    fn piece_count(&self) -> u32 {
        self.cells.chunk_count() * CELLS
    }

    #[inline]
    fn piece(&self, index: u32) -> Option<LocalPiece<'_, D>> {
        let is_filled = self.cells.chunk(index / CELLS)?.is_filled(index % CELLS);
        is_filled.then(|| LocalPiece::Cell(Voxels(self).cell(index)))
    }

    #[inline]
    fn solid_sides(&self) -> Option<Sides> {
        None
    }

    #[inline]
    fn bounds(&self) -> Aabb<D> {
        self.local_bounds()
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let (volume, squares) = of_rounded_box(wide(self.cuboid.half_extents()), 0.0);
        let own =
            Moments { measure: volume, first: Vector::ZERO, second: Tensor::diagonal(squares) };
        let center = |at| Cell { grid: self, at }.center();
        let origin = self.cells().next().map_or(Wide::ZERO, |(first, _)| center(first));
        let centers =
            self.cells().map(|(at, _)| Moments::of_point((center(at) - origin).resized()));
        Ok(centers.sum::<Moments>().swept(&own).solid(origin))
    }

    fn encode(&self, sink: &mut impl Sink) {
        self.encode_frame(sink);
        let chunks =
            (0..self.cells.chunk_count()).filter_map(|it| Some((it, self.cells.chunk(it)?)));
        sink.word(chunks.clone().count() as u32);
        for (number, chunk) in chunks {
            sink.word(number);
            chunk.encode(sink);
        }
    }
}

impl<const D: usize> PartialEq for VoxelGrid<D> {
    fn eq(&self, other: &Self) -> bool {
        (self.size(), self.cuboid) == (other.size(), other.cuboid) && self.cells().eq(other.cells())
    }
}

impl<const D: usize> fmt::Debug for VoxelGrid<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("VoxelGrid");
        fields.field("size", &self.size()).field("cell_size", &self.cell_size());
        fields.field("len", &self.len()).finish_non_exhaustive()
    }
}
