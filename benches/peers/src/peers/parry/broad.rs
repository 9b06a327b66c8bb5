//! parry's BVH, kept between frames and refitted.

use collide8::{Aabb, Pair};

use super::D;
use super::parry::bounding_volume;
use super::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use crate::sides::{MoverFinder, PairFinder};

#[derive(Default)]
pub struct Tree {
    pub bvh: Bvh,
    pub workspace: BvhWorkspace,
    pub pairs: Vec<Pair>,
    frame: u32,
}

pub fn leaf(aabb: &Aabb<D>) -> bounding_volume::Aabb {
    bounding_volume::Aabb::new(aabb.min().into(), aabb.max().into())
}

impl Tree {
    /// Builds the tree on the first frame.
    pub fn start_frame(&mut self, boxes: &[Aabb<D>]) {
        if self.frame == 0 {
            self.bvh = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().map(leaf).enumerate());
        }
        self.frame += 1;
    }

    /// Improves the tree on every fourth frame. A median hides that cost, in parry's favour.
    pub fn optimize(&mut self) {
        if self.frame.is_multiple_of(4) {
            self.bvh.optimize_incremental(&mut self.workspace);
        }
    }
}

impl PairFinder<D> for Tree {
    fn name(&self) -> &'static str {
        "parry"
    }

    fn find(&mut self, boxes: &[Aabb<D>]) -> &[Pair] {
        self.start_frame(boxes);
        for (index, aabb) in (0..).zip(boxes) {
            self.bvh.update_partially_if_present(leaf(aabb), index, 0.0);
        }
        self.optimize();
        self.bvh.refit(&mut self.workspace);
        self.pairs.clear();
        let mut report = |a, b| self.pairs.push(Pair::new(a, b));
        self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut report);
        &self.pairs
    }
}

/// The same tree, which refits and searches only above the leaves that have changed.
#[derive(Default)]
pub struct ChangedTree {
    tree: Tree,
    moved_before: Vec<u32>,
}

impl MoverFinder<D> for ChangedTree {
    fn find(&mut self, boxes: &[Aabb<D>], moved: &[u32]) -> &[Pair] {
        self.tree.start_frame(boxes);
        let Tree { bvh, workspace, pairs, frame } = &mut self.tree;
        for &index in moved {
            // With a margin of zero, parry marks no leaf as changed and so finds no pairs.
            bvh.update_partially_if_present(leaf(&boxes[index as usize]), index, f32::MIN_POSITIVE);
        }
        // A new tree has all its leaves marked as changed, until two whole refits have cleared them.
        if *frame <= 2 {
            bvh.refit(workspace);
        } else {
            bvh.refit_partial(&self.moved_before, moved);
        }
        moved.clone_into(&mut self.moved_before);
        pairs.clear();
        bvh.traverse_bvtt_single_tree::<true>(workspace, &mut |a, b| pairs.push(Pair::new(a, b)));
        pairs
    }
}
