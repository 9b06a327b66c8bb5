//! Cylinders with flat caps.

use core::f64::consts::{FRAC_1_SQRT_2, PI};

use super::cap::{self, Cap};
use super::convex::{ConvexShape, Curved};
use super::feature::Disc;
use crate::codec::{Fault, Sink, Source};
use crate::lines::DrawLine;
use crate::mass::moments::Tensor;
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// A solid cylinder about the local y axis, centred on the origin. It exists in 3D only.
///
/// ```
/// # use collide8_geometry::Cylinder;
/// let barrel = Cylinder::new(0.5, 0.3);
/// assert_eq!((barrel.half_height(), barrel.radius()), (0.5, 0.3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    half_height: f32,
    radius: f32,
}

impl Cylinder {
    /// The cylinder whose caps, of `radius`, are `half_height` above and below the origin.
    #[inline]
    pub fn new(half_height: f32, radius: f32) -> Self {
        Self { half_height, radius }
    }

    /// Half the distance between the caps.
    #[inline]
    pub fn half_height(&self) -> f32 {
        self.half_height
    }

    /// The radius of the caps.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether both sizes are from 0 to [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.half_height) && is_length(self.radius)
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let radius = source.float()?;
        Ok(Self::new(source.float()?, radius))
    }

    /// The cap on the side of this height.
    #[inline]
    fn cap(&self, height: f64) -> Cap {
        Cap { sign: 1.0f64.copysign(height), half_height: self.half_height, radius: self.radius }
    }
}

impl<const D: usize> ConvexShape<D> for Cylinder {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        cap::outline(self.half_height, [self.radius; 2], draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let (half_height, radius) = (f64::from(self.half_height), f64::from(self.radius));
        let volume = 2.0 * PI * half_height * radius * radius;
        let (across, along) = (radius * radius / 4.0, half_height * half_height / 3.0);
        let spread = Tensor::diagonal(Vector([across, along, across]) * volume);
        Ok(MassProperties::new(volume, Vector::ZERO, spread))
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.radius, self.half_height]);
    }
}

impl<const D: usize> Curved<D> for Cylinder {
    /// It is on the circle of a cap.
    #[inline]
    fn support(&self, direction: Wide<D>) -> Wide<D> {
        self.cap(direction[1]).support(direction)
    }

    #[inline]
    fn extent(&self, direction: Wide<D>) -> f64 {
        let [x, y, z] = direction.resized().0;
        f64::from(self.half_height) * y.abs() + f64::from(self.radius) * (x * x + z * z).root()
    }

    /// It runs along the side, from cap to cap.
    fn support_edge(&self, direction: Wide<D>) -> [Wide<D>; 2] {
        [-1.0, 1.0].map(|height| self.cap(height).support(direction))
    }

    fn support_disc(&self, direction: Wide<3>) -> Option<Disc> {
        self.cap(direction[1]).disc().filter(|_| direction[1].abs() >= FRAC_1_SQRT_2)
    }

    fn side_radius(&self, _: Wide<D>) -> f64 {
        self.radius.into()
    }

    fn bounding_capsule(&self) -> ([Wide<D>; 2], f64) {
        let half_height = f64::from(self.half_height);
        ([Vector::along(1, half_height), Vector::along(1, -half_height)], self.radius.into())
    }
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::Cylinder;
    use crate::serde_support::through;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Cylinder", deny_unknown_fields)]
    struct PlainCylinder {
        half_height: f32,
        radius: f32,
    }

    through!(
        Cylinder as PlainCylinder,
        |it| PlainCylinder { half_height: it.half_height(), radius: it.radius() },
        |it| Ok(Cylinder::new(it.half_height, it.radius))
    );
}
