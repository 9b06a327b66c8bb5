//! The invariants that searches rely on. Checking them reads the whole tree, and allocates nothing.

use collide8_geometry::Aabb;

use super::build_tree::MAX_DEPTH;
use super::node::{Link, holds};
use super::tree::Tree;
use crate::lanes::LANES;

impl<const D: usize> Tree<D> {
    /// Panics unless the nodes are one tree, no deeper than the stacks allow, whose boxes nest.
    pub(super) fn check(&self) {
        assert_eq!(self.check_subtree(0, 1), self.nodes.len(), "a node is lost or shared");
    }

    /// Returns how many nodes it has.
    fn check_subtree(&self, index: usize, depth: usize) -> usize {
        assert!(depth <= MAX_DEPTH, "node {index} is too deep for a search's stack");
        let (node, mut count) = (&self.nodes[index], 1);
        for lane in 0..LANES {
            let (aabb, link) = (node.get(lane), node.links[lane]);
            let is_in_use = aabb.is_valid() && link != Link::NONE;
            assert!(
                is_in_use || aabb == Aabb::EMPTY,
                "node {index} has a stray box in lane {lane}"
            );
            if link.is_node() {
                let child = link.index() as usize;
                assert!(child > index, "node {child} comes before its parent");
                assert!(
                    holds(&aabb, &self.nodes[child].bounds()),
                    "node {child} sticks out of its parent"
                );
                count += self.check_subtree(child, depth + 1);
            }
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::super::tree::Groups;
    use super::*;

    fn row() -> Tree<2> {
        let aabb = |i: usize| Aabb::new([i as f32, 0.0], [i as f32 + 1.0, 1.0]);
        let mut tree = Groups::new(&crate::executor::OneThread, (0..100).map(aabb)).into_boxes();
        tree.fit(aabb);
        tree.check();
        tree
    }

    #[test]
    #[should_panic = "sticks out of its parent"]
    fn a_box_that_moved_without_a_refit_is_found() {
        let mut tree = row();
        tree.nodes.last_mut().unwrap().set(0, &Aabb::new([0.0, 5.0], [1.0, 6.0]));
        tree.check();
    }

    #[test]
    #[should_panic = "lost or shared"]
    fn a_node_without_a_parent_is_found() {
        let mut tree = row();
        tree.nodes.push(tree.nodes[0].clone());
        tree.check();
    }
}
