//! Convex polygons given as lists of vertices, of either winding.

use collide8_geometry::internal::math::Vector;

use super::cast::{Clip, Entry, Path, earliest};
use super::round::cast_capsule;
use super::triangle;
use super::vector::{Wide, wide};

/// At least one vertex, all of them in range. It may enclose nothing.
///
/// `D` lets code that is generic over the dimension name this type; only x and y are read.
#[derive(Clone, Copy)]
pub struct ConvexPolygon<'a, const D: usize = 2> {
    vertices: &'a [[f32; D]],
    /// Positive if the vertices run counter-clockwise.
    pub twice_area: f64,
}

impl<'a, const D: usize> ConvexPolygon<'a, D> {
    pub fn new(vertices: &'a [[f32; D]]) -> Option<Self> {
        if vertices.is_empty() || !vertices.iter().all(|&vertex| Vector(vertex).is_in_range()) {
            return None;
        }
        let polygon = Self { vertices, twice_area: 0.0 };
        let first = polygon.first();
        let (mut sum, mut magnitude) = (0.0, 0.0);
        for [from, to] in polygon.edges() {
            let (a, b) = (from - first, to - first);
            sum += a.cross(b);
            magnitude += (a[0] * b[1]).abs();
        }
        // An area that rounding alone could have made has no winding to trust.
        let is_rounding_error = f64::abs(sum) <= 4.0 * f64::EPSILON * magnitude;
        Some(Self { twice_area: if is_rounding_error { 0.0 } else { sum }, ..polygon })
    }

    pub fn first(self) -> Wide<2> {
        wide(self.vertices[0]).resized()
    }

    pub fn points(self) -> impl Iterator<Item = Wide<2>> + Clone {
        self.vertices.iter().map(|&vertex| wide(vertex).resized())
    }

    pub fn edges(self) -> impl Iterator<Item = [Wide<2>; 2]> {
        self.points().zip(self.points().skip(1).chain([self.first()])).map(<[_; 2]>::from)
    }

    pub fn is_flat(self) -> bool {
        self.twice_area == 0.0
    }

    /// Where a path first touches what the polygon encloses, which may be nothing.
    pub fn clip(self, path: Path<2>) -> Option<Entry<2>> {
        if self.is_flat() {
            return None;
        }
        let mut clip = Clip::WHOLE;
        for [from, to] in self.edges() {
            let outward = if self.twice_area > 0.0 { from - to } else { to - from }.perpendicular();
            clip.half_space(outward, outward.dot(path.start - from), outward.dot(path.step));
        }
        clip.entry()
    }

    /// Where a path first comes within `radius` of what the vertices span.
    pub fn cast(self, radius: f64, path: Path<2>) -> Option<Entry<2>> {
        let sharp = self.clip(path);
        if radius > 0.0 {
            let rounded = self.edges().filter_map(|edge| cast_capsule(edge, radius, path));
            sharp.filter(Entry::is_start).or_else(|| earliest(rounded))
        } else if self.is_flat() {
            let ends = self.ends();
            triangle::cast([ends[0], ends[1], ends[1]], 0.0, path)
        } else {
            sharp
        }
    }

    /// The ends of the segment that a flat polygon spans.
    fn ends(self) -> [Wide<2>; 2] {
        self.points().fold([self.first(); 2], |[low, high], point| {
            [if point.0 < low.0 { point } else { low }, if point.0 > high.0 { point } else { high }]
        })
    }
}
