//! Triangles against boxes, balls and each other.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results;
use collide8_geometry::{Aabb, Ball, Contact, Triangle};

use crate::precise::cast::Path;
use crate::precise::nearest::{self, edges_of};
use crate::precise::round::is_within;
use crate::precise::vector::{Wide, square_to, unit, wide};
use crate::precise::{cuboid, triangle};

/// Whether a triangle and a box share a point, by 13 separating axes, or 5 in 2D.
///
/// The box may be flat or infinite. A rounded triangle takes longer.
///
/// ```
/// # use {collide8_geometry::{Aabb, Triangle}, collide8_scalar::solid};
/// let roof = Triangle::new([3.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 0.0, 3.0]);
/// assert!(solid::triangle_aabb_overlap(&roof, &Aabb::new([0.0; 3], [1.0; 3])));
/// assert!(!solid::triangle_aabb_overlap(&roof, &Aabb::new([0.0; 3], [0.9; 3])));
/// ```
#[inline]
pub fn triangle_aabb_overlap<const D: usize>(triangle: &Triangle<D>, aabb: &Aabb<D>) -> bool {
    if !(triangle.is_valid() && aabb.is_valid()) {
        return false;
    }
    let (vertices, radius) = (triangle.vertices().map(wide), f64::from(triangle.radius()));
    // Cutting the box to the triangle's bounds tests the box's own axes, and leaves a box that is
    // finite and no larger than the triangle.
    let [a, b, c] = vertices;
    let cut = |margin: f64| {
        let low = a.zip(b, f64::lesser).zip(c, f64::lesser).map(|x| x - margin);
        let high = a.zip(b, f64::greater).zip(c, f64::greater).map(|x| x + margin);
        let low = low.zip(wide(aabb.min()), f64::greater);
        let high = high.zip(wide(aabb.max()), f64::lesser);
        (0..D).all(|k| low[k] <= high[k]).then_some([low, high])
    };
    // Shapes that are apart are nearest at an edge of one of them.
    let is_near = |corners| {
        let cast = |edge| cuboid::cast(corners, radius, Path::between(edge));
        edges_of(vertices).into_iter().filter_map(cast).any(|entry| entry.is_within(1.0))
            || any_edge_meets(vertices, radius, cuboid::edges(corners))
    };
    cut(0.0).is_some_and(|corners| slanted_axes_meet(vertices, corners))
        || (radius > 0.0 && cut(radius).is_some_and(is_near))
}

/// Tests the triangle's normal, and the cross product of each of its edges with each box axis.
#[inline]
fn slanted_axes_meet<const D: usize>(vertices: [Wide<D>; 3], corners: [Wide<D>; 2]) -> bool {
    // Triangle and box move to the same origin, once, for all axes.
    let [low, high] = corners.map(|corner| (corner - vertices[0]).resized::<3>());
    let [a, b, c] = vertices.map(|vertex| (vertex - vertices[0]).resized::<3>());
    let meet_along = |axis: Wide<3>| {
        let (from, to) = (axis.zip(low, |x, y| x * y), axis.zip(high, |x, y| x * y));
        let sum = |v: Wide<3>| v[0] + v[1] + v[2];
        let (at_b, at_c) = (axis.dot(b), axis.dot(c));
        sum(from.zip(to, f64::lesser)) <= at_b.greater(at_c).greater(0.0)
            && at_b.lesser(at_c).lesser(0.0) <= sum(from.zip(to, f64::greater))
    };
    let box_axes = if D == 2 { 2..3 } else { 0..3 };
    meet_along(b.cross(c))
        && edges_of([a, b, c]).into_iter().all(|[from, to]| {
            box_axes.clone().all(|k| meet_along(Wide::<3>::along(k, 1.0).cross(to - from)))
        })
}

/// Whether two triangles share a point. They may lie in one plane.
///
/// ```
/// # use {collide8_geometry::Triangle, collide8_scalar::solid};
/// let floor = Triangle::new([0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]);
/// let spike = Triangle::new([1.0, 1.0, 0.0], [1.0, 2.0, 3.0], [2.0, 1.0, 3.0]);
/// assert!(solid::triangles_overlap(&floor, &spike));
/// ```
#[inline]
pub fn triangles_overlap<const D: usize>(a: &Triangle<D>, b: &Triangle<D>) -> bool {
    // Whether they cross, nest or are apart, two triangles are nearest at an edge of one of them.
    let radius = f64::from(a.radius()) + f64::from(b.radius());
    let (first, second) = (a.vertices().map(wide), b.vertices().map(wide));
    a.is_valid()
        && b.is_valid()
        && (any_edge_meets(first, radius, edges_of(second))
            || any_edge_meets(second, radius, edges_of(first)))
}

#[inline]
fn any_edge_meets<const D: usize>(
    vertices: [Wide<D>; 3],
    radius: f64,
    edges: impl IntoIterator<Item = [Wide<D>; 2]>,
) -> bool {
    let cast = |edge| triangle::cast(vertices, radius, Path::between(edge));
    edges.into_iter().filter_map(cast).any(|entry| entry.is_within(1.0))
}

/// The shortest push that takes a sphere out of a triangle, if they share a point.
///
/// A centre that is on the triangle leaves by the front, from which the vertices run
/// counter-clockwise; if the triangle is degenerate, by any shortest way. The contact's offset is
/// from the world origin.
///
/// ```
/// # use {collide8_geometry::{Ball, Triangle}, collide8_scalar::solid};
/// let floor = Triangle::new([0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]);
/// let contact = solid::triangle_ball_contact(&floor, &Ball::new([1.0, 1.0, 0.25], 1.0)).unwrap();
/// assert_eq!((contact.normal(), contact.separation()), ([0.0, 0.0, 1.0], -0.75));
/// ```
#[inline]
pub fn triangle_ball_contact(triangle: &Triangle<3>, ball: &Ball<3>) -> Option<Contact<3>> {
    if !(triangle.is_valid() && ball.is_valid()) {
        return None;
    }
    // Relative to the centre, rounding is as small as the triangle, wherever that is.
    let center = wide(ball.center());
    let vertices = triangle.vertices().map(|vertex| wide(vertex) - center);
    let nearest = nearest::on_triangle(vertices, Wide::ZERO);
    let (distance, radius) = (nearest.length(), f64::from(triangle.radius()));
    let reach = radius + f64::from(ball.radius());
    is_within(reach, nearest, Wide::ZERO).then(|| {
        let separation = (distance - reach).lesser(0.0);
        let tolerance = 64.0 * f64::EPSILON * vertices.iter().map(|v| v.length()).sum::<f64>();
        let normal =
            if distance > tolerance { (Wide::ZERO - nearest) / distance } else { front(vertices) };
        let point = center + nearest + normal * (radius + 0.5 * separation);
        results::contact(normal.narrowed(), separation as f32, Vector::ZERO, point.narrowed())
    })
}

/// The front normal of a triangle, or if it has none, any unit vector that is perpendicular to it.
fn front(vertices: [Wide<3>; 3]) -> Wide<3> {
    let [a, b, c] = vertices;
    let longer =
        |u: Wide<3>, v: Wide<3>| if u.length_squared() >= v.length_squared() { u } else { v };
    let along = longer(b - a, c - a);
    let across = |k| square_to(along, Wide::along(k, 1.0));
    nearest::face_normal(vertices)
        .or_else(|| unit(longer(across(0), across(1))))
        .unwrap_or(Wide::along(0, 1.0))
}
