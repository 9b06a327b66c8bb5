//! Clips vertices and edges to a face, as seen along the normal.

use arrayvec::ArrayVec;
use collide8_geometry::internal::Real;
use collide8_geometry::{Feature, FeatureId};

use super::face::{Corner, Face, MAX_CORNERS};
use super::touch::Collector;
use crate::precise::nearest::segment_fraction;
use crate::precise::vector::{Wide, magnitude, point_along, unit_or_x};

/// The prism that a face sweeps along the normal.
pub struct Window<'a> {
    face: &'a Face,
    normal: Wide<3>,
    is_b: bool,
    /// The unit inward normal of the wall along each edge.
    walls: ArrayVec<Wide<3>, MAX_CORNERS>,
}

impl<'a> Window<'a> {
    #[inline(always)]
    pub fn new(face: &'a Face, normal: Wide<3>, is_b: bool) -> Self {
        Self { face, normal, is_b, walls: ArrayVec::new() }
    }

    /// Apart from `new`, so that the walls are never copied.
    #[inline(always)]
    pub fn build(&mut self) {
        let outward = if self.is_b { -self.normal } else { self.normal };
        for (corner, end) in self.face.edges() {
            self.walls.push(unit_or_x(outward.cross(end - corner.point)));
        }
    }

    /// Offers a vertex of the other patch, if it is inside to within `bias`.
    #[inline(always)]
    pub fn offer_vertex<const N: usize>(
        &self,
        point: Wide<3>,
        vertex: u32,
        bias: f64,
        other: Option<&Self>,
        found: &mut Collector<3, N>,
    ) {
        if self.depth(point) >= -bias {
            let features = [Feature::Face(self.face.index.unwrap_or(0)), Feature::Vertex(vertex)];
            self.offer(point, features, other, found);
        }
    }

    /// Offers the points where an edge of the other patch enters and leaves, from and to more than
    /// `bias` outside.
    #[inline(always)]
    pub fn offer_crossings<const N: usize>(
        &self,
        ends: [Wide<3>; 2],
        edge: u32,
        bias: f64,
        other: Option<&Self>,
        found: &mut Collector<3, N>,
    ) {
        let (mut entry, mut exit) = ((0.0, None), (1.0, None));
        for (wall, corner) in self.sides() {
            let (from, to) = (wall.dot(ends[0] - corner.point), wall.dot(ends[1] - corner.point));
            let (starts_outside, ends_outside) = (from < -bias, to < -bias);
            if starts_outside && ends_outside {
                return;
            }
            let crossing = ((from / (from - to)).clamped(0.0, 1.0), Some(corner.edge));
            if starts_outside & (crossing.0 >= entry.0) {
                entry = crossing;
            }
            if ends_outside & (crossing.0 <= exit.0) {
                exit = crossing;
            }
        }
        if entry.0 > exit.0 {
            return;
        }
        for (fraction, wall) in [entry, exit] {
            if let Some(wall) = wall {
                let features = [Feature::Edge(wall), Feature::Edge(edge)];
                self.offer(point_along(ends, fraction), features, other, found);
            }
        }
    }

    /// Offers a point of the other patch, with the point of this face that is over or under it.
    ///
    /// The bias decides ids, not places: a point that it let in is first moved onto both patches.
    fn offer<const N: usize>(
        &self,
        mut point: Wide<3>,
        [own, theirs]: [Feature; 2],
        other: Option<&Self>,
        found: &mut Collector<3, N>,
    ) {
        for _ in 0..4 {
            let on_face = self.nearest(point);
            let miss = self.flattened(on_face - point).length_squared();
            if miss <= found.slack() * found.slack() {
                return if self.is_b {
                    found.offer(point, on_face, FeatureId::new(theirs, own))
                } else {
                    found.offer(on_face, point, FeatureId::new(own, theirs))
                };
            }
            // Beyond a sharp corner, a point can be near two walls and far from the face.
            let Some(other) = other.filter(|_| miss <= 4.0 * found.bias * found.bias) else {
                return;
            };
            point = other.nearest(on_face);
        }
    }

    /// The point of the face that is nearest to `point`, as seen along the normal.
    #[inline(always)]
    fn nearest(&self, point: Wide<3>) -> Wide<3> {
        let Face { normal: plane, corners, .. } = self.face;
        let to_face = corners[0].point - point;
        if self.depth(point) >= -1e-14 * magnitude(to_face) {
            return point + self.normal * (plane.dot(to_face) / plane.dot(self.normal));
        }
        let mut best = (point, f64::INFINITY);
        for (corner, end) in self.face.edges() {
            let seen = [self.flattened(corner.point - point), self.flattened(end - point)];
            let fraction = segment_fraction(seen, Wide::ZERO);
            let miss = point_along(seen, fraction).length_squared();
            if miss < best.1 {
                best = (point_along([corner.point, end], fraction), miss);
            }
        }
        best.0
    }

    /// How far `point` is inside the nearest wall.
    #[inline(always)]
    fn depth(&self, point: Wide<3>) -> f64 {
        let depths = self.sides().map(|(wall, corner)| wall.dot(point - corner.point));
        depths.fold(f64::INFINITY, f64::lesser)
    }

    #[inline(always)]
    fn flattened(&self, v: Wide<3>) -> Wide<3> {
        v - self.normal * self.normal.dot(v)
    }

    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = (&Wide<3>, &Corner)> {
        self.walls.iter().zip(&self.face.corners)
    }
}
