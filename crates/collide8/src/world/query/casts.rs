//! Rays, shape casts, and casts of a box at bounds.

use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use collide8_batch::internal::dispatch::{self, Collider, Welded};
use collide8_batch::internal::jobs::{plain_workers, share};
use collide8_batch::{CastGoal, precompiled};
use collide8_geometry::{Aabb, Moving, Pose, QueryError, Ray};
use collide8_scalar::{Dim, Dimension, aabb};

use super::hit::{Touch, Visits, WorldHit};
use super::scope::{Failure, QUERIES_IN_A_JOB, Query, with_slack};
use super::subject::{ShapeCast, Subject};
use crate::world::error::WorldError;
use crate::world::state::Body;

/// One way to test a collider. It stays apart from the search, so that a program that casts only rays
/// is not built with the code of shape casts.
trait Caster<const D: usize>: Fn(usize, CastGoal) -> Result<Option<Touch<D>>, QueryError> {}

impl<const D: usize, F: Fn(usize, CastGoal) -> Result<Option<Touch<D>>, QueryError>> Caster<D>
    for F
{
}

impl<const D: usize> Query<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The closest hit of a ray. Of equally close ones it is that of the lowest index.
    pub fn cast_ray(&self, ray: &Ray<D>) -> Result<Option<WorldHit<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      ray: &Ray<D>|
         -> Result<Option<WorldHit<D>>, WorldError> {
            query.closest(&Subject::Ray(*ray), &query.ray_caster(ray))
        })(self, ray)
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds, and does not name it, as
    /// that would differ between a world and its snapshot.
    pub fn cast_ray_any(&self, ray: &Ray<D>) -> Result<bool, WorldError> {
        precompiled!(|query: &Query<'_, D>, ray: &Ray<D>| -> Result<bool, WorldError> {
            query.any(&Subject::Ray(*ray), &query.ray_caster(ray))
        })(self, ray)
    }

    /// Replaces `hits` with the first hit of a ray on each collider, the closest first.
    pub fn cast_ray_all(
        &self,
        ray: &Ray<D>,
        hits: &mut Vec<WorldHit<D>>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      ray: &Ray<D>,
                      hits: &mut Vec<WorldHit<D>>|
         -> Result<Visits, WorldError> {
            query.all(&Subject::Ray(*ray), &query.ray_caster(ray), hits)
        })(self, ray, hits)
    }

    /// Replaces `answers` with what [`cast_ray`](Self::cast_ray) gives for each ray.
    pub fn cast_rays(
        &self,
        rays: &[Ray<D>],
        answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>,
    ) {
        precompiled!(
            |query: &Query<'_, D>,
             rays: &[Ray<D>],
             answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>| {
                query.each(rays, answers, Query::cast_ray);
            }
        )(self, rays, answers);
    }

    /// Replaces `answers` with what [`cast_ray_any`](Self::cast_ray_any) gives for each ray.
    pub fn cast_rays_any(&self, rays: &[Ray<D>], answers: &mut Vec<Result<bool, WorldError>>) {
        precompiled!(|query: &Query<'_, D>,
                      rays: &[Ray<D>],
                      answers: &mut Vec<Result<bool, WorldError>>| {
            query.each(rays, answers, Query::cast_ray_any);
        })(self, rays, answers);
    }

    /// As [`cast_ray`](Self::cast_ray), for a shape.
    pub fn cast_shape(&self, cast: &ShapeCast<D>) -> Result<Option<WorldHit<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      cast: &ShapeCast<D>|
         -> Result<Option<WorldHit<D>>, WorldError> {
            query.with_shape_caster(cast, |query, subject, test| query.closest(subject, test))
        })(self, cast)
    }

    /// As [`cast_ray_any`](Self::cast_ray_any), for a shape.
    pub fn cast_shape_any(&self, cast: &ShapeCast<D>) -> Result<bool, WorldError> {
        precompiled!(|query: &Query<'_, D>, cast: &ShapeCast<D>| -> Result<bool, WorldError> {
            query.with_shape_caster(cast, |query, subject, test| query.any(subject, test))
        })(self, cast)
    }

    /// As [`cast_ray_all`](Self::cast_ray_all), for a shape.
    pub fn cast_shape_all(
        &self,
        cast: &ShapeCast<D>,
        hits: &mut Vec<WorldHit<D>>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      cast: &ShapeCast<D>,
                      hits: &mut Vec<WorldHit<D>>|
         -> Result<Visits, WorldError> {
            query.with_shape_caster(cast, |query, subject, test| query.all(subject, test, hits))
        })(self, cast, hits)
    }

    /// Replaces `answers` with what [`cast_shape`](Self::cast_shape) gives for each cast.
    pub fn cast_shapes(
        &self,
        casts: &[ShapeCast<D>],
        answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>,
    ) {
        precompiled!(
            |query: &Query<'_, D>,
             casts: &[ShapeCast<D>],
             answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>| {
                query.each(casts, answers, Query::cast_shape);
            }
        )(self, casts, answers);
    }

    /// Replaces `answers` with what [`cast_shape_any`](Self::cast_shape_any) gives for each cast.
    pub fn cast_shapes_any(
        &self,
        casts: &[ShapeCast<D>],
        answers: &mut Vec<Result<bool, WorldError>>,
    ) {
        precompiled!(|query: &Query<'_, D>,
                      casts: &[ShapeCast<D>],
                      answers: &mut Vec<Result<bool, WorldError>>| {
            query.each(casts, answers, Query::cast_shape_any);
        })(self, casts, answers);
    }

    /// Replaces `hits` with where a moving box first touches the *bounds* of each collider, up to
    /// `max_fraction` and the closest first. No shape is tested, so it is a quick first step for a
    /// cast of your own.
    pub fn cast_bounds_all(
        &self,
        moving: &Moving<Aabb<D>, D>,
        max_fraction: f32,
        hits: &mut Vec<WorldHit<D>>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      moving: &Moving<Aabb<D>, D>,
                      max_fraction: f32,
                      hits: &mut Vec<WorldHit<D>>|
         -> Result<Visits, WorldError> {
            let slots = &query.world.state.slots;
            let test = |slot: usize, _| {
                let hit = aabb::cast(&Moving::still(slots.bounds(slot, 0.0)), moving, max_fraction);
                Ok(hit.map(|hit| Touch::on_bounds(hit, slots.bodies[slot].pose.position())))
            };
            query.all(&Subject::BoxCast(*moving, max_fraction), &test, hits)
        })(self, moving, max_fraction, hits)
    }

    fn ray_caster(&self, ray: &Ray<D>) -> impl Caster<D> {
        move |slot: usize, goal| {
            let Body { pose, shape_id } = &self.world.state.slots.bodies[slot];
            let shape = self.world.state.slots.shapes.get(*shape_id);
            Ok(dispatch::cast_ray(self.world.instruction_set, (&shape, pose), ray, goal)?
                .map(Touch::from))
        }
    }

    /// Runs a search for a shape cast. Among welded colliders, how that begins is found once for all.
    fn with_shape_caster<R>(
        &self,
        cast: &ShapeCast<D>,
        search: impl FnOnce(&Self, &Subject<D>, &dyn Caster<D>) -> R,
    ) -> R {
        let (set, slots, level) =
            (self.world.instruction_set, &self.world.state.slots, &Level { query: self, cast });
        let ShapeCast { shape, pose, translation, options } = cast;
        // If the cast is not valid, the test of each collider says why.
        let slide = (!slots.welds.is_empty())
            .then(|| dispatch::slide_on_welded(set, level, *translation, options).ok())
            .flatten();
        let test = |slot: usize, goal| {
            let hit = match slide.as_ref().filter(|_| slots.is_in_level(slot as u32)) {
                Some(slide) => {
                    let member = (slot as u32, slots.welded(slot as u32));
                    dispatch::cast_at_welded(
                        set,
                        (level, slide),
                        member,
                        *translation,
                        options,
                        goal,
                    )
                }
                None => {
                    let Body { pose: place, shape_id } = &slots.bodies[slot];
                    dispatch::cast_shape(
                        set,
                        [(&slots.shapes.get(*shape_id), place), (shape, pose)],
                        *translation,
                        options,
                        goal,
                    )
                }
            };
            Ok(hit?.map(Touch::from))
        };
        let lift = slide.as_ref().map_or(0.0, |slide| 2.0 * slide.lift.length() as f32);
        search(&self.reaching(lift), &Subject::Cast(cast.clone()), &test)
    }
}

/// The welded colliders that a query sees, with the shape that is cast at them.
struct Level<'l, 'w, const D: usize> {
    query: &'l Query<'w, D>,
    cast: &'l ShapeCast<D>,
}

impl<const D: usize> Welded<D> for Level<'_, '_, D> {
    fn body(&self, _: usize) -> Collider<'_, D, Pose<D>> {
        (&self.cast.shape, &self.cast.pose)
    }

    fn for_each_in<'w>(
        &'w self,
        _: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        let (world, slots) = (self.query.world, &self.query.world.state.slots);
        world.index.forest.for_each_welded(
            (world.instruction_set, slots),
            slots.changes.iter(),
            region,
            |slot| {
                if self.query.sees(slot) {
                    visit(slot, slots.welded(slot));
                }
            },
        );
    }
}

impl<const D: usize> Query<'_, D> {
    fn closest(
        &self,
        subject: &Subject<D>,
        test: &dyn Caster<D>,
    ) -> Result<Option<WorldHit<D>>, WorldError> {
        let (mut best, mut has_failed) = (None::<(Touch<D>, u32)>, false);
        let visits = self.search(subject.path()?, |slot| {
            match test(slot as usize, CastGoal::Closest) {
                Ok(Some(touch))
                    if best.is_none_or(|(old, by)| (touch.fraction, slot) < (old.fraction, by)) =>
                {
                    best = Some((touch, slot));
                }
                Ok(_) => {}
                Err(_) => has_failed = true,
            }
            Continue(best.map_or(f32::INFINITY, |(touch, _)| with_slack(touch.fraction)))
        })?;
        if has_failed {
            // Only a failure before the hit counts, as the order of the search decides which others it meets.
            self.collect(subject, test, best.map(|(touch, _)| touch.fraction), &mut |_| {})?;
        }
        let hit = best.map(|(touch, slot)| self.hit(touch, slot, visits));
        self.record(subject, hit.as_slice(), &[], visits);
        Ok(hit)
    }

    fn any(&self, subject: &Subject<D>, test: &dyn Caster<D>) -> Result<bool, WorldError> {
        let (mut found, mut failure) = (None, Failure::default());
        let visits = self.search(subject.path()?, |slot| {
            match test(slot as usize, CastGoal::Any) {
                Ok(touch) => found = touch.map(|touch| (touch, slot)),
                Err(cause) => failure.note(slot, cause),
            }
            if found.is_some() { Break(()) } else { Continue(f32::INFINITY) }
        })?;
        if found.is_none() {
            failure.check(self.world)?;
        }
        self.record(
            subject,
            found.map(|(touch, slot)| self.hit(touch, slot, visits)).as_slice(),
            &[],
            visits,
        );
        Ok(found.is_some())
    }

    fn all(
        &self,
        subject: &Subject<D>,
        test: &dyn Caster<D>,
        hits: &mut Vec<WorldHit<D>>,
    ) -> Result<Visits, WorldError> {
        hits.clear();
        let visits = self
            .collect(subject, test, None, &mut |hit| hits.push(hit))
            .inspect_err(|_| hits.clear())?;
        hits.iter_mut().for_each(|hit| hit.visits = visits);
        hits.sort_unstable_by(|a, b| {
            let by_fraction = a.fraction().partial_cmp(&b.fraction());
            by_fraction.unwrap_or(core::cmp::Ordering::Equal).then(a.collider.cmp(&b.collider))
        });
        self.record(subject, hits, &[], visits);
        Ok(visits)
    }

    /// Tests every collider on the way, up to `limit` if there is one.
    fn collect(
        &self,
        subject: &Subject<D>,
        test: &dyn Caster<D>,
        limit: Option<f32>,
        keep: &mut dyn FnMut(WorldHit<D>),
    ) -> Result<Visits, WorldError> {
        let ((path, max_fraction), mut failure) = (subject.path()?, Failure::default());
        let visits = self.search((path, limit.unwrap_or(max_fraction)), |slot| {
            match test(slot as usize, CastGoal::Closest) {
                Ok(touch) => touch
                    .into_iter()
                    .for_each(|touch| keep(self.hit(touch, slot, Visits::default()))),
                Err(cause) => failure.note(slot, cause),
            }
            Continue(f32::INFINITY)
        })?;
        failure.check(self.world).map(|()| visits)
    }

    fn each<T: Sync, R: Default + Clone + Send>(
        &self,
        inputs: &[T],
        answers: &mut Vec<Result<R, WorldError>>,
        ask: impl Fn(&Self, &T) -> Result<R, WorldError> + Sync,
    ) {
        answers.resize(inputs.len(), Ok(R::default()));
        let jobs = answers.chunks_mut(QUERIES_IN_A_JOB).zip((0..).step_by(QUERIES_IN_A_JOB));
        share(&mut plain_workers(inputs.len(), QUERIES_IN_A_JOB), jobs, |(), (answers, first)| {
            for (answer, position) in answers.iter_mut().zip(first..) {
                *answer = ask(&self.numbered(position), &inputs[position]);
            }
        });
    }

    fn hit(&self, touch: Touch<D>, slot: u32, visits: Visits) -> WorldHit<D> {
        WorldHit { touch, collider: self.world.state.slots.identity(slot), visits }
    }
}
