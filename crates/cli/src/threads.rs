//! The `--threads` option.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Threads {
    pub fn pool(&self) -> Result<ThreadPool, Failure> {
        pool(self.threads.map_or(0, usize::from))
    }
}

/// A pool of this many threads, or of one for each core if that is 0.
pub fn pool(threads: usize) -> Result<ThreadPool, Failure> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Failure::Refused(format!("cannot start the threads: {error}")))
}
