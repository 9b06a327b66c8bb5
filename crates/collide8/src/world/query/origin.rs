//! Queries that have an origin of their own. Their pairs are tested in that frame, and only the search of
//! the trees is in the world's.

use arrayvec::ArrayVec;
use collide8_batch::internal::trees::{Candidate, Target};
use collide8_geometry::internal::math::{Vector, Wide};
use collide8_geometry::{Aabb, MAX_LENGTH, Moving, Pose};

use super::scope::Query;
use crate::world::error::WorldError;
use crate::world::far_pose::is_within;
use crate::world::handle::Handle;

impl<const D: usize> Query<'_, D> {
    /// Takes and gives all poses, rays, boxes and points relative to `origin`, and is as accurate there as any
    /// query is at zero. An origin that is NaN or too large makes each query an error.
    ///
    /// ```
    /// # use collide8::{Ball, Collider, FarPose, Ray, d2};
    /// let mut world = d2::World::new();
    /// world.insert(Collider::new(Ball::from_radius(0.125)).at_far(FarPose::at([1e7 + 0.375, 0.0])))?;
    /// let hit = world.query().relative_to([1e7, 0.0]).cast_ray(&Ray::new([0.0, 0.0], [1.0, 0.0]))?;
    /// assert_eq!(hit.unwrap().point(), [0.25, 0.0]);
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn relative_to(mut self, origin: impl Into<[f64; D]>) -> Self {
        self.origin = Some(Vector(origin.into())).filter(|origin| origin.0 != self.world.origin());
        self
    }

    /// What it is [relative to](Self::relative_to). That is the [world's](crate::World::origin) at first.
    #[inline]
    pub fn origin(&self) -> [f64; D] {
        self.origin.map_or(self.world.origin(), |origin| origin.0)
    }

    /// The pose of a collider relative to that origin, whether or not the query sees it.
    pub fn pose_of(&self, handle: Handle) -> Result<Pose<D>, WorldError> {
        self.origin.map(check).transpose()?;
        Ok(self.pose_at(self.world.state.slots.find(handle)? as u32))
    }

    #[inline]
    pub(in crate::world) fn pose_at(&self, slot: u32) -> Pose<D> {
        let (slots, slot) = (&self.world.state.slots, slot as usize);
        self.origin
            .map_or(slots.bodies[slot].pose, |origin| slots.far_pose(slot).relative_to(origin.0))
    }

    /// The poses of some candidates, in an empty `list`. There are none if the world's own will do.
    #[inline(always)]
    pub(super) fn own_poses<'l, const N: usize>(
        &self,
        candidates: &[Candidate],
        list: &'l mut ArrayVec<Pose<D>, N>,
    ) -> &'l [Pose<D>] {
        if self.origin.is_some() {
            list.extend(candidates.iter().map(|it| self.pose_at(it.number)));
        }
        list
    }

    /// The bounds of a collider relative to the origin.
    #[inline]
    pub(super) fn bounds_of(&self, slot: u32) -> Aabb<D> {
        let slots = &self.world.state.slots;
        slots.shapes.bounds(slots.bodies[slot as usize].shape_id, &self.pose_at(slot), 0.0)
    }

    /// What to search the trees for, to find all that a target of this query's frame would.
    #[inline(always)]
    pub(super) fn aim(&self, target: Target<D>) -> Result<Target<D>, WorldError> {
        let Some(origin) = self.origin else { return Ok(target) };
        check(origin)?;
        let cover = |region: &Aabb<D>| self.world.state.slots.cover(origin, region);
        Ok(match target {
            Target::In(region) => Target::In(cover(&region)),
            Target::Near(region, limit) => Target::Near(cover(&region), limit),
            Target::Along(path, limit) => {
                Target::Along(Moving::new(cover(path.shape()), path.translation()), limit)
            }
        })
    }
}

#[inline]
fn check<const D: usize>(origin: Wide<D>) -> Result<(), WorldError> {
    is_within(origin, MAX_LENGTH).then_some(()).ok_or(WorldError::InvalidOrigin)
}
