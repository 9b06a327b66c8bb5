//! The geometry of a query's box, which may be a point or have no end.

use collide8_batch::Shape;
use collide8_batch::internal::dispatch;
use collide8_geometry::internal::math::{Real, Vector, rotation_of, wide};
use collide8_geometry::{Aabb, Cuboid, HalfSpace, MAX_LENGTH, Pose};

/// Whether a box meets a half-space. The half-space's bounds clip little, and a huge
/// cuboid would lose the nearest corner.
pub fn reaches_into<const D: usize>(
    region: &Aabb<D>,
    half_space: &HalfSpace<D>,
    pose: &Pose<D>,
) -> bool {
    let normal = rotation_of(pose).matrix::<f64>().rotate(wide(half_space.normal()));
    let height = |k: usize| {
        let lowest = if normal[k] > 0.0 { region.min()[k] } else { region.max()[k] };
        normal[k] * (f64::from(lowest) - f64::from(pose.position()[k]))
    };
    region.is_valid() && (0..D).filter(|&k| normal[k] != 0.0).map(height).sum::<f64>() <= 0.0
}

/// A point, or a cuboid that holds a box however its centre was rounded.
pub fn enclose<const D: usize>(min: Vector<D>, max: Vector<D>) -> (Shape<D>, Pose<D>) {
    if min == max {
        return (dispatch::ball(0.0), Pose::at(min.0));
    }
    let [min, max] = [min, max].map(|corner| corner.map(|x| x.clamped(-MAX_LENGTH, MAX_LENGTH)));
    let center = min * 0.5 + max * 0.5;
    let half = (max - center).zip(center - min, f32::greater).map(|half| half.lesser(MAX_LENGTH));
    (Cuboid::new(half.0).into(), Pose::at(center.0))
}
