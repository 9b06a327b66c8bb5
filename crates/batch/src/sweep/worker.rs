//! The job of one tile: cutting it into columns, and sweeping each.

use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::Aabb;

use super::cell::{CellStack, Corner, cut_all, members_of};
use super::column::Sorter;
use super::plan::next_step;
use super::report::{Found, LimitReached, Reporter};
use super::scan::{scan_between, scan_within};
use super::tiles::{Chunk, Copies, MAX_DEPTH, TILE_SIZE};
use crate::buffer::window_mut;
use crate::lanes::Lanes;

/// One thread's scratch memory, with a part for each set.
#[derive(Default)]
pub struct Worker<const D: usize> {
    pub stacks: [CellStack; 2],
    tile: [Copies<D>; 2],
    sorters: [Sorter; 2],
    found: Found,
}

impl<const D: usize> Worker<D> {
    /// Makes room for a large tile, so that chance in the cutting does not cause allocations later.
    pub fn prepare(&mut self, sets: &[&[Aabb<D>]]) {
        for (set, boxes) in sets.iter().enumerate() {
            let len = boxes.len().min(TILE_SIZE);
            self.stacks[set].bottom(3 * len);
            self.tile[set].reset(boxes.len().min(TILE_SIZE + TILE_SIZE / 4));
            self.sorters[set].reserve::<D>(2 * len / 3);
        }
        self.found.len = 0;
    }

    pub fn sweep_tile<L: Lanes, const SETS: usize>(
        &mut self,
        chunks: [&[Chunk<D>]; SETS],
        tile: usize,
        corner: Corner<D>,
        reporter: Reporter<'_>,
    ) -> Result<(), LimitReached> {
        reporter.rules.check_limit()?;
        let cells = from_fn(|set| {
            self.tile[set].reset(0);
            chunks[set].iter().for_each(|chunk| chunk.copy_run(tile, &mut self.tile[set]));
            let len = self.tile[set].boxes.len();
            (0..).zip(self.stacks[set].bottom(len)).for_each(|(index, slot)| *slot = index);
            0..len
        });
        let mut job = Job::<D, SETS> {
            boxes: from_fn(|set| &self.tile[set].boxes[..]),
            names: from_fn(|set| &self.tile[set].names[..]),
            stacks: window_mut(&mut self.stacks, 0),
            sorters: &mut self.sorters,
            found: &mut self.found,
            reporter,
        };
        job.sweep_cell::<L>(cells, corner, 0)?;
        job.reporter.report::<L>(job.found)
    }
}

struct Job<'a, 'r, const D: usize, const SETS: usize> {
    boxes: [&'a [Aabb<D>]; SETS],
    names: [&'a [u32]; SETS],
    stacks: &'a mut [CellStack; SETS],
    sorters: &'a mut [Sorter; 2],
    found: &'a mut Found,
    reporter: Reporter<'r>,
}

impl<const D: usize, const SETS: usize> Job<'_, '_, D, SETS> {
    fn sweep_cell<L: Lanes>(
        &mut self,
        cells: [Range<usize>; SETS],
        corner: Corner<D>,
        depth: u32,
    ) -> Result<(), LimitReached> {
        if cells.iter().any(Range::is_empty) {
            return Ok(());
        }
        let members = members_of(self.stacks, self.boxes, &cells);
        let step = next_step::<L, D, SETS>(&members, [1.0; SETS], &corner);
        if let Some(plane) = step.cut.filter(|_| depth < MAX_DEPTH) {
            let [below, above] = cut_all::<L, D, SETS>(self.stacks, self.boxes, &cells, plane);
            self.sweep_cell::<L>(above, corner.above(plane), depth + 1)?;
            return self.sweep_cell::<L>(below, corner, depth + 1);
        }

        let (found, reporter) = (&mut *self.found, &mut self.reporter);
        let [sorter, second_sorter] = &mut *self.sorters;
        let first = sorter.sort::<L, D>(&members[0], self.names[0], &step.buckets, &corner);
        if SETS == 1 {
            return L::enter(
                #[inline(always)]
                || scan_within::<L, D>(&first, found, reporter),
            );
        }
        let last = SETS - 1;
        let second =
            second_sorter.sort::<L, D>(&members[last], self.names[last], &step.buckets, &corner);
        L::enter(
            #[inline(always)]
            || scan_between::<L, D>([&first, &second], found, reporter),
        )
    }
}
