//! The description of a collider.

use collide8_batch::Shape;
use collide8_geometry::internal::math::wide;
use collide8_geometry::{Filter, Pose};

use super::far_pose::FarPose;

/// A shape with all that a [`World`](crate::World) keeps about it.
///
/// ```
/// use collide8::{Collider, Cuboid, Pose};
///
/// let floor = Collider::new(Cuboid::new([50.0, 0.5])).at(Pose::at([0.0, -0.5])).fixed();
/// assert!(floor.is_fixed() && !floor.is_sensor());
/// ```
#[derive(Clone, Debug)]
pub struct Collider<const D: usize> {
    pub(super) shape: Shape<D>,
    pub(super) pose: Pose<D>,
    pub(super) far_pose: Option<FarPose<D>>,
    pub(super) filter: Filter,
    pub(super) user_data: u64,
    pub(super) one_way: Option<[f32; D]>,
    pub(super) is_fixed: bool,
    pub(super) is_welded: bool,
    pub(super) is_sensor: bool,
    pub(super) is_swept: bool,
    pub(super) is_enabled: bool,
}

impl<const D: usize> Collider<D> {
    /// `shape` at the origin, meeting everything. To share a hull or a mesh between colliders, make
    /// one [`Shape`] and clone it.
    pub fn new(shape: impl Into<Shape<D>>) -> Self {
        Self {
            shape: shape.into(),
            pose: Pose::IDENTITY,
            far_pose: None,
            filter: Filter::ALL,
            user_data: 0,
            one_way: None,
            is_fixed: false,
            is_welded: false,
            is_sensor: false,
            is_swept: false,
            is_enabled: true,
        }
    }

    /// Places it.
    #[must_use]
    pub fn at(self, pose: Pose<D>) -> Self {
        Self { pose, far_pose: None, ..self }
    }

    /// Places it by a position in `f64`, whatever the world's [origin](crate::World::set_origin).
    #[must_use]
    pub fn at_far(self, pose: FarPose<D>) -> Self {
        Self { pose: pose.relative_to([0.0; D]), far_pose: Some(pose), ..self }
    }

    /// Lets it meet only the colliders whose filters [match](Filter::matches) this one.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Gives it a number of your own, such as an entity's, which comes with each event, contact and
    /// hit. The default is 0.
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Makes it part of the level: it never meets another fixed collider. It can still be moved.
    #[must_use]
    pub fn fixed(self) -> Self {
        Self { is_fixed: true, ..self }
    }

    /// Makes it [`fixed`](Self::fixed), and one level with all other colliders that are welded. Bodies
    /// rest on them and slide over them as on one shape, and catch on no border between two. This is
    /// chosen at insertion, and does nothing for a sensor.
    ///
    /// Events and contacts stay per pair. A collider that the body touches only where its neighbour
    /// already holds the body up may have no manifold.
    ///
    /// ```
    /// # use collide8::{Collider, Cuboid, Pose, d2};
    /// let mut world = d2::World::new();
    /// for x in [0.0, 1.0] {
    ///     world.insert(Collider::new(Cuboid::new([0.5, 0.5])).at(Pose::at([x, -0.5])).welded())?;
    /// }
    /// // It is 0.01 deep in the floor, and only 0.001 over the border.
    /// world.insert(Collider::new(Cuboid::new([0.25, 0.25])).at(Pose::at([0.251, 0.24])))?;
    /// world.update()?;
    /// assert!(world.contacts().flat_map(|it| it.manifolds()).all(|it| it.normal() == [0.0, 1.0]));
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    #[must_use]
    pub fn welded(self) -> Self {
        Self { is_welded: true, ..self.fixed() }
    }

    /// Makes it a sensor: its pairs get events, but no manifolds.
    #[must_use]
    pub fn sensor(self) -> Self {
        Self { is_sensor: true, ..self }
    }

    /// Lets other colliders pass through it along `direction`, which is in its own frame and may have
    /// any length but zero. It holds up those that land on it from that side, and no others.
    ///
    /// Queries and sensors see it as any collider. It is no part of the level, even if it is welded.
    ///
    /// ```
    /// # use collide8::{Collider, Cuboid, Pose, d2};
    /// let mut world = d2::World::new();
    /// world.insert(Collider::new(Cuboid::new([2.0, 0.25])).fixed().one_way([0.0, 1.0]))?;
    /// let body = world.insert(Collider::new(Cuboid::new([0.5, 0.5])).at(Pose::at([0.0, -1.0])))?;
    /// for (height, contacts) in [(-0.5, 0), (0.74, 0), (1.0, 0), (0.74, 1)] {
    ///     world.set_pose(body, Pose::at([0.0, height]))?;
    ///     assert_eq!(world.update()?.contacts(), contacts);
    /// }
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    #[must_use]
    pub fn one_way(self, direction: impl Into<[f32; D]>) -> Self {
        let direction = wide(direction.into());
        Self { one_way: Some((direction / direction.length()).narrowed().0), ..self }
    }

    /// Makes it meet what it passes on the way from one pose to the next.
    #[must_use]
    pub fn swept(self) -> Self {
        Self { is_swept: true, ..self }
    }

    /// Hides it from updates and queries until it is [enabled](crate::World::set_enabled).
    #[must_use]
    pub fn disabled(self) -> Self {
        Self { is_enabled: false, ..self }
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape<D> {
        &self.shape
    }

    /// Where it is.
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// Where it is in `f64`, if it was [placed so](Self::at_far) or is from a world that keeps such positions.
    pub fn far_pose(&self) -> Option<FarPose<D>> {
        self.far_pose
    }

    /// Its layers.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// Your number for it.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// The unit direction, in its own frame, in which it is [`one_way`](Self::one_way).
    pub fn one_way_direction(&self) -> Option<[f32; D]> {
        self.one_way
    }

    /// Whether it is [`fixed`](Self::fixed).
    pub fn is_fixed(&self) -> bool {
        self.is_fixed
    }

    /// Whether it is [`welded`](Self::welded).
    pub fn is_welded(&self) -> bool {
        self.is_welded
    }

    /// Whether it is a [`sensor`](Self::sensor).
    pub fn is_sensor(&self) -> bool {
        self.is_sensor
    }

    /// Whether it is [`swept`](Self::swept).
    pub fn is_swept(&self) -> bool {
        self.is_swept
    }

    /// Whether updates and queries see it.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }
}
