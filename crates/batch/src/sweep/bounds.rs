//! Computing the boxes of a sweep on many threads.

use alloc::vec::Vec;

use collide8_geometry::Aabb;

use crate::executor::Executor;
use crate::jobs;

const BOXES_IN_A_JOB: usize = 4096;
const BOXES_WORTH_A_THREAD: usize = 16_384;

/// Computes `len` boxes, one by one.
pub fn fill_bounds<'b, const D: usize>(
    executor: &dyn Executor,
    buffer: &'b mut Vec<Aabb<D>>,
    len: usize,
    bounds_of: impl Fn(usize) -> Aabb<D> + Sync,
) -> &'b [Aabb<D>] {
    fill_in_parallel(executor, buffer, len, |first, boxes| {
        (first..).zip(boxes).for_each(|(index, aabb)| *aabb = bounds_of(index));
    })
}

/// Has `fill` write each run of `len` boxes, given the index of its first.
pub fn fill_in_parallel<'b, const D: usize>(
    executor: &dyn Executor,
    buffer: &'b mut Vec<Aabb<D>>,
    len: usize,
    fill: impl Fn(usize, &mut [Aabb<D>]) + Sync,
) -> &'b [Aabb<D>] {
    buffer.resize(len, Aabb::EMPTY);
    let jobs = buffer.chunks_mut(BOXES_IN_A_JOB).enumerate();
    jobs::share(
        executor,
        &mut jobs::plain_workers(executor, len, BOXES_WORTH_A_THREAD),
        jobs,
        |(), (job, boxes)| fill(job * BOXES_IN_A_JOB, boxes),
    );
    buffer
}
