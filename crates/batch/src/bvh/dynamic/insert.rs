//! Inserting one box, as in Guttman's R-tree: down by the least enlargement, and up by splits.

use core::array::from_fn;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::Real;

use super::{DynamicTree, Header, UNBOUNDED, fattened, is_bounded};
use crate::bvh::node::{Link, Node, Slot, holds};
use crate::lanes::LANES;

/// How much of a child's own size counts against it. Without that, a child that holds one huge box
/// would draw every insertion, since none enlarges it.
const SIZE_PENALTY: f32 = 0.25;

/// A box with what it stands for.
type Entry<const D: usize> = (Aabb<D>, Link);

impl<const D: usize> DynamicTree<D> {
    /// Adds a box of a number that is not in the tree, unless it is invalid.
    pub fn insert(&mut self, number: u32, aabb: &Aabb<D>, layers: u64) {
        debug_assert!(!self.contains(number));
        if !aabb.is_valid() {
            return;
        }
        self.reserve_numbers(number as usize + 1);
        self.len += 1;
        if !is_bounded(aabb) {
            self.places[number as usize] = UNBOUNDED | self.unbounded.len() as u32;
            return self.unbounded.push((number, *aabb));
        }
        if self.headers.is_empty() {
            self.add_node(Header::LEAF);
        }
        self.insertions += 1;
        let leaf = self.choose_leaf(aabb);
        self.enlarge_ancestors(leaf, aabb);
        self.spread_layers(leaf, layers);
        if !holds(&self.headers[leaf].fat, aabb) {
            self.headers[leaf].fat = fattened(&self.tree.nodes[leaf].bounds().union(aabb));
        }
        self.add_entry(leaf, (*aabb, Link::to_leaf(number)));
    }

    fn choose_leaf(&self, aabb: &Aabb<D>) -> usize {
        let mut index = 0;
        while !self.headers[index].is_leaf {
            let node = &self.tree.nodes[index];
            let mut costs = costs(node, aabb);
            index = node.links[cheapest(&costs)].index() as usize;
            if !self.headers[index].is_leaf {
                continue;
            }
            // A split costs more than a slightly worse leaf, in which the box could have stayed too.
            for _ in 0..LANES / 2 {
                let lane = cheapest(&costs);
                if core::mem::replace(&mut costs[lane], f32::INFINITY) == f32::INFINITY {
                    break;
                }
                let leaf = node.links[lane].index() as usize;
                let is_near = leaf == index || holds(&self.headers[leaf].fat, aabb);
                if is_near && self.tree.nodes[leaf].links.contains(&Link::NONE) {
                    return leaf;
                }
            }
        }
        index
    }

    /// Adds to a node whose ancestors already hold the entry's box and layers.
    fn add_entry(&mut self, mut index: usize, mut entry: Entry<D>) {
        loop {
            let links = &self.tree.nodes[index].links;
            if let Some(lane) = links.iter().position(|&link| link == Link::NONE) {
                return self.put(Slot::new(index as u32, lane), entry);
            } else if index == 0 {
                index = self.lower_root();
            }
            let (sibling, parent) = (self.split(index, entry), self.headers[index].parent);
            let bounds = self.tree.nodes[index].bounds();
            self.tree.nodes[parent.node()].set(parent.lane(), &bounds);
            entry = (self.tree.nodes[sibling].bounds(), Link::to_node(sibling));
            index = parent.node();
        }
    }

    /// Moves the entries of the root to a new node, which becomes its only child.
    fn lower_root(&mut self) -> usize {
        let child = self.add_node(self.headers[0]);
        let root = core::mem::replace(&mut self.tree.nodes[0], Node::EMPTY);
        for lane in 0..LANES {
            self.put(Slot::new(child as u32, lane), (root.get(lane), root.links[lane]));
        }
        self.headers[0].is_leaf = false;
        self.put(Slot::new(0, 0), (root.bounds(), Link::to_node(child)));
        child
    }

    /// Deals a full node's entries and one more out to it and a new sibling, along their longest axis.
    fn split(&mut self, index: usize, extra: Entry<D>) -> usize {
        let node = core::mem::replace(&mut self.tree.nodes[index], Node::EMPTY);
        let entry = |at: usize| if at < LANES { (node.get(at), node.links[at]) } else { extra };
        let centers: [[f32; D]; LANES + 1] = from_fn(|at| entry(at).0.center());
        let spread = centers.iter().fold(Aabb::EMPTY, |all, &it| Aabb::new(it, it).union(&all));
        let spread = spread.half_extents();
        let axis = (1..D).fold(0, |best, k| if spread[k] > spread[best] { k } else { best });
        let mut order: [usize; LANES + 1] = from_fn(|at| at);
        order.sort_unstable_by(|&a, &b| centers[a][axis].total_cmp(&centers[b][axis]));

        let sibling = self.add_node(self.headers[index]);
        for (half, owner) in order.chunks(LANES / 2 + 1).zip([index, sibling]) {
            for (lane, &at) in half.iter().enumerate() {
                self.put(Slot::new(owner as u32, lane), entry(at));
            }
            self.headers[owner].fat = fattened(&self.tree.nodes[owner].bounds());
        }
        sibling
    }

    fn add_node(&mut self, header: Header<D>) -> usize {
        self.tree.nodes.push(Node::EMPTY);
        self.headers.push(header);
        self.headers.len() - 1
    }

    /// Fills a slot, and tells what is in it where it is.
    #[inline]
    fn put(&mut self, slot: Slot, (aabb, link): Entry<D>) {
        let node = &mut self.tree.nodes[slot.node()];
        node.set(slot.lane(), &aabb);
        node.links[slot.lane()] = link;
        if link.is_node() {
            self.headers[link.index() as usize].parent = slot;
        } else {
            self.places[link.index() as usize] = slot.0;
        }
    }
}

/// What each child would cost as the box's parent, by the sum of its sides. An empty one costs infinity.
#[inline]
fn costs<const D: usize>(node: &Node<D>, aabb: &Aabb<D>) -> [f32; LANES] {
    let mut costs = [0.0; LANES];
    for (k, [low, high]) in node.planes.iter().enumerate() {
        for lane in 0..LANES {
            let enlarged = high[lane].greater(aabb.max()[k]) - low[lane].lesser(aabb.min()[k]);
            costs[lane] += enlarged - (1.0 - SIZE_PENALTY) * (high[lane] - low[lane]);
        }
    }
    costs
}

/// Of equals it is the first, and a branch always has a child there.
#[inline]
fn cheapest(costs: &[f32; LANES]) -> usize {
    // Costs are not negative, so their bits are in their order.
    let key = |lane: usize| costs[lane].to_bits() & !(LANES as u32 - 1) | lane as u32;
    (0..LANES).map(key).fold(u32::MAX, u32::min) as usize % LANES
}
