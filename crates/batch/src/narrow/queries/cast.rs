//! Where rays and shapes that move in a straight line first touch.

use core::array::from_fn;

use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;
use collide8_geometry::{CastOptions, Hit, Pair, PairCache, Pose, Ray, ShapeHit, StartPolicy};
use collide8_scalar::internal::{find_ray_hit, find_shape_hit};
use collide8_scalar::{Dim, Dimension};

use super::shape_cast::{Caster, Touch, Touches, cast};
use crate::bvh::CastGoal;
use crate::lanes::{LANES, Lanes, set_bits};
use crate::narrow::job::{Job, Queue};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};

/// Moves each pair's B by its own translation.
pub struct CastShapes<'a, const D: usize> {
    pub translations: &'a [[f32; D]],
    pub options: CastOptions,
    pub goal: CastGoal,
}

/// Moves each pair's B, which is a point at the origin of the ray that it indexes, along that ray.
pub struct CastRays<'a, const D: usize> {
    pub rays: &'a [Ray<D>],
    pub pairs: &'a [Pair],
    pub goal: CastGoal,
}

/// A query with the place for its answers.
struct Casting<'q, Q, T> {
    query: &'q Q,
    answers: &'q mut [Answer<Option<T>>],
}

#[inline(always)]
fn motion_row<const D: usize>(translation: [f32; D], max_fraction: f32) -> [f32; 4] {
    [translation[0], translation[1], translation[D - 1], max_fraction]
}

impl<const D: usize> Caster<D> for Casting<'_, CastShapes<'_, D>, ShapeHit<D>> {
    fn motions(&self, positions: &[u32; LANES]) -> [[f32; 4]; LANES] {
        let CastShapes { translations, options, .. } = self.query;
        from_fn(|lane| motion_row(translations[positions[lane] as usize], options.max_fraction()))
    }

    fn reports_start(&self) -> bool {
        let options = &self.query.options;
        options.start_policy() == StartPolicy::Report && options.encroachment() == 0.0
    }

    fn write(&mut self, touches: &Touches<D>, lanes: u8) {
        for lane in set_bits(lanes) {
            let Touch { position, normal, fraction, origin, offset, iterations } =
                touches.get(lane);
            let fraction = (normal != Vector::ZERO).then_some(fraction);
            let hit = results::shape_hit(normal, fraction, origin, offset, 0.0, iterations);
            self.answers[position] = Ok(Some(hit));
        }
    }
}

impl<const D: usize> Caster<D> for Casting<'_, CastRays<'_, D>, Hit<D>> {
    fn motions(&self, positions: &[u32; LANES]) -> [[f32; 4]; LANES] {
        from_fn(|lane| {
            let ray = &self.query.rays[self.query.pairs[positions[lane] as usize].b as usize];
            motion_row(ray.translation(), ray.max_fraction())
        })
    }

    fn reports_start(&self) -> bool {
        true
    }

    fn write(&mut self, touches: &Touches<D>, lanes: u8) {
        for lane in set_bits(lanes) {
            let Touch { position, normal, fraction, origin, offset, .. } = touches.get(lane);
            self.answers[position] = Ok(Some(results::hit(normal, fraction, origin, offset)));
        }
    }
}

impl<const D: usize> Query<D> for CastShapes<'_, D>
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = Answer<Option<ShapeHit<D>>>;
    const BLANK: Self::Answer = Ok(None);
    const LEAVES_BLANKS: bool = true;
    const KEEPS_NOTES: bool = true;

    fn suits_lanes(&self) -> bool {
        self.options.validate().is_ok()
    }

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Self::Answer],
    ) {
        cast(&mut Casting { query: self, answers }, job, queue);
    }

    fn in_scalar(
        &self,
        position: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        _: &mut PairCache<D>,
    ) -> Self::Answer {
        find_shape_hit(a.0.into(), a.1, b.0.into(), b.1, self.translations[position], &self.options)
    }
}

impl<const D: usize> Query<D> for CastRays<'_, D>
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = Answer<Option<Hit<D>>>;
    const BLANK: Self::Answer = Ok(None);
    const LEAVES_BLANKS: bool = true;
    const KEEPS_NOTES: bool = true;

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Self::Answer],
    ) {
        if !job.route().is_curved() {
            cast(&mut Casting { query: self, answers }, job, queue);
        }
    }

    fn in_scalar(
        &self,
        position: usize,
        [a, _]: Placed<'_, D, Pose<D>>,
        _: &mut PairCache<D>,
    ) -> Self::Answer {
        find_ray_hit(a.0.into(), a.1, &self.rays[self.pairs[position].b as usize])
    }
}
