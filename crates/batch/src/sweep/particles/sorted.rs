//! Sorting balls into the cells of a grid.

use alloc::vec::Vec;

use collide8_geometry::Ball;

use super::grid::Grid;
use crate::buffer::{array_at_mut, at_least, first_lanes, reserved};
use crate::executor::Executor;
use crate::jobs;
use crate::kernels::Balls;
use crate::lanes::{Ints, LANES, Lanes, Numbered};

/// In a scene that is denser than this, planned cuts do better.
const MOST_IN_A_BALLS_CELL: u64 = 8;
const KEYS_IN_A_JOB: usize = 8192;

/// Balls in the order of their cells, and within a cell in the caller's.
#[derive(Default)]
pub struct Sorted<const D: usize> {
    /// With a block of padding.
    pub balls: Vec<Numbered<Ball<D>>>,
    /// Where each cell's balls start.
    pub starts: Vec<u32>,
    cells: Vec<u32>,
    bands: Vec<Band>,
}

/// The balls of a run of cells, which one thread sorts.
#[derive(Default)]
struct Band {
    members: Vec<u32>,
    len: usize,
    /// The sum of the squares of its cells' counts.
    sum_of_squares: u64,
}

impl<const D: usize> Sorted<D> {
    /// Sorts the balls, unless they do not suit a grid or might have more than `pair_limit` pairs.
    pub fn sort<L: Lanes>(
        &mut self,
        balls: &[Ball<D>],
        (executor, threads): (&dyn Executor, usize),
        pair_limit: usize,
    ) -> Option<Grid<D>> {
        let grid = Grid::new::<L>(balls)?;
        let workers = &mut alloc::vec![(); threads];
        let cells = reserved(&mut self.cells, balls.len().next_multiple_of(LANES));
        jobs::share(
            executor,
            workers,
            balls.chunks(KEYS_IN_A_JOB).zip(cells.chunks_mut(KEYS_IN_A_JOB)),
            |(), (balls, cells)| {
                find_cells::<L, D>(&grid, balls, cells);
            },
        );

        // The sort is stable, so the number of bands leaves no trace.
        let cell_count = grid.row_count() * grid.cells[0] as usize;
        let (cells, band_size) = (&*cells, cell_count.div_ceil(threads));
        let bands = at_least(&mut self.bands, threads);
        jobs::share(executor, workers, bands.iter_mut().enumerate(), |(), (number, band)| {
            band.select::<L>(cells, balls.len(), number * band_size, band_size);
        });
        self.balls.resize(balls.len() + LANES, Numbered { item: balls[0], number: 0 });
        let (mut unfilled, mut filled) = (&mut self.balls[..], 0);
        let parts = bands
            .iter_mut()
            .zip(reserved(&mut self.starts, cell_count).chunks_mut(band_size))
            .enumerate()
            .map(|(number, (band, starts))| {
                filled += band.len;
                let sorted = unfilled.split_off_mut(..band.len).unwrap_or_default();
                (band, number * band_size, starts, filled - sorted.len(), sorted)
            });
        jobs::share(
            executor,
            workers,
            parts,
            |(), (band, first_cell, starts, first_place, sorted)| {
                let members = &band.members[..band.len];
                let cell_of = |index: u32| cells[index as usize] as usize - first_cell;
                starts.fill(0);
                members.iter().for_each(|&index| starts[cell_of(index)] += 1);
                band.sum_of_squares = L::enter(
                    #[inline(always)]
                    || starts.iter().map(|&count| u64::from(count).pow(2)).sum(),
                );
                let mut end = first_place as u32;
                for start in starts.iter_mut() {
                    end += *start;
                    *start = end;
                }
                for &number in members.iter().rev() {
                    let start = &mut starts[cell_of(number)];
                    *start -= 1;
                    sorted[*start as usize - first_place] =
                        Numbered { item: balls[number as usize], number };
                }
            },
        );

        // Two cells hold at most half the sum of their squares in pairs, and a cell has 3^D neighbours.
        let sum_of_squares: u64 =
            bands.iter_mut().map(|band| core::mem::take(&mut band.sum_of_squares)).sum();
        let is_even = sum_of_squares <= MOST_IN_A_BALLS_CELL * balls.len() as u64;
        (is_even && sum_of_squares * 3u64.pow(D as u32) / 2 <= pair_limit as u64).then_some(grid)
    }
}

fn find_cells<L: Lanes, const D: usize>(grid: &Grid<D>, balls: &[Ball<D>], cells: &mut [u32]) {
    let (whole, rest) = balls.as_chunks();
    let mut tail = [balls[0]; LANES];
    tail[..rest.len()].copy_from_slice(rest);
    L::enter(
        #[inline(always)]
        || {
            for (block, cells) in cells.as_chunks_mut().0.iter_mut().enumerate() {
                *cells = grid
                    .cell_of(Balls::<L, D>::load(whole.get(block).unwrap_or(&tail)).center)
                    .to_array();
            }
        },
    );
}

impl Band {
    /// Lists which of the first `len` balls are in the `size` cells from `first_cell` on.
    fn select<L: Lanes>(&mut self, cells: &[u32], len: usize, first_cell: usize, size: usize) {
        L::enter(
            #[inline(always)]
            || {
                let mut count = 0;
                for (block, &eight) in cells.as_chunks().0.iter().enumerate() {
                    let (first, within) =
                        (block * LANES, Ints::<L>::new(eight) - first_cell as u32);
                    let bits =
                        within.lesser(size as u32 - 1).eq(within).bits() & first_lanes(len - first);
                    let members = Ints::<L>::counting_from(first as u32).packed(bits);
                    *array_at_mut(reserved(&mut self.members, count + LANES), count) =
                        members.to_array();
                    count += bits.count_ones() as usize;
                }
                self.len = count;
            },
        );
    }
}
