//! Whose threads do the jobs.

use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;
use core::panic::AssertUnwindSafe;

/// A job system, such as an engine's own, to use in place of rayon. It needs neither `parallel` nor `std`.
///
/// Results are the same bits on any executor. No job starts another or waits for one to start, so they may
/// run in any order, or one by one. Small inputs never reach it.
///
/// ```
/// # use {collide8_batch::{Executor, SweepAndPrune}, collide8_geometry::Aabb, std::sync::Arc};
/// struct ScopedThreads(usize);
///
/// impl Executor for ScopedThreads {
///     fn workers(&self) -> usize {
///         self.0
///     }
///
///     fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
///         std::thread::scope(|scope| (0..count).for_each(|index| _ = scope.spawn(move || job(index))));
///     }
/// }
///
/// let mut sweep = SweepAndPrune::<2>::new();
/// sweep.set_executor(Some(Arc::new(ScopedThreads(4))));
/// let row = Vec::from_iter((0..50_000).map(|x| Aabb::from_center([x as f32, 0.0], [0.6; 2])));
/// assert_eq!(sweep.pairs(&row)?.len(), 49_999);
/// # Ok::<(), collide8_batch::BatchError>(())
/// ```
pub trait Executor: Send + Sync {
    /// How many jobs can run at once, that of the calling thread included.
    fn workers(&self) -> usize;

    /// Calls `job` with each index below `count`, which is at most [`workers`](Self::workers), and returns
    /// when all have ended. If one panics, it passes the panic on.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

impl fmt::Debug for dyn Executor + '_ {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Executor")
    }
}

/// The calling thread alone. Work within a job or under a lock uses it.
pub struct OneThread;

impl Executor for OneThread {
    fn workers(&self) -> usize {
        1
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}

/// The caller's current rayon pool.
#[cfg(feature = "parallel")]
struct Rayon;

#[cfg(feature = "parallel")]
impl Executor for Rayon {
    fn workers(&self) -> usize {
        rayon::current_num_threads()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        use rayon::prelude::*;
        (0..count).into_par_iter().for_each(job);
    }
}

/// The executor of a caller who names none.
#[cfg(feature = "parallel")]
pub const DEFAULT: &dyn Executor = &Rayon;
/// The executor of a caller who names none.
#[cfg(not(feature = "parallel"))]
pub const DEFAULT: &dyn Executor = &OneThread;

/// The executor that a world, a sweep or a tree has been given, or else the default.
#[derive(Default)]
pub struct SharedExecutor(AssertUnwindSafe<Option<Arc<dyn Executor>>>);

impl SharedExecutor {
    /// With `None`, the default.
    pub fn new(given: Option<Arc<dyn Executor>>) -> Self {
        Self(AssertUnwindSafe(given))
    }

    /// The one that was given, if any.
    pub fn given(&self) -> Option<Arc<dyn Executor>> {
        self.0.clone()
    }

    /// Whether a job may start jobs of its own, as rayon's may.
    pub fn can_nest(&self) -> bool {
        self.0.is_none()
    }
}

impl Clone for SharedExecutor {
    fn clone(&self) -> Self {
        Self::new(self.given())
    }
}

impl Deref for SharedExecutor {
    type Target = dyn Executor;

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.0.as_deref().unwrap_or(DEFAULT)
    }
}
