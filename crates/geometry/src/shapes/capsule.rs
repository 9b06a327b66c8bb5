//! Segments with a radius.

use super::convex::ConvexShape;
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::moments::{Tensor, of_rounded_box, outer};
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::vector::Vector;
use crate::math::wide::{unit_or_x, wide};

/// The points within a radius of a segment. With radius 0 it is the segment; with equal ends, a ball.
///
/// ```
/// # use collide8_geometry::Capsule;
/// assert_eq!(Capsule::upright(0.5, 0.25), Capsule::new([0.0, -0.5], [0.0, 0.5], 0.25));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule<const D: usize> {
    ends: [[f32; D]; 2],
    radius: f32,
}

impl<const D: usize> Capsule<D> {
    /// The capsule around the segment from `start` to `end`.
    #[inline]
    pub fn new(start: impl Into<[f32; D]>, end: impl Into<[f32; D]>, radius: f32) -> Self {
        Self { ends: [start.into(), end.into()], radius }
    }

    /// A capsule whose segment reaches `half_height` each way from the origin along y.
    #[inline]
    pub fn upright(half_height: f32, radius: f32) -> Self {
        Self::new(Vector::along(1, -half_height).0, Vector::along(1, half_height).0, radius)
    }

    /// The ends of the segment.
    #[inline]
    pub fn ends(&self) -> &[[f32; D]; 2] {
        &self.ends
    }

    /// The radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the radius is not negative and all is within [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.radius)
            && Vector(self.ends[0]).is_in_range()
            && Vector(self.ends[1]).is_in_range()
    }

    /// At density 1. It is a rounded box with one length, turned along the segment.
    pub(super) fn unit_mass(&self) -> MassProperties<D> {
        let [start, end] = self.ends.map(|end| wide(end).resized::<3>());
        let half = Vector::<D, f64>::along(0, 0.5 * (end - start).length());
        let (volume, Vector([along, across, beside])) = of_rounded_box(half, self.radius.into());
        let axis = unit_or_x(end - start);
        let spread = Tensor::diagonal(Vector([across, across, beside]))
            + outer(axis, axis) * (along - across);
        MassProperties::new(volume, (start + end) * 0.5, spread)
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let radius = source.float()?;
        Ok(Self::new(source.floats()?, source.floats()?, radius))
    }
}

impl<const D: usize> ConvexShape<D> for Capsule<D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        lines::rounded_ring(&self.ends, self.radius, draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        Ok(self.unit_mass())
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.radius]);
        sink.floats(self.ends.as_flattened());
    }
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::Capsule;
    use crate::serde_support::{Numbers, through};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Capsule", deny_unknown_fields)]
    struct PlainCapsule<const D: usize> {
        ends: [Numbers<D>; 2],
        radius: f32,
    }

    through!(
        Capsule<D> as PlainCapsule<D>,
        |it| PlainCapsule { ends: it.ends().map(Numbers), radius: it.radius() },
        |it| Ok(Capsule::new(it.ends[0], it.ends[1], it.radius))
    );
}
