//! All the manifolds of some pairs, as one list.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_geometry::{Manifold, Pair, Pose, QueryError};
use collide8_scalar::{Dim, Dimension};

use super::ask::{Others, Table, look_up};
use super::block::JOB_SIZE;
use super::job::Pairings;
use super::pair_list::PairList;
use super::pieces::{LargePairs, all_manifolds};
use super::queries::Manifolds;
use crate::bvh::CastGoal;
use crate::jobs::{self, Joiner};
use crate::lanes::{Lanes, Task};

/// A pair that touches with one of its manifolds, or one that may with the reason why that is not
/// known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairManifold<const D: usize> {
    pair: Pair,
    manifold: Result<Manifold<D>, QueryError>,
}

impl<const D: usize> PairManifold<D> {
    /// The indices of A and B.
    #[inline]
    pub fn pair(&self) -> Pair {
        self.pair
    }

    /// The manifold, or why the pair's query failed.
    #[inline]
    pub fn manifold(&self) -> Result<Manifold<D>, QueryError> {
        self.manifold
    }
}

/// Appends the manifolds of pairs whose colliders exist and have shapes. Answers are kept a job at
/// a time, so pairs that miss take no memory.
pub struct ListManifolds<'a, 'p, const D: usize> {
    pub table: Table<'a, D, Pose<D>>,
    /// With a cache for each pair, or none.
    pub list: PairList<'p, D>,
    pub margin: f32,
    pub joiner: &'a mut Joiner<Vec<PairManifold<D>>>,
    pub found: &'a mut Vec<PairManifold<D>>,
}

impl<const D: usize> Task for ListManifolds<'_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { table, list: PairList { pairs, caches }, margin, joiner, found } = self;
        let size = table.job_size(pairs, &Others::Colliders);
        let workers = &mut jobs::plain_workers(pairs.len(), size);
        let mut caches = caches.map(|caches| caches.chunks_mut(size));
        let parts =
            pairs.chunks(size).map(move |pairs| (pairs, caches.as_mut().and_then(Iterator::next)));
        joiner.share_each(workers, parts, found, |(), (pairs, caches), found| {
            list::<L, D>(table, PairList { pairs, caches }, margin, found);
        });
    }
}

fn list<L: Lanes, const D: usize>(
    table: Table<'_, D, Pose<D>>,
    PairList { pairs, caches }: PairList<'_, D>,
    margin: f32,
    found: &mut Vec<PairManifold<D>>,
) where
    Dim<D>: Dimension<D>,
{
    let (mut places, mut answers) = (ArrayVec::new(), ArrayVec::<_, JOB_SIZE>::new());
    let mut pairings = Pairings::new();
    let outcome = look_up(table, &Others::Colliders, pairs, &mut places, &mut pairings);
    debug_assert!(outcome.is_some());
    answers.extend(pairs.iter().map(|_| Ok(None)));
    let has_large = pairings.answer::<L, _>(&Manifolds { margin }, 0, caches, &mut answers);

    let mut listed = 0;
    let mut list_convex_up_to = |end: usize, found: &mut Vec<_>| {
        let convex = pairs[listed..end].iter().zip(&answers[listed..end]);
        found.extend(convex.filter_map(|(&pair, answer)| {
            Some(PairManifold { pair, manifold: answer.transpose()? })
        }));
        listed = end;
    };
    if has_large {
        let large = LargePairs { pairs: &mut pairings.large(), first: 0, goal: CastGoal::Closest };
        all_manifolds::<L, D>(large, margin, &mut |position, answer| {
            list_convex_up_to(position, found);
            let of_pair = |manifold| PairManifold { pair: pairs[position], manifold };
            match answer {
                Ok((manifolds, _)) => found.extend(manifolds.iter().map(|&one| of_pair(Ok(one)))),
                Err(error) => found.push(of_pair(Err(error))),
            }
        });
    }
    list_convex_up_to(pairs.len(), found);
}
