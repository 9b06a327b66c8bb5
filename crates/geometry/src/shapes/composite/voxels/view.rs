//! A grid and its cells, as queries read them.

use core::array::from_fn;

use super::VoxelGrid;
use super::cells::Cells;
use super::range::CellRange;
use crate::lines::DrawLine;
use crate::math::real::Real;
use crate::math::wide::{Wide, wide};
use crate::part::Part;
use crate::shapes::cuboid::Cuboid;

/// What queries need of a grid, and users do not.
#[derive(Clone, Copy)]
pub struct Voxels<'a, const D: usize>(pub &'a VoxelGrid<D>);

impl<'a, const D: usize> Voxels<'a, D> {
    /// Which cells are filled.
    #[inline(always)]
    pub fn cells(self) -> &'a Cells<D> {
        &self.0.cells
    }

    /// The shape of each cell, about its centre.
    pub fn cuboid(self) -> Cuboid<D> {
        self.0.cuboid
    }

    /// The filled cell with a number.
    #[inline]
    pub fn cell(self, number: u32) -> Cell<'a, D> {
        Cell { grid: self.0, at: self.cells().cell(number) }
    }

    /// How results name a cell of the grid.
    #[inline]
    pub fn part(self, cell: [u32; D]) -> Part {
        Part::new(self.cells().number(cell), None, self.0.get(cell).unwrap_or(0))
    }

    /// The lowest and the highest corner of some cells.
    #[inline(always)]
    pub fn corners(self, range: &CellRange<D>) -> [Wide<D>; 2] {
        [self.0.corner(range.start), self.0.corner(range.end)]
    }

    /// A point or a vector, measured in cells.
    #[inline(always)]
    pub fn in_cells(self, point: Wide<D>) -> Wide<D> {
        point.zip(self.0.cells_per_unit, |x, cells| x * cells)
    }

    /// The cells that share a point with a box, or that only rounding parts from it.
    #[inline(always)]
    pub fn range_in(self, [low, high]: [Wide<D>; 2]) -> CellRange<D> {
        const ROUNDING: f64 = 1e-8;
        let (low, high, size) = (self.in_cells(low), self.in_cells(high), self.0.size());
        let whole = |x: f64, k: usize| x.clamped(0.0, size[k].into()) as u32;
        CellRange {
            start: from_fn(|k| whole(low[k] - ROUNDING, k)),
            end: from_fn(|k| whole(high[k] + (1.0 + ROUNDING), k)),
        }
    }
}

/// A filled cell, as a piece of its grid.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Cell<'a, const D: usize> {
    pub grid: &'a VoxelGrid<D>,
    pub at: [u32; D],
}

impl<'a, const D: usize> Cell<'a, D> {
    /// Its shape, about its centre.
    #[inline]
    pub fn cuboid(&self) -> &'a Cuboid<D> {
        &self.grid.cuboid
    }

    /// Its centre.
    #[inline]
    pub fn center(&self) -> Wide<D> {
        self.grid.corner(self.at) + wide(self.grid.cuboid.half_extents())
    }

    /// Its lowest and its highest corner.
    #[inline]
    pub fn corners(&self) -> [Wide<D>; 2] {
        Voxels(self.grid).corners(&CellRange::of(self.at))
    }

    /// Whether the next cell up or down an axis is empty.
    #[inline]
    pub fn is_open(&self, axis: usize, is_up: bool) -> bool {
        self.grid.get(self.neighbour(axis, is_up)).is_none()
    }

    /// Draws the edges at which the solid turns: those between two open faces, and in an inner corner.
    /// In 2D it draws the open sides.
    pub(crate) fn outline(&self, draw: &mut DrawLine<'_, D>) {
        let [low, high] = self.corners().map(|corner| corner.narrowed().0);
        let side = |axis: usize, is_up: bool| if is_up { high[axis] } else { low[axis] };
        let faces = || (0..2 * D).map(|face| (face / 2, face % 2 == 1));
        for (axis, is_up) in faces().filter(|&(axis, is_up)| self.is_open(axis, is_up)) {
            let mut ends = [low, high];
            ends.iter_mut().for_each(|end| end[axis] = side(axis, is_up));
            if D == 2 {
                draw(ends[0], ends[1]);
                continue;
            }
            // Two faces meet at each such edge, and that of the lower axis draws it.
            for (across, is_far) in faces().filter(|&(across, _)| across > axis) {
                let beside = Self { at: self.neighbour(across, is_far), ..*self };
                if self.is_open(across, is_far) || !beside.is_open(axis, is_up) {
                    ends.iter_mut().for_each(|end| end[across] = side(across, is_far));
                    draw(ends[0], ends[1]);
                    (ends[0][across], ends[1][across]) = (low[across], high[across]);
                }
            }
        }
    }

    #[inline]
    fn neighbour(&self, axis: usize, is_up: bool) -> [u32; D] {
        let mut next = self.at;
        next[axis] = next[axis].wrapping_add_signed(if is_up { 1 } else { -1 });
        next
    }
}
