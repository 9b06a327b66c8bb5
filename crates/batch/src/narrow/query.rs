//! What a query supplies for convex pairs.

use collide8_geometry::{PairCache, QueryError};

use super::block::Placement;
use super::job::{Job, Queue};
use super::pairs::Placed;
use crate::lanes::Lanes;

/// A result, or why a pair has none.
pub type Answer<T> = Result<T, QueryError>;

/// A question to ask of each pair of a job.
pub trait Query<const D: usize> {
    type Placement: Placement<D>;
    type Answer: Copy + Send;
    /// What an answer is until it is written.
    const BLANK: Self::Answer;
    /// Whether a stage may leave an answer blank. If not, the answers need not be blanked first.
    const LEAVES_BLANKS: bool;
    /// Whether its stages pass [`Notes`](super::job::Notes) to each other.
    const KEEPS_NOTES: bool;

    /// Whether lanes can honour the options. The scalar crate names what is wrong with bad ones.
    fn suits_lanes(&self) -> bool {
        true
    }

    /// Answers what it can of the pairs in `queue`, which share a route, and leaves the rest there.
    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Self::Placement>,
        queue: &mut Queue,
        answers: &mut [Self::Answer],
    );

    /// The scalar fallback for the convex pair at `position`.
    fn in_scalar(
        &self,
        position: usize,
        pair: Placed<'_, D, Self::Placement>,
        cache: &mut PairCache<D>,
    ) -> Self::Answer;
}
