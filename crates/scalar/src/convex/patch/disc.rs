//! The corners of the intersection of a round face with another patch, seen along the normal.
//!
//! A point of the other patch is carried along the normal to the disc's plane, and measured in its
//! radii, where the rim is the unit circle. The rim has no corners, so it offers four points that
//! are fixed to the shape, and the middle of each arc that the other patch cuts off.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::{Disc, SupportEdge, SupportFace};
use collide8_geometry::{Feature, FeatureId};

use super::clip::ClipPolygon;
use super::collector::Collector;
use crate::precise::vector::{Wide, point_along, unit_or_x};

const QUARTERS: [[f64; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
/// The numbers of the vertices that are the middles of arcs start here, after the fixed ones.
const FIRST_MIDDLE: u32 = 32;

/// A disc of A or of B, in A's frame.
pub struct ClipDisc {
    disc: Disc,
    is_b: bool,
    /// Their dot products with an offset from the centre are its coordinates.
    duals: [Wide<3>; 2],
}

impl ClipDisc {
    pub fn new(disc: Disc, normal: Wide<3>, is_b: bool) -> Self {
        let [u, v] = disc.radii;
        let volume = u.cross(v).dot(normal);
        Self { disc, is_b, duals: [v.cross(normal) / volume, normal.cross(u) / volume] }
    }

    fn radius(&self) -> f64 {
        self.disc.radii[0].length()
    }

    fn coordinates(&self, point: Wide<3>) -> Wide<2> {
        Vector(self.duals.map(|dual| dual.dot(point - self.disc.center)))
    }

    fn point(&self, at: Wide<2>) -> Wide<3> {
        self.disc.center + self.disc.radii[0] * at[0] + self.disc.radii[1] * at[1]
    }

    /// The fixed points of the rim, numbered as the corners of the support face that they are.
    fn rim(&self) -> impl Iterator<Item = (Wide<3>, u32)> {
        QUARTERS
            .into_iter()
            .map(|at| self.point(Vector(at)))
            .zip((2 + 8 * self.disc.index..).step_by(2))
    }

    /// The rim as an edge. Where something enters and where it leaves have different numbers.
    fn rim_edge(&self, crossing: usize) -> Feature {
        Feature::Edge(1 + 2 * self.disc.index + crossing as u32)
    }

    fn holds(&self, point: Wide<3>, slack: f64) -> bool {
        (self.coordinates(point).length() - 1.0) * self.radius() <= slack
    }

    /// Offers a point of the other patch, with the point of the disc that is over or under it.
    fn offer<const N: usize>(
        &self,
        point: Wide<3>,
        [own, theirs]: [Feature; 2],
        collector: &mut Collector<3, N>,
    ) {
        let on_disc = self.point(self.coordinates(point));
        if self.is_b {
            collector.offer(point, on_disc, FeatureId::new(theirs, own));
        } else {
            collector.offer(on_disc, point, FeatureId::new(own, theirs));
        }
    }

    fn offer_vertex<const N: usize>(
        &self,
        (point, vertex): (Wide<3>, u32),
        slack: f64,
        collector: &mut Collector<3, N>,
    ) {
        if self.holds(point, slack) {
            self.offer(point, [Feature::Face(self.disc.index), Feature::Vertex(vertex)], collector);
        }
    }

    /// Offers the points where an edge crosses the rim, and says whether it does.
    fn offer_crossings<const N: usize>(
        &self,
        ends: [Wide<3>; 2],
        edge: u32,
        collector: &mut Collector<3, N>,
    ) -> bool {
        let [start, end] = ends.map(|point| self.coordinates(point));
        let (step, mut crosses) = (end - start, false);
        let discriminant = step.length_squared() - start.cross(step) * start.cross(step);
        for (crossing, sign) in [-1.0, 1.0].into_iter().enumerate().filter(|_| discriminant > 0.0) {
            let fraction = (sign * discriminant.root() - start.dot(step)) / step.length_squared();
            if (0.0..=1.0).contains(&fraction) {
                let features = [self.rim_edge(crossing), Feature::Edge(edge)];
                self.offer(point_along(ends, fraction), features, collector);
                crosses = true;
            }
        }
        crosses
    }

    /// The ends of the part of an edge that lies over the disc.
    pub fn with_edge<const N: usize>(
        &self,
        edge: &SupportEdge<3>,
        collector: &mut Collector<3, N>,
    ) {
        for end in edge.ends.into_iter().zip(edge.vertices) {
            self.offer_vertex(end, collector.slack(), collector);
        }
        self.offer_crossings(edge.ends, edge.edge, collector);
    }

    pub fn with_face<const N: usize>(&self, face: &SupportFace, collector: &mut Collector<3, N>) {
        let mut polygon = ClipPolygon::new(face, collector.request.normal, !self.is_b);
        polygon.build();
        for corner in &face.corners {
            self.offer_vertex((corner.point, corner.vertex), collector.slack(), collector);
        }
        for (point, vertex) in self.rim() {
            polygon.offer_vertex(point, vertex, collector.slack(), None, collector);
        }
        for (corner, end) in face.edges() {
            if self.offer_crossings([corner.point, end], corner.edge, collector) {
                // The two faces look at each other, so the polygon is on the right of its edges.
                let inward =
                    (self.coordinates(corner.point) - self.coordinates(end)).perpendicular();
                let middle = self.point(unit_or_x(inward));
                polygon.offer_vertex(middle, FIRST_MIDDLE + corner.edge, 0.0, None, collector);
            }
        }
    }

    /// This is A's disc. B's rim counts as inside by half the bias, so that flush discs keep their ids.
    pub fn with_disc<const N: usize>(&self, other: &Self, collector: &mut Collector<3, N>) {
        let bias = 0.5 * collector.bias;
        other.rim().for_each(|vertex| self.offer_vertex(vertex, bias, collector));
        self.rim().for_each(|vertex| other.offer_vertex(vertex, -bias, collector));
        let inward = unit_or_x(other.coordinates(self.disc.center));
        if !self.holds(other.point(inward), 0.0) || self.holds(other.point(-inward), bias) {
            return;
        }
        // One rim is seen as an ellipse, so the crossings are found by bisection along each half.
        for (crossing, aside) in
            [1.0, -1.0].map(|it| inward.perpendicular() * it).into_iter().enumerate()
        {
            let on_rim = |x: f64| other.point(unit_or_x(inward * x + aside * (1.0 - x.abs())));
            let (mut inside, mut outside) = (1.0, -1.0);
            for _ in 0..32 {
                let middle = 0.5 * (inside + outside);
                if self.holds(on_rim(middle), 0.0) {
                    inside = middle;
                } else {
                    outside = middle;
                }
            }
            self.offer(on_rim(inside), [self.rim_edge(crossing), other.rim_edge(0)], collector);
        }
        let own_middle = self.point(unit_or_x(self.coordinates(other.disc.center)));
        self.offer_vertex((other.point(inward), FIRST_MIDDLE), 0.0, collector);
        other.offer_vertex((own_middle, FIRST_MIDDLE), 0.0, collector);
    }
}
