//! obvhs's PLOC tree, rebuilt every frame and descended against itself.

use std::array::from_fn;
use std::mem::take;

use collide8::{Aabb, Pair};
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use crate::sides::PairFinder;

#[derive(Default)]
pub struct Tree {
    builder: Option<PlocBuilder>,
    tree: Bvh2,
    boxes: Vec<obvhs::aabb::Aabb>,
    pairs: Vec<Pair>,
}

impl<const D: usize> PairFinder<D> for Tree {
    fn name(&self) -> &'static str {
        "obvhs"
    }

    fn find(&mut self, boxes: &[Aabb<D>]) -> &[Pair] {
        // It is a 3D library, so 2D boxes get a thickness.
        let lift =
            |corner: [f32; D], z| from_fn::<_, 3, _>(|k| *corner.get(k).unwrap_or(&z)).into();
        let solid =
            |aabb: &Aabb<D>| obvhs::aabb::Aabb::new(lift(aabb.min(), 0.0), lift(aabb.max(), 1.0));
        self.boxes.clear();
        self.boxes.extend(boxes.iter().map(solid));
        let mut indices = take(&mut self.tree.primitive_indices);
        indices.clear();
        indices.extend(0..boxes.len() as u32);
        let builder = self.builder.get_or_insert_with(|| PlocBuilder::with_capacity(boxes.len()));
        let (search, precision) = (PlocSearchDistance::Minimum, SortPrecision::U64);
        builder.build_with_bvh(&mut self.tree, search, &self.boxes, indices, precision, 0);

        self.pairs.clear();
        let nodes = &self.tree.nodes;
        within(nodes, &nodes[0], &mut self.pairs);
        &self.pairs
    }
}

fn children<'a>(nodes: &'a [Bvh2Node], node: &Bvh2Node) -> [&'a Bvh2Node; 2] {
    [0, 1].map(|side| &nodes[node.first_index as usize + side])
}

fn within(nodes: &[Bvh2Node], node: &Bvh2Node, pairs: &mut Vec<Pair>) {
    if !node.is_leaf() {
        let [left, right] = children(nodes, node);
        within(nodes, left, pairs);
        within(nodes, right, pairs);
        visit(nodes, left, right, pairs);
    }
}

#[inline(always)]
fn visit(nodes: &[Bvh2Node], a: &Bvh2Node, b: &Bvh2Node, pairs: &mut Vec<Pair>) {
    if a.aabb().intersect_aabb(b.aabb()) {
        between(nodes, a, b, pairs);
    }
}

/// The pairs under two nodes that overlap. A leaf holds one box, and `first_index` names it.
fn between(nodes: &[Bvh2Node], a: &Bvh2Node, b: &Bvh2Node, pairs: &mut Vec<Pair>) {
    if a.is_leaf() && b.is_leaf() {
        pairs.push(Pair::new(a.first_index, b.first_index));
    } else if a.is_leaf() || b.is_leaf() {
        let (leaf, branch) = if a.is_leaf() { (a, b) } else { (b, a) };
        for child in children(nodes, branch) {
            visit(nodes, leaf, child, pairs);
        }
    } else {
        for under_a in children(nodes, a) {
            for under_b in children(nodes, b) {
                visit(nodes, under_a, under_b, pairs);
            }
        }
    }
}
