//! Two shapes, at least one of them large, in a frame that their pieces share.
//!
//! The frame has the world's axes, and its origin at the position of the smaller shape. Pieces near
//! that shape thus have small coordinates, however large the level is.

use core::array::from_fn;

use collide8_geometry::internal::math::{self, Matrix, Real, Vector, rotation_of};
use collide8_geometry::internal::results::{Moved, Placing, require};
use collide8_geometry::internal::shapes::{Interior, LocalPiece, ShapeView};
use collide8_geometry::{Aabb, Part, Pose, QueryError, ShapeRef, Sides};

use super::piece::{Piece, front_of};
use super::{pair::PiecePair, reduce::Output};
use crate::convex::EPSILON;
use crate::precise::vector::{Wide, magnitude, wide};

/// The share of its way by which a cast may miss the touch, that of curved shapes included.
pub const CAST_ACCURACY: f64 = 1e-5;

/// Whether a body meets a facet from the front, given the heights of its centre above it. A point or a flat body
/// is within `slack` of the facet's plane at the touch, and the side that it started on then decides.
#[inline]
pub fn touches_front([at_start, at_touch]: [f64; 2], slack: f64) -> bool {
    if at_touch.abs() <= slack { at_start >= 0.0 } else { at_touch > 0.0 }
}

/// A piece of A and a piece of B.
pub type Pieces<'p, 'a, const D: usize> = [&'p Piece<'a, D>; 2];

/// One shape of a scene.
#[derive(Clone, Copy)]
pub struct Placed<'a, const D: usize> {
    view: ShapeView<'a, D>,
    pose: &'a Pose<D>,
    interior: Option<Interior>,
    /// Its rotation.
    pub frame: Matrix<D, f64>,
    /// Its position in the scene.
    pub position: Wide<D>,
}

impl<'a, const D: usize> Placed<'a, D> {
    /// A valid shape at a valid pose, in a scene whose origin is at `origin`.
    #[inline]
    pub fn new(shape: ShapeRef<'a, D>, pose: &'a Pose<D>, origin: Wide<D>) -> Self {
        let (frame, position) = (rotation_of(pose).matrix(), wide(pose.position()) - origin);
        let view = ShapeView::of(shape);
        Self { view, pose, interior: view.interior(), frame, position }
    }

    /// Its position in the world.
    #[inline]
    pub fn world_position(&self) -> Wide<D> {
        wide(self.pose.position())
    }

    /// The shape, if it is composite.
    #[inline(always)]
    pub fn composite(&self) -> Option<ShapeView<'a, D>> {
        Some(self.view).filter(|view| !view.is_convex())
    }

    /// The solid sides, if it is a surface.
    #[inline(always)]
    pub fn sides(&self) -> Option<Sides> {
        self.composite()?.sides()
    }

    /// Whether it is a surface that encloses a solid.
    #[inline(always)]
    pub fn is_solid_surface(&self) -> bool {
        self.interior.is_some()
    }

    /// Whether its facets push only out of their fronts.
    #[inline(always)]
    pub fn is_one_sided(&self) -> bool {
        self.is_solid_surface() || self.sides() == Some(Sides::Front)
    }

    /// Where a point of the scene is in this shape's own frame.
    #[inline]
    pub fn local(&self, point: Wide<D>) -> Wide<D> {
        self.frame.unrotate(point - self.position)
    }

    /// The numbers of its pieces. Some may be of holes.
    #[inline]
    pub fn numbers(&self) -> impl Iterator<Item = u32> + use<'a, D> {
        self.view.numbers()
    }

    /// A piece, unless it is a hole.
    #[inline]
    pub fn piece(&self, index: u32) -> Option<Piece<'a, D>> {
        if !self.view.is_convex() {
            return self.placed(index, self.view.piece(index)?);
        }
        let pose = math::pose(self.position.narrowed(), rotation_of(self.pose));
        Some(Piece::solid(self.view, pose, Part::WHOLE))
    }

    /// All its pieces.
    pub fn pieces(self) -> impl Iterator<Item = Piece<'a, D>> {
        self.numbers().filter_map(move |index| self.piece(index))
    }

    /// The pieces whose bounds meet a box of its own frame, or all of a convex shape.
    pub fn pieces_in(self, region: Aabb<D>) -> impl Iterator<Item = Piece<'a, D>> {
        let is_near = move |&index: &u32| {
            let meets = |piece: LocalPiece<'_, D>| crate::aabb::overlap(&piece.bounds(), &region);
            self.composite().is_none_or(|large| large.piece(index).is_some_and(meets))
        };
        self.view.numbers_near(&region).filter(is_near).filter_map(move |index| self.piece(index))
    }

    /// A piece of a composite shape, from what it is in that shape's own frame.
    #[inline(always)]
    pub fn placed(&self, index: u32, piece: LocalPiece<'a, D>) -> Option<Piece<'a, D>> {
        let (large, rotation) = (self.composite()?, rotation_of(self.pose));
        let place = |point: Wide<D>| self.frame.rotate(point) + self.position;
        Some(match piece {
            LocalPiece::Facet([a, b, c]) => {
                // The facets of a solid that is wound inside out are turned over.
                let [a, b, c] = match self.interior {
                    Some(Interior::InFront) if D == 2 => [wide(b), wide(a), wide(a)],
                    Some(Interior::InFront) => [wide(a), wide(c), wide(b)],
                    _ => [wide(a), wide(b), wide(c)],
                };
                let front = self.frame.rotate(front_of([a, b, c]));
                Piece::facet([place(a), place(b), place(c)], front, large.part(index))
            }
            LocalPiece::Leaf(leaf) => {
                let position = place(wide(leaf.pose.position())).narrowed();
                let pose = math::pose(position, rotation.after(rotation_of(&leaf.pose)));
                Piece::solid(leaf.shape.view(), pose, leaf.part)
            }
            LocalPiece::Cell(cell) => {
                let pose = math::pose(place(cell.center()).narrowed(), rotation);
                Piece::solid(ShapeView::Cuboid(cell.cuboid()), pose, large.part(index))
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

    /// How far it reaches from the scene's origin along any axis.
    pub fn reach(&self) -> f64 {
        let sides = (0..2 * D).map(|k| self.extent(Wide::along(k / 2, [-1.0, 1.0][k % 2])));
        sides.fold(0.0, f64::greater)
    }

    /// How far a convex shape, or the local bounds of another, reach along a direction of the scene.
    pub fn extent(&self, direction: Wide<D>) -> f64 {
        self.view.extent(self.frame.unrotate(direction)) + self.position.dot(direction)
    }
}

/// Two valid shapes at valid poses.
#[derive(Clone, Copy)]
pub struct Scene<'a, const D: usize> {
    /// A and B.
    pub shapes: [Placed<'a, D>; 2],
    /// Which is the smaller: a convex shape before a compound or a grid before a surface before a
    /// half-space, or the one of fewer pieces.
    pub smaller: usize,
    /// The size of the numbers that place the level's pieces near the body, before they were moved
    /// into this frame.
    pub level_size: f64,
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
            (view.is_half_space(), !view.is_convex(), view.sides().is_some(), view.piece_count())
        };
        let smaller = usize::from(rank(b) <= rank(a));
        let origin = wide([pose_a, pose_b][smaller].position());
        let shapes = [Placed::new(a, pose_a, origin), Placed::new(b, pose_b, origin)];
        Ok(Self { shapes, smaller, level_size: magnitude(shapes[1 - smaller].position) })
    }

    /// The larger shape.
    #[inline(always)]
    pub fn level(&self) -> &Placed<'a, D> {
        &self.shapes[1 - self.smaller]
    }

    /// The smaller shape.
    #[inline(always)]
    pub fn body(&self) -> &Placed<'a, D> {
        &self.shapes[self.smaller]
    }

    /// The same scene with the smaller shape moved.
    pub fn moved(&self, step: Wide<D>) -> Self {
        let mut moved = *self;
        moved.shapes[self.smaller].position = self.shapes[self.smaller].position + step;
        moved
    }

    /// Checks that the body has an inside, and an end.
    #[inline]
    pub fn require_a_solid(&self) -> Result<(), QueryError> {
        let body = self.body();
        require(body.sides().is_none() && !body.view.is_half_space(), QueryError::TwoSurfaces)
    }

    /// Whether a piece of the level can push a body whose centre is at `center`: not if it has only
    /// a front, and that is behind it.
    #[inline]
    pub fn faces(&self, piece: &Piece<'_, D>, center: Wide<D>) -> bool {
        !self.level().is_one_sided() || piece.front.dot(center - piece.center) >= 0.0
    }

    /// The same for a body that touches the piece after `travel`.
    #[inline]
    pub fn faces_after(&self, pair: &PiecePair<'_, D>, travel: Wide<D>) -> bool {
        if !self.level().is_one_sided() {
            return true;
        }
        let at_start = pair.center_height();
        let at_touch = at_start + pair.level.front.dot(travel);
        touches_front([at_start, at_touch], pair.tolerance + CAST_ACCURACY * travel.length())
    }

    /// A piece of the level with one of the body.
    #[inline]
    pub fn pair(&self, level: Piece<'a, D>, body: Piece<'a, D>) -> PiecePair<'a, D> {
        PiecePair { level, body, tolerance: self.tolerance([&level, &body]) }
    }

    /// The piece of A and the piece of B.
    #[inline]
    pub fn ordered<'p, 'q>(&self, pair: &'p PiecePair<'q, D>) -> Pieces<'p, 'q, D> {
        if self.smaller == 1 { [&pair.level, &pair.body] } else { [&pair.body, &pair.level] }
    }

    /// The error of a convex query from the level to the body, as one from A to B.
    pub fn blame(&self, error: QueryError) -> QueryError {
        match error {
            QueryError::InvalidShapeB if self.smaller == 0 => QueryError::InvalidShapeA,
            error => error,
        }
    }

    /// How contacts in this scene become manifolds from A to B.
    #[inline]
    pub fn output(&self) -> Output<D> {
        let position = self.shapes[0].position;
        Output { origin: self.origin(), position, is_flipped: self.smaller == 0 }
    }

    /// The length that rounding can hide between two pieces, that of the shapes' own data included.
    #[inline]
    pub fn tolerance(&self, [a, b]: Pieces<'_, '_, D>) -> f64 {
        EPSILON * (16.0 * a.reach().greater(b.reach()) + 2.0 * self.level_size)
    }

    /// Turns a result whose offsets are from `position` in the scene into one for the shapes.
    #[inline]
    pub fn report<T: Moved<D>>(&self, result: T, position: [f32; D], parts: [Part; 2]) -> T {
        let (origin, shift) = (self.origin(), wide(position) - self.shapes[0].position);
        result.moved(Placing { origin, shift, parts })
    }

    /// The position of A in the world.
    #[inline]
    pub fn origin(&self) -> Vector<D> {
        Vector(self.shapes[0].pose.position())
    }
}
