//! Cones, pointed or truncated.

use core::f64::consts::PI;

use super::cap::{self, Cap};
use super::convex::{ConvexShape, Curved};
use super::feature::{Disc, MIN_FACING};
use crate::codec::{Fault, Sink, Source};
use crate::lines::DrawLine;
use crate::mass::moments::Tensor;
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, unit_or_x};

/// A solid cone about the local y axis, with the origin halfway up. It exists in 3D only.
///
/// ```
/// # use collide8_geometry::Cone;
/// let (spike, bucket) = (Cone::new(0.5, 0.1), Cone::truncated(0.2, 0.12, 0.16));
/// assert_eq!((spike.top_radius(), bucket.top_radius()), (0.0, 0.16));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    half_height: f32,
    bottom_radius: f32,
    top_radius: f32,
}

impl Cone {
    /// The cone whose base, of `radius`, is `half_height` below the origin, and whose tip is as far above.
    #[inline]
    pub fn new(half_height: f32, radius: f32) -> Self {
        Self::truncated(half_height, radius, 0.0)
    }

    /// The cone between two caps that are `half_height` below and above the origin. Either may be wider.
    #[inline]
    pub fn truncated(half_height: f32, bottom_radius: f32, top_radius: f32) -> Self {
        Self { half_height, bottom_radius, top_radius }
    }

    /// Half the distance between the bottom and the top.
    #[inline]
    pub fn half_height(&self) -> f32 {
        self.half_height
    }

    /// The radius at the bottom.
    #[inline]
    pub fn bottom_radius(&self) -> f32 {
        self.bottom_radius
    }

    /// The radius at the top, which is zero for a tip.
    #[inline]
    pub fn top_radius(&self) -> f32 {
        self.top_radius
    }

    /// Whether all three sizes are from 0 to [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.half_height) && is_length(self.bottom_radius) && is_length(self.top_radius)
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        Ok(Self::truncated(source.float()?, source.float()?, source.float()?))
    }

    #[inline]
    fn cap(&self, is_top: bool) -> Cap {
        let (sign, radius) =
            if is_top { (1.0, self.top_radius) } else { (-1.0, self.bottom_radius) };
        Cap { sign, half_height: self.half_height, radius }
    }

    /// The step up the side, away from the axis and along it.
    #[inline]
    fn slant(&self) -> Wide<2> {
        let widening = f64::from(self.top_radius) - f64::from(self.bottom_radius);
        Vector([widening, 2.0 * f64::from(self.half_height)])
    }
}

/// A vector's distance from the axis, and its height.
#[inline]
fn in_profile<const D: usize>(vector: Wide<D>) -> Wide<2> {
    let [x, y, z] = vector.resized().0;
    Vector([(x * x + z * z).root(), y])
}

impl<const D: usize> ConvexShape<D> for Cone {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        cap::outline(self.half_height, [self.bottom_radius, self.top_radius], draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let (a, b) = (f64::from(self.bottom_radius), f64::from(self.top_radius));
        let height = 2.0 * f64::from(self.half_height);
        // The means of r², r² u, r² u² and r⁴, where u runs from -1/2 at the bottom to 1/2 at the top.
        let square = (a * a + a * b + b * b) / 3.0;
        let first = (b * b - a * a) / 12.0;
        let second = (2.0 * a * a + a * b + 2.0 * b * b) / 60.0;
        let fourth = (a * a * a * (a + b) + a * a * b * b + b * b * b * (a + b)) / 5.0;
        let center = if square > 0.0 { first / square } else { 0.0 };
        let (across, along) = (fourth / 4.0, (second - first * center) * height * height);
        let spread = Tensor::diagonal(Vector([across, along, across]) * (PI * height));
        Ok(MassProperties::new(PI * height * square, Vector::along(1, center * height), spread))
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.half_height, self.bottom_radius, self.top_radius]);
    }
}

impl<const D: usize> Curved<D> for Cone {
    #[inline]
    fn support(&self, direction: Wide<D>) -> Wide<D> {
        self.cap(self.slant().dot(in_profile(direction)) >= 0.0).support(direction)
    }

    #[inline]
    fn extent(&self, direction: Wide<D>) -> f64 {
        let bottom = Vector([self.bottom_radius, -self.half_height]).widened();
        let direction = in_profile(direction);
        bottom.dot(direction) + self.slant().dot(direction).greater(0.0)
    }

    /// It runs up the side.
    fn support_edge(&self, direction: Wide<D>) -> [Wide<D>; 2] {
        [false, true].map(|is_top| self.cap(is_top).support(direction))
    }

    fn support_disc(&self, direction: Wide<3>) -> Option<Disc> {
        let [widening, height] = unit_or_x(self.slant()).0;
        let of_side = Vector([height, -widening]).dot(in_profile(direction));
        // A cone of no height is its wider cap, from both sides.
        if height == 0.0 && direction[1].abs() >= MIN_FACING {
            let radius = self.bottom_radius.greater(self.top_radius);
            return Cap { radius, ..self.cap(direction[1] > 0.0) }.disc();
        }
        let faces = direction[1].abs() >= of_side.greater(MIN_FACING);
        self.cap(direction[1] > 0.0).disc().filter(|_| faces)
    }

    fn side_radius(&self, point: Wide<D>) -> f64 {
        let upright = unit_or_x(self.slant())[1];
        if upright > 0.0 { in_profile(point)[0] / upright } else { 0.0 }
    }

    fn bounding_capsule(&self) -> ([Wide<D>; 2], f64) {
        let ends = [self.half_height, -self.half_height].map(|y| Vector::along(1, f64::from(y)));
        (ends, self.bottom_radius.greater(self.top_radius).into())
    }
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::Cone;
    use crate::serde_support::through;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Cone", deny_unknown_fields)]
    struct PlainCone {
        half_height: f32,
        bottom_radius: f32,
        #[serde(default)]
        top_radius: f32,
    }

    through!(
        Cone as PlainCone,
        |it| PlainCone {
            half_height: it.half_height(),
            bottom_radius: it.bottom_radius(),
            top_radius: it.top_radius(),
        },
        |it| Ok(Cone::truncated(it.half_height, it.bottom_radius, it.top_radius))
    );
}
