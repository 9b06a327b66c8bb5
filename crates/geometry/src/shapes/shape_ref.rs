//! Any shape, borrowed.

use core::array::from_fn;
use core::fmt;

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

/// A borrowed shape of any kind. Queries take whatever converts to it, so it is rarely named.
///
/// ```
/// # use collide8_geometry::{Ball, Cuboid, Pose, ShapeRef};
/// let (ball, tile) = (Ball::from_radius(1.0), Cuboid::new([2.0, 1.0]));
/// for shape in [ShapeRef::from(&ball), ShapeRef::from(&tile)] {
///     assert!(shape.bounds(&Pose::at([0.0, 5.0])).max()[1] >= 6.0);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ShapeRef<'a, const D: usize>(ShapeKind<'a, D>);

/// The inside of a [`ShapeRef`].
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

impl<const D: usize> fmt::Debug for dyn Support<D> + '_ {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Support").field("radius", &self.radius()).finish_non_exhaustive()
    }
}

impl<'a, const D: usize> ShapeRef<'a, D> {
    /// A shape of your own.
    #[inline]
    pub fn custom(shape: &'a dyn Support<D>) -> Self {
        Self(ShapeKind::Custom(shape))
    }

    /// Whether queries accept the shape. The points of a [`Support`] are checked only as it gives them.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        match self.0 {
            ShapeKind::Ball(ball) => ball.is_valid(),
            ShapeKind::Capsule(capsule) => capsule.is_valid(),
            ShapeKind::Cuboid(cuboid) => cuboid.is_valid(),
            ShapeKind::Triangle(triangle) => triangle.is_valid(),
            ShapeKind::Hull(hull) => hull.is_valid(),
            ShapeKind::Cylinder(cylinder) => cylinder.is_valid(),
            ShapeKind::Points(cloud) => cloud.is_valid(),
            ShapeKind::Custom(custom) => is_length(custom.radius()),
        }
    }

    /// A box around the shape at `pose`, or [`Aabb::EMPTY`] if either is invalid. The box is wider
    /// by a rounding error, so that the boxes of any two shapes that test as touching overlap too.
    pub fn bounds(&self, pose: &Pose<D>) -> Aabb<D> {
        if !(self.is_valid() && pose.is_valid()) {
            return Aabb::EMPTY;
        }
        let rotation = rotation_of(pose).matrix::<f64>();
        let axes: [_; D] = from_fn(|k| rotation.unrotate(Vector::along(k, 1.0)));
        let above = Vector(axes.map(|axis| self.0.extent(axis)));
        let below = Vector(axes.map(|axis| self.0.extent(-axis)));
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
}

impl<const D: usize> ShapeKind<'_, D> {
    /// How far the shape reaches along a local unit vector; NaN if a [`Support`] fails.
    fn extent(self, direction: Vector<D, f64>) -> f64 {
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

/// The inside of a shape.
#[inline]
pub fn kind_of<const D: usize>(shape: ShapeRef<'_, D>) -> ShapeKind<'_, D> {
    shape.0
}

impl<'a, const D: usize> From<&'a Ball<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(ball: &'a Ball<D>) -> Self {
        Self(ShapeKind::Ball(ball))
    }
}

impl<'a, const D: usize> From<&'a Capsule<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(capsule: &'a Capsule<D>) -> Self {
        Self(ShapeKind::Capsule(capsule))
    }
}

impl<'a, const D: usize> From<&'a Cuboid<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cuboid: &'a Cuboid<D>) -> Self {
        Self(ShapeKind::Cuboid(cuboid))
    }
}

impl<'a, const D: usize> From<&'a Triangle<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(triangle: &'a Triangle<D>) -> Self {
        Self(ShapeKind::Triangle(triangle))
    }
}

impl<'a, const D: usize> From<&'a Hull<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(hull: &'a Hull<D>) -> Self {
        Self(ShapeKind::Hull(hull))
    }
}

impl<'a> From<&'a Cylinder> for ShapeRef<'a, 3> {
    #[inline]
    fn from(cylinder: &'a Cylinder) -> Self {
        Self(ShapeKind::Cylinder(cylinder))
    }
}

impl<'a, const D: usize> From<PointCloud<'a, D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cloud: PointCloud<'a, D>) -> Self {
        Self(ShapeKind::Points(cloud))
    }
}

impl<'a, const D: usize> From<&PointCloud<'a, D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cloud: &PointCloud<'a, D>) -> Self {
        Self::from(*cloud)
    }
}
