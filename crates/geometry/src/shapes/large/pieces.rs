//! Any large shape as a numbered list of pieces.

use super::chain::Chain;
use super::compound::{Compound, leaves_of};
use super::height_field::HeightField;
use super::leaf::Leaf;
use super::mesh::TriangleMesh;
use crate::math::real::Real;
use crate::math::vector::{Vector, resized};
use crate::part::Part;
use crate::pose::Pose;
use crate::shapes::aabb::{Aabb, resized_box};
use crate::shapes::convex::bounds_by_extent;
use crate::shapes::sides::Sides;
use crate::shapes::triangle::Triangle;

/// A borrowed large shape.
#[derive(Clone, Copy, Debug)]
pub enum Large<'a, const D: usize> {
    /// A mesh. `D` is 3.
    Mesh(&'a TriangleMesh),
    /// A height field. `D` is 3.
    HeightField(&'a HeightField),
    /// A chain. `D` is 2.
    Chain(&'a Chain),
    /// A compound.
    Compound(&'a Compound<D>),
}

/// A piece in the frame of its shape.
#[derive(Clone, Copy, Debug)]
pub enum LocalPiece<'a, const D: usize> {
    /// The corners of a triangle, or in 2D the ends of a segment with the last one twice.
    Facet([[f32; D]; 3]),
    /// A piece of a compound.
    Leaf(&'a Leaf<D>),
}

impl<const D: usize> LocalPiece<'_, D> {
    /// A box around the piece.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        match *self {
            Self::Facet([a, b, c]) => {
                Aabb::new(a, a).union(&Aabb::new(b, b)).union(&Aabb::new(c, c))
            }
            Self::Leaf(leaf) => leaf.bounds,
        }
    }
}

impl<'a, const D: usize> Large<'a, D> {
    /// One more than the last number of a piece.
    #[inline]
    pub fn piece_count(self) -> u32 {
        match self {
            Self::Mesh(mesh) => mesh.triangle_count(),
            Self::HeightField(field) => field.triangle_count(),
            Self::Chain(chain) => chain.segment_count(),
            Self::Compound(compound) => compound.piece_count(),
        }
    }

    /// A piece, unless it is a hole or there is none of this number.
    #[inline(always)]
    pub fn piece(self, index: u32) -> Option<LocalPiece<'a, D>> {
        let facet = |triangle: Triangle<3>| {
            let [a, b, c] = *triangle.vertices();
            LocalPiece::Facet([resized(a), resized(b), resized(c)])
        };
        match self {
            Self::Mesh(mesh) => mesh.triangle(index).map(facet),
            Self::HeightField(field) => field.triangle(index).map(facet),
            Self::Chain(chain) => {
                chain.segment(index).map(|[a, b]| LocalPiece::Facet([a, b, b].map(resized)))
            }
            Self::Compound(compound) => {
                leaves_of(compound).get(index as usize).map(LocalPiece::Leaf)
            }
        }
    }

    /// How results name a piece.
    #[inline]
    pub fn part(self, index: u32) -> Part {
        match self {
            Self::Mesh(mesh) => mesh.part(index),
            Self::HeightField(field) => field.part(index),
            Self::Chain(chain) => chain.part(index),
            Self::Compound(compound) => compound.part(index),
        }
    }

    /// The solid sides of a surface; `None` for a compound.
    #[inline]
    pub fn sides(self) -> Option<Sides> {
        match self {
            Self::Mesh(mesh) => Some(mesh.sides()),
            Self::HeightField(field) => Some(field.sides()),
            Self::Chain(chain) => Some(chain.sides()),
            Self::Compound(_) => None,
        }
    }

    /// A box around the pieces, in the shape's frame.
    #[inline]
    pub fn local_bounds(self) -> Aabb<D> {
        match self {
            Self::Mesh(mesh) => resized_box(&mesh.local_bounds()),
            Self::HeightField(field) => resized_box(&field.local_bounds()),
            Self::Chain(chain) => resized_box(&chain.local_bounds()),
            Self::Compound(compound) => compound.local_bounds(),
        }
    }

    /// A box around the local bounds at a valid pose.
    pub fn bounds(self, pose: &Pose<D>) -> Aabb<D> {
        bounds_by_extent(pose, |direction| self.extent(direction))
    }

    /// How far the local bounds reach along a local direction.
    pub fn extent(self, direction: Vector<D, f64>) -> f64 {
        let bounds = self.local_bounds();
        let (min, max) = (Vector(bounds.min()).widened(), Vector(bounds.max()).widened());
        (0..D).map(|k| (min[k] * direction[k]).greater(max[k] * direction[k])).sum()
    }
}
