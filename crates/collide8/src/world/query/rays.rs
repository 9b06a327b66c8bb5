//! Rays.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_batch::internal::buffer::{set_bits, with_scratch};
use collide8_batch::internal::short_lists::{self, RayPair};
use collide8_batch::internal::trees::{Candidate, Target};
use collide8_batch::{Answers, CastGoal, precompiled};
use collide8_geometry::{Aabb, Hit, Moving, QueryError, Ray};
use collide8_scalar::{Dim, Dimension};

use super::found::with_list;
use super::hit::{Visits, WorldHit};
use super::hits::{Hits, OneHit, Wanted};
use super::pairs::Balls;
use super::question::{Ended, Pace, Question, Run};
use super::scope::Query;
use super::subject::Subject;
use crate::world::error::WorldError;

/// Fewer pairs than this are not worth a cull.
const FEWEST_CULLED: usize = 4;

impl<const D: usize> Query<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The closest hit of a ray. Of equally close ones it is that of the lowest index.
    pub fn cast_ray(&self, ray: &Ray<D>) -> Result<Option<WorldHit<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      ray: &Ray<D>|
         -> Result<Option<WorldHit<D>>, WorldError> {
            let found = query.ask(&Rays::one(ray, Wanted::Closest), 0, &mut Default::default());
            Ok(found?.0)
        })(self, ray)
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds.
    pub fn cast_ray_any(&self, ray: &Ray<D>) -> Result<bool, WorldError> {
        precompiled!(|query: &Query<'_, D>, ray: &Ray<D>| -> Result<bool, WorldError> {
            let found = query.ask(&Rays::one(ray, Wanted::Any), 0, &mut Default::default());
            Ok(found?.0.is_some())
        })(self, ray)
    }

    /// A hit of a ray, if it has any: that on the collider whose bounds it enters first, of those that it
    /// hits. It is found sooner than the closest, and is the same in a snapshot.
    pub fn cast_ray_any_hit(&self, ray: &Ray<D>) -> Result<Option<WorldHit<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      ray: &Ray<D>|
         -> Result<Option<WorldHit<D>>, WorldError> {
            let found = query.ask(&Rays::one(ray, Wanted::FirstBounds), 0, &mut Default::default());
            Ok(found?.0)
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
            let ask = |state: &mut _| query.ask(&Rays::one(ray, Wanted::All), 0, state);
            Ok(with_list(hits, |state: &mut Hits<D>| &mut state.all, ask)?.1)
        })(self, ray, hits)
    }

    /// Replaces `answers` with what [`cast_ray`](Self::cast_ray) gives for each ray.
    pub fn cast_rays(
        &self,
        rays: &[Ray<D>],
        answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>,
    ) {
        precompiled!(|query: &Query<'_, D>, rays: &[Ray<D>], answers: &mut Vec<OneHit<D>>| {
            let question = &Rays { rays, wanted: Wanted::Closest };
            query.ask_each((question, rays.len()), answers, |(hit, _)| hit);
        })(self, rays, answers);
    }

    /// Replaces `answers` with what [`cast_ray_any`](Self::cast_ray_any) gives for each ray.
    pub fn cast_rays_any(&self, rays: &[Ray<D>], answers: &mut Vec<Result<bool, WorldError>>) {
        precompiled!(|query: &Query<'_, D>,
                      rays: &[Ray<D>],
                      answers: &mut Vec<Result<bool, WorldError>>| {
            let question = &Rays { rays, wanted: Wanted::Any };
            query.ask_each((question, rays.len()), answers, |(hit, _)| hit.is_some());
        })(self, rays, answers);
    }

    /// Replaces `answers` with what [`cast_ray_any_hit`](Self::cast_ray_any_hit) gives for each ray.
    pub fn cast_rays_any_hit(
        &self,
        rays: &[Ray<D>],
        answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>,
    ) {
        precompiled!(|query: &Query<'_, D>, rays: &[Ray<D>], answers: &mut Vec<OneHit<D>>| {
            let question = &Rays { rays, wanted: Wanted::FirstBounds };
            query.ask_each((question, rays.len()), answers, |(hit, _)| hit);
        })(self, rays, answers);
    }
}

struct Rays<'a, const D: usize> {
    rays: &'a [Ray<D>],
    wanted: Wanted,
}

/// The rays at one composite collider, with their answers.
#[derive(Default)]
struct Scratch<const D: usize> {
    rays: Vec<Ray<D>>,
    hits: Answers<Option<Hit<D>>>,
}

impl<'a, const D: usize> Rays<'a, D> {
    fn one(ray: &'a Ray<D>, wanted: Wanted) -> Self {
        Self { rays: core::slice::from_ref(ray), wanted }
    }

    #[inline(always)]
    fn take(
        &self,
        run: &mut Run<'_, D, Hits<D>>,
        candidate: &Candidate,
        answer: &Result<Option<Hit<D>>, QueryError>,
    ) {
        let (query, (seeker, hits)) = (run.query, run.own(candidate));
        hits.take((query, self.wanted), (candidate, seeker), answer);
    }

    /// Casts the rays of candidates that share a composite collider. The lists are scratch.
    fn test_collider(
        &self,
        run: &mut Run<'_, D, Hits<D>>,
        candidates: &[Candidate],
        (rays, hits): (&mut [Ray<D>], &mut [Result<Option<Hit<D>>, QueryError>]),
    ) {
        let world = run.query.world;
        let body = &world.state.slots.bodies[candidates[0].number as usize];
        let shape = world.state.slots.shapes.shared(body.shape_id);
        // A hit on a surface is the same wherever its ray ends. That on a child may differ in its last bits.
        let is_shortened = self.wanted == Wanted::Closest && shape.as_compound().is_none();
        for (ray, candidate) in rays.iter_mut().zip(candidates) {
            let own = &self.rays[run.position(candidate)];
            let end = if is_shortened { run.own(candidate).0.limit() } else { own.max_fraction() };
            *ray = Ray::new(own.origin(), own.translation()).with_max_fraction(end);
        }
        let goal = if self.wanted == Wanted::Any { CastGoal::Any } else { CastGoal::Closest };
        short_lists::rays_at_composite(
            world.instruction_set,
            (shape, &run.query.pose_at(candidates[0].number)),
            rays,
            goal,
            hits,
        );
        candidates.iter().zip(hits).for_each(|(candidate, hit)| self.take(run, candidate, hit));
    }
}

impl<const D: usize> Question<D> for Rays<'_, D> {
    type State = Hits<D>;
    type Output = (Option<WorldHit<D>>, Visits);

    #[inline(always)]
    fn start(
        &self,
        _: &Query<'_, D>,
        position: usize,
        hits: &mut Hits<D>,
    ) -> Result<Target<D>, WorldError> {
        let ray = &self.rays[position];
        ray.is_valid().then_some(()).ok_or(WorldError::InvalidQuery(QueryError::InvalidRay))?;
        let start = Aabb::new(ray.origin(), ray.origin());
        Ok(hits.start(Moving::new(start, ray.translation()), ray.max_fraction()))
    }

    fn pace(&self) -> Pace {
        Pace::AsFound
    }

    #[inline(never)]
    fn test<const N: usize>(&self, run: &mut Run<'_, D, Hits<D>>, candidates: &mut [Candidate]) {
        let set = run.query.world.instruction_set;
        let mut balls = Balls::<D, N>::new();
        let mut poses = ArrayVec::<_, N>::new();
        let mut pairs = ArrayVec::<_, N>::new();
        let colliders = balls.colliders(&run.query.world.state.slots, candidates).zip(&*candidates);
        for ((shape, pose), it) in colliders {
            pairs.push(RayPair { shape, pose, ray: &self.rays[run.position(it)] });
        }
        for (pair, pose) in pairs.iter_mut().zip(run.query.own_poses(candidates, &mut poses)) {
            pair.pose = pose;
        }
        let kept = match pairs.len() {
            len @ ..FEWEST_CULLED => (1 << len) - 1,
            _ => short_lists::cull_rays(set, &pairs),
        };
        for first in [0, 64] {
            for place in set_bits((kept >> first) as u64).map(|bit| first + bit) {
                if run.wants(&candidates[place]) {
                    self.take(
                        run,
                        &candidates[place],
                        &short_lists::ray_at_convex(set, pairs[place]),
                    );
                }
            }
        }
    }

    fn test_composite(&self, run: &mut Run<'_, D, Hits<D>>, candidates: &mut [Candidate]) {
        let blank = Ray::new([0.0; D], [0.0; D]);
        for own in candidates.chunk_by(|one, next| one.number == next.number) {
            match own {
                [one] if run.wants(one) => {
                    self.test_collider(run, own, (&mut [blank], &mut [Ok(None)]))
                }
                [_] => {}
                _ => with_scratch(|Scratch { rays, hits }: &mut Scratch<D>| {
                    rays.resize(own.len(), blank);
                    hits.resize(own.len(), Ok(None));
                    self.test_collider(run, own, (rays, hits));
                }),
            }
        }
    }

    #[inline(always)]
    fn finish(
        &self,
        query: &Query<'_, D>,
        ended: Ended,
        hits: &mut Hits<D>,
    ) -> Result<Self::Output, WorldError> {
        hits.finish((query, ended), || Subject::Ray(self.rays[ended.position]), |touch, _| touch)
    }
}
