//! Rays at large shapes.

use core::cell::Cell;
use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::internal::{ShapeView, hit_on};
use collide8_geometry::{Aabb, Hit, Moving, Pose, Ray};
use collide8_scalar::internal::{LocalRay, earlier, ray_at_piece};
use collide8_scalar::{Dim, Dimension};

use crate::bvh::CastGoal;
use crate::lanes::Lanes;
use crate::large::Prepared;
use crate::narrow::job::Answer;

/// Fewer rays than this gain nothing from taking turns.
const FEWEST_IN_FLIGHT: usize = 4;

/// The closest hit of each ray, or any.
#[inline(never)]
pub fn rays_at_large<L: Lanes, const D: usize>(
    shape: &Prepared<D>,
    pose: &Pose<D>,
    rays: &[Ray<D>],
    goal: CastGoal,
    answers: &mut [Answer<Option<Hit<D>>>],
) where
    Dim<D>: Dimension<D>,
{
    let (large, still) = (shape.large(), Ray::new(pose.position(), [0.0; D]));
    let fly = rays.len() >= FEWEST_IN_FLIGHT && large.sides().is_some();
    let Some(Ok(frame)) = fly.then(|| LocalRay::new(pose, &still)) else {
        for (ray, answer) in rays.iter().zip(answers) {
            *answer = ray_at_large::<L, D>(shape, pose, ray, goal);
        }
        return;
    };
    let answers = Cell::from_mut(answers).as_slice_of_cells();
    shape.cast_rays::<L>(
        goal,
        rays.len(),
        #[inline(always)]
        |number| {
            let local = frame.with_ray(&rays[number]).map(|local| local.ray);
            local.inspect_err(|&error| answers[number].set(Err(error))).ok()
        },
        #[inline(always)]
        |number, found| {
            let hit = found.map(|(piece, hit)| frame.report(hit_on(hit, large.part(piece))));
            answers[number].set(Ok(hit));
        },
    );
}

#[inline]
fn ray_at_large<L: Lanes, const D: usize>(
    shape: &Prepared<D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
    goal: CastGoal,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let local = LocalRay::new(pose, ray)?;
    let hit = match shape.large() {
        ShapeView::Compound(_) => ray_at_compound::<L, D>(shape, &local.ray, goal)?,
        surface => {
            let found = shape.cast_ray::<L>(&local.ray, goal);
            found.map(|(piece, hit)| hit_on(hit, surface.part(piece)))
        }
    };
    Ok(hit.map(|hit| local.report(hit)))
}

fn ray_at_compound<L: Lanes, const D: usize>(
    compound: &Prepared<D>,
    ray: &Ray<D>,
    goal: CastGoal,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let (point, mut first) = (Aabb::new(ray.origin(), ray.origin()), Ok(None));
    let moving = Moving::new(point, ray.translation());
    let _ = compound.pieces_along::<L>(&moving, ray.max_fraction(), |piece, limit| {
        first = first.and_then(|old| Ok(earlier(old, ray_at_piece(compound.large(), piece, ray)?)));
        match first {
            Ok(None) => Continue(limit),
            Ok(Some(hit)) if goal == CastGoal::Closest => Continue(hit.fraction()),
            _ => Break(()),
        }
    });
    first
}
