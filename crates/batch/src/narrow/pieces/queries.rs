//! What each query does with the pairs that have a large shape.

use arrayvec::ArrayVec;
use collide8_geometry::{DistanceOptions, Pose, QueryError};
use collide8_scalar::internal::{AnyOverlap, Contacts, FirstHit, LeastGap, deepest_overlap};
use collide8_scalar::{Dim, Dimension};

use super::expand::{Report, expand};
use super::folds::InLanes;
use super::impact::impact_of_large;
use super::rays::rays_at_large;
use crate::bvh::CastGoal;
use crate::lanes::Lanes;
use crate::narrow::block::{Collider, JOB_SIZE};
use crate::narrow::job::{Answer, Query};
use crate::narrow::queries::{
    CastRays, CastShapes, Distances, DistancesWith, Impacts, Manifolds, Overlaps, Penetrations,
};

/// The pairs of one job that have a large shape.
pub struct LargePairs<'p, 'a, const D: usize, P> {
    /// Each with its position in the job, in order.
    pub pairs: &'p mut dyn Iterator<Item = (usize, [Collider<'a, D, P>; 2])>,
    /// The position of the job in the whole list.
    pub first: usize,
    pub goal: CastGoal,
}

/// A query that large shapes answer through their pieces.
pub trait OnPieces<const D: usize>: Query<D> {
    /// Writes the answer of each pair at its position.
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    );
}

/// Reports all the manifolds of each pair, in order.
pub fn all_manifolds<L: Lanes, const D: usize>(
    large: LargePairs<'_, '_, D, Pose<D>>,
    margin: f32,
    report: &mut Report<'_, collide8_scalar::Manifolds<D>, D>,
) where
    Dim<D>: Dimension<D>,
{
    expand::<L, D, _>(Contacts::new(margin), large.pairs, &[], report);
}

/// For a query whose answer is its fold's, unchanged.
fn write_answers<'a, L: Lanes, const D: usize, F: InLanes<D, Output: Copy>>(
    fold: F,
    pairs: &mut dyn Iterator<Item = (usize, [Collider<'a, D, Pose<D>>; 2])>,
    translations: &[[f32; D]],
    answers: &mut [Answer<F::Output>],
) where
    Dim<D>: Dimension<D>,
{
    expand::<L, D, F>(fold, pairs, translations, &mut |position, found| {
        answers[position] = found.map(|(&found, _)| found);
    });
}

impl<const D: usize> OnPieces<D> for Overlaps
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        write_answers::<L, D, _>(AnyOverlap::default(), large.pairs, &[], answers);
    }
}

impl<const D: usize> OnPieces<D> for Distances
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        expand::<L, D, _>(
            LeastGap::new(DistanceOptions::default()),
            large.pairs,
            &[],
            &mut |position, found| {
                answers[position] = found.and_then(|(gap, _)| gap.ok_or(QueryError::NotConverged));
            },
        );
    }
}

impl<const D: usize> OnPieces<D> for DistancesWith
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        write_answers::<L, D, _>(LeastGap::new(self.0), large.pairs, &[], answers);
    }
}

impl<const D: usize> OnPieces<D> for Penetrations
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        all_manifolds::<L, D>(large, 0.0, &mut |position, found| {
            answers[position] = found.map(|(found, scene)| deepest_overlap(found, scene.origin()));
        });
    }
}

impl<const D: usize> OnPieces<D> for Manifolds
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        all_manifolds::<L, D>(large, self.margin, &mut |position, found| {
            answers[position] = found.map(|(found, _)| found.first().copied());
        });
    }
}

impl<const D: usize> OnPieces<D> for CastShapes<'_, D>
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        let fold = FirstHit::new([0.0; D], self.options, large.goal == CastGoal::Any);
        let translations = &self.translations[large.first..];
        write_answers::<L, D, _>(fold, large.pairs, translations, answers);
    }
}

impl<const D: usize> OnPieces<D> for CastRays<'_, D>
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        // The rays at one collider go through its tree together, wherever they are in the job.
        let pairs = &self.pairs[large.first..];
        let mut sorted: ArrayVec<_, JOB_SIZE> =
            large.pairs.map(|(position, [target, _])| (position, target)).collect();
        sorted.sort_unstable_by_key(|&(position, _)| (pairs[position].a, position));
        for run in sorted.chunk_by(|one, next| pairs[one.0].a == pairs[next.0].a) {
            let (shape, pose) = run[0].1;
            let Some(shape) = shape.prepared() else { continue };
            let (mut rays, mut hits) =
                (ArrayVec::<_, JOB_SIZE>::new(), ArrayVec::<_, JOB_SIZE>::new());
            for &(position, _) in run {
                rays.push(self.rays[pairs[position].b as usize]);
                hits.push(Ok(None));
            }
            rays_at_large::<L, D>(shape, pose, &rays, large.goal, &mut hits);
            run.iter().zip(&hits).for_each(|(&(position, _), &hit)| answers[position] = hit);
        }
    }
}

impl<const D: usize> OnPieces<D> for Impacts
where
    Dim<D>: Dimension<D>,
{
    fn on_pieces<L: Lanes>(
        &self,
        large: LargePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Answer<Self::Output>],
    ) {
        for (position, colliders) in large.pairs {
            answers[position] = impact_of_large::<L, D>(colliders, &self.0);
        }
    }
}
