//! The contacts of a shape that is not in the world.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_batch::internal::trees::{Candidate, Target};
use collide8_batch::internal::{dispatch, short_lists};
use collide8_batch::{Shape, precompiled};
use collide8_geometry::internal::math::is_length;
use collide8_geometry::internal::shapes::{ShapeView, padded};
use collide8_geometry::{Manifold, Pose};
use collide8_scalar::{Dim, Dimension};

use super::found::{QueryItem, WorldManifold, list_items, with_list};
use super::hit::Visits;
use super::level::Level;
use super::pairs::Bodies;
use super::question::{Ended, Failure, Pace, Question, Run, keep_if};
use super::scope::Query;
use crate::world::error::WorldError;
use crate::world::state::{Slots, rounded_outward};

impl<const D: usize> Query<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Replaces `found` with the manifolds of a shape with each collider that is within `margin`, in the
    /// order of the colliders' indices and for each the deepest first.
    ///
    /// They are those that it would have as a collider: the seams within a large shape, and those between
    /// [welded](crate::Collider::welded) colliders, give none.
    ///
    /// ```
    /// # use collide8::{Collider, Cuboid, Pose, d2};
    /// let (mut world, mut found) = (d2::World::new(), Vec::new());
    /// for x in [0.0, 1.0] {
    ///     world.insert(Collider::new(Cuboid::new([0.5, 0.5])).at(Pose::at([x, -0.5])).welded())?;
    /// }
    /// // It is sunk further in the floor than in the side of the second tile, which is hidden.
    /// world.query().manifolds(Cuboid::new([0.25; 2]), &Pose::at([0.26, 0.2]), 0.1, &mut found)?;
    /// assert!(!found.is_empty() && found.iter().all(|it| it.manifold().normal() == [0.0, 1.0]));
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn manifolds(
        &self,
        shape: impl Into<Shape<D>>,
        pose: &Pose<D>,
        margin: f32,
        found: &mut Vec<WorldManifold<D>>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      margin: f32,
                      found: &mut Vec<WorldManifold<D>>|
         -> Result<Visits, WorldError> {
            let question = &Manifolds { bodies: Bodies::one(shape, pose), margin };
            let ask = |state: &mut _| query.ask(question, 0, state);
            with_list(found, |state: &mut Found<D>| &mut state.manifolds, ask)
        })(self, &shape.into(), pose, margin, found)
    }

    /// Replaces `found` with what [`manifolds`](Self::manifolds) finds for each shape in turn. The first
    /// query that fails leaves it empty.
    pub fn manifolds_of_shapes(
        &self,
        shapes: &[Shape<D>],
        poses: &[Pose<D>],
        margin: f32,
        found: &mut Vec<QueryItem<WorldManifold<D>>>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shapes: &[Shape<D>],
                      poses: &[Pose<D>],
                      margin: f32,
                      found: &mut Vec<QueryItem<WorldManifold<D>>>|
         -> Result<(), WorldError> {
            let bodies = Bodies::shapes(shapes, poses).inspect_err(|_| found.clear())?;
            let all = (&Manifolds { bodies, margin }, shapes.len());
            query.list_each(all, found, |at, own, found| list_items(at, &own.manifolds, found))
        })(self, shapes, poses, margin, found)
    }
}

struct Manifolds<'a, const D: usize> {
    bodies: Bodies<'a, D>,
    margin: f32,
}

#[derive(Default)]
struct Found<const D: usize> {
    manifolds: Vec<WorldManifold<D>>,
    /// The lowest slot among the candidates that are a part of the level.
    in_level: Option<u32>,
    failure: Failure,
}

impl<const D: usize> Found<D> {
    fn add(&mut self, slots: &Slots<D>, slot: u32, manifolds: &[Manifold<D>]) {
        let collider = slots.identity(slot);
        self.manifolds
            .extend(manifolds.iter().map(|&manifold| WorldManifold { collider, manifold }));
    }
}

impl<const D: usize> Question<D> for Manifolds<'_, D> {
    type State = Found<D>;
    type Output = Visits;

    fn start(
        &self,
        _: &Query<'_, D>,
        position: usize,
        found: &mut Found<D>,
    ) -> Result<Target<D>, WorldError> {
        found.manifolds.clear();
        (found.in_level, found.failure) = (None, Failure::default());
        is_length(self.margin).then_some(()).ok_or(WorldError::InvalidMargin)?;
        Ok(Target::In(rounded_outward(&self.bodies.bounds(position)?.grown(padded(self.margin)))))
    }

    fn pace(&self) -> Pace {
        Pace::Gathered
    }

    fn is_composite(&self, _: &Slots<D>, position: usize, _: u32) -> bool {
        self.bodies.is_composite(position)
    }

    #[inline(never)]
    fn test<const N: usize>(&self, run: &mut Run<'_, D, Found<D>>, candidates: &mut [Candidate]) {
        let (world, slots, first) = (run.query.world, &run.query.world.state.slots, run.first);
        let body_of = |candidate: &Candidate| self.bodies.get(first + candidate.seeker as usize);
        // The contacts with the level are found together, at the end. A surface or a half-space has none.
        let candidates = &*keep_if(candidates, |it| {
            let body = ShapeView::of(body_of(it).0);
            let is_with_level =
                slots.is_in_level(it.number) && body.sides().is_none() && !body.is_half_space();
            if is_with_level {
                let lowest = run.own(it).1.in_level.get_or_insert(it.number);
                *lowest = it.number.min(*lowest);
            }
            !is_with_level
        });
        let mut scratch = ArrayVec::<_, N>::new();
        scratch.extend(candidates.iter().map(|_| Ok(None)));
        self.bodies.with_pairs::<N>((run.query, first), candidates, |pairs| {
            short_lists::manifolds(
                world.instruction_set,
                pairs,
                self.margin,
                &mut scratch,
                &mut |place, answer| {
                    let (candidate, found) = (&candidates[place], run.own(&candidates[place]).1);
                    match answer {
                        Ok(manifolds) => found.add(slots, candidate.number, manifolds),
                        Err(cause) => found.failure.note(candidate, cause),
                    }
                },
            );
        });
    }

    fn finish(
        &self,
        query: &Query<'_, D>,
        ended: Ended,
        found: &mut Found<D>,
    ) -> Result<Visits, WorldError> {
        let (set, slots) = (query.world.instruction_set, &query.world.state.slots);
        if let Some(number) = found.in_level {
            let (shape, pose) = self.bodies.get(ended.position);
            Level::with(query, (shape, &pose), |level| {
                dispatch::welded_manifolds(
                    set,
                    level,
                    1,
                    self.margin,
                    &mut |_, answer| match answer {
                        Ok((slot, _, manifolds)) => found.add(slots, slot, manifolds),
                        Err(cause) => found.failure.note(&Candidate::new(0, number, 0.0), cause),
                    },
                )
            });
        }
        found.failure.check(query, &ended)?;
        found.manifolds.sort_by_key(|it| it.collider.handle.index);
        let colliders =
            found.manifolds.chunk_by(|a, b| a.collider == b.collider).map(|it| it[0].collider);
        let subject = || self.bodies.subject(ended.position);
        query.record((ended.position, subject), &[], colliders, ended.visits);
        Ok(ended.visits)
    }
}
