//! A composite shape as a numbered list of convex pieces.

use super::interior::Interior;
use super::leaf::Leaf;
use super::voxels::Cell;
use crate::codec::Sink;
use crate::mass::{MassError, MassProperties};
use crate::math::vector::resized;
use crate::shapes::aabb::Aabb;
use crate::shapes::sides::Sides;
use crate::shapes::triangle::Triangle;

/// Implemented by every composite shape. All is in the shape's frame.
pub trait CompositeShape<const D: usize> {
    /// One more than the last number of a piece.
    fn piece_count(&self) -> u32;

    /// A piece, unless it is a hole or there is none of this number.
    fn piece(&self, index: u32) -> Option<LocalPiece<'_, D>>;

    /// The solid sides of a surface; `None` for a shape with an inside.
    fn solid_sides(&self) -> Option<Sides>;

    /// Where the inside of a surface is, if it is solid.
    fn interior(&self) -> Option<Interior> {
        None
    }

    /// Whether a surface was given materials.
    fn has_materials(&self) -> bool {
        false
    }

    /// A box around the pieces, and that inside.
    fn bounds(&self) -> Aabb<D>;

    /// The mass of the inside at density 1.
    fn mass(&self) -> Result<MassProperties<D>, MassError>;

    /// Writes what follows the shape's tag in a snapshot.
    fn encode(&self, sink: &mut impl Sink);
}

/// A piece in the frame of its shape.
#[derive(Clone, Copy, Debug)]
pub enum LocalPiece<'a, const D: usize> {
    /// The corners of a triangle, or in 2D the ends of a segment with the last one twice.
    Facet([[f32; D]; 3]),
    /// A piece of a compound.
    Leaf(&'a Leaf<D>),
    /// A filled cell of a grid.
    Cell(Cell<'a, D>),
}

impl<const D: usize> LocalPiece<'_, D> {
    /// The facet of a triangle. `D` is 3.
    #[inline(always)]
    pub(super) fn of_triangle(triangle: Triangle<3>) -> Self {
        let [a, b, c] = *triangle.vertices();
        Self::Facet([resized(a), resized(b), resized(c)])
    }

    /// A box around the piece.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        match *self {
            Self::Facet([a, b, c]) => {
                Aabb::new(a, a).union(&Aabb::new(b, b)).union(&Aabb::new(c, c))
            }
            Self::Leaf(leaf) => leaf.bounds,
            Self::Cell(cell) => {
                let [low, high] = cell.corners().map(|corner| corner.narrowed());
                Aabb::new(low.map(f32::next_down).0, high.map(f32::next_up).0)
            }
        }
    }
}
