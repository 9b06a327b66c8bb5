//! From a sweep's pairs to the manifolds of those that touch.

use alloc::vec::Vec;

use collide8_geometry::{Manifold, Pair, QueryError};
use collide8_scalar::{Dim, Dimension};

use crate::buffer::{at_least, leave_headroom};
use crate::jobs::{self, Joiner};
use crate::narrow::{Answers, Colliders, JOB_SIZE};

/// A pair that touches with its manifold, or one that may with the reason why that is not known.
pub type PairManifold<const D: usize> = (Pair, Result<Manifold<D>, QueryError>);

/// The memory for that. Answers are kept a job at a time, so pairs that miss take none.
#[derive(Default)]
pub struct ManifoldFinder<const D: usize> {
    workers: Vec<Answers<Option<Manifold<D>>>>,
    joiner: Joiner<Vec<PairManifold<D>>>,
    found: Vec<PairManifold<D>>,
}

impl<const D: usize> ManifoldFinder<D>
where
    Dim<D>: Dimension<D>,
{
    /// The pairs refer to colliders that exist and have shapes.
    pub fn find(
        &mut self,
        colliders: &Colliders<'_, D>,
        pairs: &[Pair],
        margin: f32,
    ) -> &[PairManifold<D>] {
        let workers = at_least(&mut self.workers, jobs::threads_for(pairs.len(), JOB_SIZE));
        let old_capacity = self.found.capacity();
        self.found.clear();
        self.joiner.share(
            workers,
            pairs.len().div_ceil(JOB_SIZE),
            &mut self.found,
            |answers, job, found| {
                let pairs = &pairs[job * JOB_SIZE..pairs.len().min((job + 1) * JOB_SIZE)];
                let outcome = colliders.manifold(pairs, margin, answers);
                debug_assert_eq!(outcome, Ok(()));
                found.extend(
                    pairs
                        .iter()
                        .zip(answers)
                        .filter_map(|(&pair, answer)| Some((pair, answer.transpose()?))),
                );
            },
        );
        leave_headroom(&mut self.found, old_capacity);
        &self.found
    }
}
