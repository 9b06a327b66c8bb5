//! The narrow phase for the candidates of a world's queries: lists of up to [`MAX_SHORT`] valid pairs.
//!
//! One pair takes the same way as many, so that a query has the same bits alone and in a batch.

use core::ops::ControlFlow::Break;

use collide8_geometry::internal::math::{Matrix, Vector, magnitude, rotation_of, wide};
use collide8_geometry::{
    Aabb, CastOptions, Distance, DistanceOptions, Hit, Manifold, Moving, Pose, Ray, ShapeHit,
    SignedDistance,
};

pub use super::composite::ReportPart;
use super::composite::{self, all_manifolds};
use super::convex::answer_convex;
use super::dispatch::{ReportManifolds, answer_short};
pub use super::pairs::MAX_SHORT;
use super::pairs::{Collider, Placed, ShortList};
use super::proxies::LowerBounds;
use super::queries::{CastShapes, DistancesWith, Manifolds, Overlaps};
use super::query::Answer;
use super::rays;
pub use super::rays::RayPair;
use super::shape::Shape;
use super::signed::signed_gaps;
use crate::bvh::{CastGoal, Target};
use crate::lanes::InstructionSet;
use crate::precompiled;

type Pairs<'p, 'a, const D: usize> = &'p [Placed<'a, D, Pose<D>>];

/// Whether a shape has pieces, or is a half-space.
#[inline(always)]
pub fn is_composite<const D: usize>(shape: &Shape<D>) -> bool {
    shape.is_composite()
}

/// The points within `growth` of a convex shape or a compound.
pub fn grown<const D: usize>(shape: &Shape<D>, growth: f32) -> Option<Shape<D>> {
    precompiled!(|shape: &Shape<D>, growth: f32| -> Option<Shape<D>> { shape.grown(growth) })(
        shape, growth,
    )
}

/// A lower bound for each convex pair: on its gap, or given a translation for each B, on the fraction
/// of its first touch. No query answers with less. `bounds` has eight for each eight pairs or fewer.
pub fn lower_bounds<const D: usize>(
    set: InstructionSet,
    pairs: Pairs<'_, '_, D>,
    translations: Option<&[[f32; D]]>,
    bounds: &mut [[f32; 8]],
) {
    precompiled!(|set: InstructionSet, task: LowerBounds<'_, '_, D>| {
        set.run(task);
    })(set, LowerBounds { pairs, translations, bounds });
}

/// Whether each pair shares a point.
pub fn overlaps<const D: usize>(
    set: InstructionSet,
    pairs: Pairs<'_, '_, D>,
    answers: &mut [Answer<bool>],
) {
    precompiled!(|set: InstructionSet, pairs: Pairs<'_, '_, D>, answers: &mut [Answer<bool>]| {
        answer_short(set, &Overlaps, pairs, None, answers);
    })(set, pairs, answers);
}

/// The same for a mesh and a ball; `None` for another pair.
pub fn overlap_with_ball<const D: usize>(
    set: InstructionSet,
    pair: Placed<'_, D, Pose<D>>,
) -> Option<bool> {
    precompiled!(|set: InstructionSet, pair: Placed<'_, D, Pose<D>>| -> Option<bool> {
        composite::overlap_of_mesh_and_ball(set, pair)
    })(set, pair)
}

/// The parts of each composite pair's A that its B touches. One may come more than once.
pub fn touched_parts<const D: usize>(
    set: InstructionSet,
    pairs: Pairs<'_, '_, D>,
    report: &ReportPart<'_>,
) {
    precompiled!(|set: InstructionSet, pairs: Pairs<'_, '_, D>, report: &ReportPart<'_>| {
        composite::touched_parts(set, &mut pairs.iter().copied().enumerate(), report);
    })(set, pairs, report);
}

/// The gap of each pair, if it is within `cutoff`.
pub fn distances<const D: usize>(
    set: InstructionSet,
    pairs: Pairs<'_, '_, D>,
    cutoff: f32,
    answers: &mut [Answer<Option<Distance<D>>>],
) {
    precompiled!(|set: InstructionSet,
                  pairs: Pairs<'_, '_, D>,
                  cutoff: f32,
                  answers: &mut [Answer<Option<Distance<D>>>]| {
        let query = DistancesWith(DistanceOptions::default().with_cutoff(cutoff));
        answer_short(set, &query, pairs, None, answers);
    })(set, pairs, cutoff, answers);
}

/// The same for a mesh and a ball, whose gap does not depend on `cutoff`; `None` for another pair.
pub fn distance_to_ball<const D: usize>(
    set: InstructionSet,
    pair: Placed<'_, D, Pose<D>>,
    cutoff: f32,
) -> Option<Option<Distance<D>>> {
    precompiled!(|set: InstructionSet,
                  pair: Placed<'_, D, Pose<D>>,
                  cutoff: f32|
     -> Option<Option<Distance<D>>> {
        composite::gap_of_mesh_and_ball(set, pair, &DistanceOptions::default().with_cutoff(cutoff))
    })(set, pair, cutoff)
}

/// The signed distance of each pair, if it is within `cutoff`.
pub fn signed_distances<const D: usize>(
    set: InstructionSet,
    pairs: Pairs<'_, '_, D>,
    cutoff: f32,
    answers: &mut [Answer<Option<SignedDistance<D>>>],
) {
    precompiled!(|set: InstructionSet,
                  pairs: Pairs<'_, '_, D>,
                  cutoff: f32,
                  answers: &mut [Answer<Option<SignedDistance<D>>>]| {
        signed_gaps(set, pairs, None, cutoff, answers);
    })(set, pairs, cutoff, answers);
}

/// Reports the manifolds of each pair that has any. `answers` is scratch, with a place for each pair.
pub fn manifolds<const D: usize>(
    set: InstructionSet,
    pairs: Pairs<'_, '_, D>,
    margin: f32,
    answers: &mut [Answer<Option<Manifold<D>>>],
    report: &mut ReportManifolds<'_, D>,
) {
    precompiled!(|set: InstructionSet,
                  pairs: Pairs<'_, '_, D>,
                  margin: f32,
                  answers: &mut [Answer<Option<Manifold<D>>>],
                  report: &mut ReportManifolds<'_, D>| {
        let list = ShortList(pairs);
        let composite = answer_convex(set, &Manifolds::new(margin), &list, None, answers);
        for (position, answer) in answers.iter().enumerate() {
            if *answer != Ok(None) {
                report(position, answer.as_ref().map(Option::as_slice).map_err(|&error| error));
            }
        }
        if let Some(composite) = composite.filter(|positions| !positions.is_empty()) {
            all_manifolds(set, &mut composite.pairs_of(&list), margin, report);
        }
    })(set, pairs, margin, answers, report);
}

/// Where the B of each pair first touches its A.
pub fn cast_shapes<const D: usize>(
    set: InstructionSet,
    pairs: Pairs<'_, '_, D>,
    (translations, options, goal): (&[[f32; D]], CastOptions, CastGoal),
    answers: &mut [Answer<Option<ShapeHit<D>>>],
) {
    precompiled!(|set: InstructionSet,
                  pairs: Pairs<'_, '_, D>,
                  query: &CastShapes<'_, D>,
                  answers: &mut [Answer<Option<ShapeHit<D>>>]| {
        answer_short(set, query, pairs, None, answers);
    })(set, pairs, &CastShapes { translations, options, goal }, answers);
}

/// A bit for each ray that may hit its convex shape.
pub fn cull_rays<const D: usize>(set: InstructionSet, pairs: &[RayPair<'_, D>]) -> u128 {
    precompiled!(|set: InstructionSet, pairs: &[RayPair<'_, D>]| -> u128 {
        rays::cull_rays(set, pairs)
    })(set, pairs)
}

/// Where a ray first touches a convex shape.
pub fn ray_at_convex<const D: usize>(
    set: InstructionSet,
    pair: RayPair<'_, D>,
) -> Answer<Option<Hit<D>>> {
    precompiled!(|set: InstructionSet, pair: RayPair<'_, D>| -> Answer<Option<Hit<D>>> {
        rays::ray_at_convex(set, pair)
    })(set, pair)
}

/// Where any number of rays touch one composite shape.
pub fn rays_at_composite<const D: usize>(
    set: InstructionSet,
    target: Collider<'_, D, Pose<D>>,
    rays: &[Ray<D>],
    goal: CastGoal,
    answers: &mut [Answer<Option<Hit<D>>>],
) {
    precompiled!(|set: InstructionSet,
                  target: Collider<'_, D, Pose<D>>,
                  rays: &[Ray<D>],
                  goal: CastGoal,
                  answers: &mut [Answer<Option<Hit<D>>>]| {
        composite::rays_at_composite(set, target.0, target.1, rays, goal, answers);
    })(set, target, rays, goal, answers);
}

/// Whether a target in the world may find anything of a shape. It is false only where a composite
/// shape without an inside has no piece anywhere near, and costs much less than a query.
pub fn may_find<const D: usize>(
    set: InstructionSet,
    collider: Collider<'_, D, Pose<D>>,
    target: Target<D>,
) -> bool {
    precompiled!(|set: InstructionSet,
                  collider: Collider<'_, D, Pose<D>>,
                  target: Target<D>|
     -> bool {
        let hollow = collider.0.prepared().filter(|it| it.view().interior().is_none());
        let Some(tree) = hollow else { return true };
        let Some(target) = in_frame(target, collider.1, &tree.view().local_bounds()) else {
            return true;
        };
        tree.search(set, target, &mut |_, _| Break(())).is_break()
    })(set, collider, target)
}

/// A target as a shape with these bounds sees it, and larger by far more than any query's rounding.
fn in_frame<const D: usize>(
    target: Target<D>,
    pose: &Pose<D>,
    bounds: &Aabb<D>,
) -> Option<Target<D>> {
    let frame = rotation_of(pose).matrix::<f64>();
    let turned = |aabb: &Aabb<D>| {
        let (min, max) = (wide(aabb.min()), wide(aabb.max()));
        let center = frame.unrotate((min + max) * 0.5 - wide(pose.position()));
        let half = Matrix(frame.0.map(|axis| axis.map(f64::abs))).unrotate((max - min) * 0.5);
        let size = [center, half, wide(bounds.min()), wide(bounds.max())].map(magnitude);
        let half = half.map(|x| x + 64.0 * f64::from(f32::EPSILON) * size.iter().sum::<f64>());
        let (min, max) = ((center - half).narrowed(), (center + half).narrowed());
        (min.is_in_range() && max.is_in_range()).then(|| Aabb::new(min.0, max.0))
    };
    Some(match target {
        Target::In(region) => Target::In(turned(&region)?),
        Target::Near(region, limit) => Target::Near(turned(&region)?, limit),
        Target::Along(moving, limit) => {
            let translation: Vector<D> = frame.unrotate(wide(moving.translation())).narrowed();
            translation.is_in_range().then_some(())?;
            Target::Along(Moving::new(turned(moving.shape())?, translation.0), limit)
        }
    })
}
