//! A moving ball against a box, a triangle or a polygon: the path of its centre against that shape,
//! rounded by its radius.

use collide8_geometry::internal::math::Real;
use collide8_geometry::{Aabb, Ball, Hit, Moving, Sides, Triangle};

use super::motion::Motion;
use crate::precise::cast::{Entry, Path};
use crate::precise::polygon::ConvexPolygon;
use crate::precise::round::is_within;
use crate::precise::vector::{Wide, cross, wide};
use crate::precise::{cuboid, nearest, triangle};

/// When a ball first touches a box, on a face, an edge or a corner. The box may be flat or infinite.
///
/// ```
/// # use {collide8_geometry::{Aabb, Ball, Moving}, collide8_scalar::moving};
/// let step = Moving::still(Aabb::new([0.0, -9.0], [9.0, 0.0]));
/// let wheel = Moving::new(Ball::new([-8.0, 3.0], 5.0), [8.0, 0.0]);
/// let hit = moving::aabb_ball(&step, &wheel, 1.0).unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.5, Some([-0.8, 0.6])));
/// ```
#[inline]
pub fn aabb_ball<const D: usize>(
    a: &Moving<Aabb<D>, D>,
    b: &Moving<Ball<D>, D>,
    max_fraction: f32,
) -> Option<Hit<D>> {
    let (motion, path, radius) = path_of_center(a, b, max_fraction)?;
    let aabb = Some(a.shape()).filter(|aabb| aabb.is_valid())?;
    // Differences of infinite bounds could be NaN.
    let finite = |corner| wide(corner).map(|x| x.clamped(f32::MIN.into(), f32::MAX.into()));
    let corners = [aabb.min(), aabb.max()].map(finite);
    let entry = cuboid::cast(corners, radius, path)?;
    motion.hit(entry, nearest::on_box(corners, path.at(entry.fraction)))
}

/// When a ball first touches a triangle, on its face, an edge or a vertex.
///
/// The triangle may be rounded, and a degenerate one is the segment or point that it spans. With
/// [`Sides::Front`] the ball passes through if its centre starts behind the triangle's plane, or
/// moves the way that the front faces. In 2D there is no back, and `sides` changes nothing.
///
/// For a start in overlap, [`solid::triangle_ball_contact`](crate::solid::triangle_ball_contact)
/// gives the least translation that frees the ball.
///
/// ```
/// # use {collide8_geometry::{Ball, Moving, Sides, Triangle}, collide8_scalar::moving};
/// let floor = Moving::still(Triangle::new([0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]));
/// let rising = Moving::new(Ball::new([1.0, 1.0, -2.0], 1.0), [0.0, 0.0, 4.0]);
/// assert_eq!(moving::triangle_ball(&floor, &rising, Sides::Both, 1.0).unwrap().fraction(), 0.25);
/// assert_eq!(moving::triangle_ball(&floor, &rising, Sides::Front, 1.0), None);
/// ```
#[inline]
pub fn triangle_ball<const D: usize>(
    a: &Moving<Triangle<D>, D>,
    b: &Moving<Ball<D>, D>,
    sides: Sides,
    max_fraction: f32,
) -> Option<Hit<D>> {
    let (motion, path, radius) = path_of_center(a, b, max_fraction)?;
    let shape = Some(a.shape()).filter(|shape| shape.is_valid())?;
    let (vertices, rounding) = (shape.vertices().map(wide), f64::from(shape.radius()));
    if sides == Sides::Front {
        let front: Wide<D> = cross(vertices[1] - vertices[0], vertices[2] - vertices[0]).resized();
        if front.dot(path.start - vertices[0]) < 0.0 || front.dot(path.step) > 0.0 {
            return None;
        }
    }
    let entry = triangle::cast(vertices, rounding + radius, path)?;
    if !entry.is_start() {
        return motion.hit(entry, on_ball(entry, path, radius));
    }
    // Dividing the way to the centre as the radii do gives a point in both shapes.
    let on_core = nearest::on_triangle(vertices, path.start);
    let share = (rounding / (rounding + radius)).greater(0.0);
    motion.hit(entry, on_core + (path.start - on_core) * share)
}

/// When a circle first touches a convex polygon of either winding, on an edge or a vertex.
///
/// A degenerate polygon is the segment or point that it spans, and one with no vertices misses.
///
/// ```
/// # use {collide8_geometry::{Ball, Moving}, collide8_scalar::moving};
/// let wedge = Moving::still([[0.0, 0.0], [9.0, -9.0], [0.0, -9.0]]);
/// let wheel = Moving::new(Ball::new([-8.0, 3.0], 5.0), [8.0, 0.0]);
/// assert_eq!(moving::polygon_ball(&wedge, &wheel, 1.0).unwrap().fraction(), 0.5);
/// ```
pub fn polygon_ball(
    a: &Moving<impl AsRef<[[f32; 2]]>, 2>,
    b: &Moving<Ball<2>, 2>,
    max_fraction: f32,
) -> Option<Hit<2>> {
    let (motion, path, radius) = path_of_center(a, b, max_fraction)?;
    let polygon = ConvexPolygon::new(a.shape().as_ref())?;
    let entry = polygon.cast(radius, path)?;
    if !entry.is_start() {
        return motion.hit(entry, on_ball(entry, path, radius));
    }
    // If the circle reaches no edge, it is wholly inside.
    let mut on_edges = polygon.edges().map(|edge| nearest::on_segment(edge, path.start));
    let shared = on_edges.find(|&point| is_within(radius, point, path.start));
    motion.hit(entry, shared.unwrap_or(path.start))
}

/// The motion, the path of the ball's centre as A sees it, and the ball's radius, if all are valid.
#[inline]
fn path_of_center<A, const D: usize>(
    a: &Moving<A, D>,
    b: &Moving<Ball<D>, D>,
    max_fraction: f32,
) -> Option<(Motion<D>, Path<D>, f64)> {
    let (motion, ball) = (Motion::new(a, b, max_fraction)?, b.shape());
    let path = Path { start: wide(ball.center()), step: motion.relative };
    ball.is_valid().then_some((motion, path, ball.radius().into()))
}

/// The point with which the ball touches.
#[inline]
fn on_ball<const D: usize>(entry: Entry<D>, path: Path<D>, radius: f64) -> Wide<D> {
    path.at(entry.fraction) - entry.normal * radius
}
