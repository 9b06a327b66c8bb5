//! The contacts of many balls of about one size that fill their bounds, by cell lists.
//!
//! Such a scene needs no planning. Its columns are one diameter wide, so one counting sort makes
//! them all (`grid`, `sorted`), and each is swept against itself and the next ones (`rows`). The balls
//! travel through the sort, so their contacts are computed from memory that is still in cache.

mod found;
mod grid;
mod rows;
mod sorted;

use alloc::vec::Vec;

use collide8_geometry::Ball;

use self::found::Found;
use self::sorted::Sorted;
use crate::buffer::at_least;
use crate::columns::Contacts;
use crate::executor::Executor;
use crate::jobs::{self, Joiner};
use crate::lanes::{Lanes, Task};

const BALLS_IN_A_JOB: usize = 2048;
const BALLS_WORTH_A_THREAD: usize = 8000;

/// What is kept between calls.
#[derive(Default)]
pub struct Memory<const D: usize> {
    sorted: Sorted<D>,
    workers: Vec<Found>,
}

/// Finds the contacts if the balls are such a scene, and says whether they are. That depends on
/// the balls and the limit alone, and never holds if the limit might be passed.
pub struct Particles<'a, const D: usize> {
    pub executor: &'a dyn Executor,
    pub balls: &'a [Ball<D>],
    pub pair_limit: usize,
    pub memory: &'a mut Memory<D>,
    pub joiner: &'a mut Joiner<Contacts<D>>,
    pub contacts: &'a mut Contacts<D>,
}

impl<const D: usize> Task for Particles<'_, D> {
    type Output = bool;

    fn run<L: Lanes>(self) -> bool {
        let Self {
            executor,
            balls,
            pair_limit,
            memory: Memory { sorted, workers },
            joiner,
            contacts,
        } = self;
        let threads = jobs::threads_for(executor, balls.len(), BALLS_WORTH_A_THREAD);
        let Some(grid) = sorted.sort::<L>(balls, (executor, threads), pair_limit) else {
            return false;
        };
        let rows = grid.row_count();
        // The product can pass 32 bits.
        let rows_in_a_job =
            (rows as u64 * BALLS_IN_A_JOB as u64).div_ceil(balls.len() as u64) as usize;
        contacts.refill(|contacts| {
            joiner.share(
                executor,
                at_least(workers, threads),
                rows.div_ceil(rows_in_a_job),
                contacts,
                |found, job, contacts| {
                    let own = job * rows_in_a_job..rows.min((job + 1) * rows_in_a_job);
                    rows::sweep::<L, D>(&grid, sorted, own, found, contacts);
                },
            );
        });
        true
    }
}
