//! What a shape of any kind is, for users to match on.

use super::any::ShapeView;
use super::ball::Ball;
use super::capsule::Capsule;
use super::composite::chain::Chain;
use super::composite::compound::Compound;
use super::composite::height_field::HeightField;
use super::composite::mesh::TriangleMesh;
use super::composite::voxels::VoxelGrid;
use super::cone::Cone;
use super::cuboid::Cuboid;
use super::cylinder::Cylinder;
use super::ellipsoid::Ellipsoid;
use super::half_space::HalfSpace;
use super::hull::Hull;
use super::point_cloud::PointCloud;
use super::support::Support;
use super::triangle::Triangle;

/// The kind of a shape, with its data. Later releases may add kinds.
///
/// ```
/// # use collide8_geometry::{Ball, ShapeKind, ShapeRef};
/// let ball = Ball::<3>::from_radius(0.5);
/// let width = match ShapeRef::from(&ball).kind() {
///     ShapeKind::Ball(ball) => Some(2.0 * ball.radius()),
///     ShapeKind::Cuboid(cuboid) => Some(2.0 * cuboid.half_extents()[0]),
///     _ => None,
/// };
/// assert_eq!(width, Some(1.0));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ShapeKind<'a, const D: usize> {
    /// A circle or a sphere.
    Ball(&'a Ball<D>),
    /// A segment with a radius.
    Capsule(&'a Capsule<D>),
    /// A rectangle or a box.
    Cuboid(&'a Cuboid<D>),
    /// A triangle.
    Triangle(&'a Triangle<D>),
    /// A convex polygon or polyhedron.
    Hull(&'a Hull<D>),
    /// A cylinder, in 3D.
    Cylinder(&'a Cylinder),
    /// A cone, in 3D.
    Cone(&'a Cone),
    /// An ellipse or an ellipsoid.
    Ellipsoid(&'a Ellipsoid<D>),
    /// Borrowed points, which only a [`ShapeRef`](crate::ShapeRef) can be.
    PointCloud(PointCloud<'a, D>),
    /// A shape of your own.
    Custom(&'a dyn Support<D>),
    /// A triangle mesh, in 3D.
    Mesh(&'a TriangleMesh),
    /// A height field, in 3D.
    HeightField(&'a HeightField),
    /// A chain, in 2D.
    Chain(&'a Chain),
    /// A compound.
    Compound(&'a Compound<D>),
    /// A voxel grid or a tile map.
    VoxelGrid(&'a VoxelGrid<D>),
    /// A half-space.
    HalfSpace(&'a HalfSpace<D>),
}

impl<'a, const D: usize> ShapeView<'a, D> {
    /// The same list as users see it. Theirs is open, so no match on it could be exhaustive.
    #[inline]
    pub(super) fn kind(self) -> ShapeKind<'a, D> {
        match self {
            Self::Ball(ball) => ShapeKind::Ball(ball),
            Self::Capsule(capsule) => ShapeKind::Capsule(capsule),
            Self::Cuboid(cuboid) => ShapeKind::Cuboid(cuboid),
            Self::Triangle(triangle) => ShapeKind::Triangle(triangle),
            Self::Hull(hull) => ShapeKind::Hull(hull),
            Self::Cylinder(cylinder) => ShapeKind::Cylinder(cylinder),
            Self::Cone(cone) => ShapeKind::Cone(cone),
            Self::Ellipsoid(ellipsoid) => ShapeKind::Ellipsoid(ellipsoid),
            Self::Points(cloud) => ShapeKind::PointCloud(cloud),
            Self::Custom(custom) => ShapeKind::Custom(custom),
            Self::Mesh(mesh) => ShapeKind::Mesh(mesh),
            Self::HeightField(field) => ShapeKind::HeightField(field),
            Self::Chain(chain) => ShapeKind::Chain(chain),
            Self::Compound(compound) => ShapeKind::Compound(compound),
            Self::Voxels(grid) => ShapeKind::VoxelGrid(grid),
            Self::HalfSpace(half_space) => ShapeKind::HalfSpace(half_space),
        }
    }
}
