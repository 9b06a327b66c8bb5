//! Rays at composite shapes.

use core::cell::Cell;
use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::internal::math::wide;
use collide8_geometry::internal::results::hit_on;
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, Hit, Moving, Pose, Ray};
use collide8_scalar::internal::{LocalRay, earlier, ray_at_piece};
use collide8_scalar::{Dim, Dimension};

use super::inside::is_inside;
use crate::bvh::CastGoal;
use crate::lanes::InstructionSet;
use crate::midphase::Prepared;
use crate::narrow::query::Answer;

/// Fewer rays than this gain nothing from being streamed.
const FEWEST_IN_A_STREAM: usize = 4;

/// The closest hit of each ray, or any.
#[inline(never)]
pub fn rays_at_composite<const D: usize>(
    set: InstructionSet,
    shape: &Prepared<D>,
    pose: &Pose<D>,
    rays: &[Ray<D>],
    goal: CastGoal,
    answers: &mut [Answer<Option<Hit<D>>>],
) where
    Dim<D>: Dimension<D>,
{
    let (large, still) = (shape.view(), Ray::new(pose.position(), [0.0; D]));
    let is_streamed = rays.len() >= FEWEST_IN_A_STREAM && large.sides().is_some();
    let Some(Ok(frame)) = is_streamed.then(|| LocalRay::new(pose, &still)) else {
        for (ray, answer) in rays.iter().zip(answers) {
            *answer = ray_at_composite(set, shape, pose, ray, goal);
        }
        return;
    };
    let (answers, is_solid) =
        (Cell::from_mut(answers).as_slice_of_cells(), large.interior().is_some());
    shape.cast_rays(
        set,
        goal,
        rays.len(),
        #[inline(always)]
        |number| {
            let local = frame.with_ray(&rays[number]);
            let local = local.inspect_err(|&error| answers[number].set(Err(error))).ok()?;
            if is_solid && is_inside(set, shape, wide(local.ray.origin())) {
                answers[number].set(Ok(Some(local.report(local.hit_at_start()))));
                return None;
            }
            Some(local.ray)
        },
        #[inline(always)]
        |number, found| {
            let hit = found.map(|(piece, hit)| frame.report(hit_on(hit, large.part(piece))));
            answers[number].set(Ok(hit));
        },
    );
}

/// The same for one ray.
pub fn ray_at_composite<const D: usize>(
    set: InstructionSet,
    shape: &Prepared<D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
    goal: CastGoal,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let local = LocalRay::new(pose, ray)?;
    let hit = match shape.view() {
        ShapeView::Compound(_) => ray_at_compound(set, shape, &local.ray, goal)?,
        _ if is_inside(set, shape, wide(local.ray.origin())) => Some(local.hit_at_start()),
        surface => {
            let found = shape.cast_ray(set, &local.ray, goal);
            found.map(|(piece, hit)| hit_on(hit, surface.part(piece)))
        }
    };
    Ok(hit.map(|hit| local.report(hit)))
}

fn ray_at_compound<const D: usize>(
    set: InstructionSet,
    compound: &Prepared<D>,
    ray: &Ray<D>,
    goal: CastGoal,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let (point, mut first) = (Aabb::new(ray.origin(), ray.origin()), Ok(None));
    let moving = Moving::new(point, ray.translation());
    let _ = compound.pieces_along(set, &moving, ray.max_fraction(), |piece, limit| {
        first = first.and_then(|old| Ok(earlier(old, ray_at_piece(compound.view(), piece, ray)?)));
        match first {
            Ok(None) => Continue(limit),
            Ok(Some(hit)) if goal == CastGoal::Closest => Continue(hit.fraction()),
            _ => Break(()),
        }
    });
    first
}
