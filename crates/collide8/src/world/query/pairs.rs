//! The pairs that candidates make with the shapes of their queries.

use core::hint::select_unpredictable;

use arrayvec::ArrayVec;
use collide8_batch::Shape;
use collide8_batch::internal::dispatch::{self, Placed};
use collide8_batch::internal::short_lists;
use collide8_batch::internal::trees::Candidate;
use collide8_geometry::{Aabb, Pose};

use super::scope::Query;
use super::subject::{Subject, bounds_of};
use crate::world::error::WorldError;
use crate::world::state::{Body, Slots};

/// The shapes of some queries at rest.
#[derive(Clone, Copy)]
pub enum Bodies<'a, const D: usize> {
    Shapes(&'a [Shape<D>], &'a [Pose<D>]),
    /// With a ball of no radius.
    Points(&'a Shape<D>, &'a [[f32; D]]),
}

impl<'a, const D: usize> Bodies<'a, D> {
    pub fn one(shape: &'a Shape<D>, pose: &'a Pose<D>) -> Self {
        Self::Shapes(core::slice::from_ref(shape), core::slice::from_ref(pose))
    }

    /// It fails unless there is a pose for each shape.
    pub fn shapes(shapes: &'a [Shape<D>], poses: &'a [Pose<D>]) -> Result<Self, WorldError> {
        match shapes.len() == poses.len() {
            true => Ok(Self::Shapes(shapes, poses)),
            false => {
                Err(WorldError::UnequalShapesAndPoses { shapes: shapes.len(), poses: poses.len() })
            }
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Shapes(shapes, _) => shapes.len(),
            Self::Points(_, points) => points.len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> (&'a Shape<D>, Pose<D>) {
        match *self {
            Self::Shapes(shapes, poses) => (&shapes[position], poses[position]),
            Self::Points(ball, points) => (ball, Pose::at(points[position])),
        }
    }

    /// As [`with_pairs`], for the candidates of the queries from the position `first` on.
    #[inline(always)]
    pub fn with_pairs<const N: usize>(
        &self,
        (query, first): (&Query<'_, D>, usize),
        candidates: &[Candidate],
        work: impl FnOnce(&[Placed<'_, D, Pose<D>>]),
    ) {
        let position = |candidate: &Candidate| first + candidate.seeker as usize;
        let mut places = ArrayVec::<_, N>::new();
        if let Self::Points(_, points) = self {
            places.extend(candidates.iter().map(|it| Pose::at(points[position(it)])));
        }
        let body = |place: usize| match *self {
            Self::Shapes(shapes, poses) => {
                (&shapes[position(&candidates[place])], &poses[position(&candidates[place])])
            }
            Self::Points(ball, _) => (ball, &places[place]),
        };
        with_pairs::<D, N>(query, candidates, body, work);
    }

    /// Whether one has pieces, or is a half-space.
    #[inline(always)]
    pub fn is_composite(&self, position: usize) -> bool {
        matches!(self, Self::Shapes(shapes, _) if short_lists::is_composite(&shapes[position]))
    }

    /// The bounds of one, if it is valid.
    #[inline]
    pub fn bounds(&self, position: usize) -> Result<Aabb<D>, WorldError> {
        match self {
            Self::Points(_, points) if points[position].iter().any(|x| x.is_nan()) => {
                Err(WorldError::InvalidRegion)
            }
            _ => {
                let (shape, pose) = self.get(position);
                bounds_of(shape, &pose)
            }
        }
    }

    pub fn subject(&self, position: usize) -> Subject<D> {
        let (shape, pose) = self.get(position);
        Subject::Shape(shape.clone(), pose)
    }
}

/// The shapes that the world keeps as a radius alone, for up to `N` candidates.
pub struct Balls<const D: usize, const N: usize>(ArrayVec<Shape<D>, N>);

impl<const D: usize, const N: usize> Balls<D, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    /// The shape and the pose of each candidate's collider.
    #[inline(always)]
    pub fn colliders<'c>(
        &'c mut self,
        slots: &'c Slots<D>,
        candidates: &'c [Candidate],
    ) -> impl Iterator<Item = (&'c Shape<D>, &'c Pose<D>)> {
        let bodies = candidates.iter().map(|it| &slots.bodies[it.number as usize]);
        // Which shapes are balls cannot be predicted, so nothing here branches on it.
        let (mut radii, mut count) = ([0.0; N], 0);
        for Body { shape_id, .. } in bodies.clone() {
            radii[count % N] = shape_id.as_radius();
            count += usize::from(shape_id.radius().is_some());
        }
        radii[..count].iter().for_each(|&radius| self.0.push(dispatch::ball(radius)));
        let (balls, shared, mut next) = (&self.0[..], slots.shapes.all_shared(), 0);
        bodies.map(move |Body { pose, shape_id }| {
            let is_ball = shape_id.radius().is_some();
            let (list, number) = (
                select_unpredictable(is_ball, balls, shared),
                select_unpredictable(is_ball, next, shape_id.number()),
            );
            next += usize::from(is_ball);
            (&list[number], pose)
        })
    }
}

/// Lends `work` a pair for each of up to `N` candidates: its collider as A, and as B what `body` gives
/// for its place in the list.
#[inline(always)]
pub fn with_pairs<'b, const D: usize, const N: usize>(
    query: &Query<'_, D>,
    candidates: &[Candidate],
    body: impl Fn(usize) -> (&'b Shape<D>, &'b Pose<D>),
    work: impl FnOnce(&[Placed<'_, D, Pose<D>>]),
) {
    // Large lists get a statement each: made in one, they would be on the stack twice.
    let mut balls = Balls::<D, N>::new();
    let mut poses = ArrayVec::<_, N>::new();
    let mut pairs = ArrayVec::<_, N>::new();
    for (place, collider) in balls.colliders(&query.world.state.slots, candidates).enumerate() {
        pairs.push([collider, body(place)]);
    }
    for (pair, pose) in pairs.iter_mut().zip(query.own_poses(candidates, &mut poses)) {
        pair[0].1 = pose;
    }
    work(&pairs);
}
