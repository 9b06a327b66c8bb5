//! Many rays at one shape.

use collide8_geometry::{Hit, Pose, Ray};
use collide8_scalar::{Dim, Dimension};

use super::colliders::Answers;
use super::job::Answer;
use super::pieces::ray_at_large;
use super::shape::Shape;
use crate::bvh::{CastRays, RayGoal, RayTarget};
use crate::lanes::{InstructionSet, Lanes};

impl<const D: usize> Shape<D>
where
    Dim<D>: Dimension<D>,
{
    /// Casts rays at this one shape, in the caller's rayon pool if there are many. For a level it
    /// is the quickest way, as it needs no pairs.
    ///
    /// `hits` gets an answer for each ray, in order. The closest hit is bit for bit that of
    /// [`cast_ray`](collide8_scalar::cast_ray), whose rules it follows.
    ///
    /// ```
    /// # use {collide8_batch::{RayGoal, Shape}, collide8_geometry::{HeightField, Pose, Ray}};
    /// let ramp = Shape::from(HeightField::new([[0.0, 2.0], [0.0, 2.0]], [4.0, 4.0])?);
    /// let (rain, mut hits) = ([2.0, 9.0].map(|x| Ray::new([x, 3.0, 1.0], [0.0, -4.0, 0.0])), vec![]);
    /// ramp.cast_rays(&Pose::IDENTITY, &rain, RayGoal::Closest, &mut hits);
    /// assert_eq!((hits[0].unwrap().unwrap().fraction(), hits[1]), (0.5, Ok(None)));
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    pub fn cast_rays(
        &self,
        pose: &Pose<D>,
        rays: &[Ray<D>],
        goal: RayGoal,
        hits: &mut Answers<Option<Hit<D>>>,
    ) {
        InstructionSet::best().run(CastRays {
            target: &Posed(self, pose),
            rays,
            goal,
            answers: hits,
        });
    }
}

struct Posed<'a, const D: usize>(&'a Shape<D>, &'a Pose<D>);

impl<const D: usize> RayTarget<D> for Posed<'_, D>
where
    Dim<D>: Dimension<D>,
{
    type Answer = Answer<Option<Hit<D>>>;
    const MISS: Self::Answer = Ok(None);

    #[inline(always)]
    fn cast<L: Lanes>(&self, ray: &Ray<D>, goal: RayGoal) -> Self::Answer {
        match self.0.prepared() {
            Some(large) => ray_at_large::<L, D>(large, self.1, ray, goal),
            None => collide8_scalar::cast_ray(self.0, self.1, ray),
        }
    }
}
