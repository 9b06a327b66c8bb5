//! parry's 2D BVH with its update, refit and traversal on rayon.

use collide8::{Aabb, Pair};
use parry2d::bounding_volume;
use parry2d::partitioning::BvhLeafUpdateStatus;
use rayon::prelude::*;

use super::d2::broad::{Tree, leaf};
use crate::sides::PairFinder;

#[derive(Default)]
pub struct ParallelTree {
    tree: Tree,
    updates: Vec<(bounding_volume::Aabb, u32, f32)>,
    statuses: Vec<BvhLeafUpdateStatus>,
}

impl PairFinder<2> for ParallelTree {
    fn name(&self) -> &'static str {
        "parry, 2 threads"
    }

    fn find(&mut self, boxes: &[Aabb<2>]) -> &[Pair] {
        let tree = &mut self.tree;
        tree.start_frame(boxes);
        let updates = boxes.par_iter().enumerate().map(|(i, aabb)| (leaf(aabb), i as u32, 0.0));
        updates.collect_into_vec(&mut self.updates);
        tree.bvh.insert_or_update_batch_partially_parallel(&self.updates, &mut self.statuses);
        tree.optimize();
        tree.bvh.refit_parallel(&mut tree.workspace);
        let found = tree.bvh.traverse_bvtt_single_tree_parallel::<false>();
        // The two types have the same size, so this converts in place.
        tree.pairs = found.into_iter().map(|(a, b)| Pair::new(a, b)).collect();
        &tree.pairs
    }
}
