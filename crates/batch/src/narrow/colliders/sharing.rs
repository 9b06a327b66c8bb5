//! Cutting a list of pairs into jobs, and sharing those among threads.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

use collide8_geometry::{Pose, SignedDistance};
use collide8_scalar::{Dim, Dimension};

use super::{Answers, Colliders, Outcome};
use crate::buffer::leave_headroom;
use crate::jobs::{self, Joiner};
use crate::lanes::StackList;
use crate::narrow::composite::CompositeQuery;
use crate::narrow::dispatch::answer;
use crate::narrow::manifold_list::{PairManifold, append_manifolds};
use crate::narrow::pair_list::PairList;
use crate::narrow::pairs::MAX_SHORT;
use crate::narrow::shape::Shape;
use crate::narrow::signed::signed_gaps;
use crate::narrow::table::{ColliderPairs, Others, POINTS_IN_A_JOB, PointPairs};

type AnswerJob<'f, const D: usize, A> =
    dyn Fn(usize, PairList<'_, D>, &mut [A]) -> Option<()> + Sync + 'f;

impl<const D: usize, P> Colliders<'_, D, P> {
    /// Cuts a list into jobs, and has `answer_job` answer each. That gets the position of the job's
    /// first pair, and fails if an index is out of range.
    fn for_each_job<A: Copy + Send>(
        &self,
        list: PairList<'_, D>,
        others: Others,
        (answers, blank): (&mut Vec<A>, A),
        answer_job: &AnswerJob<'_, D, A>,
    ) -> Outcome {
        list.check_caches().inspect_err(|_| answers.clear())?;
        let pairs = list.pairs;
        if answers.capacity() < pairs.len() {
            // Some to spare, so that a list that grows a little does not allocate again.
            answers.reserve_exact(pairs.len() + pairs.len() / 4 - answers.len());
        }
        answers.resize(pairs.len(), blank);

        // Indices are checked as they are used, so that no pass over them all runs on one thread.
        let is_out_of_range = AtomicBool::new(false);
        let size = self.table.job_size(pairs, others);
        let parts = list.chunks(size).zip(answers.chunks_mut(size)).enumerate();
        let workers = &mut jobs::plain_workers(self.executor, pairs.len(), size);
        jobs::share(self.executor, workers, parts, |(), (job, (list, answers))| {
            if answer_job(job * size, list, answers).is_none() {
                is_out_of_range.store(true, Ordering::Relaxed);
            }
        });
        if is_out_of_range.into_inner() {
            answers.clear();
            return self.table.check_pairs(pairs, others);
        }
        Ok(())
    }

    /// Answers pairs of colliders. `query` gives the query for the pairs from a position on.
    pub(super) fn answer_pairs<Q: CompositeQuery<D, Placement = P>>(
        &self,
        list: PairList<'_, D>,
        answers: &mut Vec<Q::Answer>,
        query: impl Fn(usize) -> Q + Sync,
    ) -> Outcome
    where
        P: Sync,
    {
        self.for_each_job(list, Others::Colliders, (answers, Q::BLANK), &|first, job, answers| {
            let source = ColliderPairs { table: self.table, pairs: job.pairs };
            answer(self.instruction_set, &query(first), &source, job.caches, answers)
        })
    }
}

impl<const D: usize> Colliders<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// As [`answer_pairs`](Self::answer_pairs), where each `b` indexes an item that has a `point`.
    pub(super) fn answer_points<T: Sync, Q: CompositeQuery<D, Placement = Pose<D>>>(
        &self,
        list: PairList<'_, D>,
        items: &[T],
        point: impl Fn(&T) -> [f32; D] + Sync,
        answers: &mut Vec<Q::Answer>,
        query: impl Fn(usize) -> Q + Sync,
    ) -> Outcome {
        let (ball, others) = (Shape::of_radius(0.0), Others::Points { count: items.len() });
        self.for_each_job(list, others, (answers, Q::BLANK), &|first, job, answers| {
            let pairs = job.pairs;
            let mut poses = StackList::<_, POINTS_IN_A_JOB>::new();
            poses.fill(pairs.len(), |i| Some(Pose::at(point(items.get(pairs[i].b as usize)?))))?;
            let source = PointPairs { table: self.table, pairs, point: &ball, poses: &poses };
            answer(self.instruction_set, &query(first), &source, job.caches, answers)
        })
    }

    /// Answers signed distances, for which each job is cut into short lists.
    pub(super) fn answer_signed_distances(
        &self,
        list: PairList<'_, D>,
        cutoff: f32,
        answers: &mut Answers<Option<SignedDistance<D>>>,
    ) -> Outcome {
        self.for_each_job(list, Others::Colliders, (answers, Ok(None)), &|_, job, answers| {
            for (run, answers) in job.chunks(MAX_SHORT).zip(answers.chunks_mut(MAX_SHORT)) {
                let mut pairs = StackList::<_, MAX_SHORT>::new();
                pairs.fill(run.pairs.len(), |at| self.table.both(run.pairs[at]))?;
                signed_gaps(self.instruction_set, &pairs, run.caches, cutoff, answers);
            }
            Some(())
        })
    }

    /// As [`manifolds`](Self::manifolds), for pairs that are known to be in range.
    pub(crate) fn list_manifolds(
        &self,
        list: PairList<'_, D>,
        margin: f32,
        joiner: &mut Joiner<Vec<PairManifold<D>>>,
        found: &mut Vec<PairManifold<D>>,
    ) {
        let old_capacity = found.capacity();
        found.clear();
        let size = self.table.job_size(list.pairs, Others::Colliders);
        let workers = &mut jobs::plain_workers(self.executor, list.pairs.len(), size);
        joiner.share_each(self.executor, workers, list.chunks(size), found, |(), job, found| {
            let source = ColliderPairs { table: self.table, pairs: job.pairs };
            append_manifolds(self.instruction_set, &source, job.caches, margin, found);
        });
        leave_headroom(found, old_capacity);
    }
}
