//! The corners of the intersection of two patches, seen along the normal.
//!
//! A vertex of B that is outside A's patch by no more than the collector's bias counts as inside,
//! and is offered before anything that coincides with it. Flush shapes thus keep their ids.

use collide8_geometry::internal::Real;
use collide8_geometry::{Feature, FeatureId};

use super::face::Face;
use super::rim::Rim;
use super::touch::Collector;
use super::window::Window;
use crate::precise::vector::{Wide, unit_or_x};

/// The two ends of the stretch along the unit vector `axis` that both rims cover.
#[inline(always)]
pub fn rims<const D: usize, const N: usize>(
    a: &Rim<D>,
    b: &Rim<D>,
    axis: Wide<D>,
    found: &mut Collector<D, N>,
) {
    let places = |rim: &Rim<D>| [rim.ends[0].dot(axis), rim.ends[1].dot(axis)];
    let (places_a, places_b) = (places(a), places(b));
    let (low_a, low_b) =
        (usize::from(places_a[1] < places_a[0]), usize::from(places_b[1] < places_b[0]));
    let low = places_a[low_a].greater(places_b[low_b]);
    let high = places_a[1 - low_a].lesser(places_b[1 - low_b]);
    if low > high + found.slack() {
        return;
    }
    let slope = |rim: &Rim<D>, places: [f64; 2]| {
        (rim.ends[1] - rim.ends[0]) * (1.0 / (places[1] - places[0]))
    };
    let (slope_a, slope_b) = (slope(a, places_a), slope(b, places_b));
    for (place, end_a, end_b) in [(low, low_a, low_b), (high, 1 - low_a, 1 - low_b)] {
        let id = core::hint::select_unpredictable(
            (places_b[end_b] - place).abs() <= found.bias,
            FeatureId::new(Feature::Edge(a.edge), Feature::Vertex(b.vertices[end_b])),
            FeatureId::new(Feature::Vertex(a.vertices[end_a]), Feature::Edge(b.edge)),
        );
        found.offer(
            a.ends[0] + slope_a * (place - places_a[0]),
            b.ends[0] + slope_b * (place - places_b[0]),
            id,
        );
    }
}

/// The direction of two rims in space, if they run along each other as seen along `normal`.
#[inline(always)]
pub fn shared_axis(a: &Rim<3>, b: &Rim<3>, normal: Wide<3>) -> Option<Wide<3>> {
    const MAX_SINE: f64 = 0.1;
    let (side_a, side_b) =
        (normal.cross(a.ends[1] - a.ends[0]), normal.cross(b.ends[1] - b.ends[0]));
    let skew = side_a.cross(side_b).length_squared();
    let is_parallel =
        skew < MAX_SINE * MAX_SINE * side_a.length_squared() * side_b.length_squared();
    is_parallel.then(|| unit_or_x(side_a.cross(normal)))
}

/// The corners of the intersection of two faces.
pub fn faces<const N: usize>(a: &Face, b: &Face, found: &mut Collector<3, N>) {
    let (normal, bias) = (found.request.normal, found.bias);
    let (mut window_a, mut window_b) =
        (Window::new(a, normal, false), Window::new(b, normal, true));
    window_a.build();
    window_b.build();
    for corner in &b.corners {
        window_a.offer_vertex(corner.point, corner.vertex, bias, Some(&window_b), found);
    }
    for (corner, end) in b.edges() {
        window_a.offer_crossings([corner.point, end], corner.edge, bias, Some(&window_b), found);
    }
    for corner in &a.corners {
        window_b.offer_vertex(corner.point, corner.vertex, 0.0, None, found);
    }
}

/// The ends of the part of a rim that lies over a face.
pub fn face_and_rim<const N: usize>(
    face: &Face,
    rim: &Rim<3>,
    face_is_b: bool,
    found: &mut Collector<3, N>,
) {
    let mut window = Window::new(face, found.request.normal, face_is_b);
    window.build();
    for end in 0..2 {
        window.offer_vertex(rim.ends[end], rim.vertices[end], found.slack(), None, found);
    }
    window.offer_crossings(rim.ends, rim.edge, found.slack(), None, found);
}
