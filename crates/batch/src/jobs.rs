//! Spreading work over an executor, with results that do not depend on it.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(not(feature = "std"))]
use spin::mutex::{SpinMutex as Mutex, SpinMutexGuard as MutexGuard};

use crate::executor::Executor;

/// More threads than this would only take memory.
const MAX_THREADS: usize = 1024;

/// How many threads to use. Waking one costs about as much as `worth_a_thread` items of `work`.
pub fn threads_for(executor: &dyn Executor, work: usize, worth_a_thread: usize) -> usize {
    let useful = work / worth_a_thread;
    // Small inputs must not even start the global pool.
    if useful < 2 { 1 } else { useful.min(executor.workers().clamp(1, MAX_THREADS)) }
}

/// Workers that need no scratch, so that the list of them takes no memory.
pub fn plain_workers(executor: &dyn Executor, work: usize, worth_a_thread: usize) -> Vec<()> {
    alloc::vec![(); threads_for(executor, work, worth_a_thread)]
}

/// Does every job, on as many threads as there are `workers`, each with one of them as its scratch.
///
/// Each thread takes the next job until none is left, so one alone can do them all.
pub fn share<W: Send, J>(
    executor: &dyn Executor,
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    if let [worker] = workers {
        return jobs.for_each(|job| work(worker, job));
    }
    let (count, jobs, workers) = (workers.len(), Mutex::new(jobs), Mutex::new(workers.iter_mut()));
    let next = || lock(&jobs).next();
    run_all(executor, count, &|_| {
        let Some(worker) = lock(&workers).next() else { return };
        while let Some(job) = next() {
            work(worker, job);
        }
    });
}

fn run_all(executor: &dyn Executor, count: usize, thread: &(dyn Fn(usize) + Sync)) {
    executor.run(count, thread);
    // If the executor has run none, as a pool that is shutting down may not, no work is lost.
    thread(count);
}

/// Does two things, side by side in rayon's pool. Each may share out jobs of its own.
pub fn side_by_side<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rayon::join(first, second);
    #[cfg(not(feature = "parallel"))]
    return (first(), second());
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
pub struct Joiner<T> {
    spare: Vec<T>,
    waiting: Vec<Option<T>>,
}

impl<T: Joinable> Joiner<T> {
    /// As [`share`] for jobs `0..count`, each of which appends to the results that it is given.
    pub fn share<W: Send>(
        &mut self,
        executor: &dyn Executor,
        workers: &mut [W],
        count: usize,
        results: &mut T,
        work: impl Fn(&mut W, usize, &mut T) + Sync,
    ) {
        self.share_each(executor, workers, 0..count, results, work);
    }

    /// The same for jobs that are more than their numbers.
    pub fn share_each<W: Send, J>(
        &mut self,
        executor: &dyn Executor,
        workers: &mut [W],
        jobs: impl ExactSizeIterator<Item = J> + Send,
        results: &mut T,
        work: impl Fn(&mut W, J, &mut T) + Sync,
    ) {
        if workers.len() > 1 && jobs.len() > 1 {
            self.waiting.clear();
            self.waiting.resize_with(jobs.len() + 1, || None);
            let state = Mutex::new((self, results, 0));
            return share(executor, workers, jobs.enumerate(), |worker, (number, job)| {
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

/// A poisoned lock means that another job panicked, which the executor passes on to the caller.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    #[cfg(feature = "std")]
    return mutex.lock().unwrap_or_else(PoisonError::into_inner);
    #[cfg(not(feature = "std"))]
    return mutex.lock();
}

/// Makes `whole` all the `runs` in a row, copying on many threads if they are long.
pub fn concatenate<'a, T: Copy + Send + Sync + 'a>(
    executor: &dyn Executor,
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
    let workers = &mut plain_workers(executor, len * size_of::<T>(), BYTES_WORTH_A_THREAD);
    share(executor, workers, jobs, |(), (place, run)| place.copy_from_slice(run));
}
