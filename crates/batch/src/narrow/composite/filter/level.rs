//! What a body meets as one level: a composite shape, or colliders that are welded.

use core::array::from_fn;
use core::ops::ControlFlow::Continue;

use collide8_geometry::internal::math::{Real, Wide, magnitude, wide};
use collide8_geometry::internal::results::require;
use collide8_geometry::{Aabb, Pose, QueryError};
use collide8_scalar::internal::{Piece, PiecePair, Placed, Scene};

use crate::lanes::InstructionSet;
use crate::narrow::composite::trees::{Goal, Trees};
use crate::narrow::pairs::{self, Collider};

/// The welded colliders that some bodies meet.
pub trait Welded<const D: usize> {
    /// The body at a position.
    fn body(&self, position: usize) -> Collider<'_, D, Pose<D>>;

    /// Visits at least those that the body at `position` can meet and whose bounds meet `region`,
    /// each with a number of its own, in the order of those numbers.
    fn for_each_in<'w>(
        &'w self,
        position: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    );

    /// The same for the region that the body and its margin fill. Only these get contacts.
    fn for_each_near<'w>(
        &'w self,
        position: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        self.for_each_in(position, region, visit);
    }
}

/// A body with the level around it. The shapes of the level are its members.
#[derive(Clone, Copy)]
pub struct Level<'a, const D: usize> {
    /// With the only member. Welded members take its place in turn.
    pub trees: Trees<'a, D>,
    /// With the body's position among those that it knows.
    welded: Option<(&'a dyn Welded<D>, usize)>,
}

impl<'a, const D: usize> Level<'a, D> {
    /// The larger of two shapes, whose number is 0.
    #[inline]
    pub fn of_pair(
        set: InstructionSet,
        pair: pairs::Placed<'a, D, Pose<D>>,
    ) -> Result<Self, QueryError> {
        let trees = Trees::of_pair(set, pair)?;
        trees.scene.require_a_solid()?;
        Ok(Self::of_trees(trees))
    }

    /// The same for a pair that has been checked.
    #[inline]
    pub fn of_trees(trees: Trees<'a, D>) -> Self {
        Self { trees, welded: None }
    }

    /// Welded colliders as A, and the body at `position` as B.
    pub fn welded(
        set: InstructionSet,
        welded: &'a dyn Welded<D>,
        position: usize,
    ) -> Result<Self, QueryError> {
        let (shape, pose) = welded.body(position);
        require(shape.is_valid(), QueryError::InvalidShapeB)?;
        require(pose.is_valid(), QueryError::InvalidPoseB)?;
        let origin = wide(pose.position());
        let shapes = [Placed::new(shape.into(), pose, origin); 2];
        let scene = Scene { shapes, smaller: 1, level_size: magnitude(origin) };
        scene.require_a_solid()?;
        Ok(Self { trees: Trees::new(set, scene, [shape; 2]), welded: Some((welded, position)) })
    }

    /// The same level with the body moved.
    pub fn moved(&self, step: Wide<D>) -> Self {
        Self { trees: Trees { scene: self.trees.scene.moved(step), ..self.trees }, ..*self }
    }

    /// The same level, whose trees hold one of the welded colliders.
    pub fn with_member(mut self, (shape, pose): Collider<'a, D, Pose<D>>) -> Self {
        let origin = self.trees.scene.body().world_position();
        let trees = &mut self.trees;
        (trees.scene.shapes[0], trees.shapes[0]) = (Placed::new(shape.into(), pose, origin), shape);
        trees.scene.level_size = magnitude(origin).greater(magnitude(trees.scene.level().position));
        self
    }

    /// Visits the number of each member that may be within `margin` of the body, and the body with it.
    #[inline]
    pub fn for_each_member(&self, margin: f64, mut visit: impl FnMut(u32, &Trees<'a, D>)) {
        let Some((welded, position)) = self.welded else { return visit(0, &self.trees) };
        let region = self.region(&|axis| self.trees.scene.body().extent(axis), margin);
        welded.for_each_near(position, &region, &mut |number, member| {
            visit(number, &self.with_member(member).trees)
        });
    }

    /// A box of the world, around what is within `margin` of something that reaches `extent` along
    /// each direction.
    fn region(&self, extent: &dyn Fn(Wide<D>) -> f64, margin: f64) -> Aabb<D> {
        let origin = self.trees.scene.body().world_position();
        let side = |sign: f64| {
            from_fn(|k| (origin[k] + sign * (extent(Wide::along(k, sign)) + margin)) as f32)
        };
        Aabb::new(side(-1.0), side(1.0))
    }

    /// Visits the pieces of the level whose bounds are within `margin` of such a thing.
    pub fn for_each_piece(
        &self,
        (extent, margin): (&dyn Fn(Wide<D>) -> f64, f64),
        visit: &mut dyn FnMut(&Scene<'a, D>, Piece<'a, D>),
    ) {
        let mut search = |trees: &Trees<'a, D>| {
            let scene = &trees.scene;
            let _ = trees.search(
                1 - scene.smaller,
                (extent, margin),
                (&Goal::Within, 0.0),
                &mut |index| {
                    scene.level().piece(index).into_iter().for_each(|piece| visit(scene, piece));
                    Continue(0.0)
                },
            );
        };
        let Some((welded, position)) = self.welded else { return search(&self.trees) };
        welded.for_each_in(position, &self.region(extent, margin), &mut |_, member| {
            search(&self.with_member(member).trees)
        });
    }

    /// Visits the pairs of pieces whose bounds meet.
    pub fn for_each_pair(&self, visit: &mut dyn FnMut(&PiecePair<'a, D>)) {
        let body = self.trees.scene.body();
        self.for_each_piece((&|axis| body.extent(axis), 0.0), &mut |scene, piece| {
            let (region, goal) = ((|axis| piece.extent(axis), 0.0), (&Goal::Within, 0.0));
            let _ = self.trees.search(scene.smaller, region, goal, &mut |index| {
                body.piece(index).into_iter().for_each(|own| visit(&scene.pair(piece, own)));
                Continue(0.0)
            });
        });
    }

    /// Visits the pieces of the level that are within `reach` of a point.
    pub fn for_each_holder(
        &self,
        point: Wide<D>,
        reach: f64,
        visit: &mut dyn FnMut(&Piece<'a, D>),
    ) {
        self.for_each_piece((&|axis| point.dot(axis), reach), &mut |_, piece| {
            if piece.holds(point, reach) {
                visit(&piece);
            }
        });
    }

    /// A neighbour that holds a point of the pair's level, and rises above that piece along `normal`.
    pub fn rising(
        &self,
        pair: &PiecePair<'_, D>,
        point: Wide<D>,
        normal: Wide<D>,
    ) -> Option<Piece<'a, D>> {
        let (height, mut found) =
            (height_to_beat(&pair.level, point, normal, pair.tolerance), None);
        self.for_each_holder(point, pair.neighbour_reach(), &mut |other| {
            if found.is_none() && other.extent(normal) > height {
                found = Some(*other);
            }
        });
        found
    }

    /// Whether another piece of the body holds a point of the pair's, and rises above it along `normal`.
    #[inline]
    pub fn body_hides(
        &self,
        pair: &PiecePair<'_, D>,
        point: impl FnOnce() -> Wide<D>,
        normal: Wide<D>,
    ) -> bool {
        let scene = &self.trees.scene;
        if scene.body().composite().is_none() {
            return false;
        }
        let (point, reach, mut hides) = (point(), pair.neighbour_reach(), false);
        let height = height_to_beat(&pair.body, point, normal, pair.tolerance);
        let _ = self.trees.search(
            scene.smaller,
            (|axis| point.dot(axis), reach),
            (&Goal::Within, 0.0),
            &mut |index| {
                let other = scene.body().piece(index);
                hides |= other.is_some_and(|other| {
                    other.extent(normal) > height && other.holds(point, reach)
                });
                Continue(0.0)
            },
        );
        hides
    }
}

/// How high along `normal` a neighbour must reach to hide a point of `piece`.
#[inline]
pub fn height_to_beat<const D: usize>(
    piece: &Piece<'_, D>,
    point: Wide<D>,
    normal: Wide<D>,
    tolerance: f64,
) -> f64 {
    piece.extent(normal).greater(point.dot(normal)) + tolerance
}

/// Whether the level of a scene can push along `normal`: not out of the back of a one-sided facet.
#[inline]
pub fn can_push<const D: usize>(
    scene: &Scene<'_, D>,
    piece: &Piece<'_, D>,
    normal: Wide<D>,
) -> bool {
    !scene.level().is_one_sided() || normal.dot(piece.front) > -1e-3
}
