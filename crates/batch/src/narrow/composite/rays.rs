//! Rays at composite shapes.

use core::cell::Cell;

use collide8_geometry::internal::math::wide;
use collide8_geometry::internal::results::hit_on;
use collide8_geometry::{Hit, Pose, Ray};
use collide8_scalar::internal::LocalRay;
use collide8_scalar::{Dim, Dimension};

use super::compound_rays::CompoundTarget;
use super::inside::is_inside;
use crate::bvh::CastGoal;
use crate::lanes::InstructionSet;
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// Fewer rays than this gain nothing from going together.
const FEWEST_TOGETHER: usize = 4;

/// The closest hit of each ray, or any.
#[inline(never)]
pub fn rays_at_composite<const D: usize>(
    set: InstructionSet,
    shape: &Shape<D>,
    pose: &Pose<D>,
    rays: &[Ray<D>],
    goal: CastGoal,
    answers: &mut [Answer<Option<Hit<D>>>],
) where
    Dim<D>: Dimension<D>,
{
    let still = Ray::new(pose.position(), [0.0; D]);
    let frame = (rays.len() >= FEWEST_TOGETHER).then(|| LocalRay::new(pose, &still));
    let (Some(prepared), Some(Ok(frame))) = (shape.prepared(), frame) else {
        for (ray, answer) in rays.iter().zip(answers) {
            *answer = ray_at_composite(set, shape, pose, ray, goal);
        }
        return;
    };
    let (answers, large) = (Cell::from_mut(answers).as_slice_of_cells(), prepared.view());
    let is_solid = large.interior().is_some();
    let in_frame = {
        #[inline(always)]
        |number: usize| {
            let local = frame.with_ray(&rays[number]);
            let local = local.inspect_err(|&error| answers[number].set(Err(error))).ok()?;
            if is_solid && is_inside(set, prepared, wide(local.ray.origin())) {
                answers[number].set(Ok(Some(local.report(local.hit_at_start()))));
                return None;
            }
            Some(local.ray)
        }
    };
    if let Some(compound) = CompoundTarget::of(set, shape, goal) {
        let rays = &mut (0..rays.len()).filter_map(|number| Some((number, in_frame(number)?)));
        return compound.cast_rays(rays, &mut |number, found| {
            answers[number].set(found.map(|hit| hit.map(|hit| frame.report(hit))));
        });
    }
    prepared.cast_rays(
        set,
        goal,
        rays,
        in_frame,
        #[inline(always)]
        |number, found| {
            let hit = found.map(|(piece, hit)| frame.report(hit_on(hit, large.part(piece))));
            answers[number].set(Ok(hit));
        },
    );
}

/// The same for one ray. A convex shape goes to the scalar crate.
pub fn ray_at_composite<const D: usize>(
    set: InstructionSet,
    shape: &Shape<D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
    goal: CastGoal,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let Some(prepared) = shape.prepared() else {
        return collide8_scalar::cast_ray(shape, pose, ray);
    };
    let local = LocalRay::new(pose, ray)?;
    let hit = match CompoundTarget::of(set, shape, goal) {
        Some(compound) => compound.cast_ray(&local.ray)?,
        None if is_inside(set, prepared, wide(local.ray.origin())) => Some(local.hit_at_start()),
        None => {
            let found = prepared.cast_ray(set, &local.ray, goal);
            found.map(|(piece, hit)| hit_on(hit, prepared.part(piece)))
        }
    };
    Ok(hit.map(|hit| local.report(hit)))
}
