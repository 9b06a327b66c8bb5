//! What a ray needs of a tree's leaves, and one ray's search.

use core::ops::ControlFlow::{self, Break, Continue};

use collide8_geometry::internal::math::Real;
use collide8_geometry::{Hit, Ray};
use collide8_scalar::aabb;

use super::node::Slot;
use super::probe::Path;
use super::tree::Tree;
use crate::lanes::Lanes;

/// Which of a ray's hits is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastGoal {
    /// The one with the least fraction. Of equals, it is that of the lowest index.
    #[default]
    Closest,
    /// The first that is found, which is enough for a line of sight. It is the same on every run.
    Any,
}

/// The box of a [`Bvh`](crate::Bvh) that a ray hit, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BvhHit<const D: usize> {
    pub(super) index: u32,
    pub(super) hit: Hit<D>,
}

impl<const D: usize> BvhHit<D> {
    /// The index of the box in the list that built the tree.
    #[inline]
    pub fn index(&self) -> u32 {
        self.index
    }

    /// Where the ray first touches it.
    #[inline]
    pub fn hit(&self) -> Hit<D> {
        self.hit
    }
}

/// What a ray hit, and where.
pub type Found<const D: usize> = Option<(u32, Hit<D>)>;

/// The best of one ray's hits so far.
pub struct Best<const D: usize> {
    goal: CastGoal,
    /// No hit beyond this matters.
    pub fraction: f32,
    pub found: Found<D>,
}

impl<const D: usize> Best<D> {
    /// A search for the closest hit, whose fraction has yet to be set.
    pub const NONE: Self = Self { goal: CastGoal::Closest, fraction: 0.0, found: None };

    #[inline(always)]
    pub fn new(goal: CastGoal, max_fraction: f32) -> Self {
        Self { goal, fraction: f32::MAX.lesser(max_fraction), found: None }
    }

    /// Keeps a hit if it is the best.
    #[inline(always)]
    pub fn offer(&mut self, index: u32, hit: Hit<D>) {
        let wins_tie = || self.found.as_ref().is_none_or(|(best, _)| index < *best);
        if hit.fraction() < self.fraction || hit.fraction() == self.fraction && wins_tie() {
            (self.fraction, self.found) = (hit.fraction(), Some((index, hit)));
        }
    }

    /// How far the search must still look, unless it is over.
    #[inline(always)]
    pub fn limit(&self) -> ControlFlow<(), f32> {
        let is_over = self.goal == CastGoal::Any && self.found.is_some();
        if is_over { Break(()) } else { Continue(self.fraction) }
    }
}

/// A tree with leaves that rays can hit. Every method must inline.
pub trait RayTarget<const D: usize> {
    /// A valid ray, as the tests of leaves want it.
    type LeafRay;

    /// Whether the methods know a leaf by the number of its [`Slot`], and not by its own.
    const BY_SLOT: bool;

    /// The tree, and the scale through which to see it.
    fn tree(&self) -> (&Tree<D>, Option<[f32; D]>);

    fn leaf_ray(&self, ray: &Ray<D>) -> Self::LeafRay;

    /// Starts to bring a leaf into cache.
    fn prefetch(&self, leaf: u32);

    /// A test without branches. It gives zero for a sure miss up to `limit`, or else bits that tell
    /// `intersect_leaf` what may be hit.
    fn cull_leaf<L: Lanes>(&self, leaf_ray: &Self::LeafRay, leaf: u32, limit: f32) -> u16;

    /// Offers `best` the hits on a leaf.
    fn intersect_leaf(
        &self,
        leaf_ray: &Self::LeafRay,
        leaf: u32,
        candidates: u16,
        best: &mut Best<D>,
    );

    /// The answer for a valid ray on its own.
    #[inline(always)]
    fn cast_one<L: Lanes>(&self, ray: &Ray<D>, goal: CastGoal) -> Found<D> {
        let ((tree, scale), leaf_ray) = (self.tree(), self.leaf_ray(ray));
        let mut best = Best::new(goal, ray.max_fraction());
        let _ = tree.walk_nearest::<L>(
            &Path::of_ray(ray, scale),
            ray.max_fraction(),
            #[inline(always)]
            |leaf, limit| {
                let leaf = if Self::BY_SLOT { leaf.slot.0 } else { leaf.number };
                let candidates = self.cull_leaf::<L>(&leaf_ray, leaf, limit);
                if candidates != 0 {
                    self.intersect_leaf(&leaf_ray, leaf, candidates, &mut best);
                }
                best.limit()
            },
        );
        best.found
    }
}

/// A tree whose leaves are solid boxes.
impl<const D: usize> RayTarget<D> for Tree<D> {
    type LeafRay = Ray<D>;
    const BY_SLOT: bool = true;

    #[inline(always)]
    fn tree(&self) -> (&Self, Option<[f32; D]>) {
        (self, None)
    }

    #[inline(always)]
    fn leaf_ray(&self, ray: &Ray<D>) -> Ray<D> {
        *ray
    }

    #[inline(always)]
    fn prefetch(&self, _: u32) {}

    #[inline(always)]
    fn cull_leaf<L: Lanes>(&self, _: &Ray<D>, _: u32, _: f32) -> u16 {
        1
    }

    #[inline(always)]
    fn intersect_leaf(&self, ray: &Ray<D>, slot: u32, _: u16, best: &mut Best<D>) {
        if let Some(hit) = aabb::cast_ray(&self.aabb(Slot(slot)), ray) {
            best.offer(self.link(Slot(slot)).index(), hit);
        }
    }
}
