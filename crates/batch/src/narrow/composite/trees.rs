//! Searching the shapes of a scene.

use alloc::borrow::Cow;
use core::ops::ControlFlow;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{DistanceOptions, Moving, Pose};
use collide8_scalar::internal::{Form, Scene};

use crate::lanes::InstructionSet;
use crate::narrow::pairs::Placed;
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// Enough pairs of pieces to fill lanes, and few enough to stay in cache and on the stack.
pub const MAX_PAIRS: usize = 64;

/// Which pieces matter, given a limit.
#[derive(Clone, Copy)]
pub enum Goal<const D: usize> {
    /// All within that distance.
    Within,
    /// The nearest within it.
    Nearest(DistanceOptions),
    /// Those that B meets by that fraction of its translation.
    Along {
        translation: Vector<D, f64>,
        /// Whether any touch ends the cast.
        stops: bool,
    },
}

/// A scene with the trees of its shapes.
#[derive(Clone, Copy)]
pub struct Trees<'a, const D: usize> {
    pub scene: Scene<'a, D>,
    pub shapes: [&'a Shape<D>; 2],
    pub set: InstructionSet,
}

impl<'a, const D: usize> Trees<'a, D> {
    #[inline(always)]
    pub fn new(set: InstructionSet, scene: Scene<'a, D>, shapes: [&'a Shape<D>; 2]) -> Self {
        Self { scene, shapes, set }
    }

    /// Checks two shapes and their poses.
    #[inline]
    pub fn of_pair(set: InstructionSet, [a, b]: Placed<'a, D, Pose<D>>) -> Answer<Self> {
        Ok(Self::new(set, Scene::new(a.0.into(), a.1, b.0.into(), b.1)?, [a.0, b.0]))
    }

    /// How the other shape moves in the frame of that on `side`, when B moves by `translation`.
    #[inline(always)]
    pub fn seen_from(&self, side: usize, translation: Vector<D, f64>) -> Vector<D, f64> {
        self.scene.shapes[side].frame.unrotate(if side == 0 { translation } else { -translation })
    }

    /// Visits the pieces on `side` that may meet the goal against something that reaches `extent`
    /// along each direction, and `margin` more. `visit` gives the limit from then on.
    #[inline]
    pub fn search(
        &self,
        side: usize,
        (extent, margin): (impl Fn(Vector<D, f64>) -> f64, f64),
        (goal, limit): (&Goal<D>, f32),
        visit: &mut dyn FnMut(u32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let body = &self.scene.shapes[side];
        let Some(tree) = self.shapes[side].prepared().filter(|_| body.composite().is_some()) else {
            return visit(0).map_continue(drop);
        };
        match *goal {
            Goal::Within => {
                let region = body.box_around(extent, margin + f64::from(limit));
                tree.pieces_in(self.set, &region, |piece| visit(piece).map_continue(drop))
            }
            Goal::Nearest(_) => {
                let (region, widened) =
                    (body.box_around(extent, margin), 1.0 + 16.0 * f32::EPSILON);
                tree.pieces_near(self.set, &region, limit * widened, |piece, _| {
                    visit(piece).map_continue(|limit| limit * widened)
                })
            }
            Goal::Along { translation, .. } => {
                // Turning the translation rounds it, which shows at the far end of the way.
                let across = Vector(tree.view().local_bounds().half_extents()).widened().length();
                let way = (translation.length() * f64::from(limit)).lesser(2.0 * across);
                let start = body.box_around(extent, margin + 4.0 * f64::from(f32::EPSILON) * way);
                let moving = Moving::new(start, self.seen_from(side, translation).narrowed().0);
                tree.pieces_along(self.set, &moving, limit, |piece, _| visit(piece))
            }
        }
    }
}

/// A piece of `shape` as lanes take it.
#[inline(always)]
pub fn shape_of_form<'a, const D: usize>(
    form: &Form<'_, D>,
    shape: &'a Shape<D>,
    index: u32,
) -> Cow<'a, Shape<D>> {
    match *form {
        Form::Triangle(triangle) => Cow::Owned(triangle.into()),
        Form::Segment(segment) => Cow::Owned(segment.into()),
        Form::Solid(_) => Cow::Borrowed(shape.solid_piece(index)),
    }
}
