//! Ellipses and ellipsoids.

use core::f64::consts::PI;

use super::convex::{ConvexShape, Curved};
use super::feature::Disc;
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::moments::Tensor;
use crate::mass::{MassError, MassProperties};
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, unit_or_x};
use crate::math::{is_length, plane_count};

/// A solid ellipsoid about the origin, or in 2D an ellipse. Where all its radii are the same, a
/// [`Ball`](crate::Ball) is much faster.
///
/// ```
/// # use collide8_geometry::Ellipsoid;
/// let egg = Ellipsoid::new([0.02, 0.03, 0.02]);
/// assert_eq!(egg.radii()[1], 0.03);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid<const D: usize> {
    radii: Vector<D>,
}

impl<const D: usize> Ellipsoid<D> {
    /// The ellipsoid that reaches this far along each local axis.
    #[inline]
    pub fn new(radii: impl Into<[f32; D]>) -> Self {
        Self { radii: Vector(radii.into()) }
    }

    /// How far it reaches along each axis.
    #[inline]
    pub fn radii(&self) -> [f32; D] {
        self.radii.0
    }

    /// Whether each radius is from 0 to [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.radii.0.into_iter().all(is_length)
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        source.floats::<D>().map(Self::new)
    }

    /// The linear map that takes the unit ball to this ellipsoid.
    #[inline]
    fn stretched(&self, vector: Wide<D>) -> Wide<D> {
        vector.zip(self.radii.widened(), |x, radius| x * radius)
    }
}

impl<const D: usize> ConvexShape<D> for Ellipsoid<D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        for i in 0..plane_count(D) {
            let j = (i + 1) % D;
            let point = |[x, y]: [f32; 2]| {
                (Vector::along(i, x * self.radii[i]) + Vector::along(j, y * self.radii[j])).0
            };
            lines::ring(lines::circle().map(point), draw);
        }
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let radii = self.radii.widened();
        let volume = radii.0.iter().product::<f64>() * if D == 2 { PI } else { 4.0 / 3.0 * PI };
        let spread = radii.map(|radius| radius * radius) * (volume / (D + 2) as f64);
        Ok(MassProperties::new(volume, Vector::ZERO, Tensor::diagonal(spread.resized())))
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&self.radii.0);
    }
}

impl<const D: usize> Curved<D> for Ellipsoid<D> {
    #[inline]
    fn support(&self, direction: Wide<D>) -> Wide<D> {
        self.stretched(unit_or_x(self.stretched(direction)))
    }

    #[inline]
    fn extent(&self, direction: Wide<D>) -> f64 {
        self.stretched(direction).length()
    }

    fn support_edge(&self, direction: Wide<D>) -> [Wide<D>; 2] {
        [self.support(direction); 2]
    }

    fn support_disc(&self, _: Wide<3>) -> Option<Disc> {
        None
    }

    fn side_radius(&self, _: Wide<D>) -> f64 {
        0.0
    }

    fn bounding_capsule(&self) -> ([Wide<D>; 2], f64) {
        let radii = self.radii.widened();
        let longest = (1..D).fold(0, |best, k| if radii[k] > radii[best] { k } else { best });
        let width = (0..D).filter(|&k| k != longest).map(|k| radii[k]).fold(0.0, f64::greater);
        let end = Vector::along(longest, radii[longest] - width);
        ([end, -end], width)
    }
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::Ellipsoid;
    use crate::serde_support::{Numbers, through};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Ellipsoid", deny_unknown_fields)]
    struct PlainEllipsoid<const D: usize> {
        radii: Numbers<D>,
    }

    through!(
        Ellipsoid<D> as PlainEllipsoid<D>,
        |it| PlainEllipsoid { radii: Numbers(it.radii()) },
        |it| Ok(Ellipsoid::new(it.radii))
    );
}
