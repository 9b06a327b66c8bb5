//! Rays against triangles and polygons.

use collide8_geometry::{Hit, Ray, Triangle};

use super::frame::in_world;
use crate::precise::cast::Path;
use crate::precise::polygon::ConvexPolygon;
use crate::precise::triangle::{cast, passage};
use crate::precise::vector::{Wide, checked, wide};

/// Where a ray or segment first touches a triangle, from either side. The triangle may be rounded.
///
/// The test is watertight: no ray passes between triangles that share an edge or a vertex. A ray
/// in the triangle's plane hits an edge, with a normal in that plane. A degenerate triangle is the
/// segment or point that it spans.
///
/// ```
/// # use {collide8_geometry::{Ray, Triangle}, collide8_scalar::ray};
/// let floor = Triangle::new([0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]);
/// let hit = ray::triangle(&floor, &Ray::new([2.0, 2.0, 1.0], [0.0, 0.0, -4.0])).unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.25, Some([0.0, 0.0, 1.0])));
/// ```
#[inline]
pub fn triangle<const D: usize>(triangle: &Triangle<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    if !triangle.is_valid() {
        return None;
    }
    in_world(ray, |path| cast(triangle.vertices().map(wide), triangle.radius().into(), path))
}

/// Where the whole line `origin + fraction * direction` first touches the triangle of `vertices`.
///
/// It follows the rules of [`triangle`], but the fraction may be negative and there is always a
/// normal. A direction of no length makes no line, and misses.
///
/// ```
/// # use collide8_scalar::ray;
/// let floor = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
/// let hit = ray::line_triangle(floor, [1.0, 1.0, 3.0], [0.0, 0.0, 1.0]).unwrap();
/// assert_eq!((hit.fraction(), hit.point()), (-3.0, [1.0, 1.0, 0.0]));
/// ```
#[inline]
pub fn line_triangle<const D: usize>(
    vertices: [impl Into<[f32; D]>; 3],
    origin: impl Into<[f32; D]>,
    direction: impl Into<[f32; D]>,
) -> Option<Hit<D>> {
    let [a, b, c] = vertices.map(checked);
    let step = checked(direction).filter(|&step| step != Wide::ZERO)?;
    let line = Path { start: checked(origin)?, step };
    let entry = passage([a?, b?, c?], line)?.entry;
    let hit = entry.hit(f32::MAX, Wide::ZERO, line.at(entry.fraction))?;
    hit.fraction().is_finite().then_some(hit)
}

/// Where a ray first touches a convex polygon of either winding.
///
/// A ray along an edge hits. A degenerate polygon is the segment or point that it spans, and one
/// with no vertices misses.
///
/// ```
/// # use {collide8_geometry::Ray, collide8_scalar::ray};
/// let square = [[1.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0]];
/// let hit = ray::polygon(&square, &Ray::new([0.0, 0.5], [4.0, 0.0])).unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.25, Some([-1.0, 0.0])));
/// ```
pub fn polygon(vertices: &[[f32; 2]], ray: &Ray<2>) -> Option<Hit<2>> {
    in_world(ray, |path| ConvexPolygon::new(vertices)?.cast(0.0, path))
}
