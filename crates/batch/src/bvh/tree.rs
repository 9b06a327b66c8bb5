//! Building and refitting the nodes.

use alloc::vec::Vec;

use collide8_geometry::Aabb;

use super::build_tree::BuildTree;
use super::node::{Link, Node, Slot};
use super::split::Item;
use crate::executor::Executor;

/// Nodes over numbered leaves. The root is first. In a tree that is built from [`Groups`], every
/// node comes before its children.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree<const D: usize> {
    pub(super) nodes: Vec<Node<D>>,
}

/// Boxes sorted into groups of up to eight, on their way to being a [`Tree`].
pub struct Groups<const D: usize> {
    items: Vec<Item>,
    build_tree: BuildTree,
}

impl<const D: usize> Groups<D> {
    /// There may be up to [`MAX_ITEMS`](super::build_tree::MAX_ITEMS) boxes.
    pub fn new(executor: &dyn Executor, boxes: impl Iterator<Item = Aabb<D>>) -> Self {
        let mut items: Vec<Item> =
            boxes.enumerate().map(|(index, aabb)| Item::new(index as u32, &aabb)).collect();
        Self { build_tree: BuildTree::new::<D>(executor, &mut items), items }
    }

    pub fn count(&self) -> usize {
        self.build_tree.groups
    }

    /// The tree whose leaves are the boxes. It has yet to be fitted.
    pub fn into_boxes(self) -> Tree<D> {
        self.into_tree(&mut |nodes, group| {
            if let [only] = group {
                return Link::to_leaf(only.index);
            }
            let mut node = Node::EMPTY;
            for (link, item) in node.links.iter_mut().zip(group) {
                *link = Link::to_leaf(item.index);
            }
            nodes.push(node);
            Link::to_node(nodes.len() - 1)
        })
    }

    /// The tree whose leaves are the groups, as `leaf` numbers them. It has yet to be fitted.
    pub fn into_leaves(self, mut leaf: impl FnMut(&[Item]) -> u32) -> Tree<D> {
        self.into_tree(&mut |_, group| Link::to_leaf(leaf(group)))
    }

    fn into_tree(self, link: &mut LinkGroup<'_, D>) -> Tree<D> {
        let mut nodes = Vec::new();
        add_node(&mut nodes, &self.build_tree, &self.items, link);
        nodes.shrink_to_fit();
        Tree { nodes }
    }
}

type LinkGroup<'a, const D: usize> = dyn FnMut(&mut Vec<Node<D>>, &[Item]) -> Link + 'a;

fn add_node<const D: usize>(
    nodes: &mut Vec<Node<D>>,
    build_tree: &BuildTree,
    mut items: &[Item],
    link: &mut LinkGroup<'_, D>,
) -> Link {
    let index = nodes.len();
    nodes.push(Node::EMPTY);
    for (lane, child) in build_tree.children().into_iter().enumerate() {
        let own;
        (own, items) = items.split_at(child.len);
        nodes[index].links[lane] =
            if child.is_group() { link(nodes, own) } else { add_node(nodes, child, own, link) };
    }
    Link::to_node(index)
}

impl<const D: usize> Tree<D> {
    /// Sets every box from those of the leaves.
    pub fn fit(&mut self, leaf: impl Fn(usize) -> Aabb<D>) {
        for index in (0..self.nodes.len()).rev() {
            let links = self.nodes[index].links.into_iter();
            for (lane, link) in links.take_while(|&link| link != Link::NONE).enumerate() {
                let child = link.index() as usize;
                let aabb = if link.is_node() { self.nodes[child].bounds() } else { leaf(child) };
                self.nodes[index].set(lane, &aabb);
            }
        }
        if cfg!(feature = "check-invariants") {
            self.check();
        }
    }

    #[inline(always)]
    pub fn nodes(&self) -> &[Node<D>] {
        &self.nodes
    }

    #[inline(always)]
    pub fn link(&self, slot: Slot) -> Link {
        self.nodes[slot.node()].links[slot.lane()]
    }

    #[inline(always)]
    pub fn aabb(&self, slot: Slot) -> Aabb<D> {
        self.nodes[slot.node()].get(slot.lane())
    }
}
