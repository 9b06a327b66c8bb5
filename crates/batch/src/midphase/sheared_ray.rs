//! One ray against a packet of triangles: the watertight test of Woop, Benthin and Wald.
//!
//! Let z be the axis that the ray mostly follows. A shear takes the ray to that axis, so a corner at p
//! from the ray's origin goes to `(p.x - p.z * slope.x, p.y - p.z * slope.y)`. The edge functions are
//! the 2D cross products of each two corners. The line crosses the triangle if all three have one
//! sign, and they are then in proportion to its barycentric coordinates.

use collide8_geometry::Ray;
use collide8_geometry::internal::math::Real;

use super::packet::Packet;
use crate::lanes::{Floats, Lanes, Vectors};

/// A ray, with the shear that takes it to an axis.
pub struct ShearedRay {
    /// The two axes across the ray, and then the one that it mostly follows.
    axes: [Axis; 3],
    slopes: [f32; 2],
    /// The translation along that axis.
    run: f32,
    pub ray: Ray<3>,
}

#[derive(Clone, Copy)]
struct Axis {
    number: AxisIndex,
    scale: f32,
    origin: f32,
}

/// An index that needs no check.
#[derive(Clone, Copy)]
enum AxisIndex {
    X,
    Y,
    Z,
}

impl ShearedRay {
    /// The ray must be valid.
    #[inline(always)]
    pub fn new(ray: &Ray<3>, scale: [f32; 3]) -> Self {
        use AxisIndex::{X, Y, Z};
        static ORDERS: [[AxisIndex; 3]; 4] = [[Y, Z, X], [Z, X, Y], [X, Y, Z], [X, Y, Z]];
        let (origin, step) = (ray.origin(), ray.translation());
        let (x, y, z) = (step[0].abs(), step[1].abs(), step[2].abs());
        let order = &ORDERS[usize::from(y > x) + 2 * usize::from(z > x.greater(y))];
        let axis = |number| Axis {
            number,
            scale: scale[number as usize],
            origin: origin[number as usize],
        };
        // A ray that stands still is a point, and any line through that will do.
        let run = step[order[2] as usize];
        let run = if run == 0.0 { 1.0 } else { run };
        let slopes = [step[order[0] as usize] / run, step[order[1] as usize] / run];
        Self { axes: [axis(order[0]), axis(order[1]), axis(order[2])], slopes, run, ray: *ray }
    }

    /// A bit for each triangle that the ray may hit by `limit`, and above those, a bit for each that
    /// its line surely crosses.
    ///
    /// The line passes through a triangle if it is on the same side of all three edges. Lanes work
    /// that out with a bound on their rounding, and leave what is within the bound to the scalar
    /// crate's exact test. So each yes or no is the true one, and no ray slips between neighbours.
    #[inline(always)]
    pub fn cull<L: Lanes>(&self, packet: &Packet, limit: f32) -> u16 {
        let [mut x, mut y, mut z] = [[Floats::<L>::zero(); 3]; 3];
        for corner in 0..3 {
            z[corner] = self.axes[2].relative(packet, corner);
            x[corner] = self.axes[0].relative(packet, corner) - z[corner] * self.slopes[0];
            y[corner] = self.axes[1].relative(packet, corner) - z[corner] * self.slopes[1];
        }
        let (a, b) = (x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0]);
        let c = x[0] * y[1] - y[0] * x[1];
        // By how much the three edge functions agree in sign; NaN in a spare lane.
        let agreement = a.lesser(b).lesser(c).greater(-a.greater(b).greater(c));

        // Each of x and y is out by at most epsilon * (width + 2 * depth).
        let width = Vectors(x).largest_component().greater(Vectors(y).largest_component());
        let depth = Vectors(z).largest_component();
        let position_error = (width + depth) * (2.5 * f32::EPSILON);
        let error = position_error * 4.0 * (width + position_error) + f32::MIN_POSITIVE;
        let crosses = agreement.gt(error);

        // The edge functions weigh the corners, which tells how far along the line crosses. Each weight's
        // error moves that by at most twice the depth times its share of the total.
        let inverse_sum = Floats::splat(1.0) / (a + b + c);
        let ahead = (a * inverse_sum * z[0] + b * inverse_sum * z[1] + c * inverse_sum * z[2])
            .flipped_by(self.run.into());
        let distance_error =
            error * inverse_sum.abs() * 8.0 * depth + position_error * 8.0 + f32::MIN_POSITIVE;
        let end = (limit + f32::MIN_POSITIVE) * self.run.abs() * (1.0 + 4.0 * f32::EPSILON);
        let is_off_ray = crosses & (ahead.lt(-distance_error) | ahead.gt(distance_error + end));
        let possible = agreement.ge(-error) & !is_off_ray;
        u16::from_le_bytes([possible.bits(), (possible & crosses).bits()])
    }
}

impl Axis {
    /// This coordinate of one corner of each triangle, as seen from the ray's origin.
    #[inline(always)]
    fn relative<L: Lanes>(self, packet: &Packet, corner: usize) -> Floats<L> {
        Floats::new(packet.coordinates[self.number as usize][corner]) * self.scale - self.origin
    }
}
