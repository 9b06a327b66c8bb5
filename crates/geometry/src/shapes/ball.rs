//! Circles and spheres.

use super::aabb::Aabb;
use super::convex::ConvexShape;
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::moments::{Tensor, of_rounded_box};
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::vector::Vector;

/// What a radius is multiplied by in its bounds, to cover the rounding of a test between balls.
pub const BALL_BOUNDS_FACTOR: f32 = 1.0 + 4.0 * f32::EPSILON;
/// What is then added, since shorter lengths vanish when they are squared.
pub const BALL_BOUNDS_EXTRA: f32 = 1e-18;

/// A filled circle or sphere. With radius 0 it is a point.
///
/// ```
/// # use collide8_geometry::Ball;
/// assert!(Ball::new([1.0, 2.0, 3.0], 0.5).is_valid());
/// assert!(!Ball::new([1.0, 2.0], -0.5).is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ball<const D: usize> {
    center: Vector<D>,
    radius: f32,
}

impl<const D: usize> Ball<D> {
    /// The points within `radius` of `center`.
    #[inline]
    pub fn new(center: impl Into<[f32; D]>, radius: f32) -> Self {
        Self { center: Vector(center.into()), radius }
    }

    /// A ball about the origin, to be placed by a [`Pose`](crate::Pose).
    #[inline]
    pub fn from_radius(radius: f32) -> Self {
        Self::new([0.0; D], radius)
    }

    /// The centre.
    #[inline]
    pub fn center(&self) -> [f32; D] {
        self.center.0
    }

    /// The radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// A box around the ball, or [`Aabb::EMPTY`] if it is invalid. The box is wider by a rounding
    /// error, so that the boxes of any two balls that test as touching overlap too.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        let reach = self.radius * BALL_BOUNDS_FACTOR + BALL_BOUNDS_EXTRA;
        if self.is_valid() { Aabb::from_center(self.center.0, [reach; D]) } else { Aabb::EMPTY }
    }

    /// Whether the radius is not negative and all is within [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.radius) && self.center.is_in_range()
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let radius = source.float()?;
        Ok(Self::new(source.floats()?, radius))
    }
}

impl<const D: usize> ConvexShape<D> for Ball<D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        lines::rounded_ring(&[self.center.0], self.radius, draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let (volume, squares) = of_rounded_box::<D>(Vector::ZERO, self.radius.into());
        Ok(MassProperties::new(volume, self.center.widened().resized(), Tensor::diagonal(squares)))
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.radius]);
        sink.floats(&self.center.0);
    }
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::Ball;
    use crate::serde_support::{Numbers, through};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Ball", deny_unknown_fields)]
    struct PlainBall<const D: usize> {
        #[serde(default)]
        center: Numbers<D>,
        radius: f32,
    }

    through!(
        Ball<D> as PlainBall<D>,
        |it| PlainBall { center: Numbers(it.center()), radius: it.radius() },
        |it| Ok(Ball::new(it.center, it.radius))
    );
}
