//! Where rays and shapes that move in a straight line first touch.

use collide8_geometry::internal::{self, Vector};
use collide8_geometry::{
    CastOptions, Hit, Pair, PairCache, Pose, Ray, ShapeHit, ShapeRef, StartPolicy,
};
use collide8_scalar::{Dim, Dimension};

use super::linear::{Caster, Stop, cast};
use crate::lanes::Lanes;
use crate::narrow::job::{Answer, Job, Query, Queue};

/// Moves each pair's B by its own translation.
pub struct CastShapes<'a, const D: usize> {
    pub translations: &'a [[f32; D]],
    pub options: CastOptions,
}

/// Moves each pair's B, which is a point at the origin of the ray that it indexes, along that ray.
pub struct CastRays<'a, const D: usize> {
    pub rays: &'a [Ray<D>],
    pub pairs: &'a [Pair],
}

impl<const D: usize> Caster<D> for CastShapes<'_, D> {
    type Hit = ShapeHit<D>;

    #[inline(always)]
    fn motion(&self, index: usize) -> ([f32; D], f32) {
        (self.translations[index], self.options.max_fraction())
    }

    #[inline(always)]
    fn reports_start(&self) -> bool {
        self.options.start_policy() == StartPolicy::Report && self.options.encroachment() == 0.0
    }

    #[inline(always)]
    fn hit(stop: Stop<D>) -> ShapeHit<D> {
        let fraction = (stop.normal != Vector::ZERO).then_some(stop.fraction);
        internal::shape_hit(stop.normal, fraction, stop.origin, stop.offset, 0.0, stop.iterations)
    }
}

impl<const D: usize> Caster<D> for CastRays<'_, D> {
    type Hit = Hit<D>;

    #[inline(always)]
    fn motion(&self, index: usize) -> ([f32; D], f32) {
        let ray = &self.rays[self.pairs[index].b as usize];
        (ray.translation(), ray.max_fraction())
    }

    #[inline(always)]
    fn reports_start(&self) -> bool {
        true
    }

    #[inline(always)]
    fn hit(stop: Stop<D>) -> Hit<D> {
        internal::hit(stop.normal, stop.fraction, stop.origin, stop.offset)
    }
}

impl<const D: usize> Query<D> for CastShapes<'_, D>
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Output = Option<ShapeHit<D>>;
    const BLANK: Answer<Self::Output> = Ok(None);

    fn suits_lanes(&self) -> bool {
        self.options.validate().is_ok()
    }

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<Self::Output>],
    ) {
        cast(self, job, queue, answers);
    }

    fn alone(
        &self,
        index: usize,
        a: (ShapeRef<'_, D>, &Pose<D>),
        b: (ShapeRef<'_, D>, &Pose<D>),
        _: &mut PairCache<D>,
    ) -> Answer<Self::Output> {
        collide8_scalar::cast_shape(a.0, a.1, b.0, b.1, self.translations[index], &self.options)
    }
}

impl<const D: usize> Query<D> for CastRays<'_, D>
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Output = Option<Hit<D>>;
    const BLANK: Answer<Self::Output> = Ok(None);

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<Self::Output>],
    ) {
        cast(self, job, queue, answers);
    }

    fn alone(
        &self,
        index: usize,
        a: (ShapeRef<'_, D>, &Pose<D>),
        _: (ShapeRef<'_, D>, &Pose<D>),
        _: &mut PairCache<D>,
    ) -> Answer<Self::Output> {
        collide8_scalar::cast_ray(a.0, a.1, &self.rays[self.pairs[index].b as usize])
    }
}
