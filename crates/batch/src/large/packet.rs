//! Eight triangles side by side, and a ray's test against them.

use core::array::from_fn;

use collide8_geometry::internal::{self, Vector};
use collide8_geometry::{Hit, Ray, Sides};

use super::facet;
use crate::bvh::{Best, Link, Node};
use crate::lanes::{Floats, LANES, Lanes, set_bits};

/// One to eight triangles, before scaling. Spare lanes are NaN.
#[repr(C, align(64))]
pub struct Packet {
    /// By axis, then by corner.
    coordinates: [[[f32; LANES]; 3]; 3],
    triangles: [Link; LANES],
}

impl Packet {
    pub fn new(triangles: impl Iterator<Item = (u32, [[f32; 3]; 3])>) -> Self {
        let coordinates = [[[f32::NAN; LANES]; 3]; 3];
        let mut packet = Self { coordinates, triangles: [Link::NONE; LANES] };
        for (lane, (index, corners)) in (0..LANES).zip(triangles) {
            packet.triangles[lane] = Link::to_leaf(index);
            for k in 0..3 {
                for corner in 0..3 {
                    packet.coordinates[k][corner][lane] = corners[corner][k];
                }
            }
        }
        packet
    }

    /// The bounds of the triangles, and a bit for each.
    #[inline(always)]
    pub fn bounds<L: Lanes>(&self) -> (Node<3>, u8) {
        let mut node = Node { links: self.triangles, ..Node::EMPTY };
        for k in 0..3 {
            let [a, b, c] = self.coordinates[k];
            let (a, b, c) = (Floats::<L>::new(a), Floats::new(b), Floats::new(c));
            let low = a.lesser(b).lesser(c).lesser(f32::INFINITY);
            let high = a.greater(b).greater(c).greater(f32::NEG_INFINITY);
            node.planes[k] = [low.to_array(), high.to_array()];
        }
        let used = Floats::<L>::new(node.planes[0][0]).le(f32::MAX).bits();
        (node, used)
    }
}

/// A ray on its way through a mesh, with the shear that makes it a point.
pub struct Sight<'a> {
    ray: &'a Ray<3>,
    scale: [f32; 3],
    is_mirrored: bool,
    sides: Sides,
    /// The two axes across the ray, and then the one that it mostly follows.
    axes: [usize; 3],
    slopes: [f32; 2],
}

impl<'a> Sight<'a> {
    /// The ray must be valid.
    #[inline(always)]
    pub fn new(ray: &'a Ray<3>, scale: [f32; 3], sides: Sides) -> Self {
        let step = ray.translation();
        let longer = usize::from(step[1].abs() > step[0].abs());
        let along = if step[2].abs() > step[longer].abs() { 2 } else { longer };
        let axes = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][along];
        // A ray that stands still is a point, and any line through that will do.
        let run = if step[along] == 0.0 { 1.0 } else { step[along] };
        let is_mirrored = (scale[0] < 0.0) ^ (scale[1] < 0.0) ^ (scale[2] < 0.0);
        let slopes = [step[axes[0]] / run, step[axes[1]] / run];
        Self { ray, scale, is_mirrored, sides, axes, slopes }
    }

    /// Offers `best` the ray's hits on a packet.
    ///
    /// The line passes through a triangle if it is on the same side of all three edges. Lanes work
    /// that out with a bound on their rounding, and leave what is within the bound to the scalar
    /// crate's exact test. So each yes or no is the true one, and no ray slips between neighbours.
    #[inline(always)]
    pub fn cast<L: Lanes>(&self, packet: &Packet, best: &mut Best<Hit<3>>) {
        let [mut x, mut y] = [[Floats::<L>::zero(); 3]; 2];
        let (mut width, mut depth) = (Floats::zero(), Floats::zero());
        for corner in 0..3 {
            let z = self.relative::<L>(packet, 2, corner);
            x[corner] = self.relative::<L>(packet, 0, corner) - z * self.slopes[0];
            y[corner] = self.relative::<L>(packet, 1, corner) - z * self.slopes[1];
            width = width.greater(x[corner].abs().greater(y[corner].abs()));
            depth = depth.greater(z.abs());
        }
        let (a, b) = (x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0]);
        let c = x[0] * y[1] - y[0] * x[1];
        let (least, most) = (a.lesser(b).lesser(c), a.greater(b).greater(c));

        // Each of x and y is out by at most epsilon * (width + 2 * depth).
        let blur = (width + depth) * (2.5 * f32::EPSILON);
        let error = blur * 4.0 * (width + blur) + f32::MIN_POSITIVE;
        let possible = (least.ge(-error) | most.le(error)).bits();
        let certain = (least.gt(error) | most.lt(-error)).bits();
        for lane in set_bits(possible) {
            let (index, corners) = (packet.triangles[lane % LANES].index(), self.get(packet, lane));
            if certain >> lane & 1 == 0 || !self.cross_face(index, corners, depth.lane(lane), best)
            {
                facet::cast(index, corners, self.sides, self.ray, best);
            }
        }
    }

    /// One coordinate of one corner of each triangle, as seen from the ray's origin.
    #[inline(always)]
    fn relative<L: Lanes>(&self, packet: &Packet, axis: usize, corner: usize) -> Floats<L> {
        let k = self.axes[axis].min(2);
        Floats::new(packet.coordinates[k][corner]) * self.scale[k] - self.ray.origin()[k]
    }

    /// The corners of a triangle, as the mesh gives them.
    #[inline(always)]
    fn get(&self, packet: &Packet, lane: usize) -> [[f32; 3]; 3] {
        let corner = |corner: usize| {
            from_fn(|k| packet.coordinates[k][corner][lane % LANES] * self.scale[k])
        };
        let (a, b, c) = (corner(0), corner(1), corner(2));
        if self.is_mirrored { [a, c, b] } else { [a, b, c] }
    }

    /// Offers `best` the hit on a triangle that the line is known to cross, `depth` away at most.
    /// Returns `false` for a ray that starts too near the triangle to tell.
    #[inline(always)]
    fn cross_face(
        &self,
        index: u32,
        [a, b, c]: [[f32; 3]; 3],
        depth: f32,
        best: &mut Best<Hit<3>>,
    ) -> bool {
        let (a, b, c) = (Vector(a).widened(), Vector(b).widened(), Vector(c).widened());
        let start = Vector(self.ray.origin()).widened();
        let step = Vector(self.ray.translation()).widened();
        let front = (b - a).cross(c - a);
        let approach = front.dot(step);
        let fraction = front.dot(a - start) / approach;
        let travel = fraction * f64::from(self.ray.translation()[self.axes[2].min(2)]);
        let is_clear = travel.abs() > f64::from(depth) * f64::from(f32::EPSILON);
        if is_clear && fraction > 0.0 && (self.sides == Sides::Both || approach < 0.0) {
            // Adding to zero leaves no -0 in the normal.
            let normal = Vector::ZERO + front * (1.0f64.copysign(-approach) / front.length());
            let point = (start + step * fraction).narrowed();
            let hit = internal::hit(normal.narrowed(), fraction as f32, Vector::ZERO, point);
            best.offer(index, fraction as f32, hit);
        }
        is_clear
    }
}
