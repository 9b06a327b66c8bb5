//! A dynamic R-tree, for boxes that come, go and move.
//!
//! All its leaves are at one depth, and hold up to eight boxes. Each has a fat AABB, a little larger
//! than the leaf. A box that moves within that is changed in place, and one that leaves it is
//! inserted afresh. Many changes at once take a `bulk` refit or build.

mod bulk;
mod check;
mod insert;
mod search;

use alloc::vec::Vec;

use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Aabb, MAX_LENGTH};

pub use self::bulk::BuildScratch;
use super::node::{Link, Node, Slot, holds};
use super::tree::Tree;
use crate::lanes::{LANES, prefetch_item};

const NOWHERE: u32 = u32::MAX;
/// Marks a place in the list of unbounded boxes.
const UNBOUNDED: u32 = 1 << 31;

/// Boxes that are known by small numbers.
///
/// A box is also on some of 64 layers, and a search can pass over the nodes that have none of its own.
pub struct DynamicTree<const D: usize> {
    tree: Tree<D>,
    headers: Vec<Header<D>>,
    /// For each number its slot, its place among the unbounded, or nowhere.
    places: Vec<u32>,
    /// The infinite and enormous boxes, which would leave the nodes above them of no use.
    unbounded: Vec<(u32, Aabb<D>)>,
    len: usize,
    /// Since the last build.
    insertions: usize,
}

/// What only changes need to know of a node.
#[derive(Clone, Copy)]
struct Header<const D: usize> {
    /// Of a leaf.
    fat: Aabb<D>,
    /// All that a box under it has been on since the last build.
    layers: u64,
    /// The root has none.
    parent: Slot,
    is_leaf: bool,
}

impl<const D: usize> Header<D> {
    const LEAF: Self = Self { fat: Aabb::EMPTY, layers: 0, parent: Slot(NOWHERE), is_leaf: true };
}

enum Place {
    InLeaf(Slot),
    Unbounded(usize),
}

impl<const D: usize> DynamicTree<D> {
    /// How many boxes it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether it holds a box of this number.
    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.place(number).is_some()
    }

    /// The box of this number.
    #[inline]
    pub fn get(&self, number: u32) -> Option<Aabb<D>> {
        Some(match self.place(number)? {
            Place::InLeaf(slot) => self.tree.aabb(slot),
            Place::Unbounded(index) => self.unbounded[index].1,
        })
    }

    /// Whether so many boxes have been inserted that a build would pay.
    pub fn is_worn(&self) -> bool {
        self.insertions > self.len / 2 + 4 * LANES
    }

    /// Whether the nodes have so many gaps that the next insertion may pass what a build reserves.
    pub fn is_sparse(&self) -> bool {
        self.headers.len() > bulk::most_nodes(self.len)
    }

    /// Gives a number its box, wherever that is. An invalid box takes the number out.
    pub fn set(&mut self, number: u32, aabb: &Aabb<D>, layers: u64) {
        if self.move_in_place(number, aabb) {
            self.add_layers(number, layers);
        } else {
            self.insert(number, aabb, layers);
        }
    }

    /// Changes a box that has stayed near its leaf. Any other is removed, and the result is false.
    pub fn move_in_place(&mut self, number: u32, aabb: &Aabb<D>) -> bool {
        match self.place(number) {
            Some(Place::InLeaf(slot))
                if aabb.is_valid() && holds(&self.headers[slot.node()].fat, aabb) =>
            {
                self.tree.nodes[slot.node()].set(slot.lane(), aabb);
                self.enlarge_ancestors(slot.node(), aabb);
                true
            }
            _ => {
                self.remove(number);
                false
            }
        }
    }

    /// Asks for what a move will touch to be brought into cache.
    #[inline]
    pub fn prefetch(&self, number: u32) {
        if let Some(Place::InLeaf(slot)) = self.place(number) {
            prefetch_item(&self.headers, slot.node());
            prefetch_item(&self.tree.nodes, slot.node());
        }
    }

    /// Takes a box out, if it is there. The boxes above its leaf shrink at the next refit or build.
    pub fn remove(&mut self, number: u32) {
        match self.place(number) {
            None => return,
            Some(Place::InLeaf(slot)) => {
                let leaf = &mut self.tree.nodes[slot.node()];
                leaf.set(slot.lane(), &Aabb::EMPTY);
                leaf.links[slot.lane()] = Link::NONE;
            }
            Some(Place::Unbounded(index)) => {
                self.unbounded.swap_remove(index);
                if let Some(&(last, _)) = self.unbounded.get(index) {
                    self.places[last as usize] = UNBOUNDED | index as u32;
                }
            }
        }
        self.places[number as usize] = NOWHERE;
        self.len -= 1;
    }

    /// Puts a box on more layers, if it is there.
    pub fn add_layers(&mut self, number: u32, layers: u64) {
        if let Some(Place::InLeaf(slot)) = self.place(number) {
            self.spread_layers(slot.node(), layers);
        }
    }

    /// Takes every box out. Its cost follows the boxes, and not their numbers.
    pub fn clear(&mut self) {
        let Self { tree, unbounded, places, .. } = self;
        for_each_number(&tree.nodes, unbounded, |number| places[number as usize] = NOWHERE);
        self.tree.nodes.clear();
        self.headers.clear();
        self.unbounded.clear();
        (self.len, self.insertions) = (0, 0);
    }

    /// Comes to hold what `source` holds, given the `count` numbers whose boxes may differ.
    pub fn roll_back(&mut self, source: &Self, count: usize, numbers: impl Iterator<Item = u32>) {
        /// Copying this many boxes with their nodes costs about what changing one does.
        const COPIED_FOR_A_CHANGE: usize = 16;
        if source.len <= COPIED_FOR_A_CHANGE * count {
            return self.clone_from(source);
        }
        for number in numbers {
            if self.is_worn() || self.is_sparse() {
                return self.clone_from(source);
            }
            let layers = match source.place(number) {
                Some(Place::InLeaf(slot)) => source.headers[slot.node()].layers,
                _ => u64::MAX,
            };
            match source.get(number) {
                Some(aabb) => self.set(number, &aabb, layers),
                None => self.remove(number),
            }
        }
    }

    #[inline]
    fn place(&self, number: u32) -> Option<Place> {
        match *self.places.get(number as usize)? {
            NOWHERE => None,
            place @ UNBOUNDED.. => Some(Place::Unbounded((place - UNBOUNDED) as usize)),
            place => Some(Place::InLeaf(Slot(place))),
        }
    }

    /// Makes sure that the numbers below `end` have places.
    fn reserve_numbers(&mut self, end: usize) {
        if let Some(more @ 1..) = end.checked_sub(self.places.len()) {
            crate::buffer::reserve_tightly(&mut self.places, more);
            self.places.resize(end, NOWHERE);
        }
    }

    fn enlarge_ancestors(&mut self, mut node: usize, aabb: &Aabb<D>) {
        while node != 0 {
            let parent = self.headers[node].parent;
            let old = self.tree.aabb(parent);
            if holds(&old, aabb) {
                return;
            }
            node = parent.node();
            self.tree.nodes[node].set(parent.lane(), &old.union(aabb));
        }
    }

    fn spread_layers(&mut self, mut node: usize, layers: u64) {
        while let Some(header) = self.headers.get_mut(node).filter(|it| layers & !it.layers != 0) {
            header.layers |= layers;
            node = header.parent.node();
        }
    }
}

impl<const D: usize> Default for DynamicTree<D> {
    fn default() -> Self {
        let (nodes, headers, places, unbounded) = Default::default();
        Self { tree: Tree { nodes }, headers, places, unbounded, len: 0, insertions: 0 }
    }
}

impl<const D: usize> Clone for DynamicTree<D> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        // A few boxes with high numbers must not cost a pass over all the places.
        if LANES * (self.len + source.len) < source.places.len() {
            self.clear();
            self.reserve_numbers(source.places.len());
            for_each_number(&source.tree.nodes, &source.unbounded, |number| {
                self.places[number as usize] = source.places[number as usize];
            });
        } else {
            self.places.clone_from(&source.places);
        }
        self.reserve_nodes(source.len);
        self.tree.nodes.clone_from(&source.tree.nodes);
        self.headers.clone_from(&source.headers);
        self.unbounded.clone_from(&source.unbounded);
        (self.len, self.insertions) = (source.len, source.insertions);
    }
}

fn for_each_number<const D: usize>(
    nodes: &[Node<D>],
    unbounded: &[(u32, Aabb<D>)],
    mut visit: impl FnMut(u32),
) {
    for node in nodes {
        node.links.iter().filter(|link| link.is_leaf()).for_each(|link| visit(link.index()));
    }
    unbounded.iter().for_each(|&(number, _)| visit(number));
}

/// Whether a valid box belongs in the nodes.
#[inline]
fn is_bounded<const D: usize>(aabb: &Aabb<D>) -> bool {
    (0..D).all(|k| aabb.max()[k] - aabb.min()[k] < MAX_LENGTH)
}

/// Grown on each side by half of the mean side length.
fn fattened<const D: usize>(leaf: &Aabb<D>) -> Aabb<D> {
    leaf.grown(Vector(leaf.half_extents()).dot(Vector([1.0 / D as f32; D])))
}
