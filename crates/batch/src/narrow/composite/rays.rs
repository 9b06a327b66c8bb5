//! Rays at composite shapes.

use alloc::vec::Vec;
use core::cell::Cell;

use collide8_geometry::internal::math::wide;
use collide8_geometry::internal::results::hit_on;
use collide8_geometry::{Hit, MAX_LENGTH, Pose, Ray};
use collide8_scalar::internal::LocalRay;
use collide8_scalar::{Dim, Dimension};

use super::compound_rays::CompoundTarget;
use super::inside::is_inside;
use crate::buffer::with_scratch;
use crate::bvh::CastGoal;
use crate::lanes::{InstructionSet, fields_of};
use crate::midphase::Prepared;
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
    let answers = Cell::from_mut(answers).as_slice_of_cells();
    let is_solid = prepared.view().interior().is_some();
    // Most levels stand at the origin, and take the rays as they are.
    if !is_solid && is_identity(pose) && are_valid(rays) {
        return cast_local_rays(set, (shape, prepared), &frame, rays, goal, answers);
    }
    with_scratch(|local_rays: &mut Vec<Ray<D>>| {
        local_rays.clear();
        local_rays.extend(rays.iter().zip(answers).map(|(ray, answer)| {
            answer.set(match frame.with_ray(ray) {
                Ok(local) if is_solid && is_inside(set, prepared, wide(local.ray.origin())) => {
                    Ok(Some(local.report(local.hit_at_start())))
                }
                Ok(local) => return local.ray,
                Err(error) => Err(error),
            });
            ray.with_max_fraction(-1.0)
        }));
        cast_local_rays(set, (shape, prepared), &frame, local_rays, goal, answers);
    });
}

/// Whether taking a ray into the frame of a pose leaves its very bits.
fn is_identity<const D: usize>(pose: &Pose<D>) -> bool {
    *pose == Pose::IDENTITY && pose.position().iter().all(|x| x.is_sign_positive())
}

/// As [`Ray::is_valid`] for all. Without an early exit it takes no branches.
fn are_valid<const D: usize>(rays: &[Ray<D>]) -> bool {
    rays.iter().fold(true, |all, ray| {
        let in_range =
            fields_of(ray)[..2 * D].iter().fold(true, |all, x| all & (x.abs() <= MAX_LENGTH));
        all & in_range & (ray.max_fraction() >= 0.0)
    })
}

/// Answers the rays of the shape's own frame whose maximum fractions are not negative.
#[inline(never)]
fn cast_local_rays<const D: usize>(
    set: InstructionSet,
    (shape, prepared): (&Shape<D>, &Prepared<D>),
    frame: &LocalRay<D>,
    rays: &[Ray<D>],
    goal: CastGoal,
    answers: &[Cell<Answer<Option<Hit<D>>>>],
) where
    Dim<D>: Dimension<D>,
{
    if let Some(compound) = CompoundTarget::of(set, shape, goal) {
        return compound.cast_rays(rays, &mut |number, found| {
            answers[number].set(found.map(|hit| hit.map(|hit| frame.report(hit))));
        });
    }
    let large = prepared.view();
    prepared.cast_rays(
        set,
        goal,
        rays,
        #[inline(always)]
        |number, found| match found {
            Some((piece, hit)) => {
                answers[number].set(Ok(Some(frame.report(hit_on(hit, large.part(piece))))))
            }
            None => answers[number].set(Ok(None)),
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
