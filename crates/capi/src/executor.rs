//! The host's job system, as callbacks.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use collide8::Executor;

use crate::memory::object;
use crate::status::{Failure, Outcome};

/// One job of a call to `run`.
pub type c8Job = unsafe extern "C" fn(jobs: *mut c_void, index: usize);

/// Your job system. Results are the same bits on any. An object that is given one keeps a copy of this struct,
/// so its context must outlive that object and its clones.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Executor {
    /// Passed to `run`.
    pub context: *mut c_void,
    /// How many jobs can run at once, that of the calling thread included.
    pub workers: usize,
    /// Calls `job(jobs, index)` for each index below `count`, and returns when all have ended. It may do that on
    /// any threads, in any order, or one by one: no job starts another, or waits for one to start. It must not
    /// throw. If several threads query at once, each calls it.
    pub run: Option<
        unsafe extern "C" fn(context: *mut c_void, count: usize, job: c8Job, jobs: *mut c_void),
    >,
}

struct Host(c8Executor);

// SAFETY: The header asks for a `run` and a context that any thread may use.
unsafe impl Send for Host {}
// SAFETY: As above.
unsafe impl Sync for Host {}

/// The jobs of one call. A panic waits here, as it must not unwind through the host.
struct Jobs<'a> {
    job: &'a (dyn Fn(usize) + Sync),
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn run_one(jobs: *mut c_void, index: usize) {
    let jobs = unsafe { &*jobs.cast::<Jobs<'_>>() };
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (jobs.job)(index))) {
        *jobs.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}

impl Executor for Host {
    fn workers(&self) -> usize {
        self.0.workers
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let Some(run) = self.0.run else { return (0..count).for_each(job) };
        let jobs = Jobs { job, panic: Mutex::new(None) };
        unsafe { run(self.0.context, count, run_one, (&raw const jobs).cast_mut().cast()) };
        if let Some(panic) = jobs.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}

/// The calling thread alone.
pub fn none() -> Arc<dyn Executor> {
    Arc::new(Host(c8Executor { context: std::ptr::null_mut(), workers: 1, run: None }))
}

/// The caller's executor, or for null the calling thread.
pub unsafe fn read(executor: *const c8Executor) -> Outcome<Arc<dyn Executor>> {
    if executor.is_null() {
        return Ok(none());
    }
    match *unsafe { object(executor, "executor") }? {
        c8Executor { run: None, .. } => Err(Failure::null("the executor's run")),
        c8Executor { workers: 0, .. } => Err(Failure::invalid("the executor has no workers")),
        host => Ok(Arc::new(Host(host))),
    }
}
