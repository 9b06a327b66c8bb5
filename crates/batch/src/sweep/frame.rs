//! One call of the sweep, from boxes to pairs.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::{Aabb, Pair};

use super::cell::{CellStack, Corner, cut_all, members_of};
use super::column::{Column, Sorter};
use super::plan::{Step, next_step};
use super::report::{Found, LimitReached, Reporter, Rules};
use super::scan::{Scan, scan};
use super::tiles::{Chunk, MAX_DEPTH, TILE_SIZE, Tiling, chunk_size};
use crate::buffer::{at_least, window_mut};
use crate::jobs::{self, Joiner};
use crate::lanes::{Lanes, Task};

/// Fewer boxes than this for each thread are swept sooner than the thread wakes.
const BOXES_WORTH_A_THREAD: usize = 8000;

/// What a sweep keeps between calls.
#[derive(Default)]
pub struct Memory<const D: usize> {
    tiling: Tiling<D>,
    chunks: [Vec<Chunk>; 2],
    workers: Vec<Worker>,
    joiner: Joiner<Vec<Pair>>,
    pub pairs: Vec<Pair>,
    pub skipped: [Vec<u32>; 2],
}

impl<const D: usize> Memory<D> {
    /// Forgets the last call's results.
    pub fn clear(&mut self) {
        self.pairs.clear();
        self.skipped.iter_mut().for_each(Vec::clear);
    }

    /// Frees what a flood of pairs has filled.
    pub fn release_pairs(&mut self) {
        (self.pairs, self.joiner) = Default::default();
    }
}

/// Finding the pairs within one set, or between two.
pub struct Frame<'a, const D: usize, const SETS: usize> {
    pub sets: [&'a [Aabb<D>]; SETS],
    pub rules: &'a Rules<'a>,
    pub memory: &'a mut Memory<D>,
}

impl<const D: usize, const SETS: usize> Task for Frame<'_, D, SETS> {
    type Output = Result<(), LimitReached>;

    fn run<L: Lanes>(self) -> Self::Output {
        let Self { sets, rules, memory } = self;
        let Memory { tiling, chunks, workers, joiner, pairs, skipped } = memory;
        let total = sets.iter().map(|set| set.len()).sum();
        let workers = at_least(workers, jobs::threads_for(total, BOXES_WORTH_A_THREAD));
        workers.iter_mut().for_each(|worker| worker.prepare::<D>(SETS, total));

        tiling.plan::<L, SETS>(sets, first_sets(&mut workers[0].stacks));
        for set in 0..SETS {
            let (boxes, size) = (sets[set], chunk_size(sets[set].len()));
            let chunks = at_least(&mut chunks[set], boxes.len().div_ceil(size));
            jobs::share(workers, chunks.iter_mut().enumerate(), |worker, (number, chunk)| {
                let range = number * size..boxes.len().min((number + 1) * size);
                chunk.fill::<L, D>(boxes, range, tiling, &mut worker.stacks[0]);
            });
            skipped[set].extend(chunks.iter().flat_map(|chunk| &chunk.skipped));
        }

        let chunks =
            from_fn(|set| &chunks[set][..sets[set].len().div_ceil(chunk_size(sets[set].len()))]);
        joiner.share(workers, tiling.corners.len(), pairs, |worker, tile, pairs| {
            let members = worker.load_tile(chunks, tile);
            let mut job = Job { sets, worker, reporter: Reporter { rules, pairs } };
            // The rules remember a failure, so the other jobs stop too.
            let _ = job.sweep_tile::<L>(members, tiling.corners[tile]);
        });
        rules.check_limit()
    }
}

/// One thread's scratch memory, with a part for each set.
#[derive(Default)]
struct Worker {
    stacks: [CellStack; 2],
    sorters: [Sorter; 2],
    found: Found,
}

impl Worker {
    /// Makes room for a large tile, so that chance in the cutting does not cause allocations later.
    fn prepare<const D: usize>(&mut self, sets: usize, boxes: usize) {
        for set in 0..sets {
            self.stacks[set].bottom(3 * boxes.min(2 * TILE_SIZE));
            self.sorters[set].reserve::<D>((boxes / 2).min(TILE_SIZE));
        }
        self.found.len = 0;
    }

    fn load_tile<const SETS: usize>(
        &mut self,
        chunks: [&[Chunk]; SETS],
        tile: usize,
    ) -> [Range<usize>; SETS] {
        from_fn(|set| {
            let runs = chunks[set].iter().map(|chunk| chunk.run(tile));
            let members = self.stacks[set].bottom(runs.clone().map(<[u32]>::len).sum());
            0..runs.fold(0, |len, run| {
                members[len..len + run.len()].copy_from_slice(run);
                len + run.len()
            })
        })
    }
}

/// The sweep of one tile.
struct Job<'a, const D: usize, const SETS: usize> {
    sets: [&'a [Aabb<D>]; SETS],
    worker: &'a mut Worker,
    reporter: Reporter<'a>,
}

impl<const D: usize, const SETS: usize> Job<'_, D, SETS> {
    fn sweep_tile<L: Lanes>(
        &mut self,
        members: [Range<usize>; SETS],
        corner: Corner<D>,
    ) -> Result<(), LimitReached> {
        self.reporter.rules.check_limit()?;
        self.sweep_cell::<L>(members, corner, 0)?;
        self.reporter.report::<L>(&mut self.worker.found)
    }

    fn sweep_cell<L: Lanes>(
        &mut self,
        cells: [Range<usize>; SETS],
        corner: Corner<D>,
        depth: u32,
    ) -> Result<(), LimitReached> {
        if cells.iter().any(Range::is_empty) {
            return Ok(());
        }
        let Worker { stacks, sorters, found } = &mut *self.worker;
        let stacks = first_sets(stacks);
        let members = members_of(stacks, self.sets, &cells);
        let buckets = match next_step::<L, D, SETS>(&members, [1.0; SETS], &corner) {
            Step { cut: Some(plane), .. } if depth < MAX_DEPTH => {
                let [below, above] = cut_all::<L, D, SETS>(stacks, self.sets, &cells, plane);
                self.sweep_cell::<L>(above, corner.above(plane), depth + 1)?;
                return self.sweep_cell::<L>(below, corner, depth + 1);
            }
            Step { buckets, .. } => buckets,
        };

        let ([sort_first, sort_second], reporter) = (sorters, &mut self.reporter);
        let first: Column<'_, D> = sort_first.sort::<L, D>(&members[0], &buckets, &corner);
        if SETS == 1 {
            return L::enter(
                #[inline(always)]
                || scan::<L, D>(Scan::Within, &first, &first, found, reporter),
            );
        }
        let second = sort_second.sort::<L, D>(&members[SETS - 1], &buckets, &corner);
        L::enter(
            #[inline(always)]
            || scan::<L, D>(Scan::FirstToSecond, &first, &second, found, reporter),
        )?;
        L::enter(
            #[inline(always)]
            || scan::<L, D>(Scan::SecondToFirst, &second, &first, found, reporter),
        )
    }
}

fn first_sets<T, const SETS: usize>(parts: &mut [T; 2]) -> &mut [T; SETS] {
    window_mut(parts, 0)
}
