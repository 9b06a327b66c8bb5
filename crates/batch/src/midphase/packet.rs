//! Eight triangles side by side.

use core::array::from_fn;

use super::triangles::Triangles;
use crate::bvh::{Link, Node};
use crate::lanes::{Floats, Ints, LANES, Lanes, Vectors};

/// One to eight triangles, before scaling. Spare lanes are NaN.
#[repr(C, align(64))]
pub struct Packet {
    /// By axis, then by corner.
    pub coordinates: [[[f32; LANES]; 3]; 3],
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

    /// The number and the corners of a triangle, as the mesh gives them.
    #[inline(always)]
    pub fn get(&self, lane: usize, scale: [f32; 3]) -> (u32, [[f32; 3]; 3]) {
        let corner = |corner: usize| from_fn(|k| self.coordinates[k][corner][lane] * scale[k]);
        let [a, b, c] = winding(scale);
        (self.triangles[lane].index(), [corner(a), corner(b), corner(c)])
    }

    /// Adds the triangles whose bit is set to `list`, as the mesh gives them.
    #[inline(always)]
    pub fn copy_to<L: Lanes>(&self, list: &mut Triangles, scale: [f32; 3], bits: u8) {
        let mut corners = [Vectors::<L, 3>::zero(); 3];
        for (corner, stored) in corners.iter_mut().zip(winding(scale)) {
            for k in 0..3 {
                corner[k] = Floats::new(self.coordinates[k][stored]) * scale[k];
            }
        }
        let numbers = Ints::from_fn(
            #[inline(always)]
            |lane| self.triangles[lane].index(),
        );
        list.extend(numbers, corners, bits);
    }

    /// The corners in the order that they are stored in, which a mirror does not change.
    #[inline(always)]
    pub fn corners<L: Lanes>(&self, scale: [f32; 3]) -> [Vectors<L, 3>; 3] {
        let mut corners = [Vectors::zero(); 3];
        for corner in 0..3 {
            for k in 0..3 {
                corners[corner][k] = Floats::new(self.coordinates[k][corner]) * scale[k];
            }
        }
        corners
    }

    /// A bit for each triangle.
    #[inline(always)]
    pub fn used<L: Lanes>(&self) -> u8 {
        Floats::<L>::new(self.coordinates[0][0]).le(f32::MAX).bits()
    }

    /// The number of a triangle.
    #[inline(always)]
    pub fn number(&self, lane: usize) -> u32 {
        self.triangles[lane % LANES].index()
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

/// The order of the corners, of which a mirror swaps the last two.
#[inline(always)]
fn winding(scale: [f32; 3]) -> [usize; 3] {
    let mirror = usize::from((scale[0] < 0.0) ^ (scale[1] < 0.0) ^ (scale[2] < 0.0));
    [0, 1 + mirror, 2 - mirror]
}
