//! The nearest points of boxes, segments and triangles.
//!
//! Shapes are filled, so a point in or on one is its own nearest point. Each function gives `None`
//! if a shape or pose is not valid, or a point is NaN or beyond
//! [`MAX_LENGTH`](collide8_geometry::MAX_LENGTH).

use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;
use collide8_geometry::{Aabb, Ball, Closest, Cuboid, Pose, SegmentPoint, Triangle};

use crate::ball::overlap_aabb;
use crate::precise::nearest;
use crate::precise::round::is_within;
use crate::precise::vector::{Frame, Wide, checked, checked_ends, point_along, wide};

/// The point of a box that is nearest to `point`.
///
/// The box may be flat or infinite, but that point of it must be within range.
///
/// ```
/// # use {collide8_geometry::Aabb, collide8_scalar::closest};
/// let nearest = closest::on_aabb(&Aabb::new([3.0, 4.0], [9.0, 9.0]), [0.0, 0.0]).unwrap();
/// assert_eq!((nearest.point(), nearest.distance_squared()), ([3.0, 4.0], 25.0));
/// ```
#[inline]
pub fn on_aabb<const D: usize>(aabb: &Aabb<D>, point: impl Into<[f32; D]>) -> Option<Closest<D>> {
    let point = checked(point)?;
    let nearest = nearest::on_box([wide(aabb.min()), wide(aabb.max())], point);
    (aabb.is_valid() && nearest.narrowed().is_in_range()).then(|| in_world(nearest, point))
}

/// The point of an oriented box, which may be flat or rounded, that is nearest to `point`.
///
/// ```
/// # use {collide8_geometry::{Cuboid, Pose}, collide8_scalar::closest};
/// let upright = Pose::from_cos_sin([0.0, 0.0], [0.0, 1.0]);
/// let nearest = closest::on_cuboid(&Cuboid::new([2.0, 1.0]), &upright, [0.0, 5.0]).unwrap();
/// assert_eq!((nearest.point(), nearest.distance()), ([0.0, 2.0], 3.0));
/// ```
#[inline]
pub fn on_cuboid<const D: usize>(
    cuboid: &Cuboid<D>,
    pose: &Pose<D>,
    point: impl Into<[f32; D]>,
) -> Option<Closest<D>> {
    let frame = Frame::new(pose).filter(|_| cuboid.is_valid())?;
    let (point, half) = (frame.local(checked(point)?), wide(cuboid.half_extents()));
    let nearest = rounded(nearest::on_box([-half, half], point), cuboid.radius(), point);
    let offset = frame.axes.rotate(nearest).narrowed();
    Some(results::closest(Vector(pose.position()), offset, (point - nearest).length_squared()))
}

/// The point of a segment that is nearest to `point`.
///
/// A segment of no length gives its one point, at fraction 0.
///
/// ```
/// # use collide8_scalar::closest;
/// let nearest = closest::on_segment([[0.0, 0.0], [4.0, 0.0]], [1.0, 2.0]).unwrap();
/// assert_eq!((nearest.fraction(), nearest.point(), nearest.distance()), (0.25, [1.0, 0.0], 2.0));
/// ```
#[inline]
pub fn on_segment<const D: usize>(
    ends: [impl Into<[f32; D]>; 2],
    point: impl Into<[f32; D]>,
) -> Option<SegmentPoint<D>> {
    let (ends, point) = (checked_ends(ends)?, checked(point)?);
    let nearest = in_world(nearest::on_segment(ends, point), point);
    Some(results::segment_point(nearest, nearest::segment_fraction(ends, point) as f32))
}

/// The point of `a` and the point of `b` that are nearest to each other.
///
/// Parallel segments may have many such pairs, and give one. Either segment may be a point.
///
/// ```
/// # use collide8_scalar::closest;
/// let (a, b) = ([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0]], [[1.0, -1.0, 3.0], [1.0, 1.0, 3.0]]);
/// let [on_a, on_b] = closest::between_segments(a, b).unwrap();
/// assert_eq!((on_a.fraction(), on_b.fraction(), on_a.distance()), (0.25, 0.5, 3.0));
/// ```
#[inline]
pub fn between_segments<const D: usize>(
    a: [impl Into<[f32; D]>; 2],
    b: [impl Into<[f32; D]>; 2],
) -> Option<[SegmentPoint<D>; 2]> {
    let (a, b) = (checked_ends(a)?, checked_ends(b)?);
    let [along_a, along_b] = nearest::segment_fractions(a, b);
    let (on_a, on_b) = (point_along(a, along_a), point_along(b, along_b));
    Some([
        results::segment_point(in_world(on_a, on_b), along_a as f32),
        results::segment_point(in_world(on_b, on_a), along_b as f32),
    ])
}

/// The point of a triangle, which may be rounded, that is nearest to `point`.
///
/// A degenerate triangle is the segment or point that it spans.
///
/// ```
/// # use {collide8_geometry::Triangle, collide8_scalar::closest};
/// let floor = Triangle::new([0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]);
/// assert_eq!(closest::on_triangle(&floor, [1.0, 1.0, 5.0]).unwrap().point(), [1.0, 1.0, 0.0]);
/// ```
#[inline]
pub fn on_triangle<const D: usize>(
    triangle: &Triangle<D>,
    point: impl Into<[f32; D]>,
) -> Option<Closest<D>> {
    let point = checked(point).filter(|_| triangle.is_valid())?;
    let on_core = nearest::on_triangle(triangle.vertices().map(wide), point);
    Some(in_world(rounded(on_core, triangle.radius(), point), point))
}

/// The point of a box that is nearest to a ball's centre, if the two [overlap](overlap_aabb).
///
/// Touching counts, and the box is taken as in [`on_aabb`].
///
/// ```
/// # use {collide8_geometry::{Aabb, Ball}, collide8_scalar::closest};
/// let tile = Aabb::new([3.0, 4.0], [5.0, 5.0]);
/// let touch = closest::aabb_in_ball(&tile, &Ball::new([0.0, 0.0], 6.0)).unwrap();
/// assert_eq!((touch.point(), touch.distance()), ([3.0, 4.0], 5.0));
/// assert_eq!(closest::aabb_in_ball(&tile, &Ball::new([0.0, 0.0], 4.5)), None);
/// ```
#[inline]
pub fn aabb_in_ball<const D: usize>(aabb: &Aabb<D>, ball: &Ball<D>) -> Option<Closest<D>> {
    on_aabb(aabb, ball.center()).filter(|_| overlap_aabb(ball, aabb))
}

/// The point of a triangle that is nearest to a ball's centre, if the two share a point.
///
/// Touching counts, and the triangle is taken as in [`on_triangle`].
///
/// ```
/// # use {collide8_geometry::{Ball, Triangle}, collide8_scalar::closest};
/// let ramp = Triangle::new([3.0, 4.0], [9.0, 4.0], [9.0, 9.0]);
/// let touch = closest::triangle_in_ball(&ramp, &Ball::new([0.0, 0.0], 5.0));
/// assert_eq!(touch.unwrap().point(), [3.0, 4.0]);
/// assert_eq!(closest::triangle_in_ball(&ramp, &Ball::new([0.0, 0.0], 4.5)), None);
/// ```
#[inline]
pub fn triangle_in_ball<const D: usize>(
    triangle: &Triangle<D>,
    ball: &Ball<D>,
) -> Option<Closest<D>> {
    on_triangle(triangle, ball.center())
        .filter(|nearest| ball.is_valid() && nearest.distance() <= ball.radius())
}

/// The nearest point of a rounded shape, from that of its core.
#[inline]
fn rounded<const D: usize>(on_core: Wide<D>, radius: f32, point: Wide<D>) -> Wide<D> {
    let (away, radius) = (point - on_core, f64::from(radius));
    if radius == 0.0 {
        on_core
    } else if is_within(radius, on_core, point) {
        point
    } else {
        on_core + away / away.length() * radius
    }
}

#[inline]
fn in_world<const D: usize>(nearest: Wide<D>, to: Wide<D>) -> Closest<D> {
    results::closest(Vector::ZERO, nearest.narrowed(), (to - nearest).length_squared())
}
