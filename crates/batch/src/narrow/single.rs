//! One query on one pair of prepared shapes, through their trees.

use collide8_geometry::{
    CastOptions, Distance, DistanceOptions, Hit, Impact, ImpactOptions, Manifold, Penetration,
    Pose, QueryError, Ray, ShapeHit, SignedDistance, Sweep,
};
use collide8_scalar::internal::{find_signed_distance, push_manifold};
use collide8_scalar::{Dim, Dimension, Manifolds};

use super::composite::{CompositeQuery, all_manifolds, ray_at_composite};
use super::dispatch::{self, answer_one};
use super::pairs::Placed;
use super::queries::{self, Distances, DistancesWith, Impacts, Overlaps, Penetrations};
use super::query::Answer;
use super::shape::Shape;
use super::signed::signed_gaps;
use crate::bvh::CastGoal;
use crate::lanes::InstructionSet;
use crate::precompiled;

fn answer<const D: usize, Q: CompositeQuery<D>>(
    query: &Q,
    pair: Placed<'_, D, Q::Placement>,
) -> Q::Answer {
    answer_one(InstructionSet::best(), query, pair)
}

/// As [`scalar::overlap`](collide8_scalar::overlap).
pub fn overlap<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
) -> Result<bool, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|pair: Placed<'_, D, Pose<D>>| -> Answer<bool> { answer(&Overlaps, pair) })([
        (a, pose_a),
        (b, pose_b),
    ])
}

/// As [`scalar::distance`](collide8_scalar::distance).
pub fn distance<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
) -> Result<Distance<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|pair: Placed<'_, D, Pose<D>>| -> Answer<Distance<D>> { answer(&Distances, pair) })(
        [(a, pose_a), (b, pose_b)],
    )
}

/// As [`scalar::distance_with`](collide8_scalar::distance_with), without a warm start.
pub fn distance_with<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
    options: &DistanceOptions,
) -> Result<Option<Distance<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|pair: Placed<'_, D, Pose<D>>,
                  options: &DistanceOptions|
     -> Answer<Option<Distance<D>>> { answer(&DistancesWith(*options), pair) })(
        [(a, pose_a), (b, pose_b)],
        options,
    )
}

/// As [`scalar::signed_distance`](collide8_scalar::signed_distance).
pub fn signed_distance<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
    cutoff: f32,
) -> Result<Option<SignedDistance<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|pair: Placed<'_, D, Pose<D>>, cutoff: f32| -> Answer<Option<SignedDistance<D>>> {
        let [a, b] = pair;
        if !(a.0.is_composite() || b.0.is_composite()) {
            return find_signed_distance(a.0.into(), a.1, b.0.into(), b.1, cutoff);
        }
        let mut answers = [Ok(None)];
        signed_gaps(InstructionSet::best(), &[pair], None, cutoff, &mut answers);
        answers[0]
    })([(a, pose_a), (b, pose_b)], cutoff)
}

/// As [`scalar::penetration`](collide8_scalar::penetration).
pub fn penetration<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
) -> Result<Option<Penetration<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|pair: Placed<'_, D, Pose<D>>| -> Answer<Option<Penetration<D>>> {
        answer(&Penetrations, pair)
    })([(a, pose_a), (b, pose_b)])
}

/// As [`scalar::manifold`](collide8_scalar::manifold).
pub fn manifold<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
    margin: f32,
) -> Result<Option<Manifold<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    Ok(manifolds(a, pose_a, b, pose_b, margin)?.first().copied())
}

/// As [`scalar::manifolds`](collide8_scalar::manifolds).
pub fn manifolds<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
    margin: f32,
) -> Result<Manifolds<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|pair: Placed<'_, D, Pose<D>>, margin: f32| -> Answer<Manifolds<D>> {
        let mut found = Manifolds::default();
        if !pair.iter().any(|(shape, _)| shape.is_composite()) {
            let only: Answer<Option<_>> = answer(&queries::Manifolds::new(margin), pair);
            only?.into_iter().for_each(|manifold| push_manifold(&mut found, manifold));
            return Ok(found);
        }
        let (pairs, mut outcome) = (&mut core::iter::once((0, pair)), Ok(()));
        all_manifolds(InstructionSet::best(), pairs, margin, &mut |_, all| {
            outcome = all.map(|all| all.iter().for_each(|&it| push_manifold(&mut found, it)));
        });
        outcome.map(|()| found)
    })([(a, pose_a), (b, pose_b)], margin)
}

/// As [`scalar::time_of_impact`](collide8_scalar::time_of_impact).
pub fn time_of_impact<const D: usize>(
    a: &Shape<D>,
    sweep_a: &Sweep<D>,
    b: &Shape<D>,
    sweep_b: &Sweep<D>,
    options: &ImpactOptions,
) -> Result<Impact<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|pair: Placed<'_, D, Sweep<D>>, options: &ImpactOptions| -> Answer<Impact<D>> {
        answer(&Impacts(*options), pair)
    })([(a, sweep_a), (b, sweep_b)], options)
}

/// As [`scalar::cast_shape`](collide8_scalar::cast_shape).
pub fn cast_shape<const D: usize>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
    translation: impl Into<[f32; D]>,
    options: &CastOptions,
) -> Result<Option<ShapeHit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = [(a, pose_a), (b, pose_b)];
    dispatch::cast_shape(
        InstructionSet::best(),
        pair,
        translation.into(),
        options,
        CastGoal::Closest,
    )
}

/// As [`scalar::cast_ray`](collide8_scalar::cast_ray).
pub fn cast_ray<const D: usize>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
) -> Result<Option<Hit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    precompiled!(|shape: &Shape<D>, pose: &Pose<D>, ray: &Ray<D>| -> Answer<Option<Hit<D>>> {
        ray_at_composite(InstructionSet::best(), shape, pose, ray, CastGoal::Closest)
    })(shape, pose, ray)
}
