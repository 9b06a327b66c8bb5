//! Paths against balls and capsules.

use collide8_geometry::internal::math::Real;

use super::cast::{Entry, Path, earliest};
use super::nearest;
use super::vector::{Wide, cross, square_to, unit};

/// A slanted distance is not exact even in `f64`. Letting a squared radius grow by this share, a
/// 32nd of what an `f32` can resolve, keeps an exact touch from being rounded into a miss.
pub const ROUNDING: f64 = f32::EPSILON as f64 / 32.0;

/// Where the whole line of a path enters and leaves a ball about the origin, with outward normals.
/// A path that stands still has no line.
#[inline]
pub fn chord<const D: usize>(radius: f64, path: Path<D>) -> Option<[Entry<D>; 2]> {
    // By Lagrange's identity this is the discriminant, without the squares of the whole distance
    // that would swamp a small radius.
    let Path { start, step } = path;
    let speed_squared = step.length_squared();
    let reach = radius * radius * speed_squared;
    let discriminant = reach - cross(start, step).length_squared();
    if !(discriminant >= -ROUNDING * reach && speed_squared > 0.0) {
        return None;
    }
    let (middle, half) = (-start.dot(step), discriminant.greater(0.0).root());
    let closest = square_to(step, start);
    let end = |side: f64| {
        let normal = unit(closest + step * (side * half)).or_else(|| unit(step * side))?;
        Some(Entry { fraction: (middle + side * half) / speed_squared, normal })
    };
    Some([end(-1.0)?, end(1.0)?])
}

/// Where a path from outside enters a ball about the origin.
#[inline]
pub fn enter_ball<const D: usize>(radius: f64, path: Path<D>) -> Option<Entry<D>> {
    if path.start.dot(path.step) >= 0.0 {
        return None;
    }
    let [entry, _] = chord(radius, path)?;
    Some(Entry { fraction: entry.fraction.greater(0.0), ..entry })
}

/// Where a path from outside enters a capsule whose radius is not zero.
#[inline]
pub fn enter_capsule<const D: usize>(
    ends: [Wide<D>; 2],
    radius: f64,
    path: Path<D>,
) -> Option<Entry<D>> {
    let from_ends = ends.map(|end| path.seen_from(end));
    // Seen along its axis, the side is a ball.
    let side = unit(ends[1] - ends[0]).and_then(|axis| {
        let flatten = |v: Wide<D>| v - axis * v.dot(axis);
        let flat = Path { start: flatten(from_ends[0].start), step: flatten(path.step) };
        enter_ball(radius, flat).filter(|entry| {
            let [past_start, past_end] = from_ends.map(|path| path.at(entry.fraction).dot(axis));
            past_start >= 0.0 && past_end <= 0.0
        })
    });
    side.or_else(|| earliest(from_ends.into_iter().filter_map(|path| enter_ball(radius, path))))
}

/// Where a path first touches a capsule whose radius is not zero.
#[inline]
pub fn cast_capsule<const D: usize>(
    ends: [Wide<D>; 2],
    radius: f64,
    path: Path<D>,
) -> Option<Entry<D>> {
    if is_within(radius, nearest::on_segment(ends, path.start), path.start) {
        return Some(Entry::START);
    }
    enter_capsule(ends, radius, path)
}

/// Whether two points are at most `radius` apart.
#[inline]
pub fn is_within<const D: usize>(radius: f64, a: Wide<D>, b: Wide<D>) -> bool {
    (b - a).length_squared() <= radius * radius * (1.0 + ROUNDING)
}
