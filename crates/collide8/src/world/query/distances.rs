//! What is nearest to a point or a shape.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_batch::internal::trees::{Candidate, Target};
use collide8_batch::internal::{dispatch, short_lists};
use collide8_batch::{Shape, precompiled};
use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::results::{as_gap, require};
use collide8_geometry::{Distance, Pose, QueryError};
use collide8_scalar::{Dim, Dimension};

use super::found::{QueryItem, WorldDistance, list_items, with_list};
use super::hit::Visits;
use super::pairs::Bodies;
use super::question::{Ended, Failure, Pace, Question, Run, keep_if, test_in_fews};
use super::scope::Query;
use crate::world::error::WorldError;
use crate::world::state::{Slots, rounded_outward};

type Least<const D: usize> = Result<Option<WorldDistance<D>>, WorldError>;

impl<const D: usize> Query<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The point of any collider that is closest to `point`, if it is within `range`, which may be
    /// infinite. A point that is in a collider is its own closest. Of equally close colliders it is that
    /// of the lowest index.
    ///
    /// ```
    /// # use collide8::{Collider, Cuboid, d2};
    /// let mut world = d2::World::new();
    /// world.insert(Collider::new(Cuboid::new([9.0, 1.0])).fixed())?;
    /// let ground = world.query().closest_point([2.0, 4.0], 5.0)?.unwrap();
    /// assert_eq!((ground.distance(), ground.point()), (3.0, [2.0, 1.0]));
    /// assert!(world.query().closest_point([2.0, 4.0], 2.5)?.is_none());
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn closest_point(
        &self,
        point: impl Into<[f32; D]>,
        range: f32,
    ) -> Result<Option<WorldDistance<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      point: [f32; D],
                      range: f32|
         -> Result<Option<WorldDistance<D>>, WorldError> {
            let (ball, point) = (dispatch::ball(0.0), [point]);
            let bodies = Bodies::Points(&ball, &point);
            query.least(Distances { bodies, range, wanted: Wanted::Least })
        })(self, point.into(), range)
    }

    /// Replaces `answers` with what [`closest_point`](Self::closest_point) gives for each point.
    pub fn closest_points(
        &self,
        points: &[[f32; D]],
        range: f32,
        answers: &mut Vec<Result<Option<WorldDistance<D>>, WorldError>>,
    ) {
        precompiled!(|query: &Query<'_, D>,
                      points: &[[f32; D]],
                      range: f32,
                      answers: &mut Vec<Least<D>>| {
            let ball = dispatch::ball(0.0);
            let bodies = Bodies::Points(&ball, points);
            query.least_of_each(Distances { bodies, range, wanted: Wanted::Least }, answers);
        })(self, points, range, answers);
    }

    /// The least [signed distance](crate::scalar::signed_distance) of any collider from a shape, unless
    /// that is over `cutoff`: the narrowest gap, or else the deepest overlap. It always has a normal.
    pub fn signed_distance(
        &self,
        shape: impl Into<Shape<D>>,
        pose: &Pose<D>,
        cutoff: f32,
    ) -> Result<Option<WorldDistance<D>>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      cutoff: f32|
         -> Result<Option<WorldDistance<D>>, WorldError> {
            let bodies = Bodies::one(shape, pose);
            query.least(Distances { bodies, range: cutoff, wanted: Wanted::Signed })
        })(self, &shape.into(), pose, cutoff)
    }

    /// Replaces `answers` with what [`signed_distance`](Self::signed_distance) gives for each shape.
    pub fn signed_distances(
        &self,
        shapes: &[Shape<D>],
        poses: &[Pose<D>],
        cutoff: f32,
        answers: &mut Vec<Result<Option<WorldDistance<D>>, WorldError>>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shapes: &[Shape<D>],
                      poses: &[Pose<D>],
                      cutoff: f32,
                      answers: &mut Vec<Least<D>>|
         -> Result<(), WorldError> {
            let bodies = Bodies::shapes(shapes, poses).inspect_err(|_| answers.clear())?;
            let question = Distances { bodies, range: cutoff, wanted: Wanted::Signed };
            query.least_of_each(question, answers);
            Ok(())
        })(self, shapes, poses, cutoff, answers)
    }

    /// Replaces `found` with the `count` colliders that are nearest to a point, or all within `range` if
    /// those are fewer. They are in the order of their distances, and then of their indices.
    pub fn nearest_to_point(
        &self,
        point: impl Into<[f32; D]>,
        count: usize,
        range: f32,
        found: &mut Vec<WorldDistance<D>>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      point: [f32; D],
                      count: usize,
                      range: f32,
                      found: &mut Vec<WorldDistance<D>>|
         -> Result<Visits, WorldError> {
            let (ball, point) = (dispatch::ball(0.0), [point]);
            let bodies = Bodies::Points(&ball, &point);
            query.nearest(Distances { bodies, range, wanted: Wanted::Nearest(count) }, found)
        })(self, point.into(), count, range, found)
    }

    /// The same for a shape.
    pub fn nearest_to_shape(
        &self,
        shape: impl Into<Shape<D>>,
        pose: &Pose<D>,
        count: usize,
        range: f32,
        found: &mut Vec<WorldDistance<D>>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      count: usize,
                      range: f32,
                      found: &mut Vec<WorldDistance<D>>|
         -> Result<Visits, WorldError> {
            let bodies = Bodies::one(shape, pose);
            query.nearest(Distances { bodies, range, wanted: Wanted::Nearest(count) }, found)
        })(self, &shape.into(), pose, count, range, found)
    }

    /// Replaces `found` with what [`nearest_to_point`](Self::nearest_to_point) finds for each point in
    /// turn. The first query that fails leaves it empty.
    pub fn nearest_to_points(
        &self,
        points: &[[f32; D]],
        count: usize,
        range: f32,
        found: &mut Vec<QueryItem<WorldDistance<D>>>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      points: &[[f32; D]],
                      count: usize,
                      range: f32,
                      found: &mut Vec<QueryItem<WorldDistance<D>>>|
         -> Result<(), WorldError> {
            let ball = dispatch::ball(0.0);
            let bodies = Bodies::Points(&ball, points);
            let question = Distances { bodies, range, wanted: Wanted::Nearest(count) };
            query.nearest_to_each(question, found)
        })(self, points, count, range, found)
    }

    /// The same for [`nearest_to_shape`](Self::nearest_to_shape).
    pub fn nearest_to_shapes(
        &self,
        shapes: &[Shape<D>],
        poses: &[Pose<D>],
        count: usize,
        range: f32,
        found: &mut Vec<QueryItem<WorldDistance<D>>>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shapes: &[Shape<D>],
                      poses: &[Pose<D>],
                      count: usize,
                      range: f32,
                      found: &mut Vec<QueryItem<WorldDistance<D>>>|
         -> Result<(), WorldError> {
            let bodies = Bodies::shapes(shapes, poses).inspect_err(|_| found.clear())?;
            let question = Distances { bodies, range, wanted: Wanted::Nearest(count) };
            query.nearest_to_each(question, found)
        })(self, shapes, poses, count, range, found)
    }

    fn least(&self, question: Distances<'_, D>) -> Least<D> {
        Ok(self.ask(&question, 0, &mut Found::default())?.0)
    }

    fn least_of_each(&self, question: Distances<'_, D>, answers: &mut Vec<Least<D>>) {
        self.ask_each((&question, question.bodies.len()), answers, |(least, _)| least);
    }

    fn nearest(
        &self,
        question: Distances<'_, D>,
        found: &mut Vec<WorldDistance<D>>,
    ) -> Result<Visits, WorldError> {
        let ask = |state: &mut _| self.ask(&question, 0, state);
        Ok(with_list(found, |state: &mut Found<D>| &mut state.nearest, ask)?.1)
    }

    fn nearest_to_each(
        &self,
        question: Distances<'_, D>,
        found: &mut Vec<QueryItem<WorldDistance<D>>>,
    ) -> Result<(), WorldError> {
        let all = (&question, question.bodies.len());
        self.list_each(all, found, |at, own, found| list_items(at, &own.nearest, found))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Least,
    /// The least, with overlaps measured too.
    Signed,
    Nearest(usize),
}

struct Distances<'a, const D: usize> {
    bodies: Bodies<'a, D>,
    range: f32,
    wanted: Wanted,
}

/// What one query has found. Only what is wanted is filled in.
#[derive(Default)]
struct Found<const D: usize> {
    least: Option<WorldDistance<D>>,
    nearest: Vec<WorldDistance<D>>,
    failure: Failure,
}

fn rank<const D: usize>(found: &WorldDistance<D>) -> (f32, u32) {
    (found.distance, found.collider.handle.index)
}

/// Leaves the first `count` in order. None is negative, so their bits are in their order.
fn keep_nearest<const D: usize>(found: &mut Vec<WorldDistance<D>>, count: usize) {
    found.sort_unstable_by_key(|it| (it.distance.abs().to_bits(), it.collider.handle.index));
    found.truncate(count);
}

impl<const D: usize> Distances<'_, D> {
    #[inline(always)]
    fn take(
        &self,
        run: &mut Run<'_, D, Found<D>>,
        candidate: &Candidate,
        answer: Result<Option<Distance<D>>, QueryError>,
    ) {
        let (slots, (seeker, found)) = (&run.query.world.state.slots, run.own(candidate));
        let gap = match answer {
            Ok(None) => return,
            Ok(Some(gap)) => gap,
            Err(cause) => return found.failure.note(candidate, cause),
        };
        // The gap of the bounds is a true lower bound, which rounding may have taken this one below.
        let distance = if candidate.measure > 0.0 {
            gap.distance().greater(candidate.measure)
        } else {
            gap.distance()
        };
        if distance > seeker.limit() {
            return;
        }
        let new = WorldDistance { collider: slots.identity(candidate.number), distance, gap };
        if let Wanted::Nearest(count) = self.wanted {
            found.nearest.push(new);
            // A long list is sorted only now and then.
            if found.nearest.len() >= count.saturating_add(count / 8) {
                keep_nearest(&mut found.nearest, count);
                seeker.lower_limit(found.nearest.last().map_or(-1.0, |last| last.distance));
            }
        } else if found.least.as_ref().is_none_or(|least| rank(&new) < rank(least)) {
            found.least = Some(new);
            seeker.lower_limit(distance.greater(0.0));
        }
    }

    #[inline(never)]
    fn test_gaps<const N: usize>(&self, run: &mut Run<'_, D, Found<D>>, candidates: &[Candidate]) {
        let (world, mut answers) = (run.query.world, ArrayVec::<_, N>::new());
        answers.extend(candidates.iter().map(|_| Ok(None)));
        self.bodies.with_pairs::<N>((run.query, run.first), candidates, |pairs| {
            short_lists::distances(world.instruction_set, pairs, self.range, &mut answers);
        });
        candidates
            .iter()
            .zip(&answers)
            .for_each(|(candidate, gap)| self.take(run, candidate, *gap));
    }

    #[inline(never)]
    fn test_signed<const N: usize>(
        &self,
        run: &mut Run<'_, D, Found<D>>,
        candidates: &[Candidate],
    ) {
        let (world, mut answers) = (run.query.world, ArrayVec::<_, N>::new());
        answers.extend(candidates.iter().map(|_| Ok(None)));
        self.bodies.with_pairs::<N>((run.query, run.first), candidates, |pairs| {
            short_lists::signed_distances(world.instruction_set, pairs, self.range, &mut answers);
        });
        for (candidate, signed) in candidates.iter().zip(&answers) {
            self.take(run, candidate, signed.map(|signed| signed.map(as_gap)));
        }
    }

    /// Tests a candidate if it is a mesh and its query a ball, and says whether that settles it.
    fn test_ball(&self, run: &mut Run<'_, D, Found<D>>, candidate: &Candidate) -> bool {
        let (world, limit, mut gap) = (run.query.world, run.own(candidate).0.limit(), None);
        self.bodies.with_pairs::<1>((run.query, run.first), &[*candidate], |pairs| {
            gap = short_lists::distance_to_ball(world.instruction_set, pairs[0], limit);
        });
        let needs_depth =
            |gap: &Distance<D>| self.wanted == Wanted::Signed && gap.normal().is_none();
        let known = gap.filter(|gap| !gap.as_ref().is_some_and(needs_depth));
        known.map(|gap| self.take(run, candidate, Ok(gap))).is_some()
    }
}

impl<const D: usize> Question<D> for Distances<'_, D> {
    type State = Found<D>;
    type Output = (Option<WorldDistance<D>>, Visits);

    #[inline]
    fn start(
        &self,
        _: &Query<'_, D>,
        position: usize,
        found: &mut Found<D>,
    ) -> Result<Target<D>, WorldError> {
        found.nearest.clear();
        (found.least, found.failure) = (None, Failure::default());
        require(self.range >= 0.0, QueryError::InvalidCutoff).map_err(WorldError::InvalidQuery)?;
        let limit = if self.wanted == Wanted::Nearest(0) { -1.0 } else { self.range };
        Ok(Target::Near(rounded_outward(&self.bodies.bounds(position)?), limit))
    }

    fn pace(&self) -> Pace {
        if matches!(self.wanted, Wanted::Nearest(2..)) { Pace::Gathered } else { Pace::Ordered }
    }

    #[inline(never)]
    fn raise_bounds<const N: usize>(
        &self,
        run: &Run<'_, D, Found<D>>,
        candidates: &mut [Candidate],
    ) {
        let (world, mut bounds) = (run.query.world, [0.0; N]);
        self.bodies.with_pairs::<N>((run.query, run.first), candidates, |pairs| {
            short_lists::lower_bounds(world.instruction_set, pairs, None, bounds.as_chunks_mut().0);
        });
        candidates
            .iter_mut()
            .zip(bounds)
            .for_each(|(it, bound)| it.bound = bound.greater(it.bound));
    }

    #[inline]
    fn is_composite(&self, _: &Slots<D>, position: usize, _: u32) -> bool {
        self.bodies.is_composite(position)
    }

    fn test<const N: usize>(&self, run: &mut Run<'_, D, Found<D>>, candidates: &mut [Candidate]) {
        match run.still_wanted(candidates) {
            [] => {}
            candidates if self.wanted == Wanted::Signed => self.test_signed::<N>(run, candidates),
            candidates => self.test_gaps::<N>(run, candidates),
        }
    }

    fn test_composite(&self, run: &mut Run<'_, D, Found<D>>, candidates: &mut [Candidate]) {
        let open = keep_if(candidates, |candidate| {
            run.wants(candidate) && !self.test_ball(run, candidate)
        });
        test_in_fews(self, run, open);
    }

    #[inline]
    fn finish(
        &self,
        query: &Query<'_, D>,
        mut ended: Ended,
        found: &mut Found<D>,
    ) -> Result<Self::Output, WorldError> {
        if let Wanted::Nearest(count) = self.wanted {
            keep_nearest(&mut found.nearest, count);
            let last = found.nearest.get(count.wrapping_sub(1));
            ended.limit = last.map_or(ended.limit, |last| last.distance);
        }
        found.failure.check(query, &ended)?;
        let colliders = found.least.iter().chain(&found.nearest).map(|it| it.collider);
        let subject = || self.bodies.subject(ended.position);
        query.record((ended.position, subject), &[], colliders, ended.visits);
        Ok((found.least, ended.visits))
    }
}
