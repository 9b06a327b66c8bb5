//! The list of shapes: one borrowed enum, one owned enum, and what is done by the kind of shape.
//!
//! No match on a shape here has a wildcard arm, so the compiler names each place that a new one must go.

use alloc::sync::Arc;
use core::ptr;

use super::ball::Ball;
use super::capsule::Capsule;
use super::composite::chain::Chain;
use super::composite::compound::{Child, Compound};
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
use super::shape_ref::ShapeRef;
use super::solid::{Core, CurvedCore, Solid};
use super::support::{SharedSupport, Support};
use super::triangle::Triangle;
use crate::codec::{Fault, Source};
use crate::math::wide::wide;

/// Any shape, borrowed. It is of a kind that [exists](Self::exists_in_dimension) in dimension `D`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum ShapeView<'a, const D: usize> {
    Ball(&'a Ball<D>),
    Capsule(&'a Capsule<D>),
    Cuboid(&'a Cuboid<D>),
    Triangle(&'a Triangle<D>),
    Hull(&'a Hull<D>),
    Cylinder(&'a Cylinder),
    Cone(&'a Cone),
    Ellipsoid(&'a Ellipsoid<D>),
    Points(PointCloud<'a, D>),
    Custom(&'a dyn Support<D>),
    Mesh(&'a TriangleMesh),
    HeightField(&'a HeightField),
    Chain(&'a Chain),
    Compound(&'a Compound<D>),
    Voxels(&'a VoxelGrid<D>),
    HalfSpace(&'a HalfSpace<D>),
}

/// Any shape, owned. Large ones are shared, so that it is small and cheap to clone.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum OwnedShape<const D: usize> {
    Ball(Ball<D>),
    Capsule(Capsule<D>),
    Cuboid(Cuboid<D>),
    Triangle(Triangle<D>),
    Hull(Arc<Hull<D>>),
    Cylinder(Cylinder),
    Cone(Cone),
    Ellipsoid(Ellipsoid<D>),
    Custom(SharedSupport<D>),
    Mesh(Arc<TriangleMesh>),
    HeightField(Arc<HeightField>),
    Chain(Arc<Chain>),
    Compound(Arc<Compound<D>>),
    Voxels(Arc<VoxelGrid<D>>),
    HalfSpace(HalfSpace<D>),
}

/// Evaluates the first expression for a convex shape and the second for a composite one, with the
/// pattern bound to a reference to the shape's own type.
macro_rules! dispatch {
    ($view:expr, $convex:pat => $if_convex:expr, $composite:pat => $if_composite:expr $(,)?) => {
        match $view {
            ShapeView::Ball($convex) => $if_convex,
            ShapeView::Capsule($convex) => $if_convex,
            ShapeView::Cuboid($convex) => $if_convex,
            ShapeView::Triangle($convex) => $if_convex,
            ShapeView::Hull($convex) => $if_convex,
            ShapeView::Cylinder($convex) => $if_convex,
            ShapeView::Cone($convex) => $if_convex,
            ShapeView::Ellipsoid($convex) => $if_convex,
            ShapeView::Points(ref cloud) => {
                let $convex = cloud;
                $if_convex
            }
            ShapeView::Custom($convex) => $if_convex,
            ShapeView::Mesh($composite) => $if_composite,
            ShapeView::HeightField($composite) => $if_composite,
            ShapeView::Chain($composite) => $if_composite,
            ShapeView::Compound($composite) => $if_composite,
            ShapeView::Voxels($composite) => $if_composite,
            ShapeView::HalfSpace($convex) => $if_convex,
        }
    };
}

pub(super) use dispatch;

/// The first word of each kind of shape in a snapshot.
#[allow(missing_docs)]
pub mod tag {
    pub const BALL: u32 = 1;
    pub const CAPSULE: u32 = 2;
    pub const CUBOID: u32 = 3;
    pub const TRIANGLE: u32 = 4;
    pub const HULL: u32 = 5;
    pub const CYLINDER: u32 = 6;
    pub const CUSTOM: u32 = 7;
    pub const MESH: u32 = 8;
    pub const HEIGHT_FIELD: u32 = 9;
    pub const CHAIN: u32 = 10;
    pub const COMPOUND: u32 = 11;
    /// Within a compound, the hull of an earlier piece.
    pub const SAME_HULL: u32 = 12;
    pub const CONE: u32 = 13;
    pub const ELLIPSOID: u32 = 14;
    /// Within a world, an earlier mesh with other sides or another scale.
    pub const MESH_COPY: u32 = 15;
    pub const VOXELS: u32 = 16;
    pub const HALF_SPACE: u32 = 17;
}

impl<'a, const D: usize> ShapeView<'a, D> {
    /// The core and the radius of a bounded convex shape.
    #[inline(always)]
    pub fn solid(self) -> Option<Solid<'a, D>> {
        let (core, radius) = match self {
            Self::Ball(ball) => (Core::Point(wide(ball.center())), ball.radius()),
            Self::Capsule(capsule) => (Core::Points(capsule.ends()), capsule.radius()),
            Self::Cuboid(cuboid) => (Core::Cuboid(wide(cuboid.half_extents())), cuboid.radius()),
            Self::Triangle(triangle) => (Core::Points(triangle.vertices()), triangle.radius()),
            Self::Hull(hull) => (Core::Hull(hull), hull.radius()),
            Self::Cylinder(cylinder) => (Core::Curved(CurvedCore::Cylinder(cylinder)), 0.0),
            Self::Cone(cone) => (Core::Curved(CurvedCore::Cone(cone)), 0.0),
            Self::Ellipsoid(ellipsoid) => (Core::Curved(CurvedCore::Ellipsoid(ellipsoid)), 0.0),
            Self::Points(cloud) => (Core::Points(cloud.points()), cloud.radius()),
            Self::Custom(custom) => (Core::Custom(custom), custom.radius()),
            Self::Mesh(_)
            | Self::HeightField(_)
            | Self::Chain(_)
            | Self::Compound(_)
            | Self::Voxels(_)
            | Self::HalfSpace(_) => {
                return None;
            }
        };
        Some(Solid { core, radius: radius.into() })
    }

    /// Whether this kind of shape exists in dimension `D`. Only a loaded one can fail.
    pub fn exists_in_dimension(self) -> bool {
        match self {
            Self::Chain(_) => D == 2,
            Self::Cylinder(_) | Self::Cone(_) | Self::Mesh(_) | Self::HeightField(_) => D == 3,
            Self::Ball(_)
            | Self::Capsule(_)
            | Self::Cuboid(_)
            | Self::Triangle(_)
            | Self::Hull(_)
            | Self::Ellipsoid(_)
            | Self::Points(_)
            | Self::Custom(_)
            | Self::Compound(_)
            | Self::Voxels(_)
            | Self::HalfSpace(_) => true,
        }
    }

    /// Where the data is that the clones of an [`OwnedShape`] share, if they share any.
    pub fn shared_address(self) -> Option<usize> {
        match self {
            Self::Hull(hull) => Some(ptr::from_ref(hull).addr()),
            Self::Custom(custom) => Some(ptr::from_ref(custom).addr()),
            Self::Mesh(mesh) => Some(ptr::from_ref(mesh).addr()),
            Self::HeightField(field) => Some(ptr::from_ref(field).addr()),
            Self::Chain(chain) => Some(ptr::from_ref(chain).addr()),
            Self::Compound(compound) => Some(ptr::from_ref(compound).addr()),
            Self::Voxels(grid) => Some(ptr::from_ref(grid).addr()),
            Self::Ball(_)
            | Self::Capsule(_)
            | Self::Cuboid(_)
            | Self::Triangle(_)
            | Self::Cylinder(_)
            | Self::Cone(_)
            | Self::Ellipsoid(_)
            | Self::HalfSpace(_)
            | Self::Points(_) => None,
        }
    }

    /// A new tag must also be read, in [`OwnedShape::decode`].
    pub(super) fn tag(self) -> u32 {
        match self {
            Self::Ball(_) => tag::BALL,
            Self::Capsule(_) => tag::CAPSULE,
            Self::Cuboid(_) => tag::CUBOID,
            Self::Triangle(_) => tag::TRIANGLE,
            Self::Hull(_) => tag::HULL,
            Self::Cylinder(_) => tag::CYLINDER,
            Self::Cone(_) => tag::CONE,
            Self::Ellipsoid(_) => tag::ELLIPSOID,
            Self::Points(_) => unreachable!("only owned shapes are saved"),
            Self::Custom(_) => tag::CUSTOM,
            Self::Mesh(_) => tag::MESH,
            Self::HeightField(_) => tag::HEIGHT_FIELD,
            Self::Chain(_) => tag::CHAIN,
            Self::Compound(_) => tag::COMPOUND,
            Self::Voxels(_) => tag::VOXELS,
            Self::HalfSpace(_) => tag::HALF_SPACE,
        }
    }
}

/// What a snapshot holds of a shape.
pub enum SavedShape<const D: usize> {
    /// All of it. It may be of the other dimension.
    Whole(OwnedShape<D>),
    /// The key of a custom shape.
    Key(u64),
}

impl<const D: usize> OwnedShape<D> {
    /// The shape, borrowed.
    #[inline(always)]
    pub fn view(&self) -> ShapeView<'_, D> {
        match self {
            Self::Ball(ball) => ShapeView::Ball(ball),
            Self::Capsule(capsule) => ShapeView::Capsule(capsule),
            Self::Cuboid(cuboid) => ShapeView::Cuboid(cuboid),
            Self::Triangle(triangle) => ShapeView::Triangle(triangle),
            Self::Hull(hull) => ShapeView::Hull(hull),
            Self::Cylinder(cylinder) => ShapeView::Cylinder(cylinder),
            Self::Cone(cone) => ShapeView::Cone(cone),
            Self::Ellipsoid(ellipsoid) => ShapeView::Ellipsoid(ellipsoid),
            Self::Custom(custom) => ShapeView::Custom(&*custom.0),
            Self::Mesh(mesh) => ShapeView::Mesh(mesh),
            Self::HeightField(field) => ShapeView::HeightField(field),
            Self::Chain(chain) => ShapeView::Chain(chain),
            Self::Compound(compound) => ShapeView::Compound(compound),
            Self::Voxels(grid) => ShapeView::Voxels(grid),
            Self::HalfSpace(half_space) => ShapeView::HalfSpace(half_space),
        }
    }

    /// Reads what [`ShapeView::encode`] wrote, through the checks of the shape's constructor.
    pub fn decode(source: &mut Source<'_>) -> Result<SavedShape<D>, Fault> {
        Ok(SavedShape::Whole(match source.word()? {
            tag::CUSTOM => return source.long().map(SavedShape::Key),
            tag::MESH => Self::Mesh(TriangleMesh::decode(source)?.into()),
            tag::HEIGHT_FIELD => Self::HeightField(HeightField::decode(source)?.into()),
            tag::CHAIN => Self::Chain(Chain::decode(source)?.into()),
            tag::COMPOUND => Self::Compound(Compound::decode(source)?.into()),
            tag::VOXELS => Self::Voxels(VoxelGrid::decode(source)?.into()),
            tag::HALF_SPACE => Self::HalfSpace(HalfSpace::decode(source)?),
            tag => Self::decode_convex(tag, source)?,
        }))
    }

    /// Reads only what a compound can hold, so that no input can make reading recurse.
    pub(super) fn decode_convex(tag: u32, source: &mut Source<'_>) -> Result<Self, Fault> {
        Ok(match tag {
            tag::BALL => Self::Ball(Ball::decode(source)?),
            tag::CAPSULE => Self::Capsule(Capsule::decode(source)?),
            tag::CUBOID => Self::Cuboid(Cuboid::decode(source)?),
            tag::TRIANGLE => Self::Triangle(Triangle::decode(source)?),
            tag::HULL => Self::Hull(Hull::decode(source)?.into()),
            tag::CYLINDER => Self::Cylinder(Cylinder::decode(source)?),
            tag::CONE => Self::Cone(Cone::decode(source)?),
            tag::ELLIPSOID => Self::Ellipsoid(Ellipsoid::decode(source)?),
            _ => return Err("a shape is of no known kind"),
        })
    }
}

/// Converts references to these shapes to [`ShapeRef`]. Each is `[generics] dimension, variant(type)`.
macro_rules! borrow_as_shape_ref {
    ($([$($generics:tt)*] $d:tt, $variant:ident($shape:ty);)*) => {$(
        impl<'a, $($generics)*> From<&'a $shape> for ShapeRef<'a, $d> {
            #[inline]
            fn from(shape: &'a $shape) -> Self {
                ShapeView::$variant(shape).into_ref()
            }
        }
    )*};
}

/// The same, and also converts the shapes themselves to the [`Child`] of a compound.
macro_rules! also_own_as_child {
    ($([$($generics:tt)*] $d:tt, $variant:ident($shape:ty);)*) => {$(
        borrow_as_shape_ref!([$($generics)*] $d, $variant($shape););

        impl<$($generics)*> From<$shape> for Child<$d> {
            fn from(shape: $shape) -> Self {
                Self::new(OwnedShape::$variant(shape.into()))
            }
        }
    )*};
}

also_own_as_child! {
    [const D: usize] D, Ball(Ball<D>);
    [const D: usize] D, Capsule(Capsule<D>);
    [const D: usize] D, Cuboid(Cuboid<D>);
    [const D: usize] D, Triangle(Triangle<D>);
    [const D: usize] D, Hull(Hull<D>);
    [] 3, Cylinder(Cylinder);
    [] 3, Cone(Cone);
    [const D: usize] D, Ellipsoid(Ellipsoid<D>);
    [const D: usize] D, Compound(Compound<D>);
}

borrow_as_shape_ref! {
    [] 3, Mesh(TriangleMesh);
    [] 3, HeightField(HeightField);
    [] 2, Chain(Chain);
    [const D: usize] D, Voxels(VoxelGrid<D>);
    [const D: usize] D, HalfSpace(HalfSpace<D>);
}
