//! Shape casts, and casts of a box at bounds.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_batch::internal::dispatch::{self, Slide};
use collide8_batch::internal::short_lists;
use collide8_batch::internal::trees::{Candidate, Target};
use collide8_batch::{CastGoal, precompiled};
use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::results::require;
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, Moving, QueryError, ShapeHit, StartPolicy};
use collide8_scalar::{Dim, Dimension, aabb};

use super::found::with_list;
use super::hit::{Touch, Visits, WorldHit};
use super::hits::{Hits, OneHit, Wanted};
use super::level::Level;
use super::pairs::with_pairs;
use super::question::{Ended, Pace, Question, Run, keep_if};
use super::scope::Query;
use super::subject::{ShapeCast, Subject, checked_path};
use crate::world::error::WorldError;
use crate::world::state::{Body, Slots};

impl<const D: usize> Query<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// As [`cast_ray`](Self::cast_ray), for a shape.
    pub fn cast_shape(&self, cast: &ShapeCast<D>) -> Result<Option<WorldHit<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      cast: &ShapeCast<D>|
         -> Result<Option<WorldHit<D>>, WorldError> {
            let found = query.ask(&Casts::one(cast, Wanted::Closest), 0, &mut Default::default());
            Ok(found?.0)
        })(self, cast)
    }

    /// As [`cast_ray_any`](Self::cast_ray_any), for a shape.
    pub fn cast_shape_any(&self, cast: &ShapeCast<D>) -> Result<bool, WorldError> {
        precompiled!(|query: &Query<'_, D>, cast: &ShapeCast<D>| -> Result<bool, WorldError> {
            let found = query.ask(&Casts::one(cast, Wanted::Any), 0, &mut Default::default());
            Ok(found?.0.is_some())
        })(self, cast)
    }

    /// As [`cast_ray_any_hit`](Self::cast_ray_any_hit), for a shape.
    pub fn cast_shape_any_hit(
        &self,
        cast: &ShapeCast<D>,
    ) -> Result<Option<WorldHit<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      cast: &ShapeCast<D>|
         -> Result<Option<WorldHit<D>>, WorldError> {
            let found =
                query.ask(&Casts::one(cast, Wanted::FirstBounds), 0, &mut Default::default());
            Ok(found?.0)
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
            let ask = |state: &mut _| query.ask(&Casts::one(cast, Wanted::All), 0, state);
            Ok(with_list(hits, |state: &mut CastState<D>| &mut state.hits.all, ask)?.1)
        })(self, cast, hits)
    }

    /// Replaces `answers` with what [`cast_shape`](Self::cast_shape) gives for each cast.
    pub fn cast_shapes(
        &self,
        casts: &[ShapeCast<D>],
        answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>,
    ) {
        precompiled!(|query: &Query<'_, D>,
                      casts: &[ShapeCast<D>],
                      answers: &mut Vec<OneHit<D>>| {
            let question = &Casts::new(casts, Wanted::Closest);
            query.ask_each((question, casts.len()), answers, |(hit, _)| hit);
        })(self, casts, answers);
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
            let question = &Casts::new(casts, Wanted::Any);
            query.ask_each((question, casts.len()), answers, |(hit, _)| hit.is_some());
        })(self, casts, answers);
    }

    /// Replaces `answers` with what [`cast_shape_any_hit`](Self::cast_shape_any_hit) gives for each cast.
    pub fn cast_shapes_any_hit(
        &self,
        casts: &[ShapeCast<D>],
        answers: &mut Vec<Result<Option<WorldHit<D>>, WorldError>>,
    ) {
        precompiled!(|query: &Query<'_, D>,
                      casts: &[ShapeCast<D>],
                      answers: &mut Vec<OneHit<D>>| {
            let question = &Casts::new(casts, Wanted::FirstBounds);
            query.ask_each((question, casts.len()), answers, |(hit, _)| hit);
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
            let question = &BoxCast { path: *moving, max_fraction };
            let ask = |state: &mut _| query.ask(question, 0, state);
            Ok(with_list(hits, |state: &mut Hits<D>| &mut state.all, ask)?.1)
        })(self, moving, max_fraction, hits)
    }

    /// Reports the closest hit that a rule allows for each cast, on this thread.
    pub(in crate::world) fn cast_by_rule(
        &self,
        (casts, rule): (&[ShapeCast<D>], &dyn CastRule<D>),
        report: &mut dyn FnMut(usize, OneHit<D>),
    ) {
        let question = &Casts { rule: Some(rule), ..Casts::new(casts, Wanted::Closest) };
        if let [_] = casts {
            return report(0, self.ask(question, 0, &mut Default::default()).map(|(hit, _)| hit));
        }
        self.ask_together(question, 0..casts.len(), |position, found, _| {
            report(position, found.map(|(hit, _)| hit));
        });
    }
}

/// What each of some casts, known by its position, makes of the colliders on its way.
pub trait CastRule<const D: usize>: Sync {
    fn sees(&self, position: usize, slot: u32) -> bool;

    /// The hit that counts in place of the first, which comes no earlier.
    fn revise(
        &self,
        position: usize,
        slot: u32,
        first: ShapeHit<D>,
    ) -> Result<Option<ShapeHit<D>>, QueryError>;
}

struct Casts<'a, const D: usize> {
    casts: &'a [ShapeCast<D>],
    wanted: Wanted,
    rule: Option<&'a dyn CastRule<D>>,
}

#[derive(Default)]
struct CastState<const D: usize> {
    hits: Hits<D>,
    /// How it begins among the welded colliders, which is found once for all of them.
    slide: Option<Slide<D>>,
}

impl<'a, const D: usize> Casts<'a, D> {
    fn new(casts: &'a [ShapeCast<D>], wanted: Wanted) -> Self {
        Self { casts, wanted, rule: None }
    }

    fn one(cast: &'a ShapeCast<D>, wanted: Wanted) -> Self {
        Self::new(core::slice::from_ref(cast), wanted)
    }

    fn goal(&self) -> CastGoal {
        if matches!(self.wanted, Wanted::Any | Wanted::FirstBounds) {
            CastGoal::Any
        } else {
            CastGoal::Closest
        }
    }

    #[inline(always)]
    fn take(
        &self,
        run: &mut Run<'_, D, CastState<D>>,
        candidate: &Candidate,
        answer: &Result<Option<ShapeHit<D>>, QueryError>,
    ) {
        let answer = match (self.rule, answer) {
            (Some(rule), &Ok(Some(hit))) => {
                &rule.revise(run.position(candidate), candidate.number, hit)
            }
            _ => answer,
        };
        let (query, (seeker, state)) = (run.query, run.own(candidate));
        state.hits.take((query, self.wanted), (candidate, seeker), answer);
    }

    /// Lends `work` the welded colliders that one cast can meet.
    fn with_level<R>(
        &self,
        query: &Query<'_, D>,
        position: usize,
        work: impl FnOnce(&Level<'_, D>) -> R,
    ) -> R {
        let cast = &self.casts[position];
        let lend = |query: &Query<'_, D>| Level::with(query, (cast.body(), &cast.pose), work);
        match self.rule {
            Some(rule) => query.narrowed(|slot| rule.sees(position, slot), lend),
            None => lend(query),
        }
    }

    /// Tests a candidate if it is a part of the level, and says whether it is.
    fn test_welded(&self, run: &mut Run<'_, D, CastState<D>>, candidate: &Candidate) -> bool {
        let (query, position, slot) = (run.query, run.position(candidate), candidate.number);
        let cast = &self.casts[position];
        let (set, slots) = (query.world.instruction_set, &query.world.state.slots);
        let Some(slide) = run.own(candidate).1.slide.as_ref().filter(|_| slots.is_in_level(slot))
        else {
            return false;
        };
        let answer = self.with_level(query, position, |level| {
            let (member, by) = ((slot, level.frame.welded(slot)), cast.translation);
            dispatch::cast_at_welded(set, (level, slide), member, by, &cast.options, self.goal())
        });
        self.take(run, candidate, &answer);
        true
    }

    /// Tests candidates whose casts have the same options.
    #[inline(never)]
    fn test_alike<const N: usize>(
        &self,
        run: &mut Run<'_, D, CastState<D>>,
        candidates: &[Candidate],
    ) {
        let (world, cast) =
            (run.query.world, |place: usize| &self.casts[run.position(&candidates[place])]);
        let mut translations = ArrayVec::<_, N>::new();
        let mut answers = ArrayVec::<_, N>::new();
        translations.extend((0..candidates.len()).map(|place| cast(place).translation));
        answers.extend(candidates.iter().map(|_| Ok(None)));
        let body = |place: usize| (cast(place).body(), &cast(place).pose);
        with_pairs::<D, N>(run.query, candidates, body, |pairs| {
            let motion = (&translations[..], cast(0).options, self.goal());
            short_lists::cast_shapes(world.instruction_set, pairs, motion, &mut answers);
        });
        candidates
            .iter()
            .zip(&answers)
            .for_each(|(candidate, answer)| self.take(run, candidate, answer));
    }
}

impl<const D: usize> Question<D> for Casts<'_, D> {
    type State = CastState<D>;
    type Output = (Option<WorldHit<D>>, Visits);

    fn start(
        &self,
        query: &Query<'_, D>,
        position: usize,
        state: &mut CastState<D>,
    ) -> Result<Target<D>, WorldError> {
        let (cast, world) = (&self.casts[position], query.world);
        let mut path = cast.path()?;
        state.slide = None;
        if !world.state.slots.welds.is_empty() {
            // If the cast cannot meet a level, the test of each collider says why.
            state.slide = self.with_level(query, position, |level| {
                dispatch::slide_on_welded(
                    world.instruction_set,
                    level,
                    cast.translation,
                    &cast.options,
                )
                .ok()
            });
            let lift = state.slide.as_ref().map_or(0.0, |slide| 2.0 * slide.lift.length() as f32);
            path = Moving::new(path.shape().grown(lift), cast.translation);
        }
        Ok(state.hits.start(path, cast.options.max_fraction()))
    }

    #[inline]
    fn is_composite(&self, slots: &Slots<D>, position: usize, slot: u32) -> bool {
        let cast = &self.casts[position];
        short_lists::is_composite(cast.body()) || slots.is_in_level(slot)
    }

    fn pace(&self) -> Pace {
        if self.wanted == Wanted::All { Pace::Gathered } else { Pace::Ordered }
    }

    #[inline(never)]
    fn raise_bounds<const N: usize>(
        &self,
        run: &Run<'_, D, CastState<D>>,
        candidates: &mut [Candidate],
    ) {
        let (world, cast) = (run.query.world, |it: &Candidate| &self.casts[run.position(it)]);
        let (mut translations, mut bounds) = ([[0.0; D]; N], [0.0; N]);
        translations.iter_mut().zip(&*candidates).for_each(|(own, it)| *own = cast(it).translation);
        let body = |place: usize| (cast(&candidates[place]).body(), &cast(&candidates[place]).pose);
        with_pairs::<D, N>(run.query, candidates, body, |pairs| {
            let bounds = bounds.as_chunks_mut().0;
            short_lists::lower_bounds(world.instruction_set, pairs, Some(&translations), bounds);
        });
        for (it, bound) in candidates.iter_mut().zip(bounds) {
            // Where hits are ranked by their colliders' bounds, only a sure miss tells anything.
            if self.wanted != Wanted::FirstBounds || bound > cast(it).options.max_fraction() {
                it.bound = bound.greater(it.bound);
            }
        }
    }

    fn may_cull(&self, position: usize) -> bool {
        // A cast that starts in contact may be lifted off its path, and a limit on the entry into bounds
        // is none on the hit.
        let options = &self.casts[position].options;
        self.wanted != Wanted::FirstBounds
            && options.start_policy() == StartPolicy::Report
            && options.encroachment() == 0.0
    }

    fn test<const N: usize>(
        &self,
        run: &mut Run<'_, D, CastState<D>>,
        candidates: &mut [Candidate],
    ) {
        let candidates = keep_if(candidates, |it| {
            let is_seen = self.rule.is_none_or(|rule| rule.sees(run.position(it), it.number));
            is_seen && run.wants(it) && !self.test_welded(run, it)
        });
        // The pairs of one call share their options.
        let first = run.first;
        let options = |it: &Candidate| {
            let options = &self.casts[first + it.seeker as usize].options;
            (
                options.start_policy() as u8,
                options.max_fraction().to_bits(),
                options.encroachment().to_bits(),
            )
        };
        candidates.sort_unstable_by_key(options);
        for alike in candidates.chunk_by(|one, next| options(one) == options(next)) {
            self.test_alike::<N>(run, alike);
        }
    }

    fn finish(
        &self,
        query: &Query<'_, D>,
        ended: Ended,
        state: &mut CastState<D>,
    ) -> Result<Self::Output, WorldError> {
        let (slots, subject) =
            (&query.world.state.slots, || Subject::Cast(self.casts[ended.position].clone()));
        state.hits.finish((query, ended), subject, |touch, slot| {
            let Body { pose, shape_id } = &slots.bodies[slot as usize];
            touch.with_face_of(ShapeView::of(&*slots.shapes.get(*shape_id)), pose)
        })
    }
}

/// A moving box, cast at the bounds of colliders.
struct BoxCast<const D: usize> {
    path: Moving<Aabb<D>, D>,
    max_fraction: f32,
}

impl<const D: usize> Question<D> for BoxCast<D> {
    type State = Hits<D>;
    type Output = (Option<WorldHit<D>>, Visits);

    fn start(
        &self,
        _: &Query<'_, D>,
        _: usize,
        hits: &mut Hits<D>,
    ) -> Result<Target<D>, WorldError> {
        require(self.max_fraction >= 0.0, QueryError::InvalidMaxFraction)
            .map_err(WorldError::InvalidQuery)?;
        Ok(hits.start(checked_path(self.path)?, self.max_fraction))
    }

    fn pace(&self) -> Pace {
        Pace::AsFound
    }

    fn may_cull(&self, _: usize) -> bool {
        false
    }

    fn test<const N: usize>(&self, run: &mut Run<'_, D, Hits<D>>, candidates: &mut [Candidate]) {
        let query = run.query;
        for candidate in &*candidates {
            let (slot, (seeker, hits)) = (candidate.number, run.own(candidate));
            let hit =
                aabb::cast(&Moving::still(query.bounds_of(slot)), &self.path, self.max_fraction);
            let touch = hit.map(|hit| Touch::on_bounds(hit, query.pose_at(slot).position()));
            hits.take((query, Wanted::All), (candidate, seeker), &Ok(touch));
        }
    }

    fn finish(
        &self,
        query: &Query<'_, D>,
        ended: Ended,
        hits: &mut Hits<D>,
    ) -> Result<Self::Output, WorldError> {
        hits.finish(
            (query, ended),
            || Subject::BoxCast(self.path, self.max_fraction),
            |touch, _| touch,
        )
    }
}
