//! Tests on axis-aligned boxes. The batch kernels equal them bit for bit.
//!
//! A NaN or inverted box meets nothing. Infinite bounds are fine.

use core::array::from_fn;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results;
use collide8_geometry::{Aabb, Contact, Hit, Moving, Ray};

/// Whether two boxes share a point.
///
/// ```
/// # use {collide8_geometry::Aabb, collide8_scalar::aabb};
/// let tile = Aabb::new([0.0, 0.0], [1.0, 1.0]);
/// assert!(aabb::overlap(&tile, &Aabb::new([1.0, 1.0], [2.0, 2.0])));
/// ```
#[inline]
pub fn overlap<const D: usize>(a: &Aabb<D>, b: &Aabb<D>) -> bool {
    (0..D).all(|k| a.min()[k] <= b.max()[k] && b.min()[k] <= a.max()[k])
        && a.is_valid()
        && b.is_valid()
}

/// The shortest push that parts two overlapping boxes, with the middle of what they share.
///
/// Ties go to the first axis, then to its positive side. Infinite bounds count as `f32::MAX`, and
/// so does any greater depth.
///
/// ```
/// # use {collide8_geometry::Aabb, collide8_scalar::aabb};
/// let floor = Aabb::new([-9.0, -1.0], [9.0, 0.0]);
/// let contact = aabb::contact(&floor, &Aabb::new([0.0, -0.25], [1.0, 1.0])).unwrap();
/// assert_eq!((contact.normal(), contact.separation()), ([0.0, 1.0], -0.25));
/// ```
#[inline]
pub fn contact<const D: usize>(a: &Aabb<D>, b: &Aabb<D>) -> Option<Contact<D>> {
    if !overlap(a, b) {
        return None;
    }
    let (a, b) = (finite(a), finite(b));
    let (mut separation, mut normal) = (f32::MIN, Vector::along(0, 1.0));
    for k in 0..D {
        let (above, below) = (b.min()[k] - a.max()[k], a.min()[k] - b.max()[k]);
        let gap = below.greater(above);
        if gap > separation {
            (separation, normal) = (gap, Vector::along(k, if below > above { -1.0 } else { 1.0 }));
        }
    }
    Some(results::contact(normal, separation, Vector::ZERO, middle_of_overlap(&a, &b)))
}

/// The fractions at which a ray enters and leaves a box: the slab test.
///
/// Both lie within the ray's range, so a ray that starts inside enters at 0. A ray along a face or
/// an edge hits. For a flat box, or a ray that grazes a corner, the two are equal.
///
/// ```
/// # use {collide8_geometry::{Aabb, Ray}, collide8_scalar::aabb};
/// let tile = Aabb::new([1.0, 0.0], [2.0, 1.0]);
/// assert_eq!(aabb::ray_interval(&tile, &Ray::new([0.0, 1.0], [4.0, 0.0])), Some([0.25, 0.5]));
/// ```
#[inline]
pub fn ray_interval<const D: usize>(aabb: &Aabb<D>, ray: &Ray<D>) -> Option<[f32; 2]> {
    ray_passage(aabb, ray).map(|passage| [passage.entry, passage.exit])
}

/// Where a ray or segment first touches a box, under the rules of [`ray_interval`].
///
/// At an edge or a corner the normal is that of the first axis.
///
/// ```
/// # use {collide8_geometry::{Aabb, Ray}, collide8_scalar::aabb};
/// let tile = Aabb::new([1.0, 0.0], [2.0, 1.0]);
/// let hit = aabb::cast_ray(&tile, &Ray::new([0.0, 0.5], [4.0, 0.0])).unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.25, Some([-1.0, 0.0])));
/// ```
#[inline]
pub fn cast_ray<const D: usize>(aabb: &Aabb<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    let Passage { entry, normal, .. } = ray_passage(aabb, ray)?;
    let reached = ray.point_at(entry);
    let point = Vector(from_fn(|k| reached[k].clamped(aabb.min()[k], aabb.max()[k])));
    Some(results::hit(normal, entry, Vector::ZERO, point))
}

/// When two moving boxes first touch, up to `max_fraction`. The point is the middle of the touch.
///
/// Boxes that slide along each other touch. Boxes that move together hit only if they start in overlap.
///
/// ```
/// # use {collide8_geometry::{Aabb, Moving}, collide8_scalar::aabb};
/// let a = Moving::new(Aabb::new([0.0, 0.0], [1.0, 1.0]), [2.0, 0.0]);
/// let b = Moving::new(Aabb::new([3.0, 0.0], [4.0, 1.0]), [-2.0, 0.0]);
/// let hit = aabb::cast(&a, &b, 1.0).unwrap();
/// assert_eq!((hit.fraction(), hit.point()), (0.5, [2.0, 0.5]));
/// ```
#[inline]
pub fn cast<const D: usize>(
    a: &Moving<Aabb<D>, D>,
    b: &Moving<Aabb<D>, D>,
    max_fraction: f32,
) -> Option<Hit<D>> {
    let (move_a, move_b) = (Vector(a.translation()), Vector(b.translation()));
    if !(a.shape().is_valid()
        && b.shape().is_valid()
        && move_a.is_in_range()
        && move_b.is_in_range())
    {
        return None;
    }
    // B touches A when its displacement lies in A grown by B.
    let (a, b) = (finite(a.shape()), finite(b.shape()));
    let (low, high) = (Vector(a.min()) - Vector(b.max()), Vector(a.max()) - Vector(b.min()));
    let Passage { entry, normal, .. } = pass_slabs(low, high, move_b - move_a, max_fraction)?;
    let moved = |aabb: &Aabb<D>, by: Vector<D>| {
        finite(&Aabb::new((Vector(aabb.min()) + by).0, (Vector(aabb.max()) + by).0))
    };
    let point = middle_of_overlap(&moved(&a, move_a * entry), &moved(&b, move_b * entry));
    Some(results::hit(normal, entry, Vector::ZERO, point))
}

/// A ray's way through a box. The normal is zero if it starts there.
struct Passage<const D: usize> {
    entry: f32,
    exit: f32,
    normal: Vector<D>,
}

#[inline]
fn ray_passage<const D: usize>(aabb: &Aabb<D>, ray: &Ray<D>) -> Option<Passage<D>> {
    if !(aabb.is_valid() && ray.is_valid()) {
        return None;
    }
    let origin = Vector(ray.origin());
    let (low, high) = (Vector(aabb.min()) - origin, Vector(aabb.max()) - origin);
    pass_slabs(low, high, Vector(ray.translation()), ray.max_fraction())
}

/// Clips a ray from the origin to the slabs between `low` and `high`.
#[inline]
fn pass_slabs<const D: usize>(
    low: Vector<D>,
    high: Vector<D>,
    translation: Vector<D>,
    max_fraction: f32,
) -> Option<Passage<D>> {
    let (mut entry, mut exit, mut normal) = (0.0, f32::MAX.lesser(max_fraction), Vector::ZERO);
    for k in 0..D {
        // Mirrored so that the ray never runs backwards. That also turns -0 into +0.
        let (near, far, side) =
            if translation[k] < 0.0 { (-high[k], -low[k], 1.0) } else { (low[k], high[k], -1.0) };
        let speed = translation[k].abs();
        // Dividing keeps exact hits exact. A ray in a face plane gives 0/0, which limits nothing.
        let (enters, leaves) = (near / speed, far / speed);
        if enters > entry {
            (entry, normal) = (enters, Vector::along(k, side));
        }
        exit = leaves.lesser(exit);
    }
    (entry <= exit).then_some(Passage { entry, exit, normal })
}

/// Replaces infinite bounds, whose differences could be NaN.
#[inline]
fn finite<const D: usize>(aabb: &Aabb<D>) -> Aabb<D> {
    let limit = |corner: [f32; D]| Vector(corner).map(|x| x.clamped(f32::MIN, f32::MAX)).0;
    Aabb::new(limit(aabb.min()), limit(aabb.max()))
}

#[inline]
fn middle_of_overlap<const D: usize>(a: &Aabb<D>, b: &Aabb<D>) -> Vector<D> {
    Vector(from_fn(|k| a.min()[k].greater(b.min()[k]) * 0.5 + a.max()[k].lesser(b.max()[k]) * 0.5))
}
