//! Sorting balls into the cells of a lattice, row by row along x.

use alloc::vec::Vec;

use collide8_geometry::internal::Real;
use collide8_geometry::{Ball, MAX_LENGTH};

use crate::buffer::{at_least, first_lanes, room, window_mut};
use crate::jobs;
use crate::kernels::Balls;
use crate::lanes::{Ints, LANES, Lanes, Numbered, Vectors};

/// Fewer balls than this, or rows of fewer cells, would leave most lanes empty.
const LEAST_BALLS: usize = 512;
const LEAST_CELLS_IN_A_ROW: u32 = 16;
/// Cells are wider than a ball by more than the rounding of a coordinate, up to this many an axis.
const WIDTH: f32 = 2.0 * (1.0 + 1.0 / 256.0);
const MOST_CELLS_AN_AXIS: f32 = 8192.0;
/// In a scene that is emptier or more crowded than these, planned cuts do better.
const MOST_CELLS_A_BALL: usize = 8;
const MOST_IN_A_BALLS_CELL: u64 = 8;

const KEYS_IN_A_JOB: usize = 8192;

/// Cells that hold the balls' centres, with empty ones all round.
pub struct Lattice<const D: usize> {
    low: [f32; D],
    per_unit: f32,
    pub cells: [u32; D],
}

impl<const D: usize> Lattice<D> {
    /// The lattice of valid balls of about one size, unless it would be mostly empty.
    fn new<L: Lanes>(balls: &[Ball<D>]) -> Option<Self> {
        // A glance at a few spares most other scenes a pass over them all.
        let largest = balls.iter().take(LANES).map(Ball::radius).fold(0.0, f32::greater);
        if balls.len() < LEAST_BALLS
            || balls[..LANES].iter().any(|ball| 2.0 * ball.radius() < largest)
        {
            return None;
        }
        let (low, high, [least, greatest]) = extremes::<L, D>(balls)?;
        let per_unit = 1.0 / (WIDTH * greatest);
        let spans: [f32; D] = core::array::from_fn(|k| (high[k] - low[k]) * per_unit);
        if 2.0 * least < greatest
            || greatest < 1e3 / MAX_LENGTH
            || spans.iter().any(|&span| span >= MOST_CELLS_AN_AXIS)
        {
            return None;
        }
        let cells = spans.map(|span| span as u32 + 3);
        let total: u64 = cells.iter().map(|&count| u64::from(count)).product();
        let most = (MOST_CELLS_A_BALL as u64 * balls.len() as u64).min(1 << 31);
        (cells[0] >= LEAST_CELLS_IN_A_ROW && total <= most).then_some(Self { low, per_unit, cells })
    }

    pub fn row_count(&self) -> usize {
        self.cells[1..].iter().map(|&count| count as usize).product()
    }

    /// Where along its row a ball is. A row's first and last cells are empty.
    #[inline(always)]
    pub fn cell_in_row(&self, x: f32) -> usize {
        ((x - self.low[0]) * self.per_unit) as u32 as usize + 1
    }

    #[inline(always)]
    fn cell_of<L: Lanes>(&self, centers: Vectors<L, D>) -> Ints<L> {
        let places = (centers - Vectors::splat(self.low)) * self.per_unit;
        let mut cell = Ints::splat(0);
        for k in (0..D).rev() {
            cell = cell * self.cells[k] + places[k].truncate() + 1;
        }
        cell
    }
}

/// The corners of the centres' bounds, and the least and greatest radius; `None` if a ball is invalid.
fn extremes<L: Lanes, const D: usize>(balls: &[Ball<D>]) -> Option<([f32; D], [f32; D], [f32; 2])> {
    L::enter(
        #[inline(always)]
        || {
            let mut low = Balls::<L, D>::load(balls.last_chunk()?);
            let (mut high, mut valid) = (low, low.is_valid());
            for eight in balls.as_chunks().0 {
                let next = Balls::load(eight);
                low = Balls {
                    center: low.center.lesser(next.center),
                    radius: low.radius.lesser(next.radius),
                };
                high = Balls {
                    center: high.center.greater(next.center),
                    radius: high.radius.greater(next.radius),
                };
                valid = valid & next.is_valid();
            }
            let mut corners = [[0.0; D]; 2];
            for k in 0..D {
                (corners[0][k], corners[1][k]) =
                    (low.center[k].least().first(), high.center[k].greatest().first());
            }
            let radii = [low.radius.least().first(), high.radius.greatest().first()];
            (valid.bits() == u8::MAX).then_some((corners[0], corners[1], radii))
        },
    )
}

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
    crowding: u64,
}

impl<const D: usize> Sorted<D> {
    /// Sorts the balls, unless they do not suit a lattice or might have more than `pair_limit` pairs.
    pub fn sort<L: Lanes>(
        &mut self,
        balls: &[Ball<D>],
        threads: usize,
        pair_limit: usize,
    ) -> Option<Lattice<D>> {
        let lattice = Lattice::new::<L>(balls)?;
        let workers = &mut alloc::vec![(); threads];
        let cells = room(&mut self.cells, balls.len().next_multiple_of(LANES));
        jobs::share(
            workers,
            balls.chunks(KEYS_IN_A_JOB).zip(cells.chunks_mut(KEYS_IN_A_JOB)),
            |(), (balls, cells)| {
                find_cells::<L, D>(&lattice, balls, cells);
            },
        );

        // The sort is stable, so the number of bands leaves no trace.
        let cell_count = lattice.row_count() * lattice.cells[0] as usize;
        let (cells, band_size) = (&*cells, cell_count.div_ceil(threads));
        let bands = at_least(&mut self.bands, threads);
        jobs::share(workers, bands.iter_mut().enumerate(), |(), (number, band)| {
            band.select::<L>(cells, balls.len(), number * band_size, band_size);
        });
        self.balls.resize(balls.len() + LANES, Numbered { item: balls[0], number: 0 });
        let (mut unfilled, mut filled) = (&mut self.balls[..], 0);
        let parts = bands
            .iter_mut()
            .zip(room(&mut self.starts, cell_count).chunks_mut(band_size))
            .enumerate()
            .map(|(number, (band, starts))| {
                filled += band.len;
                let sorted = unfilled.split_off_mut(..band.len).unwrap_or_default();
                (band, number * band_size, starts, filled - sorted.len(), sorted)
            });
        jobs::share(workers, parts, |(), (band, first_cell, starts, first_place, sorted)| {
            let members = &band.members[..band.len];
            let cell_of = |index: u32| cells[index as usize] as usize - first_cell;
            starts.fill(0);
            members.iter().for_each(|&index| starts[cell_of(index)] += 1);
            band.crowding = L::enter(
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
        });

        // Two cells hold at most half the sum of their squares in pairs, and a cell has 3^D neighbours.
        let crowding: u64 = bands.iter_mut().map(|band| core::mem::take(&mut band.crowding)).sum();
        let is_even = crowding <= MOST_IN_A_BALLS_CELL * balls.len() as u64;
        (is_even && crowding * 3u64.pow(D as u32) / 2 <= pair_limit as u64).then_some(lattice)
    }
}

fn find_cells<L: Lanes, const D: usize>(
    lattice: &Lattice<D>,
    balls: &[Ball<D>],
    cells: &mut [u32],
) {
    let (whole, rest) = balls.as_chunks();
    let mut tail = [balls[0]; LANES];
    tail[..rest.len()].copy_from_slice(rest);
    L::enter(
        #[inline(always)]
        || {
            for (block, cells) in cells.as_chunks_mut().0.iter_mut().enumerate() {
                *cells = lattice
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
                    *window_mut(room(&mut self.members, count + LANES), count) = members.to_array();
                    count += bits.count_ones() as usize;
                }
                self.len = count;
            },
        );
    }
}
