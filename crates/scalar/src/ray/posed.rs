//! Rays at the shapes whose closed form takes a fixed time, at any pose.

use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Hit, Pose, Ray};

use super::frame::in_pose;
use crate::precise::cast::{Entry, Path};
use crate::precise::cuboid;
use crate::precise::round::{cast_capsule, enter_ball, is_within};
use crate::precise::vector::{Wide, wide};

/// Where a valid ray first touches a valid ball, capsule or sharp box at a valid pose. The outer
/// `None` is for any other shape.
#[inline]
pub fn ray_in_closed_form<const D: usize>(
    shape: ShapeView<'_, D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
) -> Option<Option<Hit<D>>> {
    Some(match shape {
        ShapeView::Ball(ball) if ball.radius() > 0.0 && ball.center() == [0.0; D] => {
            let (position, radius) = (wide(pose.position()), f64::from(ball.radius()));
            let path = Path::of(ray)?.seen_from(position);
            let is_inside = is_within(radius, Wide::ZERO, path.start);
            let entry = if is_inside { Some(Entry::START) } else { enter_ball(radius, path) };
            entry.and_then(|it| it.hit(ray.max_fraction(), position, path.at(it.fraction)))
        }
        ShapeView::Capsule(capsule) if capsule.radius() > 0.0 => {
            let ends = capsule.ends().map(wide);
            in_pose(pose, ray, |path| cast_capsule(ends, capsule.radius().into(), path))
        }
        ShapeView::Cuboid(block) if block.radius() == 0.0 => {
            let half = wide(block.half_extents());
            in_pose(pose, ray, |path| cuboid::cast([-half, half], 0.0, path))
        }
        _ => return None,
    })
}
