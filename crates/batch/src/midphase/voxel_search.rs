//! Searching a voxel grid. It needs no tree: halving a range of cells gives one.

use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::{Real, Vector, Wide, wide};
use collide8_geometry::internal::shapes::{CellRange, Cells, Voxels};

use super::limit::widened;
use crate::bvh::{Target, Visit};

/// Looking at this many cells one by one costs less than halving their range.
const FEW_CELLS: u64 = 48;

/// Visits the filled cells that may meet a target, roughly from the nearest.
pub fn search<const D: usize>(
    grid: Voxels<'_, D>,
    target: Target<D>,
    visit: &mut Visit<'_>,
) -> ControlFlow<()> {
    let corners = |aabb: &Aabb<D>| aabb.is_valid().then(|| [wide(aabb.min()), wide(aabb.max())]);
    let (start, translation, limit) = match target {
        Target::In(region) => {
            let Some(range) = corners(&region).map(|it| grid.range_in(it)) else {
                return Continue(());
            };
            let mut numbers = grid.cells().numbers_in(range);
            return numbers.try_for_each(|number| visit(number, 0.0).map_continue(drop));
        }
        Target::Near(region, limit) => (region, None, limit),
        Target::Along(moving, limit) => (*moving.shape(), Some(wide(moving.translation())), limit),
    };
    let Some([low, high]) = corners(&start).filter(|_| limit >= 0.0) else { return Continue(()) };
    let way = |sign: f64| translation.unwrap_or(Vector([sign; D])) * widened(limit);
    let range = grid.range_in([
        low + way(-1.0).map(|x| x.lesser(0.0)),
        high + way(1.0).map(|x| x.greater(0.0)),
    ]);
    let mut descent = Descent { grid, low, high, translation, limit, visit };
    match range.count() {
        0 => Continue(()),
        1..=FEW_CELLS => descent.run_through(range),
        _ => descent.run(range, descent.entry(&range)),
    }
}

/// A branch and bound search about a box, which may move.
struct Descent<'d, 'v, const D: usize> {
    grid: Voxels<'d, D>,
    low: Wide<D>,
    high: Wide<D>,
    translation: Option<Wide<D>>,
    limit: f32,
    visit: &'d mut Visit<'v>,
}

impl<const D: usize> Descent<'_, '_, D> {
    fn run(&mut self, range: CellRange<D>, entry: f64) -> ControlFlow<()> {
        if entry > widened(self.limit) {
            return Continue(());
        }
        // Cuts go where the numbers of the first and the last cell differ most, and so between chunks first.
        let difference = |k: usize| range.start[k] ^ (range.end[k] - 1);
        let axis = (0..D).max_by_key(|&k| difference(k)).unwrap_or(0);
        let cells = self.grid.cells();
        if difference(axis) < Cells::<D>::SIDE {
            let has_any = |chunk| Cells::rows(range, chunk).any(|(_, bits)| bits != 0);
            if !cells.chunk_of(range.start).is_some_and(has_any) {
                return Continue(());
            }
        }
        let Some(bit) = difference(axis).checked_ilog2() else {
            self.limit = (self.visit)(cells.number(range.start), self.limit)?.lesser(self.limit);
            return Continue(());
        };
        let (mut halves, cut) = ([range; 2], (range.end[axis] - 1) >> bit << bit);
        (halves[0].end[axis], halves[1].start[axis]) = (cut, cut);
        let entries = [self.entry(&halves[0]), self.entry(&halves[1])];
        let first = usize::from(entries[1] < entries[0]);
        self.run(halves[first], entries[first])?;
        self.run(halves[1 - first], entries[1 - first])
    }

    /// Visits the cells of a small range in their own order.
    fn run_through(&mut self, range: CellRange<D>) -> ControlFlow<()> {
        let cells = self.grid.cells();
        for cell in range.cells().filter(|&cell| cells.is_filled(cell)) {
            if self.entry(&CellRange::of(cell)) <= widened(self.limit) {
                self.limit = (self.visit)(cells.number(cell), self.limit)?.lesser(self.limit);
            }
        }
        Continue(())
    }

    /// The distance to some cells, or the fraction at which the box meets them.
    fn entry(&self, range: &CellRange<D>) -> f64 {
        let [low, high] = self.grid.corners(range);
        let (ahead, behind) = (low - self.high, high - self.low);
        let Some(step) = self.translation else {
            return ahead.zip(behind, |ahead, behind| ahead.greater(-behind).greater(0.0)).length();
        };
        let (mut entry, mut exit) = (0.0, f64::INFINITY);
        for k in 0..D {
            let back = usize::from(step[k].is_sign_negative());
            let sides = [ahead[k], behind[k]];
            // A path in the plane of a side gives NaN, which in this order limits nothing.
            entry = (sides[back] / step[k]).greater(entry);
            exit = (sides[1 - back] / step[k]).lesser(exit);
        }
        if entry <= exit * (1.0 + 64.0 * f64::EPSILON) { entry } else { f64::INFINITY }
    }
}
