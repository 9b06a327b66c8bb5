//! What each query does with composite pairs.

use core::cell::Cell;

use arrayvec::ArrayVec;
use collide8_geometry::{Distance, DistanceOptions, Manifold, Pose, QueryError};
use collide8_scalar::internal::{deepest_overlap, impact_on_half_space};
use collide8_scalar::{Dim, Dimension};

use super::casts::cast_shapes;
use super::collectors::{AnyOverlap, LeastGap};
use super::contacts::all_manifolds;
use super::expand::expand;
use super::half_space::half_space_pair;
use super::impact::impact_of_composite;
use super::meshes::{gap_of_mesh_and_ball, overlap_of_mesh_and_ball, overlap_of_meshes};
use super::prefetch::{CompositePairs, prefetched};
use super::rays::rays_at_composite;
use super::trees::Trees;
use crate::lanes::InstructionSet;
use crate::narrow::pairs::Placed;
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

    /// The answer of a pair with a half-space, which [`on_composite`](Self::on_composite) is not given.
    fn on_half_space(&self, position: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer;
}

/// Reports the gap of each pair, if it is within the cutoff.
fn least_gaps<const D: usize>(
    set: InstructionSet,
    pairs: &mut CompositePairs<'_, '_, D, Pose<D>>,
    options: DistanceOptions,
    report: &dyn Fn(usize, Answer<Option<Distance<D>>>),
) where
    Dim<D>: Dimension<D>,
{
    let check =
        |pair| Trees::of_pair(set, pair).and_then(|trees| options.validate().map(|()| trees));
    let is_open = |&(position, pair): &(usize, _)| {
        gap_of_mesh_and_ball(set, pair, &options).map(|gap| report(position, Ok(gap))).is_none()
    };
    let checked =
        &mut prefetched(set, pairs).filter(is_open).map(|(position, pair)| (position, check(pair)));
    expand(set, &mut LeastGap { options, least: None }, checked, &mut |position, found| {
        report(
            position,
            found.map(|(gap, trees)| trees.buried().map(|it| it.gap(&trees.scene)).or(gap)),
        );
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
        let answers = Cell::from_mut(answers).as_slice_of_cells();
        let report = |position: usize, found: Answer<(bool, &Trees<'_, D>)>| {
            answers[position]
                .set(found.map(|(touches, trees)| touches || trees.buried().is_some()));
        };
        let checked = &mut prefetched(set, pairs).filter_map(|(position, pair)| {
            if let Some(touches) = overlap_of_mesh_and_ball(set, pair) {
                answers[position].set(Ok(touches));
                return None;
            }
            let trees = Trees::of_pair(set, pair);
            if let Ok(trees) = &trees
                && let Some(found) = overlap_of_meshes(trees)
            {
                report(position, found.map(|touches| (touches, trees)));
                return None;
            }
            Some((position, trees))
        });
        expand(set, &mut AnyOverlap::default(), checked, &mut |position, found| {
            report(position, found)
        });
    }

    fn on_half_space(&self, _: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        half_space_pair(pair)?.overlap()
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
        let answers = Cell::from_mut(answers).as_slice_of_cells();
        least_gaps(set, pairs, DistanceOptions::default(), &|position, found| {
            answers[position].set(found.and_then(|gap| gap.ok_or(QueryError::EmptyGrid)));
        });
    }

    fn on_half_space(&self, _: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        half_space_pair(pair)?.distance(&DistanceOptions::default())?.ok_or(QueryError::EmptyGrid)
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
        let answers = Cell::from_mut(answers).as_slice_of_cells();
        least_gaps(set, pairs, self.0, &|position, found| answers[position].set(found));
    }

    fn on_half_space(&self, _: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        half_space_pair(pair)?.distance(&self.0)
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
            answers[position] = found.map(deepest_overlap);
        });
    }

    fn on_half_space(&self, _: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        Ok(deepest_overlap(&half_space_pair(pair)?.manifolds(0.0)?))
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
            answers[position] = found.map(|found| found.first().copied());
        });
    }

    fn on_half_space(&self, _: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        Ok(half_space_pair(pair)?.manifolds(self.margin)?.first().copied())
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
        cast_shapes(set, self, pairs, answers);
    }

    fn on_half_space(&self, position: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        half_space_pair(pair)?.cast(self.translations[position], &self.options)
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

    fn on_half_space(&self, position: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        collide8_scalar::cast_ray(pair[0].0, pair[0].1, &self.rays[self.pairs[position].b as usize])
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

    fn on_half_space(&self, _: usize, pair: Placed<'_, D, Self::Placement>) -> Self::Answer {
        impact_on_half_space(pair.map(|it| it.0.into()), pair.map(|it| it.1), &self.0)
    }
}
