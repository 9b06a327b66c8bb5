//! The flat, round ends of cylinders and cones.

use core::f64::consts::FRAC_1_SQRT_2;

use super::feature::{Corner, Disc, SupportFace};
use crate::lines::{self, DrawLine};
use crate::math::vector::{Vector, resized};
use crate::math::wide::{Wide, unit_or_x};

/// A disc about the y axis, at the top or the bottom of a shape.
#[derive(Clone, Copy)]
pub struct Cap {
    /// One at the top, and minus one at the bottom.
    pub sign: f64,
    pub half_height: f32,
    pub radius: f32,
}

impl Cap {
    /// The point of its rim that is farthest along `direction`.
    #[inline]
    pub fn support<const D: usize>(self, mut direction: Wide<D>) -> Wide<D> {
        direction[1] = 0.0;
        let mut point = unit_or_x(direction) * f64::from(self.radius);
        point[1] = self.sign * f64::from(self.half_height);
        point
    }

    /// `None` if it is only a point.
    pub fn disc(self) -> Option<Disc> {
        let (sign, radius) = (self.sign, f64::from(self.radius));
        (radius > 0.0).then(|| Disc {
            index: u32::from(sign > 0.0),
            center: Vector::along(1, sign * f64::from(self.half_height)),
            radii: [Vector::along(2, radius), Vector::along(0, sign * radius)],
        })
    }
}

/// Fills the empty `face` with the octagon that stands in for a cap.
pub fn inscribe_octagon(disc: &Disc, face: &mut SupportFace) {
    const SINES: [f64; 8] =
        [0.0, FRAC_1_SQRT_2, 1.0, FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2, -1.0, -FRAC_1_SQRT_2];
    let outward = if disc.index == 0 { -1.0 } else { 1.0 };
    (face.index, face.normal) = (Some(disc.index), Vector::along(1, outward));
    for i in 0..8 {
        let point = disc.center + disc.radii[0] * SINES[(i + 2) % 8] + disc.radii[1] * SINES[i];
        let number = 2 + 8 * disc.index + i as u32;
        face.corners.push(Corner { point, vertex: number, edge: number });
    }
}

/// Draws the rims of the bottom and the top, and four lines between them.
pub fn outline<const D: usize>(half_height: f32, radii: [f32; 2], draw: &mut DrawLine<'_, D>) {
    let rim = |y: f32, r: f32| lines::circle().map(move |[x, z]| resized([r * x, y, r * z]));
    let (bottom, top) = (rim(-half_height, radii[0]), rim(half_height, radii[1]));
    lines::ring(bottom.clone(), draw);
    lines::ring(top.clone(), draw);
    bottom.zip(top).step_by(8).for_each(|(start, end)| draw(start, end));
}
