//! Spreading work over the caller's rayon pool, with results that do not depend on the pool.

use alloc::vec::Vec;
#[cfg(feature = "parallel")]
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// How many threads to use. Waking one costs about as much as `worth_a_thread` items of `work`.
pub fn threads_for(work: usize, worth_a_thread: usize) -> usize {
    let useful = work / worth_a_thread;
    // Small inputs must not even start the global pool.
    if useful < 2 { 1 } else { useful.min(pool_size()) }
}

/// Workers that need no scratch, so that the list of them takes no memory.
pub fn plain_workers(work: usize, worth_a_thread: usize) -> Vec<()> {
    alloc::vec![(); threads_for(work, worth_a_thread)]
}

#[cfg(feature = "std")]
std::thread_local! {
    static STAYS_ON_THIS_THREAD: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// Does `work` without the pool. Work under a lock must: a thread that waits for the pool takes on
/// other jobs meanwhile, and one of those may want the same lock.
#[cfg(feature = "std")]
pub fn on_this_thread<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            STAYS_ON_THIS_THREAD.set(self.0);
        }
    }
    let _restore = Restore(STAYS_ON_THIS_THREAD.replace(true));
    work()
}

fn pool_size() -> usize {
    #[cfg(feature = "parallel")]
    return if STAYS_ON_THIS_THREAD.get() { 1 } else { rayon::current_num_threads() };
    #[cfg(not(feature = "parallel"))]
    return 1;
}

/// Does every job, on as many threads as there are `workers`, each with one of them as its scratch.
pub fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    #[cfg(feature = "parallel")]
    if workers.len() > 1 {
        let (count, jobs, workers) =
            (workers.len(), Mutex::new(jobs), Mutex::new(workers.iter_mut()));
        let next = || lock(&jobs).next();
        return in_parallel(count, &|| {
            let Some(worker) = lock(&workers).next() else { return };
            while let Some(job) = next() {
                work(worker, job);
            }
        });
    }
    jobs.for_each(|job| work(&mut workers[0], job));
}

/// Calls `work` so many times, side by side. It is not generic, so rayon's code is compiled once.
#[cfg(feature = "parallel")]
fn in_parallel(count: usize, work: &(dyn Fn() + Sync)) {
    (0..count).into_par_iter().for_each(|_| work());
}

/// Does two things, side by side if there is more than one thread.
pub fn side_by_side<A: Send, B: Send>(
    threads: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    match threads {
        #[cfg(feature = "parallel")]
        2.. => rayon::join(first, second),
        _ => (first(), second()),
    }
}

/// The same for two jobs of one kind.
pub fn both<J: Send, R: Send>(
    threads: usize,
    [a, b]: [J; 2],
    work: impl Fn(J) -> R + Sync,
) -> [R; 2] {
    side_by_side(threads, || work(a), || work(b)).into()
}

/// Results that can be made in parts and joined.
pub trait Joinable: Default + Send {
    /// Moves all of `part` to the end, and leaves it empty with its memory.
    fn join(&mut self, part: &mut Self);
}

impl<T: Send> Joinable for Vec<T> {
    fn join(&mut self, part: &mut Self) {
        crate::buffer::reserve_tightly(self, part.len());
        self.append(part);
    }
}

/// Joins the results of numbered jobs in their order, as they finish.
///
/// Only the parts that finish out of turn wait, so the results are never held twice over.
#[derive(Default)]
#[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "one thread joins nothing"))]
pub struct Joiner<T> {
    spare: Vec<T>,
    waiting: Vec<Option<T>>,
}

impl<T: Joinable> Joiner<T> {
    /// As [`share`] for jobs `0..count`, each of which appends to the results that it is given.
    pub fn share<W: Send>(
        &mut self,
        workers: &mut [W],
        count: usize,
        results: &mut T,
        work: impl Fn(&mut W, usize, &mut T) + Sync,
    ) {
        self.share_each(workers, 0..count, results, work);
    }

    /// The same for jobs that are more than their numbers.
    pub fn share_each<W: Send, J>(
        &mut self,
        workers: &mut [W],
        jobs: impl ExactSizeIterator<Item = J> + Send,
        results: &mut T,
        work: impl Fn(&mut W, J, &mut T) + Sync,
    ) {
        #[cfg(feature = "parallel")]
        if workers.len() > 1 && jobs.len() > 1 {
            self.waiting.clear();
            self.waiting.resize_with(jobs.len() + 1, || None);
            let state = Mutex::new((self, results, 0));
            return share(workers, jobs.enumerate(), |worker, (number, job)| {
                let mut part = lock(&state).0.spare.pop().unwrap_or_default();
                work(worker, job, &mut part);
                let (joiner, results, joined) = &mut *lock(&state);
                joiner.waiting[number] = Some(part);
                while let Some(mut part) = joiner.waiting[*joined].take() {
                    results.join(&mut part);
                    joiner.spare.push(part);
                    *joined += 1;
                }
            });
        }
        jobs.for_each(|job| work(&mut workers[0], job, results));
    }
}

/// A poisoned lock means that another job panicked, which rayon passes on to the caller.
#[cfg(feature = "parallel")]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes `whole` all the `runs` in a row, copying on many threads if they are long.
pub fn concatenate<'a, T: Copy + Send + Sync + 'a>(
    whole: &mut Vec<T>,
    runs: impl Iterator<Item = &'a [T]> + Clone + Send,
) {
    const BYTES_WORTH_A_THREAD: usize = 1 << 17;
    let len: usize = runs.clone().map(<[_]>::len).sum();
    let Some(&filler) = runs.clone().find_map(<[_]>::first) else { return whole.clear() };
    // What the list held last time is about as long, and spares filling it.
    crate::buffer::reserve_ahead(whole, len.saturating_sub(whole.len()));
    whole.resize(len, filler);
    let mut rest = &mut whole[..];
    let jobs = runs.map_while(move |run| Some((rest.split_off_mut(..run.len())?, run)));
    let workers = &mut plain_workers(len * size_of::<T>(), BYTES_WORTH_A_THREAD);
    share(workers, jobs, |(), (place, run)| place.copy_from_slice(run));
}
