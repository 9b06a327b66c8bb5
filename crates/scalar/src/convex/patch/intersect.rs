//! The corners of the intersection of two patches, seen along the normal.
//!
//! A vertex of B that is outside A's patch by no more than the collector's bias counts as inside,
//! and is offered before anything that coincides with it. Flush shapes thus keep their ids.

use arrayvec::ArrayVec;
use collide8_geometry::internal::Real;
use collide8_geometry::{Feature, FeatureId};

use super::face::{Corner, Face, MAX_CORNERS};
use super::rim::Rim;
use super::touch::Collector;
use crate::convex::solid::unit_or_x;
use crate::precise::vector::Wide;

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
    if low > high + found.bias {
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
    let normal = found.request.normal;
    let (mut window_a, mut window_b) =
        (Window::new(a, normal, false), Window::new(b, normal, true));
    window_a.build();
    window_b.build();
    for corner in &b.corners {
        window_a.offer_vertex(corner.point, corner.vertex, found.bias, found);
    }
    for (corner, end) in b.edges() {
        window_a.offer_crossings([corner.point, end], corner.edge, found);
    }
    for corner in &a.corners {
        window_b.offer_vertex(corner.point, corner.vertex, 0.0, found);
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
        window.offer_vertex(rim.ends[end], rim.vertices[end], found.bias, found);
    }
    window.offer_crossings(rim.ends, rim.edge, found);
}

/// The prism that a face sweeps along the normal.
struct Window<'a> {
    face: &'a Face,
    normal: Wide<3>,
    is_b: bool,
    /// The unit inward normal of the wall along each edge.
    walls: ArrayVec<Wide<3>, MAX_CORNERS>,
}

impl<'a> Window<'a> {
    #[inline(always)]
    fn new(face: &'a Face, normal: Wide<3>, is_b: bool) -> Self {
        Self { face, normal, is_b, walls: ArrayVec::new() }
    }

    /// Apart from `new`, so that the walls are never copied.
    #[inline(always)]
    fn build(&mut self) {
        let outward = if self.is_b { -self.normal } else { self.normal };
        for (corner, end) in self.face.edges() {
            self.walls.push(unit_or_x(outward.cross(end - corner.point)));
        }
    }

    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = (&Wide<3>, &Corner)> {
        self.walls.iter().zip(&self.face.corners)
    }

    /// Offers a vertex of the other patch, if it is inside to within `slack`.
    #[inline(always)]
    fn offer_vertex<const N: usize>(
        &self,
        point: Wide<3>,
        vertex: u32,
        slack: f64,
        found: &mut Collector<3, N>,
    ) {
        let depths = self.sides().map(|(wall, corner)| wall.dot(point - corner.point));
        let depth = depths.fold(f64::INFINITY, f64::lesser);
        if depth < -slack {
            return;
        }
        let pull_in = |point: Wide<3>, (&wall, corner): (&Wide<3>, &Corner)| {
            point - wall * wall.dot(point - corner.point).lesser(0.0)
        };
        let point = if depth < 0.0 { self.sides().fold(point, pull_in) } else { point };
        self.offer(
            point,
            Feature::Face(self.face.index.unwrap_or(0)),
            Feature::Vertex(vertex),
            found,
        );
    }

    /// Offers the points where an edge of the other patch enters and leaves.
    #[inline(always)]
    fn offer_crossings<const N: usize>(
        &self,
        [start, end]: [Wide<3>; 2],
        edge: u32,
        found: &mut Collector<3, N>,
    ) {
        let (mut entry, mut exit) = ((0.0, None), (1.0, None));
        for (wall, corner) in self.sides() {
            let (from, to) = (wall.dot(start - corner.point), wall.dot(end - corner.point));
            let (starts_outside, ends_outside) = (from < -found.bias, to < -found.bias);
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
                self.offer(
                    start + (end - start) * fraction,
                    Feature::Edge(wall),
                    Feature::Edge(edge),
                    found,
                );
            }
        }
    }

    /// Offers a point of the other patch, with the point of this face that is over or under it.
    #[inline(always)]
    fn offer<const N: usize>(
        &self,
        point: Wide<3>,
        own: Feature,
        other: Feature,
        found: &mut Collector<3, N>,
    ) {
        let Face { normal: plane, corners, .. } = self.face;
        let on_face =
            point + self.normal * (plane.dot(corners[0].point - point) / plane.dot(self.normal));
        if self.is_b {
            found.offer(point, on_face, FeatureId::new(other, own));
        } else {
            found.offer(on_face, point, FeatureId::new(own, other));
        }
    }
}
