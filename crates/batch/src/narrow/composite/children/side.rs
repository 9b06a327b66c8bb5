//! The two shapes of a pair, in the world's axes about the position of the smaller.

use collide8_geometry::internal::math::{Matrix, Real, Rotation, Vector, pose, rotation_of};
use collide8_geometry::internal::shapes::{Leaf, leaves_of};
use collide8_geometry::{Part, Pose};

use crate::lanes::{Lanes, set_bits};
use crate::midphase::{ChildBoxes, RoundedBox};
use crate::narrow::composite::body_core::Core;
use crate::narrow::composite::limits::LONGEST;
use crate::narrow::pairs::{Collider, Placed};
use crate::narrow::shape::Shape;

/// A small compound, or a convex shape as its only piece.
#[derive(Clone, Copy)]
pub struct Side<'a, const D: usize> {
    pub shape: &'a Shape<D>,
    pub boxes: Option<&'a ChildBoxes<D>>,
    leaves: &'a [Leaf<D>],
    rotation: Rotation<D>,
    pub frame: Matrix<D>,
    pub position: Vector<D>,
}

/// A pair, with its shapes named as the general filter names them.
#[derive(Clone, Copy)]
pub struct Sides<'a, const D: usize> {
    /// The compound of more pieces.
    pub level: Side<'a, D>,
    pub body: Side<'a, D>,
    /// Whether the level is B.
    pub is_flipped: bool,
    /// More than rounding can hide between any two pieces.
    pub tolerance: f32,
    pub margin: f32,
}

impl<'a, const D: usize> Sides<'a, D> {
    /// `None` unless the pair is of such shapes, and the poses and the margin are valid.
    #[inline(always)]
    pub fn new([a, b]: Placed<'a, D, Pose<D>>, margin: f32) -> Option<Self> {
        let count = |shape: &Shape<D>| match shape.prepared() {
            Some(prepared) => Some(prepared.small_compound()?.0.piece_count()),
            None => Some(0),
        };
        let is_flipped = count(b.0)? > count(a.0)?;
        let (level, body) = if is_flipped { (b, a) } else { (a, b) };
        let offset = Vector(level.1.position()) - Vector(body.1.position());
        let (level, body) = (Side::new(level, offset), Side::new(body, Vector::ZERO));
        let distance = offset.0.into_iter().fold(0.0, |most, x| x.abs().greater(most));
        let size = body.reach().greater(distance + level.reach());
        let is_in_range =
            (1.0 / LONGEST..LONGEST).contains(&size) & (0.0..LONGEST).contains(&margin);
        let tolerance = 32.0 * f32::EPSILON * size;
        (is_in_range && a.1.is_valid() && b.1.is_valid()).then_some(Self {
            level,
            body,
            is_flipped,
            tolerance,
            margin,
        })
    }
}

impl<'a, const D: usize> Side<'a, D> {
    #[inline(always)]
    fn new((shape, pose): Collider<'a, D, Pose<D>>, position: Vector<D>) -> Self {
        let (compound, rotation) =
            (shape.prepared().and_then(|it| it.small_compound()), rotation_of(pose));
        let (boxes, leaves) =
            (compound.map(|it| it.1), compound.map_or(&[][..], |it| leaves_of(it.0)));
        Self { shape, boxes, leaves, rotation, frame: rotation.matrix(), position }
    }

    #[inline(always)]
    fn reach(&self) -> f32 {
        self.boxes.map_or(self.shape.reach(), |boxes| boxes.reach)
    }

    /// The box around a convex shape that lanes take.
    #[inline(always)]
    pub fn rounded_box<L: Lanes>(&self) -> Option<RoundedBox<D>> {
        let (low, high) = Core::of(self.shape)?.0.bounds::<L>(&Matrix::identity());
        let (center, half) = ((low + high) * 0.5, (high - low) * 0.5);
        Some(RoundedBox { center, half, radius: self.shape.radius() })
    }

    #[inline(always)]
    pub fn pose(&self, piece: u32) -> Pose<D> {
        let Some(leaf) = self.leaves.get(piece as usize) else {
            return pose(self.position, self.rotation);
        };
        let position = self.frame.rotate(Vector(leaf.pose.position())) + self.position;
        pose(position, self.rotation.after(rotation_of(&leaf.pose)))
    }

    #[inline(always)]
    pub fn part(&self, piece: u32) -> Part {
        self.leaves.get(piece as usize).map_or(Part::WHOLE, |leaf| leaf.part)
    }

    /// A bit for each other piece that may touch this one.
    #[inline(always)]
    pub fn neighbours(&self, piece: u32) -> u32 {
        self.boxes.map_or(0, |boxes| boxes.neighbours[piece as usize])
    }

    /// The greatest height of a piece along a unit vector. `None` if lanes do not take its shape.
    #[inline(always)]
    pub fn extent<L: Lanes>(&self, piece: u32, direction: Vector<D>) -> Option<f32> {
        let (shape, mut local) = (self.shape.solid_piece(piece), self.frame.unrotate(direction));
        let mut height = self.position.dot(direction) + shape.radius();
        if let Some(leaf) = self.leaves.get(piece as usize) {
            height += local.dot(Vector(leaf.pose.position()));
            local = Vector(leaf.pose.inverse_transform_vector(local.0));
        }
        Some(height + Core::of(shape)?.0.support::<L>(local).1.dot(local))
    }

    /// Whether another piece may be within `distance` of a point of this one.
    #[inline(always)]
    pub fn is_on_seam<L: Lanes>(&self, piece: u32, point: Vector<D>, distance: f32) -> bool {
        let (Some(boxes), neighbours @ 1..) = (self.boxes, self.neighbours(piece)) else {
            return false;
        };
        let local = self.frame.unrotate(point - self.position);
        for other in set_bits(boxes.near_point::<L>(local, distance) & neighbours) {
            let shape = self.shape.solid_piece(other as u32);
            let point = Vector(self.leaves[other].pose.inverse_transform_point(local.0));
            let Some((core, _)) = Core::of(shape) else { return true };
            if core.least_distance::<L>(point) <= shape.radius() + distance {
                return true;
            }
        }
        false
    }
}
