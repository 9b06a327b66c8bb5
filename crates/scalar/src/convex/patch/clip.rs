//! Clips vertices and edges to a face, as seen along the normal: Cyrus-Beck line clipping.
//!
//! A side plane with inward normal w, through the corner c, puts a point p at height h = w · (p - c).
//! An edge whose ends are at heights h0 and h1 crosses the plane at the fraction h0 / (h0 - h1). What
//! is inside runs from the last entry to the first exit.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::shapes::{Corner, SupportFace};
use collide8_geometry::{Feature, FeatureId};

use super::collector::Collector;
use crate::precise::nearest::segment_fraction;
use crate::precise::vector::{Wide, magnitude, point_along, unit_or_x};

/// Where a clipped edge starts or ends.
struct Crossing {
    fraction: f64,
    /// The edge of the face that cuts it there; `None` at its own end.
    side: Option<u32>,
}

/// A face, with the side planes of the prism that it sweeps along the normal.
pub struct ClipPolygon<'a> {
    face: &'a SupportFace,
    normal: Wide<3>,
    is_b: bool,
    /// The unit inward normal of the plane along each edge.
    side_planes: ArrayVec<Wide<3>, { SupportFace::MAX_CORNERS }>,
}

impl<'a> ClipPolygon<'a> {
    #[inline(always)]
    pub fn new(face: &'a SupportFace, normal: Wide<3>, is_b: bool) -> Self {
        Self { face, normal, is_b, side_planes: ArrayVec::new() }
    }

    /// Finds the side planes. `new` does not, since returning them would copy them.
    #[inline(always)]
    pub fn build(&mut self) {
        let outward = if self.is_b { -self.normal } else { self.normal };
        for (corner, end) in self.face.edges() {
            self.side_planes.push(unit_or_x(outward.cross(end - corner.point)));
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
        collector: &mut Collector<3, N>,
    ) {
        if self.depths(point)[0] >= -bias {
            let features = [Feature::Face(self.face.index.unwrap_or(0)), Feature::Vertex(vertex)];
            self.offer(point, features, other, collector);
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
        collector: &mut Collector<3, N>,
    ) {
        let Some(crossings) = self.entry_and_exit(ends, bias) else { return };
        for Crossing { fraction, side } in crossings {
            if let Some(side) = side {
                let features = [Feature::Edge(side), Feature::Edge(edge)];
                self.offer(point_along(ends, fraction), features, other, collector);
            }
        }
    }

    /// The ends of the part of an edge that is inside, if any is.
    #[inline(always)]
    fn entry_and_exit(&self, [start, end]: [Wide<3>; 2], bias: f64) -> Option<[Crossing; 2]> {
        let mut entry = Crossing { fraction: 0.0, side: None };
        let mut exit = Crossing { fraction: 1.0, side: None };
        for (inward, corner) in self.sides() {
            let (from, to) = (inward.dot(start - corner.point), inward.dot(end - corner.point));
            let (starts_outside, ends_outside) = (from < -bias, to < -bias);
            if starts_outside && ends_outside {
                return None;
            }
            let fraction = (from / (from - to)).clamped(0.0, 1.0);
            if starts_outside & (fraction >= entry.fraction) {
                entry = Crossing { fraction, side: Some(corner.edge) };
            }
            if ends_outside & (fraction <= exit.fraction) {
                exit = Crossing { fraction, side: Some(corner.edge) };
            }
        }
        (entry.fraction <= exit.fraction).then_some([entry, exit])
    }

    /// Offers a point of the other patch, with the point of this face that is over or under it.
    ///
    /// The bias decides ids, not places: a point that it let in is first moved onto both patches.
    fn offer<const N: usize>(
        &self,
        mut point: Wide<3>,
        [own, theirs]: [Feature; 2],
        other: Option<&Self>,
        collector: &mut Collector<3, N>,
    ) {
        for _ in 0..4 {
            let on_face = self.nearest(point);
            let miss = self.projected(on_face - point).length_squared();
            if miss <= collector.slack() * collector.slack() {
                return if self.is_b {
                    collector.offer(point, on_face, FeatureId::new(theirs, own))
                } else {
                    collector.offer(on_face, point, FeatureId::new(own, theirs))
                };
            }
            // Beyond a sharp corner, a point can be near two side planes and far from the face.
            let Some(other) = other.filter(|_| miss <= 4.0 * collector.bias * collector.bias)
            else {
                return;
            };
            point = other.nearest(on_face);
        }
    }

    /// The point of the face that is nearest to `point`, as seen along the normal.
    #[inline(always)]
    fn nearest(&self, point: Wide<3>) -> Wide<3> {
        let SupportFace { normal: plane, corners, .. } = self.face;
        let to_face = corners[0].point - point;
        let ([least, greatest], size) = (self.depths(point), magnitude(to_face));
        // The side planes of a face with no area are all one, and do not end it.
        if least >= -1e-14 * size && greatest > 1e-7 * size {
            return point + self.normal * (plane.dot(to_face) / plane.dot(self.normal));
        }
        let (mut nearest, mut least) = (point, f64::INFINITY);
        for (corner, end) in self.face.edges() {
            let seen = [self.projected(corner.point - point), self.projected(end - point)];
            let fraction = segment_fraction(seen, Wide::ZERO);
            let miss = point_along(seen, fraction).length_squared();
            if miss < least {
                (nearest, least) = (point_along([corner.point, end], fraction), miss);
            }
        }
        nearest
    }

    /// How far `point` is inside the nearest side plane, and inside the farthest.
    #[inline(always)]
    fn depths(&self, point: Wide<3>) -> [f64; 2] {
        let depths = self.sides().map(|(side_plane, corner)| side_plane.dot(point - corner.point));
        depths.fold([f64::INFINITY, 0.0], |[least, greatest], it| {
            [least.lesser(it), greatest.greater(it)]
        })
    }

    #[inline(always)]
    fn projected(&self, v: Wide<3>) -> Wide<3> {
        v - self.normal * self.normal.dot(v)
    }

    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = (&Wide<3>, &Corner)> {
        self.side_planes.iter().zip(&self.face.corners)
    }
}
