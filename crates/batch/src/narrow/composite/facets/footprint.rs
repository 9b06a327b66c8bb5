//! The face, edge or vertex of a core that would rest on a plane.

use collide8_geometry::Feature;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::shapes::{MIN_FACING, box_edge_index};

use crate::lanes::Lanes;
use crate::narrow::composite::body_core::Core;
use crate::narrow::polytope::Polytope;

/// A vertex of a core as in [`Polytope::corners`]: its place, and the bits `vertex | edge << 16` with
/// the number of the edge to the next.
pub type Corner = [f32; 4];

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
}

impl<'a, const D: usize> Core<'a, D> {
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
                    let (edge, facing) = flatter_side(hull, lowest, normal);
                    let lies = facing > MIN_FACING as f32;
                    return if lies { Feature::Edge(edge) } else { Feature::Vertex(lowest) };
                }
                let (edge, face, facing) = flatter_face(hull, lowest, normal.resized());
                if facing > MIN_FACING as f32 {
                    return Feature::Face(face);
                }
                let [start, end] =
                    hull.edges[edge as usize].vertices.map(|it| hull.vertex(it.into()));
                edge_or_end(end - start, edge, lowest)
            }
        }
    }

    /// The corners of an edge or a face. Those that the core does not list are written to `spare`.
    #[inline(always)]
    pub fn footprint<'f>(&self, feature: Feature, spare: &'f mut [Corner; 4]) -> Footprint<'f, D>
    where
        'a: 'f,
    {
        let (ends, vertices, edge) = match (*self, feature) {
            (Self::Segment(ends), Feature::Edge(_)) => (ends, [0, 1], 0),
            (Self::Hull(hull), Feature::Face(index)) => {
                let face = &hull.faces[index as usize];
                let corners =
                    &hull.corners[face.first_corner as usize..][..face.corner_count as usize];
                return Footprint { corners, face: Some((index, face.normal.resized())) };
            }
            (Self::Hull(hull), Feature::Edge(edge)) => {
                let vertices = match D {
                    2 => [edge, if edge + 1 == hull.vertex_count as u32 { 0 } else { edge + 1 }],
                    _ => hull.edges[edge as usize].vertices.map(u32::from),
                };
                (vertices.map(|vertex| hull.vertex(vertex as usize)), vertices, edge)
            }
            (Self::Cuboid(half), Feature::Edge(side) | Feature::Face(side)) => {
                let ring = &Self::BOX_SIDES[side as usize % 6];
                for (corner, &[x, y, z, ids]) in spare.iter_mut().zip(ring) {
                    *corner = [x * half[0], y * half[1], z * half[D - 1], ids];
                }
                let mut outward = Vector::ZERO;
                outward[side as usize / 2 % D] = if side % 2 == 1 { 1.0 } else { -1.0 };
                let face = (D == 3).then_some((side, outward));
                return Footprint { corners: &spare[..2 * (D - 1)], face };
            }
            _ => return Footprint { corners: &[], face: None },
        };
        (0..2).for_each(|end| spare[end] = corner(ends[end], vertices[end], edge));
        Footprint { corners: &spare[..2], face: None }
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

/// Of the two sides of a polygon at a vertex, that which faces a plane more, and the cosine.
#[inline(always)]
fn flatter_side<const D: usize>(polygon: &Polytope, vertex: u32, normal: Vector<D>) -> (u32, f32) {
    let before = vertex.checked_sub(1).unwrap_or(polygon.vertex_count as u32 - 1);
    let facing = |side: u32| {
        let [_, _, x, y] = polygon.rows[side as usize];
        -(x * normal[0] + y * normal[1])
    };
    let side = if facing(before) > facing(vertex) { before } else { vertex };
    (side, facing(side))
}

/// The flattest edge at a vertex of a hull, the face on it that faces a plane more, and the cosine.
#[inline(always)]
fn flatter_face(hull: &Polytope, vertex: u32, normal: Vector<3>) -> (u32, u32, f32) {
    let (mut edge, mut least) = (0, f32::INFINITY);
    for outgoing in hull.outgoing_edges(vertex as usize) {
        let slope = outgoing.direction.dot(normal);
        edge = core::hint::select_unpredictable(slope < least, outgoing.edge, edge);
        least = if slope < least { slope } else { least };
    }
    let faces = hull.edges[edge as usize].faces;
    let facing = |face: u16| -hull.faces[usize::from(face)].normal.dot(normal);
    let face = faces[usize::from(facing(faces[1]) > facing(faces[0]))];
    (edge, face.into(), facing(face))
}
