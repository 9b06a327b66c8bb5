//! What every shape answers, by way of the traits for convex and composite shapes.

use super::aabb::Aabb;
use super::any::{ShapeView, dispatch};
use super::bounds::bounds_by_extent;
use super::composite::interior::Interior;
use super::composite::pieces::{CompositeShape, LocalPiece};
use super::composite::voxels::Voxels;
use super::convex::ConvexShape;
use super::sides::Sides;
use crate::codec::Sink;
use crate::lines::{self, DrawLine};
use crate::mass::{MassError, MassProperties};
use crate::math::real::Real;
use crate::math::wide::{Wide, wide};
use crate::part::Part;
use crate::pose::{Pose, compose};

impl<'a, const D: usize> ShapeView<'a, D> {
    /// Whether it is one bounded convex set, and not a composite of pieces or a half-space.
    #[inline(always)]
    pub fn is_convex(self) -> bool {
        dispatch!(self, _ => !self.is_half_space(), _ => false)
    }

    /// Whether it is a half-space.
    #[inline(always)]
    pub fn is_half_space(self) -> bool {
        matches!(self, Self::HalfSpace(_))
    }

    /// The numbers of its pieces, from the least. Some may be of holes.
    #[inline]
    pub fn numbers(self) -> impl Iterator<Item = u32> {
        self.numbers_near(&Aabb::new([f32::NEG_INFINITY; D], [f32::INFINITY; D]))
    }

    /// The same, but a grid leaves out the cells that are outside a box.
    #[inline]
    pub fn numbers_near(self, region: &Aabb<D>) -> impl Iterator<Item = u32> + use<'a, D> {
        let (grid, others) = match self {
            Self::Voxels(grid) => (Some(Voxels(grid)), 0),
            _ => (None, self.piece_count()),
        };
        let corners = [wide(region.min()), wide(region.max())];
        let cells = grid.map(|it| it.cells().numbers_in(it.range_in(corners)));
        (0..others).chain(cells.into_iter().flatten())
    }

    /// Whether queries accept the shape. A composite one was checked when it was made.
    #[inline(always)]
    pub fn is_valid(self) -> bool {
        dispatch!(self, convex => convex.is_valid(), _ => true)
    }

    /// One more than the last number of a piece. A convex shape counts as one.
    #[inline(always)]
    pub fn piece_count(self) -> u32 {
        dispatch!(self, _ => 1, composite => CompositeShape::<D>::piece_count(composite))
    }

    /// A piece of a composite shape, unless it is a hole or there is none of this number.
    #[inline(always)]
    pub fn piece(self, index: u32) -> Option<LocalPiece<'a, D>> {
        dispatch!(self, _ => None, composite => CompositeShape::piece(composite, index))
    }

    /// How results name a piece.
    #[inline(always)]
    pub fn part(self, index: u32) -> Part {
        dispatch!(self, _ => Part::WHOLE, composite => composite.part(index))
    }

    /// Whether a surface was given materials.
    #[inline(always)]
    pub fn has_materials(self) -> bool {
        dispatch!(self, _ => false, composite => CompositeShape::<D>::has_materials(composite))
    }

    /// Where the inside of a surface is, if it is solid.
    #[inline]
    pub fn interior(self) -> Option<Interior> {
        dispatch!(self, _ => None, composite => CompositeShape::<D>::interior(composite))
    }

    /// The solid sides of a surface; `None` for a shape with an inside.
    #[inline(always)]
    pub fn sides(self) -> Option<Sides> {
        dispatch!(self, _ => None, composite => CompositeShape::<D>::solid_sides(composite))
    }

    /// A box around the valid shape, in its own frame.
    #[inline(always)]
    pub fn local_bounds(self) -> Aabb<D> {
        dispatch!(self, _ => self.bounds(&Pose::IDENTITY), composite => composite.bounds())
    }

    /// A box around the valid shape at a valid pose, wider by a rounding error.
    pub fn bounds(self, pose: &Pose<D>) -> Aabb<D> {
        match (self.solid(), self) {
            (Some(solid), _) => bounds_by_extent(pose, |direction| solid.extent(direction)),
            (None, Self::HalfSpace(half_space)) => half_space.bounds(pose),
            (None, _) => bounds_by_extent(pose, |direction| self.extent(direction)),
        }
    }

    /// How far a convex shape, or the local bounds of a composite one, reach along a local unit
    /// vector. It is NaN if a user's shape gives an invalid point.
    pub fn extent(self, direction: Wide<D>) -> f64 {
        if let Some(solid) = self.solid() {
            return solid.extent(direction);
        } else if self.is_half_space() {
            return f64::INFINITY;
        }
        let bounds = self.local_bounds();
        let (min, max) = (wide(bounds.min()), wide(bounds.max()));
        (0..D).map(|k| (min[k] * direction[k]).greater(max[k] * direction[k])).sum()
    }

    /// The mass of the valid shape at density 1.
    pub fn mass(self) -> Result<MassProperties<D>, MassError> {
        dispatch!(self, convex => convex.mass(), composite => composite.mass())
    }

    /// Draws the shape at `pose`.
    pub fn outline(self, pose: &Pose<D>, draw: &mut DrawLine<'_, D>) {
        dispatch!(
            self,
            convex => convex.outline(&mut placed(pose, draw)),
            _ => self.outline_pieces(pose, draw),
        )
    }

    fn outline_pieces(self, pose: &Pose<D>, draw: &mut DrawLine<'_, D>) {
        for piece in self.numbers().filter_map(|index| self.piece(index)) {
            match piece {
                LocalPiece::Facet(corners) => {
                    lines::ring(corners[..D].iter().copied(), &mut placed(pose, draw));
                }
                LocalPiece::Leaf(leaf) => {
                    leaf.shape.view().outline(&compose(pose, &leaf.pose), draw)
                }
                LocalPiece::Cell(cell) => cell.outline(&mut placed(pose, draw)),
            }
        }
    }

    /// Writes the view of an owned shape: its tag, and then its data.
    pub fn encode(self, sink: &mut impl Sink) {
        sink.word(self.tag());
        dispatch!(
            self,
            convex => ConvexShape::<D>::encode(convex, sink),
            composite => CompositeShape::<D>::encode(composite, sink),
        )
    }
}

/// Takes lines in the frame of `pose`, and draws them in the world's.
fn placed<const D: usize>(
    pose: &Pose<D>,
    draw: &mut DrawLine<'_, D>,
) -> impl FnMut([f32; D], [f32; D]) {
    |start, end| draw(pose.transform_point(start), pose.transform_point(end))
}
