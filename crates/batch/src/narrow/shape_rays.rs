//! Many rays at one shape.

use collide8_geometry::{Hit, Pose, Ray};
use collide8_scalar::{Dim, Dimension};

use super::colliders::Answers;
use super::composite::rays_at_composite;
use super::shape::Shape;
use crate::bvh::{CastGoal, share_rays};
use crate::executor::DEFAULT;
use crate::lanes::InstructionSet;
use crate::precompiled;

impl<const D: usize> Shape<D>
where
    Dim<D>: Dimension<D>,
{
    /// Casts rays at this one shape, in the caller's rayon pool if there are many. For a level it
    /// is the quickest way, as it needs no pairs.
    ///
    /// `hits` gets an answer for each ray, in order. It follows the rules of
    /// [`cast_ray`](collide8_scalar::cast_ray), and the closest hit is the same to within rounding.
    ///
    /// ```
    /// # use {collide8_batch::{CastGoal, Shape}, collide8_geometry::{HeightField, Pose, Ray}};
    /// let ramp = Shape::from(HeightField::new([[0.0, 2.0], [0.0, 2.0]], [4.0, 4.0])?);
    /// let (rain, mut hits) = ([2.0, 9.0].map(|x| Ray::new([x, 3.0, 1.0], [0.0, -4.0, 0.0])), vec![]);
    /// ramp.cast_rays(&Pose::IDENTITY, &rain, CastGoal::Closest, &mut hits);
    /// assert_eq!((hits[0].unwrap().unwrap().fraction(), hits[1]), (0.5, Ok(None)));
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    pub fn cast_rays(
        &self,
        pose: &Pose<D>,
        rays: &[Ray<D>],
        goal: CastGoal,
        hits: &mut Answers<Option<Hit<D>>>,
    ) {
        precompiled!(|shape: &Shape<D>,
                      pose: &Pose<D>,
                      rays: &[Ray<D>],
                      goal: CastGoal,
                      hits: &mut Answers<Option<Hit<D>>>| {
            share_rays(DEFAULT, rays, hits, Ok(None), |rays, answers| {
                rays_at_composite(InstructionSet::best(), shape, pose, rays, goal, answers);
            });
        })(self, pose, rays, goal, hits);
    }
}
