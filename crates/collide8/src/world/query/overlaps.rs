//! What overlaps a point, a box or a shape.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use collide8_batch::internal::dispatch;
use collide8_batch::internal::jobs::{Joiner, threads_for};
use collide8_batch::{Shape, precompiled};
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Aabb, Ball, Cuboid, MAX_LENGTH, Pose, QueryError};
use collide8_scalar::{Dim, Dimension};

use super::hit::{QueryOverlap, Visits};
use super::scope::{Failure, QUERIES_IN_A_JOB, Query};
use super::subject::Subject;
use crate::world::error::WorldError;
use crate::world::handle::Identity;
use crate::world::state::Body;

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
            query.overlaps(&Subject::Region(*aabb), found, &|slot| {
                // Only the part within the collider's bounds matters, and that keeps its accuracy.
                let bounds = query.world.state.slots.bounds(slot, 0.0);
                let min = Vector(aabb.min()).zip(Vector(bounds.min()), f32::greater);
                let max = Vector(aabb.max()).zip(Vector(bounds.max()), f32::lesser);
                match Aabb::new(min.0, max.0) {
                    part if !part.is_valid() => Ok(false),
                    part if part == bounds => Ok(true),
                    _ if min == max => {
                        query.touches(slot, &Ball::from_radius(0.0).into(), &Pose::at(min.0))
                    }
                    _ => {
                        let (center, half) = enclose(min, max);
                        query.touches(slot, &Cuboid::new(half).into(), &Pose::at(center))
                    }
                }
            })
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
        self.overlap_prepared(&shape.into(), pose, found)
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
            query.overlap_each(points.len(), found, |each, i, found| {
                each.overlap_point(points[i], found)
            })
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
            query.overlap_each(boxes.len(), found, |each, i, found| {
                each.overlap_box(&boxes[i], found)
            })
        })(self, boxes, found)
    }

    /// The same for [`overlap_shape`](Self::overlap_shape), with `shapes[i]` at `poses[i]`.
    /// Unequal lengths are an error.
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
            if shapes.len() != poses.len() {
                found.clear();
                return Err(WorldError::UnequalShapesAndPoses {
                    shapes: shapes.len(),
                    poses: poses.len(),
                });
            }
            query.overlap_each(shapes.len(), found, |each, i, found| {
                each.overlap_prepared(&shapes[i], &poses[i], found)
            })
        })(self, shapes, poses, found)
    }

    fn overlap_prepared(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        found: &mut Vec<Identity>,
    ) -> Result<Visits, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      found: &mut Vec<Identity>|
         -> Result<Visits, WorldError> {
            query.overlaps(&Subject::Shape(shape.clone(), *pose), found, &|slot| {
                query.touches(slot, shape, pose)
            })
        })(self, shape, pose, found)
    }

    fn touches(&self, slot: usize, shape: &Shape<D>, pose: &Pose<D>) -> Result<bool, QueryError> {
        let slots = &self.world.state.slots;
        let Body { pose: own_pose, shape_id } = &slots.bodies[slot];
        dispatch::overlap(
            self.world.instruction_set,
            [(&slots.shapes.get(*shape_id), own_pose), (shape, pose)],
        )
    }

    fn overlaps(
        &self,
        subject: &Subject<D>,
        found: &mut Vec<Identity>,
        test: &dyn Fn(usize) -> Result<bool, QueryError>,
    ) -> Result<Visits, WorldError> {
        found.clear();
        let mut failure = Failure::default();
        let visits = self.search(subject.path()?, |slot| {
            match test(slot as usize) {
                Ok(touches) => found.extend(touches.then(|| self.world.state.slots.identity(slot))),
                Err(cause) => failure.note(slot, cause),
            }
            Continue(0.0)
        })?;
        failure.check(self.world).inspect_err(|_| found.clear())?;
        found.sort_unstable();
        self.record(subject, &[], found, visits);
        Ok(visits)
    }

    fn overlap_each(
        &self,
        count: usize,
        found: &mut Vec<QueryOverlap>,
        ask: impl Fn(&Self, usize, &mut Vec<Identity>) -> Result<Visits, WorldError> + Sync,
    ) -> Result<(), WorldError> {
        found.clear();
        let mut workers = alloc::vec![(Vec::new(), None); threads_for(count, QUERIES_IN_A_JOB)];
        let jobs = count.div_ceil(QUERIES_IN_A_JOB);
        Joiner::default().share(&mut workers, jobs, found, |(own, failure), job, found| {
            for position in (job * QUERIES_IN_A_JOB..count).take(QUERIES_IN_A_JOB) {
                match ask(&self.numbered(position), position, own) {
                    Ok(_) => found.extend(
                        own.iter().map(|&collider| QueryOverlap { query: position, collider }),
                    ),
                    Err(error) => *failure = failure.or(Some((position, error))),
                }
            }
        });
        let failures = workers.into_iter().filter_map(|(_, failure)| failure);
        let Some((_, error)) = failures.min_by_key(|&(position, _)| position) else {
            return Ok(());
        };
        found.clear();
        Err(error)
    }
}

/// The centre and half extents of a cuboid that holds a box, however its centre was rounded.
fn enclose<const D: usize>(min: Vector<D>, max: Vector<D>) -> ([f32; D], [f32; D]) {
    let center = (min * 0.5 + max * 0.5).map(|x| x.clamped(-MAX_LENGTH, MAX_LENGTH));
    (center.0, (max - center).zip(center - min, f32::greater).map(|half| half.lesser(MAX_LENGTH)).0)
}
