//! Making a [`Shape`] of each kind: its summary for the lanes, and its tables or its tree.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::{OwnedShape, Voxels, leaves_of};
use collide8_geometry::{
    Ball, Capsule, Chain, Compound, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, HeightField,
    Hull, Triangle, TriangleMesh, VoxelGrid,
};

use super::{CompositeTables, Shape, Tables};
use crate::executor::{DEFAULT, Executor};
use crate::midphase::Prepared;
use crate::narrow::class::{Class, Family, Kind};
use crate::narrow::polytope::{Polytope, SMALL_POLYGON, SmallPolygon};
use crate::precompiled;

impl<const D: usize> Shape<D> {
    /// Prepares a shape whose kind is known only at run time. There is none if that kind is of the
    /// other dimension.
    pub(crate) fn of_owned(shape: OwnedShape<D>) -> Option<Self> {
        precompiled!(|shape: OwnedShape<D>| -> Option<Shape<D>> { Shape::prepare(shape) })(shape)
    }

    fn prepare(shape: OwnedShape<D>) -> Option<Self> {
        match shape {
            OwnedShape::Ball(ball) => Some(ball.into()),
            OwnedShape::Capsule(capsule) => Some(capsule.into()),
            OwnedShape::Cuboid(cuboid) => Some(cuboid.into()),
            OwnedShape::Triangle(triangle) => Some(triangle.into()),
            OwnedShape::Hull(hull) => Some(Self::of_hull(hull)),
            OwnedShape::Cylinder(cylinder) => Self::in_dimension(cylinder.into()),
            OwnedShape::Cone(cone) => Self::in_dimension(cone.into()),
            OwnedShape::Ellipsoid(ellipsoid) => Some(ellipsoid.into()),
            OwnedShape::Custom(_) => Some(Self::other(shape)),
            OwnedShape::Mesh(mesh) => Self::in_dimension(Arc::unwrap_or_clone(mesh).into()),
            OwnedShape::HeightField(field) => {
                Self::in_dimension(Arc::unwrap_or_clone(field).into())
            }
            OwnedShape::Chain(chain) => Self::in_dimension(Arc::unwrap_or_clone(chain).into()),
            OwnedShape::Compound(compound) => Some(Arc::unwrap_or_clone(compound).into()),
            OwnedShape::Voxels(grid) => Some(Arc::unwrap_or_clone(grid).into()),
            OwnedShape::HalfSpace(half_space) => Some(half_space.into()),
        }
    }

    /// The same shape, if `N` is `D`.
    pub(super) fn in_dimension<const N: usize>(shape: Shape<N>) -> Option<Self> {
        (&shape as &dyn Any).downcast_ref().cloned()
    }

    fn of_hull(hull: Arc<Hull<D>>) -> Self {
        let class = match hull.vertices().len() {
            len if len > Polytope::MAX_VERTICES => return Self::other(OwnedShape::Hull(hull)),
            len if D == 2 && len <= SMALL_POLYGON => Class::Polygon,
            _ => Class::Hull,
        };
        let (mut core, radius) = (CoreSummary::of(hull.vertices(), class), hull.radius());
        let (mut tables, vertex_count) = (Tables::None, hull.vertices().len() as u16);
        if !core.class.is_linear() {
            let polytope = Polytope::new(&hull);
            core.depth = polytope.depth_of_origin::<D>();
            let farthest =
                |all: Vector<D>, &it: &[f32; D]| all.zip(Vector(it), |a, x| a.greater(x.abs()));
            core.vectors[1] = hull.vertices().iter().fold(Vector::ZERO, farthest);
            tables = match class {
                Class::Polygon => Tables::Polygon(Arc::new(SmallPolygon::new(polytope))),
                _ => Tables::Polytope(Arc::new(polytope)),
            };
        }
        Self { tables, vertex_count, ..Self::new(OwnedShape::Hull(hull), core, radius) }
    }

    fn of_compound(compound: Compound<D>) -> Self {
        // The copies of a nested compound share its hulls, and so do their prepared forms.
        let mut hulls = BTreeMap::new();
        let prepare = |shape: &OwnedShape<D>| {
            Self::of_owned(shape.clone()).expect("a compound checks the dimension of its pieces")
        };
        let pieces =
            leaves_of(&compound).iter().map(|leaf| match leaf.shape.view().shared_address() {
                Some(address) => {
                    hulls.entry(address).or_insert_with(|| prepare(&leaf.shape)).clone()
                }
                None => prepare(&leaf.shape),
            });
        let pieces = pieces.collect();
        Self::composite(OwnedShape::Compound(compound.clone().into()), compound.into(), pieces)
    }

    pub(super) fn composite(geometry: OwnedShape<D>, tree: Prepared<D>, pieces: Vec<Self>) -> Self {
        let tables = Tables::Composite(Arc::new(CompositeTables { tree, pieces }));
        Self { kind: Kind::new(Family::Composite, false), tables, ..Self::other(geometry) }
    }

    /// A shape whose pairs the scalar crate answers.
    pub(super) fn other(geometry: OwnedShape<D>) -> Self {
        Self {
            summary: [0.0; 8],
            inner: f32::NAN,
            kind: Kind::new(Family::Scalar, false),
            geometry,
            vertex_count: 0,
            tables: Tables::None,
        }
    }

    /// A shape for lanes. One that is not valid is left to the scalar crate, which names the error.
    #[inline(always)]
    fn new(geometry: OwnedShape<D>, core: CoreSummary<D>, radius: f32) -> Self {
        let shape = Self::other(geometry);
        if !shape.is_valid() {
            return shape;
        }
        let mut summary = [0.0; 8];
        summary[..D].copy_from_slice(&core.vectors[0].0);
        (summary[D], summary[D + 1]) = (radius, core.reach);
        summary[D + 2..][..D].copy_from_slice(&core.vectors[1].0);
        let kind = Kind::new(Family::Lanes(core.class), radius > 0.0);
        let inner = core.depth + radius;
        Self { summary, inner: if inner >= 0.0 { inner } else { f32::NAN }, kind, ..shape }
    }
}

struct CoreSummary<const D: usize> {
    class: Class,
    /// The ends of a point or a segment. For other cores the first is a point inside, or a box's half
    /// extents. The second is a triangle's normal in 3D, and starts with the sign of its winding in 2D.
    /// For a hull it is the half extents of a box about the origin that holds it.
    vectors: [Vector<D>; 2],
    /// How far the core reaches from the origin.
    reach: f32,
    /// How deep the origin is in the core, or less; negative outside.
    depth: f32,
}

impl<const D: usize> CoreSummary<D> {
    /// The summary of the hull of `points`, which is of `class` if there are three or more.
    #[inline(always)]
    fn of(points: &[[f32; D]], class: Class) -> Self {
        let widened = || points.iter().map(|&point| Vector(point).widened());
        let reach = widened().map(Vector::length_squared).fold(0.0, f64::greater).root() as f32;
        let (class, vectors) = match *points {
            [point] => (Class::Point, [Vector(point); 2]),
            [start, end] if start == end => (Class::Point, [Vector(start); 2]),
            [start, end] => (Class::Segment, [Vector(start), Vector(end)]),
            _ => {
                let mean =
                    widened().fold(Vector::ZERO, |sum, point| sum + point) / points.len() as f64;
                (class, [mean.narrowed(), Vector::ZERO])
            }
        };
        // A ball or a capsule is most often about its origin.
        let depth = if points.len() > 2 {
            f32::NAN
        } else {
            -((vectors[0] + vectors[1]) * 0.5).widened().length() as f32
        };
        Self { class, vectors, reach, depth }
    }
}

impl CoreSummary<3> {
    /// From the radius at the bottom, the half height, and the radius at the top.
    fn of_cone(sizes: [f32; 3]) -> Self {
        let [bottom, half_height, top] = sizes.map(f64::from);
        let reach = Vector([bottom.greater(top), half_height]).length() as f32;
        let side = Vector([top - bottom, 2.0 * half_height]).length();
        let depth = ((bottom + top) * half_height / side).lesser(half_height) as f32;
        Self { class: Class::Cone, vectors: [Vector(sizes), Vector::ZERO], reach, depth }
    }
}

impl<const D: usize> From<Ball<D>> for Shape<D> {
    fn from(ball: Ball<D>) -> Self {
        Self::new(
            OwnedShape::Ball(ball),
            CoreSummary::of(&[ball.center()], Class::Point),
            ball.radius(),
        )
    }
}

impl<const D: usize> From<Capsule<D>> for Shape<D> {
    #[inline]
    fn from(capsule: Capsule<D>) -> Self {
        let core = CoreSummary::of(capsule.ends(), Class::Segment);
        Self::new(OwnedShape::Capsule(capsule), core, capsule.radius())
    }
}

impl<const D: usize> From<Cuboid<D>> for Shape<D> {
    fn from(cuboid: Cuboid<D>) -> Self {
        let half = Vector(cuboid.half_extents());
        let reach = half.widened().length() as f32;
        let depth = half.0.into_iter().fold(f32::INFINITY, f32::lesser);
        let core = CoreSummary { class: Class::Box, vectors: [half, Vector::ZERO], reach, depth };
        Self::new(OwnedShape::Cuboid(cuboid), core, cuboid.radius())
    }
}

impl<const D: usize> From<Triangle<D>> for Shape<D> {
    #[inline]
    fn from(triangle: Triangle<D>) -> Self {
        let points = triangle.vertices();
        let geometry = OwnedShape::Triangle(triangle);
        let [a, b, c] = points.map(|point| Vector(point).widened().resized::<3>());
        let Some(normal) = (b - a).cross(c - a).normalized() else { return Self::other(geometry) };
        let mut core = CoreSummary::of(points, Class::Triangle);
        core.vectors[1] =
            if D == 2 { Vector::along(0, normal[2] as f32) } else { normal.narrowed().resized() };
        Self::new(geometry, core, triangle.radius())
    }
}

impl<const D: usize> From<Hull<D>> for Shape<D> {
    fn from(hull: Hull<D>) -> Self {
        precompiled!(|hull: Hull<D>| -> Shape<D> { Shape::of_hull(Arc::new(hull)) })(hull)
    }
}

impl From<Cylinder> for Shape<3> {
    fn from(cylinder: Cylinder) -> Self {
        let (half_height, radius) = (cylinder.half_height(), cylinder.radius());
        Self::new(
            OwnedShape::Cylinder(cylinder),
            CoreSummary::of_cone([radius, half_height, radius]),
            0.0,
        )
    }
}

impl From<Cone> for Shape<3> {
    fn from(cone: Cone) -> Self {
        let sizes = [cone.bottom_radius(), cone.half_height(), cone.top_radius()];
        Self::new(OwnedShape::Cone(cone), CoreSummary::of_cone(sizes), 0.0)
    }
}

impl<const D: usize> From<Ellipsoid<D>> for Shape<D> {
    fn from(ellipsoid: Ellipsoid<D>) -> Self {
        let (geometry, radii) = (OwnedShape::Ellipsoid(ellipsoid), ellipsoid.radii());
        let depth = radii.into_iter().fold(f32::INFINITY, f32::lesser);
        let reach = radii.into_iter().fold(0.0, f32::greater);
        // In `f32`, a flat one would have no support point along its normal.
        if depth <= 1e-3 * reach {
            return Self::other(geometry);
        }
        let vectors = [Vector(radii), Vector::ZERO];
        Self::new(geometry, CoreSummary { class: Class::Ellipsoid, vectors, reach, depth }, 0.0)
    }
}

impl From<TriangleMesh> for Shape<3> {
    fn from(mesh: TriangleMesh) -> Self {
        Self::from_mesh_with(mesh, DEFAULT)
    }
}

impl Shape<3> {
    /// As `Shape::from(mesh)`, with its tree built on an executor in place of rayon.
    pub fn from_mesh_with(mesh: TriangleMesh, executor: &dyn Executor) -> Self {
        let prepared = Prepared::of_mesh(executor, mesh.clone());
        Self::composite(OwnedShape::Mesh(mesh.into()), prepared, Vec::new())
    }

    /// The shape of `mesh`. If that is a clone of this shape's mesh, with whatever scale, sides and
    /// materials, it shares this shape's tree and takes no time to make.
    ///
    /// ```
    /// # use {collide8_batch::Shape, collide8_geometry::{Pose, TriangleMesh}};
    /// let mesh = TriangleMesh::new([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]])?;
    /// let mirrored = Shape::from(mesh.clone()).with_mesh(mesh.with_scale([-2.0, 1.0, 1.0])?);
    /// assert!(mirrored.bounds(&Pose::IDENTITY).min()[0] <= -2.0);
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    #[must_use]
    pub fn with_mesh(&self, mesh: TriangleMesh) -> Self {
        let shared = self.prepared().and_then(|own| own.variant(&mesh));
        let prepared = shared.unwrap_or_else(|| Prepared::of_mesh(DEFAULT, mesh.clone()));
        Self::composite(OwnedShape::Mesh(mesh.into()), prepared, Vec::new())
    }
}

impl From<HeightField> for Shape<3> {
    fn from(field: HeightField) -> Self {
        Self::composite(OwnedShape::HeightField(field.clone().into()), field.into(), Vec::new())
    }
}

impl From<Chain> for Shape<2> {
    fn from(chain: Chain) -> Self {
        Self::composite(OwnedShape::Chain(chain.clone().into()), chain.into(), Vec::new())
    }
}

impl<const D: usize> From<Compound<D>> for Shape<D> {
    fn from(compound: Compound<D>) -> Self {
        precompiled!(|compound: Compound<D>| -> Shape<D> { Shape::of_compound(compound) })(compound)
    }
}

impl<const D: usize> From<VoxelGrid<D>> for Shape<D> {
    fn from(grid: VoxelGrid<D>) -> Self {
        let cell = Voxels(&grid).cuboid().into();
        Self::composite(OwnedShape::Voxels(grid.clone().into()), grid.into(), Vec::from([cell]))
    }
}

impl<const D: usize> From<HalfSpace<D>> for Shape<D> {
    fn from(half_space: HalfSpace<D>) -> Self {
        let kind = Kind::new(Family::Composite, false);
        Self { kind, ..Self::other(OwnedShape::HalfSpace(half_space)) }
    }
}
