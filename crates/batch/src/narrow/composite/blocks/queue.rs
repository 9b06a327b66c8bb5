//! Taking the blocks under many bodies through the convex lanes together.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::internal::math::{
    Matrix, Real, Rotation, Vector, Wide, pose, rotation_of, wide,
};
use collide8_geometry::internal::shapes::{CellRange, ShapeView, Voxels};
use collide8_geometry::{Cuboid, Manifold, Pose};
use collide8_scalar::{Dim, Dimension, Manifolds};

use super::cover::Cover;
use super::select::Select;
use crate::lanes::{InstructionSet, Lanes, Task};
use crate::narrow::class::{Class, Family};
use crate::narrow::composite::body_core::Core;
use crate::narrow::composite::limits::{FAR_SIDE, LONGEST, MAX_PIECE_PAIRS};
use crate::narrow::convex::answer_convex;
use crate::narrow::pairs::{PairSource, Placed};
use crate::narrow::queries;
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// A block and a body, in the grid's axes about the body's position.
pub struct Block<'a, const D: usize> {
    pub cells: CellRange<D>,
    pub center: Vector<D>,
    pub half: Vector<D>,
    shape: Shape<D>,
    body: &'a Shape<D>,
    poses: [Pose<D>; 2],
}

/// A body on a grid.
pub struct OnGrid<'a, const D: usize> {
    pub grid: Voxels<'a, D>,
    pub body: &'a Shape<D>,
    /// The body's position in the grid's frame.
    pub position: Wide<D>,
    /// A point well inside the body, from that position.
    pub center: Vector<D>,
    /// The grid's axes in the world, if it is turned.
    pub frame: Option<Matrix<D, f64>>,
    /// The position of A in the world, and that of the body from there.
    pub origin: Vector<D>,
    pub shift: Wide<D>,
    /// Whether the grid is B.
    pub is_flipped: bool,
    /// More than rounding can hide between the body and any block.
    pub tolerance: f32,
    pub margin: f32,
    /// Where its blocks are in the queue.
    pub places: Range<usize>,
}

/// Blocks that wait until they fill the lanes.
#[derive(Default)]
pub struct BlockQueue<'a, const D: usize> {
    blocks: Vec<Block<'a, D>>,
    answers: Vec<Answer<Option<Manifold<D>>>>,
    cover: Cover,
}

impl<'a, const D: usize> BlockQueue<'a, D> {
    /// An empty one in the same memory.
    #[cfg(feature = "std")]
    pub fn recycled<'b>(self) -> BlockQueue<'b, D> {
        let Self { blocks, answers, cover } = self;
        BlockQueue { blocks: crate::buffer::recycled(blocks), answers, cover }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
    }

    /// Queues the blocks of a pair. `None` unless it is a grid and a body that lanes take.
    #[inline]
    pub fn push(
        &mut self,
        set: InstructionSet,
        pair: Placed<'a, D, Pose<D>>,
        margin: f32,
    ) -> Option<OnGrid<'a, D>> {
        let is_flipped = pair[0].0.prepared().is_none();
        let ShapeView::Voxels(grid) = pair[usize::from(is_flipped)].0.prepared()?.view() else {
            return None;
        };
        let len = self.len();
        let found = set.run(Gather { queue: self, grid: Voxels(grid), pair, is_flipped, margin });
        self.blocks.truncate(found.as_ref().map_or(len, |it| it.places.end));
        found
    }

    /// Finds the manifold of each block alone.
    pub fn answer(&mut self, set: InstructionSet, margin: f32)
    where
        Dim<D>: Dimension<D>,
    {
        self.answers.resize(self.blocks.len(), Ok(None));
        let runs = self.blocks.chunks(MAX_PIECE_PAIRS);
        for (run, answers) in runs.zip(self.answers.chunks_mut(MAX_PIECE_PAIRS)) {
            answer_convex(set, &queries::Manifolds::new(margin), &Run(run), None, answers);
        }
    }

    /// After that, adds the manifolds of a body to `found`. `None` if the general filter is needed.
    #[inline]
    pub fn select(&self, on_grid: &OnGrid<'_, D>, found: &mut Manifolds<D>) -> Option<()> {
        let places = || on_grid.places.clone();
        Select::new(on_grid).run(&self.blocks[places()], &self.answers[places()], found)
    }
}

impl<const D: usize> Block<'_, D> {
    /// The greatest height of the block along a unit vector.
    #[inline(always)]
    pub fn extent(&self, direction: Vector<D>) -> f32 {
        self.center.dot(direction) + self.half.dot(direction.map(f32::abs))
    }
}

/// Some of the queued blocks, each as A.
struct Run<'r, 'a, const D: usize>(&'r [Block<'a, D>]);

impl<const D: usize> PairSource<D, Pose<D>, MAX_PIECE_PAIRS> for Run<'_, '_, D> {
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Pose<D>>> {
        let Block { shape, body, poses, .. } = &self.0[position];
        Some([(shape, &poses[0]), (body, &poses[1])])
    }
}

/// Queues the blocks that may be within the margin of a body.
struct Gather<'g, 'a, const D: usize> {
    queue: &'g mut BlockQueue<'a, D>,
    grid: Voxels<'a, D>,
    pair: Placed<'a, D, Pose<D>>,
    is_flipped: bool,
    margin: f32,
}

impl<'a, const D: usize> Task for Gather<'_, 'a, D> {
    type Output = Option<OnGrid<'a, D>>;

    #[inline]
    fn run<L: Lanes>(self) -> Self::Output {
        L::enter(
            #[inline(always)]
            || {
                let Self {
                    queue: BlockQueue { blocks, cover, .. },
                    grid,
                    pair,
                    is_flipped,
                    margin,
                } = self;
                let ((_, level), (body, own)) =
                    (pair[usize::from(is_flipped)], pair[usize::from(!is_flipped)]);
                let size = 2.0 * (body.reach() + margin) + Vector(grid.0.cell_size()).length();
                let is_in_range = (1.0 / LONGEST..LONGEST).contains(&size) & (margin >= 0.0);
                if !(is_in_range && level.is_valid() && own.is_valid()) {
                    return None;
                }
                let offset = wide(own.position()) - wide(level.position());
                let (mut position, mut rotation, mut frame) = (offset, rotation_of(own), None);
                let turn @ Rotation { imaginary, real } = rotation_of(level);
                // Most levels are not turned.
                if turn != Rotation::IDENTITY {
                    position = frame.insert(turn.matrix::<f64>()).unrotate(offset);
                    rotation = Rotation { imaginary: -imaginary, real }.after(rotation);
                }
                let (tolerance, axes) = (16.0 * f32::EPSILON * size, rotation.matrix());
                let ([low, high], center) = bounds_of::<L, D>(body, &axes)?;
                let slack = margin.greater(FAR_SIDE * body.reach()) + tolerance;
                let padding = Vector([body.radius() + slack; D]);
                let window = grid
                    .range_in([low - padding, high + padding].map(|it| position + it.widened()));

                let (first, farthest) = (blocks.len(), body.reach() + slack);
                let mut push = |cells: CellRange<D>| {
                    let [low, high] = grid.corners(&cells).map(|corner| corner - position);
                    let (center, half) =
                        (((low + high) * 0.5).narrowed(), ((high - low) * 0.5).narrowed());
                    let gap = center.zip(half, |center, half| (center.abs() - half).greater(0.0));
                    if gap.length_squared() <= farthest * farthest {
                        let poses = [Pose::at(center.0), pose(Vector::ZERO, rotation)];
                        blocks.push(Block {
                            cells,
                            center,
                            half,
                            shape: Cuboid::new(half.0).into(),
                            body,
                            poses,
                        });
                    }
                };
                if !window.is_empty() {
                    cover.for_each_block(grid.cells(), window, &mut push)?;
                }
                Some(OnGrid {
                    grid,
                    body,
                    position,
                    center,
                    frame,
                    origin: Vector(pair[0].1.position()),
                    shift: if is_flipped { Wide::ZERO } else { offset },
                    is_flipped,
                    tolerance,
                    margin,
                    places: first..blocks.len(),
                })
            },
        )
    }
}

/// The corners of a box around a turned core, and a point well inside that.
#[inline(always)]
fn bounds_of<L: Lanes, const D: usize>(
    shape: &Shape<D>,
    axes: &Matrix<D>,
) -> Option<([Vector<D>; 2], Vector<D>)> {
    let (core, center) = match shape.kind.family() {
        Family::Lanes(Class::Cone) => {
            let [bottom, half_height, top] = from_fn(|k| shape.summary[k]);
            let half = from_fn(|k| if k == 1 { half_height } else { bottom.greater(top) });
            (Core::Cuboid(Vector(half)), Vector::ZERO)
        }
        Family::Lanes(Class::Ellipsoid) => {
            (Core::Cuboid(Vector(from_fn(|k| shape.summary[k]))), Vector::ZERO)
        }
        _ => Core::of(shape)?,
    };
    Some((core.bounds::<L>(axes).into(), axes.rotate(center)))
}
