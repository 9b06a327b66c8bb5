//! Ordering boxes along a Hilbert curve, so that any run of them lies close together.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::{Real, Vector};

use crate::buffer::at_least;
use crate::executor::Executor;
use crate::jobs::{share, threads_for};
use crate::lanes::LANES;
use crate::sort::{Buckets, Sorter};

const BOXES_IN_A_JOB: usize = 2048;
const BOXES_WORTH_A_THREAD: usize = 8192;
const SAMPLES: usize = 256;
const MOST_BUCKET_BITS: u32 = 8;
/// More boxes than this in one cell get a finer grid of their own.
const MOST_IN_A_CELL: usize = 24;
/// Enough for boxes whose distances span all of `f32`.
const MOST_REFINEMENTS: usize = 64;

/// Scratch memory for putting boxes in the order that a [`DynamicTree`](super::DynamicTree) is built in.
#[derive(Default)]
pub struct HilbertSorter {
    sorters: Vec<Sorter>,
    runs: Vec<Range<usize>>,
}

impl HilbertSorter {
    /// Reorders `numbers`, which index `boxes`.
    pub fn sort<const D: usize>(
        &mut self,
        executor: &dyn Executor,
        numbers: &mut [u32],
        boxes: &[Aabb<D>],
        buckets: &mut Buckets,
    ) {
        if numbers.len() <= LANES {
            return;
        }
        let sample = numbers.iter().step_by(numbers.len().div_ceil(SAMPLES) | 1).copied();
        let grid = Grid::over(sample, numbers.len(), boxes);
        let code_bits = grid.bits * D as u32;
        let bucket_bits = MOST_BUCKET_BITS.min((numbers.len() / BOXES_IN_A_JOB + 1).ilog2() * 2);
        buckets.reset(1 << bucket_bits, 32 + code_bits - bucket_bits);
        buckets.add(executor, numbers, |numbers, keys| {
            keys.iter_mut().zip(numbers).for_each(|(key, &number)| *key = number.into());
            grid.encode(keys, boxes);
        });
        buckets.cut(BOXES_IN_A_JOB, |_| 0, &mut self.runs);

        let sorters =
            at_least(&mut self.sorters, threads_for(executor, numbers.len(), BOXES_WORTH_A_THREAD));
        let (buckets, mut rest) = (&*buckets, numbers);
        let jobs = self
            .runs
            .iter()
            .map_while(move |run| Some((run, rest.split_off_mut(..buckets.len_of(run.clone()))?)));
        share(executor, sorters, jobs, |sorter, (run, numbers)| {
            let keys = sorter.sorted(buckets, run.clone(), 32);
            refine(keys, boxes, MOST_REFINEMENTS);
            numbers.iter_mut().zip(keys).for_each(|(number, key)| *number = *key as u32);
        });
    }
}

/// Orders the boxes within each overfull cell, as there are where a few lie far from the rest.
fn refine<const D: usize>(keys: &mut [u64], boxes: &[Aabb<D>], depth: usize) {
    let is_overfull = |run: &[u64]| run[0] >> 32 == run[MOST_IN_A_CELL] >> 32;
    let mut rest = keys;
    while let Some(start) = rest.windows(MOST_IN_A_CELL + 1).position(is_overfull) {
        let len = rest[start..].iter().take_while(|&key| key >> 32 == rest[start] >> 32).count();
        let cell;
        (cell, rest) = rest[start..].split_at_mut(len);
        Grid::over(cell.iter().map(|&key| key as u32), len, boxes).encode(cell, boxes);
        cell.sort_unstable();
        if depth > 0 && cell[0] >> 32 != cell[len - 1] >> 32 {
            refine(cell, boxes, depth - 1);
        }
    }
}

/// Cubic cells, `2^bits` along each axis.
struct Grid<const D: usize> {
    corner: [f32; D],
    density: f32,
    bits: u32,
}

impl<const D: usize> Grid<D> {
    /// A grid for `count` boxes, over the centres of some of them.
    fn over(numbers: impl Iterator<Item = u32>, count: usize, boxes: &[Aabb<D>]) -> Self {
        let centers = numbers.map(|number| boxes[number as usize].center());
        let whole = centers.fold(Aabb::EMPTY, |all, center| Aabb::new(center, center).union(&all));
        let side =
            (Vector(whole.max()) - Vector(whole.min())).0.into_iter().fold(0.0, f32::greater);
        let bits = (count.ilog2() + 3).div_ceil(D as u32).min(30 / D as u32);
        Self { corner: whole.min(), density: (1 << bits) as f32 / side, bits }
    }

    /// Puts the place of its box's cell above the number in the low half of each key.
    fn encode(&self, keys: &mut [u64], boxes: &[Aabb<D>]) {
        const WIDTH: usize = 16;
        let last = ((1 << self.bits) - 1) as f32;
        for keys in keys.chunks_mut(WIDTH) {
            let mut cells = [[0; WIDTH]; D];
            for (i, &key) in keys.iter().enumerate() {
                let center = boxes[key as u32 as usize].center();
                for k in 0..D {
                    cells[k][i] =
                        ((center[k] - self.corner[k]) * self.density).clamped(0.0, last) as u16;
                }
            }
            for (key, place) in keys.iter_mut().zip(hilbert_places(cells, self.bits)) {
                *key = u64::from(place) << 32 | u64::from(*key as u32);
            }
        }
    }
}

/// How far along the curve each of `N` cells is, by Skilling's transform.
#[inline]
fn hilbert_places<const D: usize, const N: usize>(mut cells: [[u16; N]; D], bits: u32) -> [u32; N] {
    let mut codes = [0u32; N];
    for bit in (0..bits).rev() {
        let (below, mut digits) = ((1u16 << bit) - 1, [0u16; N]);
        for k in 0..D {
            // A set bit mirrors the finer bits of the first axis. A clear one trades them for its own.
            let is_set: [u16; N] = from_fn(|i| cells[k][i] >> bit & 1);
            let traded: [u16; N] =
                from_fn(|i| (cells[0][i] ^ cells[k][i]) & below & is_set[i].wrapping_sub(1));
            cells[k] = from_fn(|i| cells[k][i] ^ traded[i]);
            cells[0] = from_fn(|i| cells[0][i] ^ traded[i] ^ (below & is_set[i].wrapping_neg()));
            digits = from_fn(|i| digits[i] << 1 | is_set[i]);
        }
        codes = from_fn(|i| codes[i] << D | u32::from(digits[i]));
    }
    // Those are Gray codes.
    codes.map(|code| [1, 2, 4, 8, 16].into_iter().fold(code, |code, by| code ^ code >> by))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_steps<const D: usize>() {
        let cell = |number: u16| from_fn::<_, D, _>(|k| number >> (3 * k) & 7);
        let mut cells: Vec<_> = (0..1 << (3 * D)).map(cell).collect();
        cells.sort_by_key(|cell| hilbert_places(cell.map(|x| [x]), 3));
        for step in cells.windows(2) {
            assert_eq!((0..D).map(|k| step[0][k].abs_diff(step[1][k])).sum::<u16>(), 1);
        }
    }

    #[test]
    fn the_curve_steps_from_each_cell_to_a_neighbour() {
        check_steps::<2>();
        check_steps::<3>();
    }
}
