//! Whether two oriented boxes overlap, by the separating axis test (SAT).

use collide8_geometry::internal::math::Matrix;
use collide8_geometry::{Cuboid, Pose};

use crate::precise::cast::Path;
use crate::precise::cuboid;
use crate::precise::vector::{Frame, Wide, cross, wide};

/// Whether two oriented boxes share a point, by 15 separating axes, or 4 in 2D.
///
/// The boxes may be flat, and their edges parallel. Rounded boxes take longer.
///
/// ```
/// # use {collide8_geometry::{Cuboid, Pose}, collide8_scalar::solid};
/// let (cube, here) = (Cuboid::new([1.0; 3]), Pose::IDENTITY);
/// let turned = Pose::from_axis_angle([2.25, 0.0, 0.0], [0.0, 0.0, 1.0], 0.7);
/// assert!(solid::cuboids_overlap(&cube, &here, &cube, &turned));
/// assert!(!solid::cuboids_overlap(&cube, &here, &cube, &Pose::at([2.25, 0.0, 0.0])));
/// ```
#[inline]
pub fn cuboids_overlap<const D: usize>(
    a: &Cuboid<D>,
    pose_a: &Pose<D>,
    b: &Cuboid<D>,
    pose_b: &Pose<D>,
) -> bool {
    let (Some(frame_a), Some(frame_b)) = (Frame::new(pose_a), Frame::new(pose_b)) else {
        return false;
    };
    if !(a.is_valid() && b.is_valid()) {
        return false;
    }
    let (half_a, half_b) = (wide(a.half_extents()), wide(b.half_extents()));
    let (b_in_a, radius) =
        (seen_from(&frame_a, &frame_b), f64::from(a.radius()) + f64::from(b.radius()));
    cores_overlap(half_a, half_b, &b_in_a)
        || radius > 0.0
            && (edge_is_near(half_a, half_b, &b_in_a, radius)
                || edge_is_near(half_b, half_a, &seen_from(&frame_b, &frame_a), radius))
}

#[inline]
fn seen_from<const D: usize>(viewer: &Frame<D>, other: &Frame<D>) -> Frame<D> {
    Frame { position: viewer.local(other.position), axes: viewer.axes.relative(&other.axes) }
}

#[inline]
fn cores_overlap<const D: usize>(half_a: Wide<D>, half_b: Wide<D>, b: &Frame<D>) -> bool {
    // Both boxes are projected on the axis as it was computed. So the cross product of parallel
    // edges, be it zero or rounding error, is as sound as any other axis, and needs no epsilon.
    let meet_along = |axis: Wide<D>| {
        let reach_a = axis.map(f64::abs).dot(half_a);
        let reach_b = b.axes.unrotate(axis).map(f64::abs).dot(half_b);
        axis.dot(b.position).abs() <= reach_a + reach_b
    };
    let (axis_a, Matrix(axes_b)) = (|k| Wide::along(k, 1.0), b.axes);
    let edges_meet = |k| axes_b.iter().all(|&edge| meet_along(cross(axis_a(k), edge).resized()));
    (0..D).all(|k| meet_along(axis_a(k)) && meet_along(axes_b[k]))
        && (D == 2 || (0..D).all(edges_meet))
}

/// Whether an edge of B comes within `radius` of A. Boxes that are apart are nearest at an edge of one.
fn edge_is_near<const D: usize>(
    half_a: Wide<D>,
    half_b: Wide<D>,
    b: &Frame<D>,
    radius: f64,
) -> bool {
    cuboid::edges([-half_b, half_b]).any(|ends| {
        let edge = Path::between(ends.map(|end| b.position + b.axes.rotate(end)));
        cuboid::cast([-half_a, half_a], radius, edge).is_some_and(|entry| entry.is_within(1.0))
    })
}
