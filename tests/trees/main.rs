//! The tree and the rays through it, against brute force.

mod boxes;
mod layouts;
mod surfaces;

/// Does `work` in a pool of this many threads.
fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
