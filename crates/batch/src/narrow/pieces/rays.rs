//! Rays at large shapes.

use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::internal::{Large, hit_on};
use collide8_geometry::{Aabb, Hit, Moving, Pose, Ray};
use collide8_scalar::internal::{LocalRay, earlier, ray_at_piece};
use collide8_scalar::{Dim, Dimension};

use crate::bvh::RayGoal;
use crate::lanes::Lanes;
use crate::large::Prepared;
use crate::narrow::job::Answer;

/// The closest hit of a ray, or any.
#[inline]
pub fn ray_at_large<L: Lanes, const D: usize>(
    shape: &Prepared<D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
    goal: RayGoal,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let local = LocalRay::new(pose, ray)?;
    let hit = match shape.large() {
        Large::Compound(_) => ray_at_compound::<L, D>(shape, &local.ray, goal)?,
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
    goal: RayGoal,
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
            Ok(Some(hit)) if goal == RayGoal::Closest => Continue(hit.fraction()),
            _ => Break(()),
        }
    });
    first
}
