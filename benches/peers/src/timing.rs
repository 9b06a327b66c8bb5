//! Interleaved timing. The machine's speed drifts, so only ratios taken this way mean anything.

use std::hint::black_box;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

const LEAST_ROUNDS: usize = 5;

/// How long `work` takes, in nanoseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_nanos() as f64
}

/// The same in this thread's processor time, which leaves out the waits of a busy machine.
pub fn timed_on_thread<T>(work: impl FnOnce() -> T) -> f64 {
    let start = cpu_time::ThreadTime::now();
    black_box(work());
    start.elapsed().as_nanos() as f64
}

/// The median time of each of `count` sides, which take turns for about `seconds`.
///
/// Before each round `advance` changes `input`, so that the branch predictor cannot learn it.
/// `sample` runs the side of the given index once and returns its time.
pub fn race<I>(
    count: usize,
    seconds: f64,
    input: &mut I,
    mut advance: impl FnMut(&mut I),
    mut sample: impl FnMut(usize, &mut I) -> f64,
) -> Vec<f64> {
    let deadline = Instant::now() + Duration::from_secs_f64(seconds);
    let mut samples = vec![Vec::new(); count];
    for round in (0..).take_while(|&round| round < LEAST_ROUNDS || Instant::now() < deadline) {
        advance(input);
        // Whoever goes first finds the input in cache, so that turn goes round.
        for side in (0..count).map(|turn| (round + turn) % count) {
            samples[side].push(sample(side, black_box(input)));
        }
    }
    samples.into_iter().map(median).collect()
}

/// The times of a run of frames, in nanoseconds.
#[derive(Clone, Copy)]
pub struct Spread {
    pub median: f64,
    pub worst: f64,
}

impl Spread {
    pub fn of(frames: Vec<f64>) -> Self {
        Self { worst: frames.iter().copied().fold(0.0, f64::max), median: median(frames) }
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}

/// A pool whose first thread stays on the first core, and so on, where the system allows it.
pub fn pinned_pool(threads: usize) -> ThreadPool {
    let (pool, cores) = (pool(threads), core_affinity::get_core_ids().unwrap_or_default());
    pool.broadcast(|thread| {
        cores.get(thread.index()).map(|&core| core_affinity::set_for_current(core))
    });
    pool
}

/// As [`ThreadPool::install`], but always on the same thread.
pub fn on_first_thread<T: Send>(pool: &ThreadPool, work: impl FnOnce() -> T + Send) -> T {
    let work = Mutex::new(Some(work));
    let take = || work.lock().expect("only one thread locks it").take();
    let mut results =
        pool.broadcast(|thread| (thread.index() == 0).then(take).flatten().map(|work| work()));
    results.swap_remove(0).expect("the first thread has done the work")
}
