//! Two shapes, at least one of them large, in a frame that their pieces share.
//!
//! The frame has the world's axes, and its origin at the position of the smaller shape. Pieces near
//! that shape thus have small coordinates, however large the level is.

use core::array::from_fn;

use collide8_geometry::internal::{
    self, LocalPiece, Matrix, Moved, Placing, Real, ShapeView, Vector, require, rotation_of,
};
use collide8_geometry::{Aabb, Part, Pose, QueryError, ShapeRef, Sides};

use super::piece::{Piece, front_of};
use crate::convex::EPSILON;
use crate::precise::vector::{Wide, magnitude, wide};

/// A piece of A and a piece of B.
pub type Pieces<'p, 'a, const D: usize> = [&'p Piece<'a, D>; 2];

/// One shape of a scene.
#[derive(Clone, Copy)]
pub struct Body<'a, const D: usize> {
    view: ShapeView<'a, D>,
    pose: &'a Pose<D>,
    /// Its rotation.
    pub frame: Matrix<D, f64>,
    /// Its position in the scene.
    pub position: Wide<D>,
}

impl<'a, const D: usize> Body<'a, D> {
    /// The shape, if it is large.
    #[inline(always)]
    pub fn large(&self) -> Option<ShapeView<'a, D>> {
        Some(self.view).filter(|view| !view.is_convex())
    }

    /// The solid sides, if it is a surface.
    #[inline(always)]
    pub fn sides(&self) -> Option<Sides> {
        self.large()?.sides()
    }

    /// One more than the last number of a piece.
    #[inline]
    pub fn piece_count(&self) -> u32 {
        self.view.piece_count()
    }

    /// A piece, unless it is a hole.
    #[inline]
    pub fn piece(&self, index: u32) -> Option<Piece<'a, D>> {
        if !self.view.is_convex() {
            return self.placed(index, self.view.piece(index)?);
        }
        let pose = internal::pose(self.position.narrowed(), rotation_of(self.pose));
        Some(Piece::solid(self.view, pose, Part::WHOLE))
    }

    /// A piece of a large shape, from what it is in that shape's own frame.
    #[inline(always)]
    pub fn placed(&self, index: u32, piece: LocalPiece<'a, D>) -> Option<Piece<'a, D>> {
        let (large, rotation) = (self.large()?, rotation_of(self.pose));
        let place = |point: Wide<D>| self.frame.rotate(point) + self.position;
        Some(match piece {
            LocalPiece::Facet([a, b, c]) => {
                let [a, b, c] = [wide(a), wide(b), wide(c)];
                let front = self.frame.rotate(front_of([a, b, c]));
                Piece::facet([place(a), place(b), place(c)], front, large.part(index))
            }
            LocalPiece::Leaf(leaf) => {
                let position = place(wide(leaf.pose.position())).narrowed();
                let pose = internal::pose(position, rotation.after(rotation_of(&leaf.pose)));
                Piece::solid(leaf.shape.view(), pose, leaf.part)
            }
        })
    }

    /// A box in this shape's own frame, around what reaches `extent` along each direction of the
    /// scene. It is wider by `margin`, and by more than any query's rounding.
    #[inline]
    pub fn box_around(&self, extent: impl Fn(Wide<D>) -> f64, margin: f64) -> Aabb<D> {
        let shift = self.frame.unrotate(self.position);
        let high = Vector(from_fn(|k| extent(self.frame.0[k]))) - shift;
        let low = Vector(from_fn(|k| -extent(-self.frame.0[k]))) - shift;
        let size = magnitude(low).greater(magnitude(high)) + magnitude(shift);
        let margin = margin + 16.0 * EPSILON * (size + margin);
        Aabb::new(low.map(|x| x - margin).narrowed().0, high.map(|x| x + margin).narrowed().0)
    }

    /// How far the local bounds of a large shape reach along a direction of the scene.
    pub fn extent(&self, direction: Wide<D>) -> f64 {
        let reach = self.large().map_or(0.0, |large| large.extent(self.frame.unrotate(direction)));
        reach + self.position.dot(direction)
    }
}

/// Two valid shapes at valid poses.
#[derive(Clone, Copy)]
pub struct Scene<'a, const D: usize> {
    /// A and B.
    pub bodies: [Body<'a, D>; 2],
    /// Which is the smaller: a convex shape before a compound before a surface, or the one of
    /// fewer pieces.
    pub smaller: usize,
}

impl<'a, const D: usize> Scene<'a, D> {
    /// Checks the shapes and their poses.
    #[inline]
    pub fn new(
        a: ShapeRef<'a, D>,
        pose_a: &'a Pose<D>,
        b: ShapeRef<'a, D>,
        pose_b: &'a Pose<D>,
    ) -> Result<Self, QueryError> {
        require(a.is_valid(), QueryError::InvalidShapeA)?;
        require(pose_a.is_valid(), QueryError::InvalidPoseA)?;
        require(b.is_valid(), QueryError::InvalidShapeB)?;
        require(pose_b.is_valid(), QueryError::InvalidPoseB)?;
        let rank = |shape| {
            let view = ShapeView::of(shape);
            (!view.is_convex(), view.sides().is_some(), view.piece_count())
        };
        let smaller = usize::from(rank(b) <= rank(a));
        let origin = wide([pose_a, pose_b][smaller].position());
        let body = |shape, pose: &'a Pose<D>| Body {
            view: ShapeView::of(shape),
            pose,
            frame: rotation_of(pose).matrix(),
            position: wide(pose.position()) - origin,
        };
        Ok(Self { bodies: [body(a, pose_a), body(b, pose_b)], smaller })
    }

    /// Checks that one of the shapes has an inside.
    #[inline]
    pub fn require_a_solid(&self) -> Result<(), QueryError> {
        require(self.bodies[self.smaller].sides().is_none(), QueryError::TwoSurfaces)
    }

    /// Whether two pieces can push on each other: not if one has only a front, and the other's
    /// centre is behind it.
    #[inline]
    pub fn face_each_other(&self, pieces: Pieces<'_, '_, D>) -> bool {
        let (facet, other) = (pieces[1 - self.smaller], pieces[self.smaller]);
        self.bodies[1 - self.smaller].sides() != Some(Sides::Front)
            || facet.front.dot(other.center - facet.center) >= 0.0
    }

    /// The length that rounding can hide between two pieces, that of the shapes' own data included.
    #[inline]
    pub fn noise(&self, [a, b]: Pieces<'_, '_, D>) -> f64 {
        let level = magnitude(self.bodies[1 - self.smaller].position);
        EPSILON * (16.0 * a.reach().greater(b.reach()) + 2.0 * level)
    }

    /// Turns a result whose offsets are from `position` in the scene into one for the shapes.
    #[inline]
    pub fn report<T: Moved<D>>(&self, result: T, position: [f32; D], parts: [Part; 2]) -> T {
        let (origin, shift) = (self.origin(), wide(position) - self.bodies[0].position);
        result.moved(Placing { origin, shift, parts })
    }

    /// The position of A in the world.
    #[inline]
    pub fn origin(&self) -> Vector<D> {
        Vector(self.bodies[0].pose.position())
    }
}

/// A way to find the pieces around a contact.
pub trait Neighbours<const D: usize> {
    /// Whether `test` accepts a piece of the shape on `side`. Those that are more than `margin`
    /// from the segment between `ends` may be left out.
    fn any(
        &self,
        side: usize,
        ends: [Wide<D>; 2],
        margin: f64,
        test: &mut dyn FnMut(&Piece<'_, D>) -> bool,
    ) -> bool;
}
