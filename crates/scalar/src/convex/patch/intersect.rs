//! The corners of the intersection of two patches, seen along the normal.
//!
//! A vertex of B that is outside A's patch by no more than the collector's bias counts as inside,
//! and is offered before anything that coincides with it. Flush shapes thus keep their ids.

use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::shapes::{SupportEdge, SupportFace};
use collide8_geometry::{Feature, FeatureId};

use super::clip::ClipPolygon;
use super::collector::Collector;
use crate::precise::vector::{Wide, unit_or_x};

/// The two ends of the stretch along the unit vector `axis` that both edges cover.
#[inline(always)]
pub fn edges<const D: usize, const N: usize>(
    a: &SupportEdge<D>,
    b: &SupportEdge<D>,
    axis: Wide<D>,
    collector: &mut Collector<D, N>,
) {
    let places = |edge: &SupportEdge<D>| [edge.ends[0].dot(axis), edge.ends[1].dot(axis)];
    let (places_a, places_b) = (places(a), places(b));
    let (low_a, low_b) =
        (usize::from(places_a[1] < places_a[0]), usize::from(places_b[1] < places_b[0]));
    let low = places_a[low_a].greater(places_b[low_b]);
    let high = places_a[1 - low_a].lesser(places_b[1 - low_b]);
    if low > high + collector.slack() {
        return;
    }
    let slope =
        |edge: &SupportEdge<D>, places: [f64; 2]| edge.vector() * (1.0 / (places[1] - places[0]));
    let (slope_a, slope_b) = (slope(a, places_a), slope(b, places_b));
    for (place, end_a, end_b) in [(low, low_a, low_b), (high, 1 - low_a, 1 - low_b)] {
        let id = core::hint::select_unpredictable(
            (places_b[end_b] - place).abs() <= collector.bias,
            FeatureId::new(Feature::Edge(a.edge), Feature::Vertex(b.vertices[end_b])),
            FeatureId::new(Feature::Vertex(a.vertices[end_a]), Feature::Edge(b.edge)),
        );
        collector.offer(
            a.ends[0] + slope_a * (place - places_a[0]),
            b.ends[0] + slope_b * (place - places_b[0]),
            id,
        );
    }
}

/// The direction of two edges in space, if they run along each other as seen along `normal`.
#[inline(always)]
pub fn shared_axis(a: &SupportEdge<3>, b: &SupportEdge<3>, normal: Wide<3>) -> Option<Wide<3>> {
    const MAX_SINE: f64 = 0.1;
    let (side_a, side_b) = (normal.cross(a.vector()), normal.cross(b.vector()));
    let skew = side_a.cross(side_b).length_squared();
    let is_parallel =
        skew < MAX_SINE * MAX_SINE * side_a.length_squared() * side_b.length_squared();
    is_parallel.then(|| unit_or_x(side_a.cross(normal)))
}

/// The corners of the intersection of two faces.
pub fn faces<const N: usize>(a: &SupportFace, b: &SupportFace, collector: &mut Collector<3, N>) {
    let (normal, bias) = (collector.request.normal, collector.bias);
    let (mut polygon_a, mut polygon_b) =
        (ClipPolygon::new(a, normal, false), ClipPolygon::new(b, normal, true));
    polygon_a.build();
    polygon_b.build();
    for corner in &b.corners {
        polygon_a.offer_vertex(corner.point, corner.vertex, bias, Some(&polygon_b), collector);
    }
    for (corner, end) in b.edges() {
        polygon_a.offer_crossings(
            [corner.point, end],
            corner.edge,
            bias,
            Some(&polygon_b),
            collector,
        );
    }
    for corner in &a.corners {
        polygon_b.offer_vertex(corner.point, corner.vertex, 0.0, None, collector);
    }
}

/// The ends of the part of an edge that lies over a face.
pub fn face_and_edge<const N: usize>(
    face: &SupportFace,
    edge: &SupportEdge<3>,
    face_is_b: bool,
    collector: &mut Collector<3, N>,
) {
    let mut polygon = ClipPolygon::new(face, collector.request.normal, face_is_b);
    polygon.build();
    for end in 0..2 {
        polygon.offer_vertex(
            edge.ends[end],
            edge.vertices[end],
            collector.slack(),
            None,
            collector,
        );
    }
    polygon.offer_crossings(edge.ends, edge.edge, collector.slack(), None, collector);
}
