//! Any convex shape, borrowed.

use core::array::from_fn;

use super::aabb::Aabb;
use super::ball::Ball;
use super::capsule::Capsule;
use super::cuboid::Cuboid;
use super::cylinder::Cylinder;
use super::hull::Hull;
use super::point_cloud::PointCloud;
use super::support::Support;
use super::triangle::Triangle;
use crate::math::is_length;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::pose::{Pose, rotation_of};

/// A borrowed convex shape.
#[derive(Clone, Copy, Debug)]
pub enum ShapeKind<'a, const D: usize> {
    /// A ball.
    Ball(&'a Ball<D>),
    /// A capsule.
    Capsule(&'a Capsule<D>),
    /// A box.
    Cuboid(&'a Cuboid<D>),
    /// A triangle.
    Triangle(&'a Triangle<D>),
    /// A polygon or hull.
    Hull(&'a Hull<D>),
    /// A cylinder. `D` is 3.
    Cylinder(&'a Cylinder),
    /// A point cloud.
    Points(PointCloud<'a, D>),
    /// A user's shape.
    Custom(&'a dyn Support<D>),
}

impl<const D: usize> ShapeKind<'_, D> {
    /// Whether queries accept the shape.
    #[inline(always)]
    pub fn is_valid(self) -> bool {
        match self {
            Self::Ball(ball) => ball.is_valid(),
            Self::Capsule(capsule) => capsule.is_valid(),
            Self::Cuboid(cuboid) => cuboid.is_valid(),
            Self::Triangle(triangle) => triangle.is_valid(),
            Self::Hull(hull) => hull.is_valid(),
            Self::Cylinder(cylinder) => cylinder.is_valid(),
            Self::Points(cloud) => cloud.is_valid(),
            Self::Custom(custom) => is_length(custom.radius()),
        }
    }

    /// A box around the valid shape at a valid pose, wider by a rounding error.
    pub fn bounds(self, pose: &Pose<D>) -> Aabb<D> {
        bounds_by_extent(pose, |direction| self.extent(direction))
    }

    /// How far the shape reaches along a local unit vector; NaN if a [`Support`] fails.
    pub fn extent(self, direction: Vector<D, f64>) -> f64 {
        let farthest = |points: &[[f32; D]], radius: f32| {
            let heights = points.iter().map(|&point| Vector(point).widened().dot(direction));
            heights.fold(f64::NEG_INFINITY, f64::greater) + f64::from(radius)
        };
        match self {
            Self::Ball(ball) => farthest(&[ball.center()], ball.radius()),
            Self::Capsule(capsule) => farthest(capsule.ends(), capsule.radius()),
            Self::Triangle(triangle) => farthest(triangle.vertices(), triangle.radius()),
            Self::Hull(hull) => farthest(hull.vertices(), hull.radius()),
            Self::Points(cloud) => farthest(cloud.points(), cloud.radius()),
            Self::Cuboid(cuboid) => {
                let half = Vector(cuboid.half_extents()).widened();
                half.dot(direction.map(f64::abs)) + f64::from(cuboid.radius())
            }
            Self::Cylinder(cylinder) => {
                let [x, y, z] = direction.resized().0;
                f64::from(cylinder.half_height()) * y.abs()
                    + f64::from(cylinder.radius()) * (x * x + z * z).root()
            }
            Self::Custom(custom) => match custom.support(direction.narrowed().0) {
                point if Vector(point).is_in_range() => farthest(&[point], custom.radius()),
                _ => f64::NAN,
            },
        }
    }
}

/// A box around the shape at `pose` that reaches `extent` along each local direction.
#[inline]
pub fn bounds_by_extent<const D: usize>(
    pose: &Pose<D>,
    extent: impl Fn(Vector<D, f64>) -> f64,
) -> Aabb<D> {
    let rotation = rotation_of(pose).matrix::<f64>();
    let axes: [_; D] = from_fn(|k| rotation.unrotate(Vector::along(k, 1.0)));
    let above = Vector(axes.map(&extent));
    let below = Vector(axes.map(|axis| extent(-axis)));
    let size = above.length() + below.length();
    if size.is_nan() {
        return Aabb::EMPTY;
    }
    let slack = 4.0 * f64::from(f32::EPSILON) * size;
    let position = Vector(pose.position()).widened();
    let min = (position - below.map(|x| x + slack)).narrowed().map(f32::next_down);
    let max = (position + above.map(|x| x + slack)).narrowed().map(f32::next_up);
    Aabb::new(min.0, max.0)
}
