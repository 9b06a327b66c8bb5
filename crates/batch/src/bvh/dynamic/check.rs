//! The invariants of a dynamic tree. Checking them reads all of it, and allocates nothing.

use collide8_geometry::Aabb;

use super::{DynamicTree, NOWHERE, UNBOUNDED};
use crate::bvh::build_tree::MAX_DEPTH;
use crate::bvh::node::{Link, Slot, holds};
use crate::lanes::LANES;

impl<const D: usize> DynamicTree<D> {
    /// Panics unless the tree is sound, and each box is on the layers that `layers_of` gives.
    pub fn check(&self, layers_of: &dyn Fn(u32) -> u64) {
        assert_eq!(self.tree.nodes.len(), self.headers.len());
        let [nodes, boxes] =
            if self.headers.is_empty() { [0; 2] } else { self.check_subtree(0, 1, layers_of) };
        assert_eq!(nodes, self.headers.len(), "a node is lost or shared");
        assert_eq!(boxes + self.unbounded.len(), self.len, "the boxes are miscounted");
        let placed = self.places.iter().filter(|&&place| place != NOWHERE);
        assert_eq!(placed.count(), self.len, "a box that has left still has a place");
        for (index, &(number, _)) in (0..).zip(&self.unbounded) {
            assert_eq!(self.places[number as usize], UNBOUNDED | index, "box {number} is lost");
        }
    }

    /// Returns how many nodes and boxes it has.
    fn check_subtree(
        &self,
        index: u32,
        depth: usize,
        layers_of: &dyn Fn(u32) -> u64,
    ) -> [usize; 2] {
        assert!(depth <= MAX_DEPTH, "node {index} is too deep for a search's stack");
        let (node, header) = (&self.tree.nodes[index as usize], &self.headers[index as usize]);
        let mut counts = [1, 0];
        for lane in 0..LANES {
            let (aabb, link, slot) = (node.get(lane), node.links[lane], Slot::new(index, lane));
            let (inner, layers) = if link == Link::NONE {
                assert_eq!(aabb, Aabb::EMPTY, "node {index} has a stray box");
                continue;
            } else if header.is_leaf {
                assert!(link.is_leaf() && holds(&header.fat, &aabb), "leaf {index} is broken");
                assert_eq!(self.places[link.index() as usize], slot.0, "a box is lost");
                counts[1] += 1;
                (aabb, layers_of(link.index()))
            } else {
                let child = &self.headers[link.index() as usize];
                assert!(link.is_node() && child.parent.0 == slot.0, "branch {index} is broken");
                let below = self.check_subtree(link.index(), depth + 1, layers_of);
                counts = [counts[0] + below[0], counts[1] + below[1]];
                (self.tree.nodes[link.index() as usize].bounds(), child.layers)
            };
            assert!(holds(&aabb, &inner), "a child sticks out of node {index}");
            assert_eq!(layers & !header.layers, 0, "node {index} lacks a layer");
        }
        counts
    }
}
