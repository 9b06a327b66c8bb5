//! Refitting a part of a tree.

use collide8_geometry::Aabb;
use collide8_scalar::aabb;

use super::node::Link;
use super::tree::Tree;
use crate::lanes::LANES;

impl<const D: usize> Tree<D> {
    /// As [`fit`](Self::fit), if only leaves whose old boxes meet `region` have changed.
    pub fn fit_within(&mut self, region: &Aabb<D>, leaf: &dyn Fn(usize) -> Aabb<D>) {
        self.fit_node(0, region, leaf);
    }

    fn fit_node(&mut self, index: usize, region: &Aabb<D>, leaf: &dyn Fn(usize) -> Aabb<D>) {
        for lane in 0..LANES {
            let (link, old) = (self.nodes[index].links[lane], self.nodes[index].get(lane));
            if link == Link::NONE || !aabb::overlap(&old, region) {
                continue;
            }
            let child = link.index() as usize;
            let new = if link.is_node() {
                self.fit_node(child, region, leaf);
                self.nodes[child].bounds()
            } else {
                leaf(child)
            };
            self.nodes[index].set(lane, &new);
        }
    }
}
