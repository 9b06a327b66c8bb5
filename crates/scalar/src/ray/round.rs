//! Rays against hollow balls, capsules and cylinders.

use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Ball, Capsule, Cylinder, Hit, Pose, Ray};

use super::frame::{in_pose, in_world};
use crate::precise::cast::{Clip, Entry, Path};
use crate::precise::round::{cast_capsule, chord, enter_ball, is_within};
use crate::precise::triangle;
use crate::precise::vector::{Wide, wide};

/// Where a ray first touches the surface of a ball.
///
/// From inside it hits the far wall, with a normal towards the centre. Only a ray that starts on the
/// surface starts in overlap. A tangent ray hits. The hit's offset is from the centre.
///
/// ```
/// # use {collide8_geometry::{Ball, Ray}, collide8_scalar::ray};
/// let dome = Ball::new([0.0, 0.0], 2.0);
/// let hit = ray::hollow_ball(&dome, &Ray::new([1.0, 0.0], [4.0, 0.0])).unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.25, Some([-1.0, 0.0])));
/// ```
#[inline]
pub fn hollow_ball<const D: usize>(ball: &Ball<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    let (center, radius) = (wide(ball.center()), f64::from(ball.radius()));
    let path = Path::of(ray).filter(|_| ball.is_valid())?.seen_from(center);
    let excess = path.start.length_squared() - radius * radius;
    let entry = if excess > 0.0 {
        enter_ball(radius, path)?
    } else if excess < 0.0 {
        let [_, exit] = chord(radius, path)?;
        Entry { fraction: exit.fraction.abs(), normal: -exit.normal }
    } else {
        Entry::START
    };
    entry.hit(ray.max_fraction(), center, path.at(entry.fraction))
}

/// Where a ray first touches a capsule. A tangent ray hits.
///
/// With equal ends the capsule is a ball, and with no radius a segment.
///
/// ```
/// # use {collide8_geometry::{Capsule, Ray}, collide8_scalar::ray};
/// let body = Capsule::upright(1.0, 0.5);
/// let hit = ray::capsule(&body, &Ray::new([0.0, 3.5], [0.0, -4.0])).unwrap();
/// assert_eq!((hit.point(), hit.normal()), ([0.0, 1.5], Some([0.0, 1.0])));
/// ```
#[inline]
pub fn capsule<const D: usize>(capsule: &Capsule<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    if !capsule.is_valid() {
        return None;
    }
    let ([start, end], radius) = (capsule.ends().map(wide), f64::from(capsule.radius()));
    in_world(ray, |path| {
        if radius > 0.0 {
            cast_capsule([start, end], radius, path)
        } else {
            triangle::cast([start, end, end], 0.0, path)
        }
    })
}

/// Where a ray or segment first touches a solid cylinder with flat caps.
///
/// A ray along the side or a cap hits. At a rim the normal is the cap's. With no height the
/// cylinder is a disc, and with no radius a segment.
///
/// ```
/// # use {collide8_geometry::{Cylinder, Pose, Ray}, collide8_scalar::ray};
/// let down = Ray::new([0.25, 3.0, 0.0], [0.0, -4.0, 0.0]);
/// let hit = ray::cylinder(&Cylinder::new(1.0, 0.5), &Pose::IDENTITY, &down).unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.5, Some([0.0, 1.0, 0.0])));
/// ```
#[inline]
pub fn cylinder(cylinder: &Cylinder, pose: &Pose<3>, ray: &Ray<3>) -> Option<Hit<3>> {
    if !cylinder.is_valid() {
        return None;
    }
    let (half_height, radius) = (f64::from(cylinder.half_height()), f64::from(cylinder.radius()));
    // The path must be between the caps and inside the endless tube at the same time.
    in_pose(pose, ray, |Path { start, step }| {
        let mut clip = Clip::WHOLE;
        clip.slab(Wide::along(1, 1.0), [-half_height - start[1], half_height - start[1]], step[1]);
        let flatten = |v: Wide<3>| Vector([v[0], 0.0, v[2]]);
        let flat = Path { start: flatten(start), step: flatten(step) };
        let starts_in_tube = is_within(radius, Wide::ZERO, flat.start);
        match chord(radius, flat) {
            Some([_, exit]) if starts_in_tube => clip.leave(exit.fraction.abs()),
            Some([entry, exit]) => {
                clip.enter(entry.fraction, entry.normal);
                clip.leave(exit.fraction);
            }
            None if starts_in_tube => {}
            None => return None,
        }
        clip.entry()
    })
}
