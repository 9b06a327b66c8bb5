//! Rays at convex shapes, for searches that end in them: a world's, and those of compounds.
//!
//! Lanes `cull` eight pairs of any kinds at once. What is left takes a closed form, or is clipped by
//! the planes of a `hull`, eight at a time. The cull drops only sure misses, so a ray has the same hit
//! with or without it.

mod cull;
mod hull;

use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Hit, Pose, Ray};
use collide8_scalar::internal::ray_in_closed_form;
use collide8_scalar::{Dim, Dimension};

pub use self::cull::cull_rays;
use super::query::Answer;
use super::shape::Shape;
use crate::lanes::InstructionSet;

/// A valid ray, and a valid convex shape at a valid pose.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct RayPair<'a, const D: usize> {
    pub shape: &'a Shape<D>,
    pub pose: &'a Pose<D>,
    pub ray: &'a Ray<D>,
}

/// Where the ray first touches the shape.
pub fn ray_at_convex<const D: usize>(
    set: InstructionSet,
    pair: RayPair<'_, D>,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let RayPair { shape, pose, ray } = pair;
    let known = ray_in_closed_form(ShapeView::of(shape), pose, ray);
    known
        .or_else(|| hull::clip(set, pair))
        .map_or_else(|| collide8_scalar::cast_ray(shape, pose, ray), Ok)
}
