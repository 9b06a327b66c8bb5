//! What overlaps a point, a box or a shape.

use alloc::vec::Vec;
use core::cell::RefCell;

use arrayvec::ArrayVec;
use collide8_batch::internal::dispatch::Placed;
use collide8_batch::internal::short_lists;
use collide8_batch::internal::trees::{Candidate, Target};
use collide8_batch::{Shape, precompiled};
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, MAX_LENGTH, Part, Pose, QueryError};
use collide8_scalar::{Dim, Dimension};

use super::boxes::{enclose, reaches_into};
use super::found::{QueryItem, WorldPart, list_items, with_list};
use super::hit::{QueryOverlap, Visits};
use super::pairs::{Bodies, with_pairs};
use super::question::{Ended, Failure, Pace, Question, Run, keep_if, test_in_fews};
use super::scope::Query;
use super::subject::Subject;
use crate::world::error::WorldError;
use crate::world::handle::Identity;
use crate::world::state::Slots;

impl<const D: usize> Query<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Replaces `found` with the colliders that a point is in or on, in the order of their indices.
    pub fn overlap_point(
        &self,
        point: impl Into<[f32; D]>,
        found: &mut Vec<Identity>,
    ) -> Result<Visits, WorldError> {
        let point = point.into();
        self.overlap_box(&Aabb::new(point, point), found)
    }

    /// The same for the colliders whose shapes share a point with a box, which may be infinite.
    pub fn overlap_box(
        &self,
        aabb: &Aabb<D>,
        found: &mut Vec<Identity>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      aabb: &Aabb<D>,
                      found: &mut Vec<Identity>|
         -> Result<Visits, WorldError> {
            query.overlap_one(Regions::Boxes(&[*aabb]), found)
        })(self, aabb, found)
    }

    /// The same for the colliders that share a point with a shape. A hull or a large shape takes time
    /// to prepare, so make its [`Shape`] once and pass a reference.
    pub fn overlap_shape(
        &self,
        shape: impl Into<Shape<D>>,
        pose: &Pose<D>,
        found: &mut Vec<Identity>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      found: &mut Vec<Identity>|
         -> Result<Visits, WorldError> {
            query.overlap_one(Regions::Bodies(Bodies::one(shape, pose)), found)
        })(self, &shape.into(), pose, found)
    }

    /// Whether a shape overlaps any collider. It stops at the first that it finds.
    pub fn overlap_shape_any(
        &self,
        shape: impl Into<Shape<D>>,
        pose: &Pose<D>,
    ) -> Result<bool, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>|
         -> Result<bool, WorldError> {
            let question = &Overlaps::of(Bodies::one(shape, pose), Wanted::Any);
            Ok(query.ask(question, 0, &mut Found::default())?.0)
        })(self, &shape.into(), pose)
    }

    /// Replaces `found` with each triangle, segment, child and cell that a shape overlaps, and each convex
    /// collider, in the order of their colliders and then of their numbers.
    pub fn overlap_parts(
        &self,
        shape: impl Into<Shape<D>>,
        pose: &Pose<D>,
        found: &mut Vec<WorldPart>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      found: &mut Vec<WorldPart>|
         -> Result<Visits, WorldError> {
            let question = &Overlaps::of(Bodies::one(shape, pose), Wanted::Parts);
            let ask = |state: &mut _| query.ask(question, 0, state);
            Ok(with_list(found, |state: &mut Found| &mut state.parts, ask)?.1)
        })(self, &shape.into(), pose, found)
    }

    /// Replaces `found` with what [`overlap_point`](Self::overlap_point) finds for each point in turn,
    /// each with that point's position in the list. The first query that fails leaves it empty.
    pub fn overlap_points(
        &self,
        points: &[[f32; D]],
        found: &mut Vec<QueryOverlap>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      points: &[[f32; D]],
                      found: &mut Vec<QueryOverlap>|
         -> Result<(), WorldError> {
            query.overlap_each(Regions::Points(points), points.len(), found)
        })(self, points, found)
    }

    /// The same for [`overlap_box`](Self::overlap_box).
    pub fn overlap_boxes(
        &self,
        boxes: &[Aabb<D>],
        found: &mut Vec<QueryOverlap>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      boxes: &[Aabb<D>],
                      found: &mut Vec<QueryOverlap>|
         -> Result<(), WorldError> {
            query.overlap_each(Regions::Boxes(boxes), boxes.len(), found)
        })(self, boxes, found)
    }

    /// The same for [`overlap_shape`](Self::overlap_shape), with `shapes[i]` at `poses[i]`.
    /// Unequal lengths are an error, here and in each batch of shapes.
    pub fn overlap_shapes(
        &self,
        shapes: &[Shape<D>],
        poses: &[Pose<D>],
        found: &mut Vec<QueryOverlap>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shapes: &[Shape<D>],
                      poses: &[Pose<D>],
                      found: &mut Vec<QueryOverlap>|
         -> Result<(), WorldError> {
            let bodies = Bodies::shapes(shapes, poses).inspect_err(|_| found.clear())?;
            query.overlap_each(Regions::Bodies(bodies), shapes.len(), found)
        })(self, shapes, poses, found)
    }

    /// The same for [`overlap_parts`](Self::overlap_parts).
    pub fn overlap_parts_of_shapes(
        &self,
        shapes: &[Shape<D>],
        poses: &[Pose<D>],
        found: &mut Vec<QueryItem<WorldPart>>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shapes: &[Shape<D>],
                      poses: &[Pose<D>],
                      found: &mut Vec<QueryItem<WorldPart>>|
         -> Result<(), WorldError> {
            let bodies = Bodies::shapes(shapes, poses).inspect_err(|_| found.clear())?;
            let all = (&Overlaps::of(bodies, Wanted::Parts), shapes.len());
            query.list_each(all, found, |at, own, found| list_items(at, &own.parts, found))
        })(self, shapes, poses, found)
    }

    /// Replaces `answers` with what [`overlap_shape_any`](Self::overlap_shape_any) gives for each shape.
    pub fn overlap_shapes_any(
        &self,
        shapes: &[Shape<D>],
        poses: &[Pose<D>],
        answers: &mut Vec<Result<bool, WorldError>>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shapes: &[Shape<D>],
                      poses: &[Pose<D>],
                      answers: &mut Vec<Result<bool, WorldError>>|
         -> Result<(), WorldError> {
            let bodies = Bodies::shapes(shapes, poses).inspect_err(|_| answers.clear())?;
            let all = (&Overlaps::of(bodies, Wanted::Any), shapes.len());
            query.ask_each(all, answers, |(overlaps, _)| overlaps);
            Ok(())
        })(self, shapes, poses, answers)
    }

    fn overlap_one(
        &self,
        regions: Regions<'_, D>,
        found: &mut Vec<Identity>,
    ) -> Result<Visits, WorldError> {
        let ask =
            |state: &mut _| self.ask(&Overlaps { regions, wanted: Wanted::Colliders }, 0, state);
        Ok(with_list(found, |state: &mut Found| &mut state.colliders, ask)?.1)
    }

    fn overlap_each(
        &self,
        regions: Regions<'_, D>,
        count: usize,
        found: &mut Vec<QueryOverlap>,
    ) -> Result<(), WorldError> {
        let question = &Overlaps { regions, wanted: Wanted::Colliders };
        self.list_each((question, count), found, |query, own, found| {
            found.extend(own.colliders.iter().map(|&collider| QueryOverlap { query, collider }));
        })
    }
}

#[derive(Clone, Copy)]
enum Regions<'a, const D: usize> {
    Points(&'a [[f32; D]]),
    Boxes(&'a [Aabb<D>]),
    Bodies(Bodies<'a, D>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Colliders,
    Parts,
    Any,
}

struct Overlaps<'a, const D: usize> {
    regions: Regions<'a, D>,
    wanted: Wanted,
}

/// What one query has found. Only what is wanted is filled in.
#[derive(Default)]
struct Found {
    colliders: Vec<Identity>,
    parts: Vec<WorldPart>,
    any: Option<Identity>,
    failure: Failure,
}

impl<'a, const D: usize> Overlaps<'a, D> {
    fn of(bodies: Bodies<'a, D>, wanted: Wanted) -> Self {
        Self { regions: Regions::Bodies(bodies), wanted }
    }

    #[inline]
    fn region(&self, position: usize) -> Result<Aabb<D>, WorldError> {
        let region = match self.regions {
            Regions::Points(points) => Aabb::new(points[position], points[position]),
            Regions::Boxes(boxes) => boxes[position],
            Regions::Bodies(bodies) => return bodies.bounds(position),
        };
        region.is_valid().then_some(region).ok_or(WorldError::InvalidRegion)
    }

    #[inline(always)]
    fn take(
        &self,
        run: &mut Run<'_, D, Found>,
        candidate: &Candidate,
        part: Result<Part, QueryError>,
    ) {
        let collider = run.query.world.state.slots.identity(candidate.number);
        let (seeker, found) = run.own(candidate);
        match (part, self.wanted) {
            (Err(cause), _) => found.failure.note(candidate, cause),
            (Ok(_), Wanted::Colliders) => found.colliders.push(collider),
            (Ok(part), Wanted::Parts) => found.parts.push(WorldPart { collider, part }),
            (Ok(_), Wanted::Any) => {
                found.any = Some(collider);
                seeker.finish();
            }
        }
    }

    /// Tests up to `N` candidates, which are all composite or all convex, given their pairs.
    #[inline(never)]
    fn test_pairs<const N: usize>(
        &self,
        run: &mut Run<'_, D, Found>,
        candidates: &[Candidate],
        pairs: &[Placed<'_, D, Pose<D>>],
    ) {
        let set = run.query.world.instruction_set;
        let is_composite =
            |pair: &Placed<'_, D, _>| pair.iter().any(|it| short_lists::is_composite(it.0));
        if self.wanted == Wanted::Parts && pairs.first().is_some_and(is_composite) {
            let run = RefCell::new(run);
            return short_lists::touched_parts(set, pairs, &|place, part| {
                self.take(&mut run.borrow_mut(), &candidates[place], part)
            });
        }
        let answers = &mut [Ok(false); N][..pairs.len()];
        short_lists::overlaps(set, pairs, answers);
        // Which pairs touch cannot be predicted, so they are listed without a branch.
        let (mut places, mut count) = ([0; N], 0);
        for (place, answer) in answers.iter().enumerate() {
            places[count % N] = place as u8;
            count += usize::from(*answer != Ok(false));
        }
        for place in places[..count].iter().map(|&place| usize::from(place)) {
            self.take(run, &candidates[place], answers[place].map(|_| Part::WHOLE));
        }
    }

    #[inline(never)]
    fn test_shapes<const N: usize>(
        &self,
        run: &mut Run<'_, D, Found>,
        candidates: &[Candidate],
        bodies: Bodies<'_, D>,
    ) {
        let source = (run.query, run.first);
        bodies.with_pairs::<N>(source, candidates, |pairs| {
            self.test_pairs::<N>(run, candidates, pairs)
        });
    }

    /// Tests a candidate if it is a mesh and its query a ball, and says whether it is.
    fn test_ball(&self, run: &mut Run<'_, D, Found>, candidate: &Candidate) -> bool {
        let (Regions::Bodies(bodies), Wanted::Colliders | Wanted::Any) =
            (self.regions, self.wanted)
        else {
            return false;
        };
        let (world, mut touches) = (run.query.world, None);
        bodies.with_pairs::<1>((run.query, run.first), &[*candidate], |pairs| {
            touches = short_lists::overlap_with_ball(world.instruction_set, pairs[0]);
        });
        if touches == Some(true) {
            self.take(run, candidate, Ok(Part::WHOLE));
        }
        touches.is_some()
    }

    #[inline(never)]
    fn test_boxes<const N: usize>(&self, run: &mut Run<'_, D, Found>, candidates: &[Candidate]) {
        let mut open = ArrayVec::<_, N>::new();
        let mut bodies = ArrayVec::<(Shape<D>, Pose<D>), N>::new();
        for candidate in candidates {
            // Only the part within the collider's bounds matters, and that keeps its accuracy.
            let (slots, slot) = (&run.query.world.state.slots, candidate.number as usize);
            let bounds = run.query.bounds_of(candidate.number);
            let may_be_empty = || {
                matches!(
                    ShapeView::of(&*slots.shapes.get(slots.bodies[slot].shape_id)),
                    ShapeView::Voxels(_) | ShapeView::HeightField(_)
                )
            };
            let region = match run.query.origin {
                None => *run.own(candidate).0.start(),
                Some(_) => self.region(run.position(candidate)).unwrap_or(Aabb::EMPTY),
            };
            let min = Vector(region.min()).zip(Vector(bounds.min()), f32::greater);
            let max = Vector(region.max()).zip(Vector(bounds.max()), f32::lesser);
            let half_space = || match ShapeView::of(&*slots.shapes.get(slots.bodies[slot].shape_id))
            {
                ShapeView::HalfSpace(it) => Some(*it),
                _ => None,
            };
            // Its bounds tell a half-space from nearly all else, without a look at the shape.
            let is_endless = (0..D).any(|k| bounds.max()[k] - bounds.min()[k] >= MAX_LENGTH);
            if let Some(half_space) = is_endless.then(half_space).flatten() {
                if reaches_into(&region, &half_space, &run.query.pose_at(candidate.number)) {
                    self.take(run, candidate, Ok(Part::WHOLE));
                }
                continue;
            }
            match Aabb::new(min.0, max.0) {
                part if !part.is_valid() => {}
                part if part == bounds && !may_be_empty() => {
                    self.take(run, candidate, Ok(Part::WHOLE))
                }
                _ => {
                    open.push(*candidate);
                    bodies.push(enclose(min, max));
                }
            }
        }
        let body = |place: usize| (&bodies[place].0, &bodies[place].1);
        with_pairs::<D, N>(run.query, &open, body, |pairs| self.test_pairs::<N>(run, &open, pairs));
    }
}

impl<const D: usize> Question<D> for Overlaps<'_, D> {
    type State = Found;
    /// With whether there is any, if that is wanted.
    type Output = (bool, Visits);

    #[inline]
    fn start(
        &self,
        _: &Query<'_, D>,
        position: usize,
        found: &mut Found,
    ) -> Result<Target<D>, WorldError> {
        found.colliders.clear();
        found.parts.clear();
        (found.any, found.failure) = (None, Failure::default());
        self.region(position).map(Target::In)
    }

    fn pace(&self) -> Pace {
        if self.wanted == Wanted::Any { Pace::AsFound } else { Pace::Gathered }
    }

    #[inline]
    fn is_composite(&self, _: &Slots<D>, position: usize, _: u32) -> bool {
        matches!(self.regions, Regions::Bodies(it) if it.is_composite(position))
    }

    fn test<const N: usize>(&self, run: &mut Run<'_, D, Found>, candidates: &mut [Candidate]) {
        let candidates = run.still_wanted(candidates);
        match self.regions {
            _ if candidates.is_empty() => {}
            Regions::Bodies(bodies) => self.test_shapes::<N>(run, candidates, bodies),
            Regions::Points(_) | Regions::Boxes(_) => self.test_boxes::<N>(run, candidates),
        }
    }

    fn test_composite(&self, run: &mut Run<'_, D, Found>, candidates: &mut [Candidate]) {
        let open = keep_if(candidates, |candidate| {
            run.wants(candidate) && !self.test_ball(run, candidate)
        });
        test_in_fews(self, run, open);
    }

    #[inline]
    fn finish(
        &self,
        query: &Query<'_, D>,
        ended: Ended,
        found: &mut Found,
    ) -> Result<Self::Output, WorldError> {
        found.failure.check(query, &ended)?;
        found.colliders.sort_unstable_by_key(|it| it.handle.index);
        found.parts.sort_unstable();
        found.parts.dedup();
        let subject = || match self.regions {
            Regions::Bodies(bodies) => bodies.subject(ended.position),
            _ => Subject::Region(self.region(ended.position).unwrap_or(Aabb::EMPTY)),
        };
        let of_parts =
            found.parts.chunk_by(|a, b| a.collider == b.collider).map(|it| it[0].collider);
        let colliders = found.colliders.iter().copied().chain(of_parts).chain(found.any);
        query.record((ended.position, subject), &[], colliders, ended.visits);
        Ok((found.any.is_some(), ended.visits))
    }
}
