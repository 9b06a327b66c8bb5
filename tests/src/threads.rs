//! Pools of a known size.

/// A pool of its own, with so many `threads`.
pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("the threads can start")
}
