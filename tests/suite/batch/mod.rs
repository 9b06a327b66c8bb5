//! The kernels, the sweep, the trees and the narrow phase, against the scalar crate.

mod columns;
mod fallbacks;
mod kernels;
mod narrow;
mod shortcuts;
mod sweep;
mod sweep_limits;
mod trees;

use collide8::Pair;
use collide8_tests::threads::pool;

/// Runs `work` in a pool of its own.
pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    pool(threads).install(work)
}

fn sorted(pairs: &[Pair]) -> Vec<Pair> {
    let mut pairs = pairs.to_vec();
    pairs.sort_unstable();
    pairs
}
