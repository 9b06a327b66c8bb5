//! Tests on circles and spheres. The batch kernels equal them bit for bit.
//!
//! A ball that is not [valid](Ball::is_valid) meets nothing.

use core::array::from_fn;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results;
use collide8_geometry::{Aabb, Ball, Contact, Hit, Moving, Ray};

/// Whether two balls share a point.
///
/// ```
/// # use {collide8_geometry::Ball, collide8_scalar::ball};
/// assert!(ball::overlap(&Ball::new([0.0, 0.0], 2.0), &Ball::new([3.0, 4.0], 3.0)));
/// ```
#[inline]
pub fn overlap<const D: usize>(a: &Ball<D>, b: &Ball<D>) -> bool {
    let reach = a.radius() + b.radius();
    (Vector(b.center()) - Vector(a.center())).length_squared() <= reach * reach
        && a.is_valid()
        && b.is_valid()
}

/// Whether a ball and a box share a point. The box may be infinite; a NaN or inverted one misses.
///
/// ```
/// # use {collide8_geometry::{Aabb, Ball}, collide8_scalar::ball};
/// let tile = Aabb::new([3.0, 4.0], [5.0, 5.0]);
/// assert!(ball::overlap_aabb(&Ball::new([0.0, 0.0], 5.0), &tile));
/// assert!(!ball::overlap_aabb(&Ball::new([0.0, 0.0], 4.5), &tile));
/// ```
#[inline]
pub fn overlap_aabb<const D: usize>(ball: &Ball<D>, aabb: &Aabb<D>) -> bool {
    let center = Vector(ball.center());
    let nearest = Vector(from_fn(|k| center[k].clamped(aabb.min()[k], aabb.max()[k])));
    let touches = (nearest - center).length_squared() <= ball.radius() * ball.radius();
    touches && ball.is_valid() && aabb.is_valid()
}

/// The contact of two balls that [`overlap`]. Where their centres coincide the normal is +x.
///
/// ```
/// # use {collide8_geometry::Ball, collide8_scalar::ball};
/// let contact = ball::contact(&Ball::new([0.0, 0.0], 1.0), &Ball::new([0.0, 1.5], 1.0)).unwrap();
/// assert_eq!(contact.normal(), [0.0, 1.0]);
/// assert_eq!((contact.separation(), contact.point()), (-0.5, [0.0, 0.75]));
/// ```
#[inline]
pub fn contact<const D: usize>(a: &Ball<D>, b: &Ball<D>) -> Option<Contact<D>> {
    if !overlap(a, b) {
        return None;
    }
    let between = Vector(b.center()) - Vector(a.center());
    let (normal, distance) = direction_and_length(between, Vector::along(0, 1.0));
    let separation = (distance - (a.radius() + b.radius())).lesser(0.0);
    let offset = normal * (a.radius() + 0.5 * separation);
    Some(results::contact(normal, separation, Vector(a.center()), offset))
}

/// Where a ray first touches a ball. A tangent ray hits, and so does one that starts in or on it.
///
/// It stays accurate for a small ball far along the ray.
///
/// ```
/// # use {collide8_geometry::{Ball, Ray}, collide8_scalar::ball};
/// let ray = Ray::new([0.0, 0.0], [8.0, 0.0]);
/// let hit = ball::cast_ray(&Ball::new([5.0, 0.0], 1.0), &ray).unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.5, Some([-1.0, 0.0])));
/// ```
#[inline]
pub fn cast_ray<const D: usize>(ball: &Ball<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    if !(ball.is_valid() && ray.is_valid()) {
        return None;
    }
    let center = Vector(ball.center());
    let start = Vector(ray.origin()) - center;
    if start.length_squared() <= ball.radius() * ball.radius() {
        return Some(results::hit_at_start(center, start));
    }
    let (fraction, normal) =
        enter(start, Vector(ray.translation()), ball.radius(), ray.max_fraction())?;
    Some(results::hit(normal, fraction, center, normal * ball.radius()))
}

/// When two moving balls first touch, up to `max_fraction`: 1 for the step, or infinity for ever.
///
/// Grazing counts. Balls that move together hit only if they start in overlap.
///
/// ```
/// # use {collide8_geometry::{Ball, Moving}, collide8_scalar::ball};
/// let a = Moving::new(Ball::new([-5.0, 0.0], 0.1), [10.0, 0.0]);
/// let b = Moving::new(Ball::new([5.0, 0.0], 0.1), [-10.0, 0.0]);
/// assert_eq!(ball::cast(&a, &b, 1.0).unwrap().fraction(), 0.49);
/// ```
#[inline]
pub fn cast<const D: usize>(
    a: &Moving<Ball<D>, D>,
    b: &Moving<Ball<D>, D>,
    max_fraction: f32,
) -> Option<Hit<D>> {
    let (move_a, move_b) = (Vector(a.translation()), Vector(b.translation()));
    let (a, b) = (a.shape(), b.shape());
    let moves_are_valid = move_a.is_in_range() && move_b.is_in_range() && max_fraction >= 0.0;
    if !(a.is_valid() && b.is_valid() && moves_are_valid) {
        return None;
    }
    let (center, reach) = (Vector(a.center()), a.radius() + b.radius());
    let start = Vector(b.center()) - center;
    if start.length_squared() <= reach * reach {
        // Dividing the way between the centres as the radii do gives a point in both balls.
        let share = (a.radius() / reach).greater(0.0);
        return Some(results::hit_at_start(center, start * share));
    }
    let (fraction, normal) = enter(start, move_b - move_a, reach, max_fraction)?;
    Some(results::hit(normal, fraction, center, move_a * fraction + normal * a.radius()))
}

/// The fraction and normal where a ray from outside enters a ball about the origin.
#[inline]
fn enter<const D: usize>(
    start: Vector<D>,
    translation: Vector<D>,
    radius: f32,
    max_fraction: f32,
) -> Option<(f32, Vector<D>)> {
    // Scaling by a power of two keeps the squares in range, and exact touches exact.
    let longest = (0..D).fold(0.0, |longest, k| translation[k].abs().greater(longest));
    let scale = f32::from_bits(0x7F00_0000 - (longest.to_bits() & 0x7F80_0000));
    let step = translation * scale;
    let (ahead, step_squared) = (-start.dot(step), step.length_squared());
    // The usual discriminant subtracts squares of the whole distance, and so loses a small radius.
    // The cross product measures only how far the ray passes from the centre.
    let (mut discriminant, mut aside) = (radius * radius * step_squared, Vector::<D>::ZERO);
    for k in 0..2 * D - 3 {
        let next = (k + 1) % D;
        let cross = start[k] * step[next] - start[next] * step[k];
        discriminant -= cross * cross;
        (aside[k], aside[next]) = (aside[k] + cross * step[next], aside[next] - cross * step[k]);
    }
    if !(ahead > 0.0 && discriminant >= 0.0) {
        return None;
    }
    let (root, inverse) = (discriminant.root(), 1.0 / step_squared);
    let fraction = ((ahead - root) / step_squared).greater(0.0) * scale;
    let (normal, _) = direction_and_length((aside - step * root) * inverse, -step * inverse.root());
    (fraction <= f32::MAX.lesser(max_fraction)).then_some((fraction, normal))
}

/// Splits a vector. One too short to square without underflow gets the direction `fallback`.
#[inline]
fn direction_and_length<const D: usize>(v: Vector<D>, fallback: Vector<D>) -> (Vector<D>, f32) {
    let squared = v.length_squared();
    let length = squared.root();
    (if squared >= f32::MIN_POSITIVE { v / length } else { fallback }, length)
}
