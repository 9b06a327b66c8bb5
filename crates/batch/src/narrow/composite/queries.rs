//! What each query does with composite pairs.

use arrayvec::ArrayVec;
use collide8_geometry::{DistanceOptions, Manifold, Pose, QueryError};
use collide8_scalar::internal::{AnyOverlap, Contacts, FirstHit, LeastGap, deepest_overlap};
use collide8_scalar::{Dim, Dimension};

use super::expand::{CompositePairs, Report, expand};
use super::folds::InLanes;
use super::impact::impact_of_composite;
use super::rays::rays_at_composite;
use crate::bvh::CastGoal;
use crate::lanes::InstructionSet;
use crate::narrow::queries::{
    CastRays, CastShapes, Distances, DistancesWith, Impacts, Manifolds, Overlaps, Penetrations,
};
use crate::narrow::query::{Answer, Query};

/// How many rays are sorted by their colliders at a time.
const RAYS_IN_A_RUN: usize = 256;

/// A query that composite shapes answer through their pieces.
pub trait CompositeQuery<const D: usize>: Query<D> {
    /// Writes the answer of each pair at its position.
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    );
}

/// Reports all the manifolds of each pair, in order.
#[inline(never)]
pub fn all_manifolds<const D: usize>(
    set: InstructionSet,
    pairs: &mut CompositePairs<'_, '_, D, Pose<D>>,
    margin: f32,
    report: &mut Report<'_, collide8_scalar::Manifolds<D>, D>,
) where
    Dim<D>: Dimension<D>,
{
    expand(set, &mut Contacts::new(margin), pairs, &[], report);
}

/// For a query whose answer is its fold's, unchanged.
fn write_answers<const D: usize, F: InLanes<D, Output: Copy>>(
    set: InstructionSet,
    mut fold: F,
    pairs: &mut CompositePairs<'_, '_, D, Pose<D>>,
    translations: &[[f32; D]],
    answers: &mut [Answer<F::Output>],
) where
    Dim<D>: Dimension<D>,
{
    expand(set, &mut fold, pairs, translations, &mut |position, found| {
        answers[position] = found.map(|(&found, _)| found);
    });
}

impl<const D: usize> CompositeQuery<D> for Overlaps
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        write_answers(set, AnyOverlap::default(), pairs, &[], answers);
    }
}

impl<const D: usize> CompositeQuery<D> for Distances
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        expand(
            set,
            &mut LeastGap::new(DistanceOptions::default()),
            pairs,
            &[],
            &mut |position, found| {
                answers[position] = found.and_then(|(gap, _)| gap.ok_or(QueryError::NotConverged));
            },
        );
    }
}

impl<const D: usize> CompositeQuery<D> for DistancesWith
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        write_answers(set, LeastGap::new(self.0), pairs, &[], answers);
    }
}

impl<const D: usize> CompositeQuery<D> for Penetrations
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        all_manifolds(set, pairs, 0.0, &mut |position, found| {
            answers[position] = found.map(|(found, scene)| deepest_overlap(found, scene.origin()));
        });
    }
}

impl<const D: usize> CompositeQuery<D> for Manifolds<Answer<Option<Manifold<D>>>>
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        all_manifolds(set, pairs, self.margin, &mut |position, found| {
            answers[position] = found.map(|(found, _)| found.first().copied());
        });
    }
}

impl<const D: usize> CompositeQuery<D> for CastShapes<'_, D>
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        let fold = FirstHit::new([0.0; D], self.options, self.goal == CastGoal::Any);
        write_answers(set, fold, pairs, self.translations, answers);
    }
}

impl<const D: usize> CompositeQuery<D> for CastRays<'_, D>
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        // The rays at one collider go through its tree together, even if others come between them.
        let collider = |position: usize| self.pairs[position].a;
        loop {
            let targets =
                pairs.take(RAYS_IN_A_RUN).map(|(position, [target, _])| (position, target));
            let mut sorted: ArrayVec<_, RAYS_IN_A_RUN> = targets.collect();
            if sorted.is_empty() {
                return;
            }
            sorted.sort_unstable_by_key(|&(position, _)| (collider(position), position));
            for run in sorted.chunk_by(|one, next| collider(one.0) == collider(next.0)) {
                let (shape, pose) = run[0].1;
                let Some(shape) = shape.prepared() else { continue };
                let mut rays = ArrayVec::<_, RAYS_IN_A_RUN>::new();
                let mut hits = ArrayVec::<_, RAYS_IN_A_RUN>::new();
                for &(position, _) in run {
                    rays.push(self.rays[self.pairs[position].b as usize]);
                    hits.push(Ok(None));
                }
                rays_at_composite(set, shape, pose, &rays, self.goal, &mut hits);
                run.iter().zip(&hits).for_each(|(&(position, _), &hit)| answers[position] = hit);
            }
        }
    }
}

impl<const D: usize> CompositeQuery<D> for Impacts
where
    Dim<D>: Dimension<D>,
{
    fn on_composite(
        &self,
        set: InstructionSet,
        pairs: &mut CompositePairs<'_, '_, D, Self::Placement>,
        answers: &mut [Self::Answer],
    ) {
        for (position, colliders) in pairs {
            answers[position] = impact_of_composite(set, colliders, &self.0);
        }
    }
}
