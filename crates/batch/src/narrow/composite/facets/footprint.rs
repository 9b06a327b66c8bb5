//! The face, edge or vertex of a core that would rest on a plane.

use arrayvec::ArrayVec;
use collide8_geometry::Feature;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::shapes::{MIN_FACING, SupportFace, box_edge_index};

use crate::lanes::Lanes;
use crate::narrow::composite::body_core::Core;

/// A vertex of a core: its place, and the bits `vertex | edge << 16` with the number of the edge to the
/// next.
pub type Corner = [f32; 4];

/// Room for a footprint. A face with more corners is stood in for by some of them, evenly spread.
pub type Corners = ArrayVec<Corner, { SupportFace::MAX_CORNERS }>;

#[inline(always)]
fn corner<const D: usize>(point: Vector<D>, vertex: u32, edge: u32) -> Corner {
    let [x, y, z] = point.resized().0;
    [x, y, z, f32::from_bits(vertex | edge << 16)]
}

/// The place of a corner, the number of its vertex and that of its edge.
#[inline(always)]
pub fn unpacked<const D: usize>(corner: &Corner) -> (Vector<D>, u32, u32) {
    (Vector(*corner).resized(), corner[3].to_bits() & 0xffff, corner[3].to_bits() >> 16)
}

pub struct Footprint<'f, const D: usize> {
    /// Counter-clockwise from outside.
    pub corners: &'f [Corner],
    /// The number and the outward normal of a face in 3D.
    pub face: Option<(u32, Vector<D>)>,
    /// How far from flat that is, if it is a hull's base.
    pub thickness: f32,
}

impl<const D: usize> Core<'_, D> {
    /// What would rest on a plane with this normal.
    #[inline(always)]
    pub fn resting_feature<L: Lanes>(&self, normal: Vector<D>) -> Feature {
        let edge_or_end = |along: Vector<D>, edge: u32, lowest: u32| {
            let slope = along.dot(normal);
            let most = (1.0 - MIN_FACING * MIN_FACING) as f32 * along.length_squared();
            if slope * slope < most { Feature::Edge(edge) } else { Feature::Vertex(lowest) }
        };
        match self {
            Self::Point(_) => Feature::Vertex(0),
            Self::Segment([start, end]) => {
                edge_or_end(*end - *start, 0, self.support::<L>(-normal).0)
            }
            Self::Cuboid(_) => {
                let slopes = normal.map(f32::abs);
                let axis =
                    (1..D).fold(0, |best, k| if slopes[k] > slopes[best] { k } else { best });
                let side = 2 * axis as u32 + u32::from(normal[axis] < 0.0);
                if D == 2 { Feature::Edge(side) } else { Feature::Face(side) }
            }
            Self::Hull(hull) => {
                let lowest = hull.support::<L, D>(-normal);
                if const { D == 2 } {
                    let (edge, facing) = hull.flatter_side(lowest, (-normal).resized().0);
                    let lies = facing > MIN_FACING as f32;
                    return if lies { Feature::Edge(edge) } else { Feature::Vertex(lowest) };
                }
                let edge = hull.flattest_edge(lowest, -normal.resized());
                let face = hull.face_at(edge, -normal.resized());
                if -face.normal.dot(normal.resized()) > MIN_FACING as f32 {
                    return Feature::Face(face.index);
                }
                let [start, end] = hull.ends_of::<D>(edge).map(|it| hull.vertex(it as usize));
                edge_or_end(end - start, edge, lowest)
            }
        }
    }

    /// The corners of an edge or a face, which are written to `corners`.
    #[inline(always)]
    pub fn footprint<'f>(&self, feature: Feature, corners: &'f mut Corners) -> Footprint<'f, D> {
        corners.clear();
        let (mut face, mut thickness) = (None, 0.0);
        match (*self, feature) {
            (Self::Segment(ends), Feature::Edge(_)) => {
                (0..2).for_each(|end| corners.push(corner(ends[end], end as u32, 0)));
            }
            (Self::Hull(hull), Feature::Face(index)) => {
                let ring = hull.resting_face(index);
                let stride = ring.vertices.len().div_ceil(corners.capacity());
                for (&vertex, &edge) in ring.vertices.iter().zip(ring.edges).step_by(stride) {
                    corners.push(corner(hull.vertex::<D>(vertex as usize), vertex, edge));
                }
                (face, thickness) = (Some((index, ring.normal.resized())), ring.thickness);
            }
            (Self::Hull(hull), Feature::Edge(edge)) => {
                for vertex in hull.ends_of::<D>(edge) {
                    corners.push(corner(hull.vertex::<D>(vertex as usize), vertex, edge));
                }
            }
            (Self::Cuboid(half), Feature::Edge(side) | Feature::Face(side)) => {
                for &[x, y, z, ids] in &Self::BOX_SIDES[side as usize % 6][..2 * (D - 1)] {
                    corners.push([x * half[0], y * half[1], z * half[D - 1], ids]);
                }
                let mut outward = Vector::ZERO;
                outward[side as usize / 2 % D] = if side % 2 == 1 { 1.0 } else { -1.0 };
                face = (D == 3).then_some((side, outward));
            }
            _ => {}
        }
        Footprint { corners, face, thickness }
    }

    /// The corners of each side of a box whose half extents are one.
    const BOX_SIDES: [[Corner; 4]; 6] = {
        let (mut sides, mut index) = ([[[0.0; 4]; 4]; 6], 0);
        while index < 8 * D {
            let (side, place) = (index / 4, index % 4);
            let (axis, is_high) = (side / 2, side % 2);
            let (u, v) = ((axis + 2 - is_high) % D, (axis + 1 + is_high) % D);
            let (bits, along) = match (D, place) {
                (2, _) => ((place % 2) << (1 - axis), 0),
                (_, 0) => (0, u),
                (_, 1) => (1 << u, v),
                (_, 2) => (1 << u | 1 << v, u),
                _ => (1 << v, v),
            };
            let vertex = (is_high << axis | bits) as u32;
            let edge = if D == 2 { side as u32 } else { box_edge_index(along, vertex) };
            sides[side][place] = [
                if vertex & 1 == 0 { -1.0 } else { 1.0 },
                if vertex & 2 == 0 { -1.0 } else { 1.0 },
                if vertex & 4 == 0 { -1.0 } else { 1.0 },
                f32::from_bits(vertex | edge << 16),
            ];
            index += 1;
        }
        sides
    };
}
