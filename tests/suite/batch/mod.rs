//! The kernels, the sweep, the trees and the narrow phase, against the scalar crate.

mod columns;
mod fallbacks;
mod kernels;
mod narrow;
mod shortcuts;
mod sweep;
mod sweep_limits;
mod trees;

/// Runs `work` in a pool of its own.
pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
