//! One call of the sweep, from boxes to pairs.

use alloc::vec::Vec;
use core::array::from_fn;

use collide8_geometry::{Aabb, Pair};

use super::few::{self, FEW};
use super::report::{LimitReached, Reporter, Rules};
use super::tiles::{Chunk, Tiling, chunk_size};
use super::worker::Worker;
use crate::buffer::{array_at_mut, at_least, leave_headroom};
use crate::executor::Executor;
use crate::jobs::{self, Joiner};
use crate::lanes::{Lanes, Task};

/// Fewer boxes than this for each thread are swept sooner than the thread wakes.
const BOXES_WORTH_A_THREAD: usize = 8000;

/// What a sweep keeps between calls.
#[derive(Default)]
pub struct Memory<const D: usize> {
    tiling: Tiling<D>,
    chunks: [Vec<Chunk<D>>; 2],
    workers: Vec<Worker<D>>,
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

    /// Frees the memory of a call that passed the pair limit.
    pub fn release_pairs(&mut self) {
        (self.pairs, self.joiner) = Default::default();
    }
}

/// Finding the pairs within one set, or between two.
pub struct Frame<'a, const D: usize, const SETS: usize> {
    pub executor: &'a dyn Executor,
    pub sets: [&'a [Aabb<D>]; SETS],
    pub rules: &'a Rules<'a>,
    pub memory: &'a mut Memory<D>,
}

impl<const D: usize, const SETS: usize> Task for Frame<'_, D, SETS> {
    type Output = Result<(), LimitReached>;

    fn run<L: Lanes>(self) -> Self::Output {
        let Self { executor, sets, rules, memory } = self;
        let Memory { tiling, chunks, workers, joiner, pairs, skipped } = memory;
        let total = sets.iter().map(|set| set.len()).sum();
        let old_capacity = pairs.capacity();
        if total <= FEW {
            for (boxes, skipped) in sets.iter().zip(skipped) {
                skipped.extend((0..).zip(*boxes).filter(|it| !it.1.is_valid()).map(|it| it.0));
            }
            few::find_pairs::<L, D>([sets[0], sets[SETS - 1]], Reporter::new(rules, pairs))?;
            leave_headroom(pairs, old_capacity);
            return Ok(());
        }
        let workers = at_least(workers, jobs::threads_for(executor, total, BOXES_WORTH_A_THREAD));
        workers.iter_mut().for_each(|worker| worker.prepare(&sets));

        tiling.plan::<L, SETS>(sets, array_at_mut(&mut workers[0].stacks, 0));
        let counts = sets.map(|boxes| boxes.len().div_ceil(chunk_size(boxes.len())));
        for set in 0..SETS {
            let (boxes, size) = (sets[set], chunk_size(sets[set].len()));
            let chunks = at_least(&mut chunks[set], counts[set]);
            jobs::share(
                executor,
                workers,
                chunks.iter_mut().enumerate(),
                |worker, (number, chunk)| {
                    let range = number * size..boxes.len().min((number + 1) * size);
                    chunk.fill::<L>(boxes, range, tiling, &mut worker.stacks[0]);
                },
            );
            skipped[set].extend(chunks.iter().flat_map(|chunk| &chunk.skipped));
        }

        let chunks: [_; SETS] = from_fn(|set| &chunks[set][..counts[set]]);
        joiner.share(executor, workers, tiling.corners.len(), pairs, |worker, tile, pairs| {
            let reporter = Reporter::new(rules, pairs);
            // The rules remember a failure, so the other jobs stop too.
            let _ =
                worker.sweep_tile::<L, SETS>(sets, chunks, tile, tiling.corners[tile], reporter);
        });
        rules.check_limit()?;
        leave_headroom(pairs, old_capacity);
        Ok(())
    }
}
