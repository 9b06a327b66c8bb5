//! Sharing a shape, and looking inside it.

use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{
    Ball, Capsule, Chain, Compound, Cuboid, Cylinder, HeightField, Hull, Triangle, TriangleMesh,
    VoxelGrid,
};

use super::shape::Shape;

impl<const D: usize> Shape<D> {
    /// The ball, if it is one.
    pub fn as_ball(&self) -> Option<&Ball<D>> {
        match ShapeView::of(self) {
            ShapeView::Ball(ball) => Some(ball),
            _ => None,
        }
    }

    /// The capsule, if it is one.
    pub fn as_capsule(&self) -> Option<&Capsule<D>> {
        match ShapeView::of(self) {
            ShapeView::Capsule(capsule) => Some(capsule),
            _ => None,
        }
    }

    /// The cuboid, if it is one.
    pub fn as_cuboid(&self) -> Option<&Cuboid<D>> {
        match ShapeView::of(self) {
            ShapeView::Cuboid(cuboid) => Some(cuboid),
            _ => None,
        }
    }

    /// The triangle, if it is one.
    pub fn as_triangle(&self) -> Option<&Triangle<D>> {
        match ShapeView::of(self) {
            ShapeView::Triangle(triangle) => Some(triangle),
            _ => None,
        }
    }

    /// The hull or polygon, if it is one.
    pub fn as_hull(&self) -> Option<&Hull<D>> {
        match ShapeView::of(self) {
            ShapeView::Hull(hull) => Some(hull),
            _ => None,
        }
    }

    /// The compound, if it is one.
    pub fn as_compound(&self) -> Option<&Compound<D>> {
        match ShapeView::of(self) {
            ShapeView::Compound(compound) => Some(compound),
            _ => None,
        }
    }

    /// The voxel grid or tile map, if it is one.
    pub fn as_voxel_grid(&self) -> Option<&VoxelGrid<D>> {
        match ShapeView::of(self) {
            ShapeView::Voxels(grid) => Some(grid),
            _ => None,
        }
    }
}

impl Shape<2> {
    /// The chain, if it is one.
    pub fn as_chain(&self) -> Option<&Chain> {
        match ShapeView::of(self) {
            ShapeView::Chain(chain) => Some(chain),
            _ => None,
        }
    }
}

impl Shape<3> {
    /// The cylinder, if it is one.
    pub fn as_cylinder(&self) -> Option<&Cylinder> {
        match ShapeView::of(self) {
            ShapeView::Cylinder(cylinder) => Some(cylinder),
            _ => None,
        }
    }

    /// The mesh, if it is one. It has the triangles that [`Part`](collide8_geometry::Part)s name.
    ///
    /// ```
    /// # use {collide8_batch::Shape, collide8_geometry::TriangleMesh};
    /// let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    /// let shape = Shape::from(TriangleMesh::new(corners, [[0, 1, 2]])?);
    /// assert_eq!(shape.as_mesh().unwrap().triangle(0).unwrap().vertices(), &corners);
    /// assert!(shape.as_hull().is_none());
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    pub fn as_mesh(&self) -> Option<&TriangleMesh> {
        match ShapeView::of(self) {
            ShapeView::Mesh(mesh) => Some(mesh),
            _ => None,
        }
    }

    /// The height field, if it is one.
    pub fn as_height_field(&self) -> Option<&HeightField> {
        match ShapeView::of(self) {
            ShapeView::HeightField(field) => Some(field),
            _ => None,
        }
    }
}

/// A clone, so that what takes any shape takes a reference to a prepared one too.
impl<const D: usize> From<&Shape<D>> for Shape<D> {
    #[inline]
    fn from(shape: &Self) -> Self {
        shape.clone()
    }
}
