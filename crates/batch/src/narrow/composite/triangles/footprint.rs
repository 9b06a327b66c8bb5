//! The face, edge or vertex of a core that would rest on a plane.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::shapes::{MIN_FACING, SupportFace, box_edge_index};

use super::Point;
use super::body::{Body, LaneCore};
use crate::lanes::Lanes;
use crate::narrow::polytope::Polytope;

/// A vertex of a core, with its number and that of the edge to the next.
#[derive(Clone, Copy)]
pub struct Corner {
    pub point: Point,
    pub vertex: u32,
    pub edge: u32,
}

pub struct Footprint {
    /// That of the plane.
    pub normal: Point,
    /// Counter-clockwise from outside.
    pub corners: ArrayVec<Corner, { SupportFace::MAX_CORNERS }>,
    /// The number and the outward normal of a face.
    pub face: Option<(u32, Point)>,
}

impl Footprint {
    /// One that matches no normal.
    #[inline(always)]
    pub fn none() -> Self {
        Self { normal: Point::ZERO, corners: ArrayVec::new(), face: None }
    }

    /// Makes it that for `normal`.
    pub fn aim<L: Lanes>(&mut self, body: &Body<'_>, normal: Point) {
        if self.normal == normal {
            return;
        }
        (self.normal, self.face) = (normal, None);
        self.corners.clear();
        match body.lanes {
            LaneCore::Point(point) => self.corners.push(Corner { point, vertex: 0, edge: 0 }),
            LaneCore::Segment(ends) => self.take_edge(ends, [0, 1], 0),
            LaneCore::Cuboid(half) => self.take_side(half),
            LaneCore::Hull(hull) => {
                let lowest = L::enter(
                    #[inline(always)]
                    || hull.support::<L, 3>(-normal),
                );
                self.take_face_at(hull, lowest as usize);
            }
        }
    }

    fn take_edge(&mut self, ends: [Point; 2], vertices: [u32; 2], edge: u32) {
        let along = ends[1] - ends[0];
        let slope = along.dot(self.normal);
        let lies = slope * slope < (1.0 - MIN_FACING * MIN_FACING) as f32 * along.length_squared();
        for end in (0..2).filter(|&end| lies || end == usize::from(slope < 0.0)) {
            self.corners.push(Corner { point: ends[end], vertex: vertices[end], edge });
        }
    }

    /// Takes the side of a box that faces the plane most.
    #[inline(always)]
    fn take_side(&mut self, half: Point) {
        let slopes = self.normal.map(f32::abs);
        let axis = (1..3).fold(0, |best, k| if slopes[k] > slopes[best] { k } else { best });
        let (is_high, next, last) = (self.normal[axis] < 0.0, (axis + 1) % 3, (axis + 2) % 3);
        let (u, v) = if is_high { (next, last) } else { (last, next) };
        let outward = Point::along(axis, if is_high { 1.0 } else { -1.0 });
        self.face = Some((2 * axis as u32 + u32::from(is_high), outward));
        for (bits, along) in [(0, u), (1 << u, v), (1 << u | 1 << v, u), (1 << v, v)] {
            let vertex = u32::from(is_high) << axis | bits;
            let coordinate = |k: usize| if vertex >> k & 1 == 1 { half[k] } else { -half[k] };
            let point = Vector([coordinate(0), coordinate(1), coordinate(2)]);
            self.corners.push(Corner { point, vertex, edge: box_edge_index(along, vertex) });
        }
    }

    /// Takes the flatter face on the flattest edge of a hull's lowest vertex.
    fn take_face_at(&mut self, hull: &Polytope, lowest: usize) {
        let (normal, edges) = (self.normal, hull.outgoing_edges(lowest).iter());
        let slopes = edges.map(|it| (it.direction.dot(normal), it.edge));
        let Some((_, number)) = slopes.reduce(|a, b| if b.0 < a.0 { b } else { a }) else { return };
        let edge = hull.edges[number as usize];
        let facing = |face: u16| -hull.faces[usize::from(face)].normal.dot(normal);
        let index = edge.faces[usize::from(facing(edge.faces[1]) > facing(edge.faces[0]))];
        let face = &hull.faces[usize::from(index)];
        if facing(index) <= MIN_FACING as f32 {
            let ends = edge.vertices.map(|vertex| hull.vertex(vertex.into()));
            return self.take_edge(ends, edge.vertices.map(u32::from), number);
        }
        self.face = Some((index.into(), face.normal));
        let corners = &hull.corners[face.first_corner as usize..][..face.corner_count as usize];
        // Some corners, evenly spread, stand in for a face that has too many.
        for &[x, y, z, ids] in
            corners.iter().step_by(corners.len().div_ceil(SupportFace::MAX_CORNERS))
        {
            let (vertex, edge) = (ids.to_bits() & 0xffff, ids.to_bits() >> 16);
            self.corners.push(Corner { point: Vector([x, y, z]), vertex, edge });
        }
    }
}
