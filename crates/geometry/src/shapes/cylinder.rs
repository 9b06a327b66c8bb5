//! Cylinders with flat caps.

use core::f64::consts::{FRAC_1_SQRT_2, PI};

use super::convex::{ConvexShape, Curved};
use super::feature::{Corner, Disc, SupportFace};
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::moments::Tensor;
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::real::Real;
use crate::math::vector::{Vector, resized};
use crate::math::wide::{Wide, unit_or_x};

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
}

impl<const D: usize> ConvexShape<D> for Cylinder {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        let Self { half_height, radius } = *self;
        let cap = |y: f32| lines::circle().map(move |[x, z]| resized([radius * x, y, radius * z]));
        let (bottom, top) = (cap(-half_height), cap(half_height));
        lines::ring(bottom.clone(), draw);
        lines::ring(top.clone(), draw);
        bottom.zip(top).step_by(8).for_each(|(start, end)| draw(start, end));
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
        let mut across = direction;
        across[1] = 0.0;
        let mut point = unit_or_x(across) * f64::from(self.radius);
        point[1] = f64::from(self.half_height).copysign(direction[1]);
        point
    }

    #[inline]
    fn extent(&self, direction: Wide<D>) -> f64 {
        let [x, y, z] = direction.resized().0;
        f64::from(self.half_height) * y.abs() + f64::from(self.radius) * (x * x + z * z).root()
    }

    /// It runs along the side, from cap to cap.
    fn support_edge(&self, direction: Wide<D>) -> [Wide<D>; 2] {
        let (mut down, mut up) = (direction, direction);
        (down[1], up[1]) = (-1.0, 1.0);
        [self.support(down), self.support(up)]
    }

    /// An octagon stands in for a cap.
    fn support_face(&self, direction: Wide<3>, face: &mut SupportFace) {
        const SINES: [f64; 8] =
            [0.0, FRAC_1_SQRT_2, 1.0, FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2, -1.0, -FRAC_1_SQRT_2];
        let (half_height, radius) = (f64::from(self.half_height), f64::from(self.radius));
        if direction[1].abs() < FRAC_1_SQRT_2 || radius == 0.0 {
            return;
        }
        let (side, sign) = (u32::from(direction[1] > 0.0), 1.0f64.copysign(direction[1]));
        (face.index, face.normal) = (Some(side), Vector::along(1, sign));
        for i in 0..8 {
            let point =
                Vector([sign * radius * SINES[i], sign * half_height, radius * SINES[(i + 2) % 8]]);
            let number = 2 + 8 * side + i as u32;
            face.corners.push(Corner { point, vertex: number, edge: number });
        }
    }

    fn support_disc(&self, direction: Wide<3>) -> Option<Disc> {
        let (radius, sign) = (f64::from(self.radius), 1.0f64.copysign(direction[1]));
        (direction[1].abs() >= FRAC_1_SQRT_2 && radius > 0.0).then(|| Disc {
            index: u32::from(direction[1] > 0.0),
            center: Vector::along(1, sign * f64::from(self.half_height)),
            radii: [Vector::along(2, radius), Vector::along(0, sign * radius)],
        })
    }

    fn side_radius(&self) -> f64 {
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
