//! Paths against cylinders, cones and ellipsoids, in the shape's own axes.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Cone, Cylinder, Ellipsoid};

use super::cast::{Clip, Entry, Path};
use super::round::{ROUNDING, chord, enter_ball, is_within};
use super::vector::{Wide, unit, wide};

/// Where a path first touches an ellipsoid that has no radius of zero. Squeezed, that is the unit ball.
pub fn cast_ellipsoid<const D: usize>(shape: &Ellipsoid<D>, path: Path<D>) -> Option<Entry<D>> {
    let squeezed = |vector: Wide<D>| vector.zip(wide(shape.radii()), |x, radius| x / radius);
    let path = Path { start: squeezed(path.start), step: squeezed(path.step) };
    if is_within(1.0, Wide::ZERO, path.start) {
        return Some(Entry::START);
    }
    let entry = enter_ball(1.0, path)?;
    Some(Entry { normal: unit(squeezed(entry.normal))?, ..entry })
}

/// Where a path first touches a cylinder: it is between the caps, and in a disc as seen along the axis.
pub fn cast_cylinder(cylinder: &Cylinder, path: Path<3>) -> Option<Entry<3>> {
    let (half_height, radius) = (f64::from(cylinder.half_height()), f64::from(cylinder.radius()));
    let mut clip = Clip::WHOLE;
    let caps = [-half_height, half_height].map(|cap| cap - path.start[1]);
    clip.slab(Wide::along(1, 1.0), caps, path.step[1]);

    let [start, step] = [path.start, path.step].map(|Vector([x, _, z])| Vector([x, 0.0, z]));
    let starts_within = is_within(radius, Wide::ZERO, start);
    match chord(radius, Path { start, step }) {
        Some([entry, exit]) if !starts_within => {
            clip.enter(entry.fraction, entry.normal);
            clip.leave(exit.fraction);
        }
        Some([_, exit]) => clip.leave(exit.fraction.greater(0.0)),
        None if starts_within => {}
        None => return None,
    }
    clip.entry()
}

/// Where a path first touches a cone that has a height: it is between the caps, and no farther from the
/// axis than the side is there.
pub fn cast_cone(cone: &Cone, path: Path<3>) -> Option<Entry<3>> {
    let Vector([half_height, bottom, top]) =
        wide([cone.half_height(), cone.bottom_radius(), cone.top_radius()]);
    let mut clip = Clip::WHOLE;
    let caps = [-half_height, half_height].map(|cap| cap - path.start[1]);
    clip.slab(Wide::along(1, 1.0), caps, path.step[1]);

    // The path is inside while a t² + 2 b t + c <= 0.
    let slope = (top - bottom) / (2.0 * half_height);
    let (radius, growth) = (bottom - slope * caps[0], slope * path.step[1]);
    let [start, step] = [path.start, path.step].map(|Vector([x, _, z])| Vector([x, z]));
    let (a, b, c) = (
        step.length_squared() - growth * growth,
        start.dot(step) - radius * growth,
        start.length_squared() - radius * radius,
    );
    if a == 0.0 && b == 0.0 {
        return clip.entry().filter(|_| c <= ROUNDING * radius * radius);
    }
    // By Lagrange's identity this is b² - a c, without the squares of the whole distance.
    let reach = (start * growth - step * radius).length_squared();
    let discriminant = reach - start.cross(step) * start.cross(step);
    if a > 0.0 && discriminant < -ROUNDING * reach {
        return None;
    }
    // Each root is taken in the form that cancels no digits. A path along the side has one at infinity.
    let (root, a) = (discriminant.greater(0.0).root(), if a == 0.0 { -0.0 } else { a });
    let [entry, exit] = if root == 0.0 {
        [-b / a; 2]
    } else if b < 0.0 {
        [c / (root - b), (root - b) / a]
    } else {
        [-(root + b) / a, -c / (root + b)]
    };
    // A path that is steeper than the side has one of its roots beyond the tip, on the mirrored cone.
    if a > 0.0 || growth > 0.0 {
        let Vector([x, z]) = unit(start + step * entry).unwrap_or(Wide::ZERO);
        clip.enter(entry, Vector([x, -slope, z]));
    }
    if a > 0.0 || growth < 0.0 {
        clip.leave(exit);
    }
    clip.entry()
}
