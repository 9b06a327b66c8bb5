//! Any shape, borrowed.

use super::aabb::Aabb;
use super::ball::Ball;
use super::capsule::Capsule;
use super::convex::ShapeKind;
use super::cuboid::Cuboid;
use super::cylinder::Cylinder;
use super::hull::Hull;
use super::large::chain::Chain;
use super::large::compound::Compound;
use super::large::height_field::HeightField;
use super::large::mesh::TriangleMesh;
use super::large::pieces::Large;
use super::point_cloud::PointCloud;
use super::support::Support;
use super::triangle::Triangle;
use crate::pose::Pose;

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
pub struct ShapeRef<'a, const D: usize>(Inside<'a, D>);

/// The inside of a [`ShapeRef`].
#[derive(Clone, Copy, Debug)]
pub enum Inside<'a, const D: usize> {
    /// A convex shape.
    Convex(ShapeKind<'a, D>),
    /// A shape of many convex pieces.
    Large(Large<'a, D>),
}

impl<'a, const D: usize> ShapeRef<'a, D> {
    /// A shape of your own.
    #[inline]
    pub fn custom(shape: &'a dyn Support<D>) -> Self {
        Self(Inside::Convex(ShapeKind::Custom(shape)))
    }

    /// Whether queries accept the shape. The points of a [`Support`] are checked only as it gives them.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        match self.0 {
            Inside::Convex(convex) => convex.is_valid(),
            Inside::Large(_) => true,
        }
    }

    /// A box around the shape at `pose`, or [`Aabb::EMPTY`] if either is invalid. The box is wider
    /// by a rounding error, so that the boxes of any two shapes that test as touching overlap too.
    pub fn bounds(&self, pose: &Pose<D>) -> Aabb<D> {
        match self.0 {
            _ if !(self.is_valid() && pose.is_valid()) => Aabb::EMPTY,
            Inside::Convex(convex) => convex.bounds(pose),
            Inside::Large(large) => large.bounds(pose),
        }
    }
}

/// The inside of a shape.
#[inline(always)]
pub fn inside_of<const D: usize>(shape: ShapeRef<'_, D>) -> Inside<'_, D> {
    shape.0
}

/// The inside of a shape, if it is convex.
#[inline(always)]
pub fn kind_of<const D: usize>(shape: ShapeRef<'_, D>) -> Option<ShapeKind<'_, D>> {
    match shape.0 {
        Inside::Convex(convex) => Some(convex),
        Inside::Large(_) => None,
    }
}

/// The shape with this inside.
#[inline(always)]
pub fn shape_ref<const D: usize>(inside: Inside<'_, D>) -> ShapeRef<'_, D> {
    ShapeRef(inside)
}

impl<'a, const D: usize> From<&'a Ball<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(ball: &'a Ball<D>) -> Self {
        Self(Inside::Convex(ShapeKind::Ball(ball)))
    }
}

impl<'a, const D: usize> From<&'a Capsule<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(capsule: &'a Capsule<D>) -> Self {
        Self(Inside::Convex(ShapeKind::Capsule(capsule)))
    }
}

impl<'a, const D: usize> From<&'a Cuboid<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cuboid: &'a Cuboid<D>) -> Self {
        Self(Inside::Convex(ShapeKind::Cuboid(cuboid)))
    }
}

impl<'a, const D: usize> From<&'a Triangle<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(triangle: &'a Triangle<D>) -> Self {
        Self(Inside::Convex(ShapeKind::Triangle(triangle)))
    }
}

impl<'a, const D: usize> From<&'a Hull<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(hull: &'a Hull<D>) -> Self {
        Self(Inside::Convex(ShapeKind::Hull(hull)))
    }
}

impl<'a> From<&'a Cylinder> for ShapeRef<'a, 3> {
    #[inline]
    fn from(cylinder: &'a Cylinder) -> Self {
        Self(Inside::Convex(ShapeKind::Cylinder(cylinder)))
    }
}

impl<'a, const D: usize> From<PointCloud<'a, D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cloud: PointCloud<'a, D>) -> Self {
        Self(Inside::Convex(ShapeKind::Points(cloud)))
    }
}

impl<'a, const D: usize> From<&PointCloud<'a, D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cloud: &PointCloud<'a, D>) -> Self {
        Self::from(*cloud)
    }
}

impl<'a> From<&'a TriangleMesh> for ShapeRef<'a, 3> {
    #[inline]
    fn from(mesh: &'a TriangleMesh) -> Self {
        Self(Inside::Large(Large::Mesh(mesh)))
    }
}

impl<'a> From<&'a HeightField> for ShapeRef<'a, 3> {
    #[inline]
    fn from(field: &'a HeightField) -> Self {
        Self(Inside::Large(Large::HeightField(field)))
    }
}

impl<'a> From<&'a Chain> for ShapeRef<'a, 2> {
    #[inline]
    fn from(chain: &'a Chain) -> Self {
        Self(Inside::Large(Large::Chain(chain)))
    }
}

impl<'a, const D: usize> From<&'a Compound<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(compound: &'a Compound<D>) -> Self {
        Self(Inside::Large(Large::Compound(compound)))
    }
}
