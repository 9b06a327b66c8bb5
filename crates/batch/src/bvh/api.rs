//! The public API of the tree.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::ControlFlow;

use collide8_geometry::{Aabb, Moving, Pair, Ray};

use super::build_tree::MAX_ITEMS;
use super::pairs::DualTraversal;
use super::rays::{BvhHit, CastGoal};
use super::search::{Search, Target, Visit};
use super::stream::{AtBoxes, share_rays};
use super::tree::{Groups, Tree};
use crate::error::{BatchError, check_count, check_length};
use crate::executor::{Executor, SharedExecutor};
use crate::lanes::InstructionSet;
use crate::precompiled;

/// A bounding volume hierarchy: a tree of boxes that tests eight children at once.
///
/// Use it for things that stay where they are, and for queries. Boxes are known by their index in
/// the list that built the tree. A NaN or inverted box meets nothing, and infinite bounds are fine.
/// No search allocates, and each visits the same boxes in the same order on every machine.
///
/// ```
/// # use {collide8_batch::Bvh, collide8_geometry::Aabb, std::ops::ControlFlow};
/// let tiles = [0.0, 1.0, 2.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0]));
/// let tree = Bvh::new(&tiles)?;
/// let mut found = Vec::new();
/// let _ = tree.overlapping(&Aabb::new([2.5, 1.0], [9.0, 9.0]), |tile| {
///     found.push(tile);
///     ControlFlow::Continue(())
/// });
/// assert_eq!(found, [2]);
/// # Ok::<(), collide8_batch::BatchError>(())
/// ```
#[derive(Clone)]
pub struct Bvh<const D: usize> {
    pub(crate) tree: Tree<D>,
    len: usize,
    instruction_set: InstructionSet,
    executor: SharedExecutor,
}

impl<const D: usize> Bvh<D> {
    /// The most boxes in one tree.
    pub const MAX_BOXES: usize = MAX_ITEMS;

    /// The tree of `boxes`. A large one is built in the caller's rayon pool, and is the same in any.
    ///
    /// # Errors
    ///
    /// There are more than [`MAX_BOXES`](Self::MAX_BOXES).
    pub fn new(boxes: &[Aabb<D>]) -> Result<Self, BatchError> {
        check_count(boxes.len(), Self::MAX_BOXES)?;
        Ok(Self::of(boxes))
    }

    /// As [`new`](Self::new), built on an executor, which then casts its rays too.
    pub fn new_with(boxes: &[Aabb<D>], executor: Arc<dyn Executor>) -> Result<Self, BatchError> {
        check_count(boxes.len(), Self::MAX_BOXES)?;
        Ok(Self::built_on(boxes, SharedExecutor::new(Some(executor))))
    }

    /// As [`new`](Self::new), for boxes that are known to be few enough.
    pub(crate) fn of(boxes: &[Aabb<D>]) -> Self {
        Self::built_on(boxes, SharedExecutor::default())
    }

    fn built_on(boxes: &[Aabb<D>], executor: SharedExecutor) -> Self {
        let mut tree = precompiled!(|executor: &dyn Executor, boxes: &[Aabb<D>]| -> Tree<D> {
            Groups::new(executor, boxes.iter().copied()).into_boxes()
        })(&*executor, boxes);
        fit(&mut tree, boxes);
        Self { tree, len: boxes.len(), instruction_set: InstructionSet::best(), executor }
    }

    /// The same tree, to be searched in other instructions than the best.
    #[must_use]
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// How many boxes there are, valid or not.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The box around all the valid boxes; [`Aabb::EMPTY`] if there are none.
    pub fn bounds(&self) -> Aabb<D> {
        self.tree.nodes()[0].bounds()
    }

    /// Replaces every box, and keeps the tree's branches. Boxes may become valid or invalid.
    ///
    /// Searches stay right, but slow down as neighbours drift apart. Build a new tree then.
    ///
    /// ```
    /// # use {collide8_batch::Bvh, collide8_geometry::Aabb};
    /// let mut tree = Bvh::new(&[Aabb::new([0.0, 0.0], [1.0, 1.0])])?;
    /// let moved = Aabb::new([5.0, 0.0], [6.0, 1.0]);
    /// tree.refit(&[moved])?;
    /// assert_eq!(tree.bounds(), moved);
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The number of boxes differs. Nothing changes then.
    pub fn refit(&mut self, boxes: &[Aabb<D>]) -> Result<(), BatchError> {
        check_length("the list of boxes", boxes.len(), self.len)?;
        fit(&mut self.tree, boxes);
        Ok(())
    }

    /// Visits exactly the boxes that share a point with `aabb`, until `visit` breaks.
    ///
    /// [`Bvh`] has an example.
    pub fn overlapping(
        &self,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.find(Target::In(*aabb), &mut |index, _| visit(index).map_continue(|()| 0.0))
    }

    /// Visits exactly the pairs that share a point, until `visit` breaks. In each pair `a` is a box
    /// of this tree and `b` one of `other`.
    ///
    /// ```
    /// # use {collide8_batch::Bvh, collide8_geometry::{Aabb, Pair}, std::ops::ControlFlow};
    /// let tiles = Bvh::new(&[0.0, 1.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0])))?;
    /// let crates = Bvh::new(&[Aabb::new([1.5, 1.0], [2.5, 2.0])])?;
    /// let mut pairs = Vec::new();
    /// let _ = tiles.overlapping_pairs(&crates, |pair| {
    ///     pairs.push(pair);
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(pairs, [Pair::new(1, 0)]);
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn overlapping_pairs(
        &self,
        other: &Self,
        mut visit: impl FnMut(Pair) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let task = DualTraversal { trees: [&self.tree, &other.tree], visit: &mut visit };
        precompiled!(|set: InstructionSet, task: DualTraversal<'_, D>| -> ControlFlow<()> {
            set.run(task)
        })(self.instruction_set, task)
    }

    /// Visits the boxes that a ray touches, nearer branches first, until `visit` breaks.
    ///
    /// `visit` gets a box's index and the maximum fraction so far. If it continues with a lower one,
    /// such as that of its own hit, boxes beyond that are left out. Rounding never hides a box, but
    /// may add one that the ray misses by 8 epsilons of its way there. An invalid ray visits nothing.
    ///
    /// ```
    /// # use {collide8_batch::Bvh, collide8_geometry::{Aabb, Ball, Ray}, collide8_scalar::ball};
    /// # use std::ops::ControlFlow;
    /// let balls = [7.0, 3.0, 5.0].map(|x| Ball::new([x, 0.0], 1.0));
    /// let tree = Bvh::new(&balls.map(|ball| Aabb::from_center(ball.center(), [1.0; 2])))?;
    /// let (ray, mut first) = (Ray::new([0.0, 0.0], [8.0, 0.0]), None);
    /// let _ = tree.along_ray(&ray, |index, max_fraction| {
    ///     let hit = ball::cast_ray(&balls[index as usize], &ray.with_max_fraction(max_fraction));
    ///     first = hit.map(|hit| (index, hit.fraction())).or(first);
    ///     ControlFlow::Continue(hit.map_or(max_fraction, |hit| hit.fraction()))
    /// });
    /// assert_eq!(first, Some((1, 0.25)));
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn along_ray(
        &self,
        ray: &Ray<D>,
        mut visit: impl FnMut(u32, f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        self.find(Target::of_ray(ray), &mut visit)
    }

    /// As [`along_ray`](Self::along_ray), for a box that moves up to `max_fraction`.
    ///
    /// ```
    /// # use {collide8_batch::Bvh, collide8_geometry::{Aabb, Moving}, std::ops::ControlFlow};
    /// let ledge = Bvh::new(&[Aabb::new([3.0, 1.0], [4.0, 2.0])])?;
    /// let player = Moving::new(Aabb::new([0.0, 0.0], [1.0, 1.0]), [4.0, 0.0]);
    /// assert!(ledge.along_cast(&player, 0.5, |_, _| ControlFlow::Break(())).is_break());
    /// assert!(ledge.along_cast(&player, 0.4, |_, _| ControlFlow::Break(())).is_continue());
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn along_cast(
        &self,
        moving: &Moving<Aabb<D>, D>,
        max_fraction: f32,
        mut visit: impl FnMut(u32, f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        self.find(Target::Along(*moving, max_fraction), &mut visit)
    }

    /// As [`along_ray`](Self::along_ray), for the boxes within `max_distance` of `aabb`, which may
    /// be a point. `visit` gets and returns distances.
    ///
    /// ```
    /// # use {collide8_batch::Bvh, collide8_geometry::Aabb, std::ops::ControlFlow};
    /// let posts = [9.0, -2.0, 5.0];
    /// let tree = Bvh::new(&posts.map(|x| Aabb::new([x, 0.0], [x, 1.0])))?;
    /// let mut nearest = f32::INFINITY;
    /// let _ = tree.near(&Aabb::new([0.0; 2], [0.0; 2]), nearest, |index, _| {
    ///     nearest = nearest.min(f32::abs(posts[index as usize]));
    ///     ControlFlow::Continue(nearest)
    /// });
    /// assert_eq!(nearest, 2.0);
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn near(
        &self,
        aabb: &Aabb<D>,
        max_distance: f32,
        mut visit: impl FnMut(u32, f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        self.find(Target::Near(*aabb, max_distance), &mut visit)
    }

    /// Casts rays at the boxes themselves, on many threads if there are many.
    ///
    /// `hits` gets an entry for each ray, in order: a box's index and, bit for bit, the hit that
    /// [`aabb::cast_ray`](collide8_scalar::aabb::cast_ray) gives on it. An invalid ray misses.
    ///
    /// ```
    /// # use {collide8_batch::{Bvh, CastGoal}, collide8_geometry::{Aabb, Ray}};
    /// let walls = Bvh::new(&[6.0, 2.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 3.0])))?;
    /// let mut hits = Vec::new();
    /// walls.cast_rays(&[Ray::new([0.0, 1.0], [8.0, 0.0])], CastGoal::Closest, &mut hits);
    /// let (wall, hit) = hits[0].map(|it| (it.index(), it.hit())).unwrap();
    /// assert_eq!((wall, hit.fraction(), hit.normal()), (1, 0.25, Some([-1.0, 0.0])));
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn cast_rays(&self, rays: &[Ray<D>], goal: CastGoal, hits: &mut Vec<Option<BvhHit<D>>>) {
        precompiled!(|bvh: &Bvh<D>,
                      rays: &[Ray<D>],
                      goal: CastGoal,
                      hits: &mut Vec<Option<BvhHit<D>>>| {
            share_rays(&*bvh.executor, rays, hits, None, |rays, answers| {
                bvh.instruction_set.run(AtBoxes { tree: &bvh.tree, rays, goal, answers });
            });
        })(self, rays, goal, hits);
    }

    fn find(&self, target: Target<D>, visit: &mut Visit<'_>) -> ControlFlow<()> {
        precompiled!(|bvh: &Bvh<D>, target: Target<D>, visit: &mut Visit<'_>| -> ControlFlow<()> {
            bvh.search(bvh.instruction_set, target, visit)
        })(self, target, visit)
    }

    /// A search in the caller's instruction set.
    pub(crate) fn search(
        &self,
        set: InstructionSet,
        target: Target<D>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        set.run(Search::of_boxes(&self.tree, target, visit))
    }
}

fn fit<const D: usize>(tree: &mut Tree<D>, boxes: &[Aabb<D>]) {
    precompiled!(|tree: &mut Tree<D>, boxes: &[Aabb<D>]| {
        tree.fit(|index| boxes[index]);
    })(tree, boxes);
}

impl<const D: usize> Default for Bvh<D> {
    fn default() -> Self {
        Self::of(&[])
    }
}

impl<const D: usize> fmt::Debug for Bvh<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Bvh");
        fields.field("len", &self.len).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
