//! A packed Hilbert R-tree, for boxes that come, go and move: quick to build, and changed in place.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::{ControlFlow, Range};

use arrayvec::ArrayVec;
use collide8_geometry::Aabb;
use collide8_geometry::internal::math::Vector;

use super::node::{Link, Node, holds};
use super::probe::Region;
use super::search::{Search, Target, Visit};
use super::tree::Tree;
use crate::buffer::at_least;
use crate::jobs;
use crate::lanes::{
    Floats, InstructionSet, Ints, LANES, Lanes, Rows, Task, Vectors, prefetch_item, set_bits,
};

/// Enough for as many boxes as a `u32` can number.
const MAX_LEVELS: usize = 11;
const NODES_IN_A_JOB: usize = 256;
const NODES_WORTH_A_THREAD: usize = 1024;

/// Boxes in the order that they were given, eight to a leaf and eight nodes to a parent.
///
/// A box is known by its number, which indexes the caller's list, and by its place in that order.
/// Each leaf has a fat AABB, a little larger than the leaf as it was built. A box that moves out of
/// that leaves the tree, so searches never slow down by much.
///
/// A box is also on some of 64 layers, and a search can pass over the nodes that have none of its own.
pub struct PackedTree<const D: usize> {
    tree: Tree<D>,
    /// The nodes of each level, from the leaves up to the root.
    levels: ArrayVec<Range<usize>, MAX_LEVELS>,
    fat_aabbs: Vec<Aabb<D>>,
    /// For each node, all the layers that a box under it has been on since the build.
    layers: Vec<u64>,
}

impl<const D: usize> Clone for PackedTree<D> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.tree.nodes.clone_from(&source.tree.nodes);
        self.levels.clone_from(&source.levels);
        self.fat_aabbs.clone_from(&source.fat_aabbs);
        self.layers.clone_from(&source.layers);
    }
}

impl<const D: usize> Default for PackedTree<D> {
    fn default() -> Self {
        let (nodes, levels, fat_aabbs, layers) = Default::default();
        Self { tree: Tree { nodes }, levels, fat_aabbs, layers }
    }
}

impl<const D: usize> PackedTree<D> {
    /// Makes sure that a build over `count` boxes need not allocate.
    pub fn reserve(&mut self, count: usize) {
        if self.fat_aabbs.capacity() * LANES < count {
            let leaves = (count + count / 16).div_ceil(LANES);
            let nodes = leaves + leaves / (LANES - 1) + self.levels.capacity();
            self.fat_aabbs.reserve_exact(leaves - self.fat_aabbs.len());
            self.tree.nodes.reserve_exact(nodes - self.tree.nodes.len());
            self.layers.reserve_exact(nodes - self.layers.len());
        }
    }

    /// Becomes the tree of the `boxes` that `order` numbers, of which there must be some.
    pub fn build(
        &mut self,
        set: InstructionSet,
        order: &[u32],
        boxes: &[Aabb<D>],
        layers_of: impl Fn(u32) -> u64 + Sync,
    ) {
        let mut counts = ArrayVec::<usize, MAX_LEVELS>::new();
        counts.push(order.len().div_ceil(LANES));
        while let Some(count @ 2..) = counts.last().copied() {
            counts.push(count.div_ceil(LANES));
        }
        let mut end = counts.iter().sum();
        self.reserve(order.len());
        self.tree.nodes.resize(end, Node::EMPTY);
        self.layers.resize(end, 0);
        self.fat_aabbs.resize(counts[0], Aabb::EMPTY);
        self.levels.clear();
        for count in counts {
            self.levels.push(end - count..end);
            end -= count;
        }

        let leaves = self.tree.nodes[self.levels[0].clone()].chunks_mut(NODES_IN_A_JOB);
        let workers = &mut jobs::plain_workers(self.fat_aabbs.len(), NODES_WORTH_A_THREAD);
        let parts = leaves.zip(self.fat_aabbs.chunks_mut(NODES_IN_A_JOB));
        let parts = parts.zip(order.chunks(NODES_IN_A_JOB * LANES));
        let parts = parts.zip(self.layers[self.levels[0].clone()].chunks_mut(NODES_IN_A_JOB));
        jobs::share(workers, parts, |(), (((leaves, fat_aabbs), order), layers)| {
            for (layers, numbers) in layers.iter_mut().zip(order.chunks(LANES)) {
                *layers = numbers.iter().fold(0, |all, &number| all | layers_of(number));
            }
            for (leaf, numbers) in leaves.iter_mut().zip(order.chunks(LANES)) {
                leaf.links = [Link::NONE; LANES];
                leaf.links.iter_mut().zip(numbers).for_each(|(link, &n)| *link = Link::to_leaf(n));
            }
            set.run(FitLeaves { leaves, fat_aabbs: None, boxes });
            leaves.iter().zip(fat_aabbs).for_each(|(leaf, fat)| *fat = fattened(&leaf.bounds()));
        });
        self.fit_branches();
        for levels in self.levels.windows(2) {
            let (above, below) = self.layers.split_at_mut(levels[0].start);
            let children = below[..levels[0].len()].chunks(LANES);
            for (layers, children) in above[levels[1].clone()].iter_mut().zip(children) {
                *layers = children.iter().fold(0, |all, child| all | child);
            }
        }
    }

    /// Puts the box at a place on more layers.
    pub fn add_layers(&mut self, mut place: usize, layers: u64) {
        for level in &self.levels {
            place /= LANES;
            self.layers[level.start + place] |= layers;
        }
    }

    /// Makes a place as it is in `source`. Both trees must come from one build.
    pub fn copy_place(&mut self, source: &Self, place: usize) {
        let (leaf, lane) = (self.levels[0].start + place / LANES, place % LANES);
        self.replace(place, &source.get(place));
        self.tree.nodes[leaf].links[lane] = source.tree.nodes[leaf].links[lane];
        self.add_layers(place, source.layers[leaf]);
    }

    /// Reads every box again. Those that are invalid or out of their fat AABBs go to `escaped`.
    pub fn refit(
        &mut self,
        set: InstructionSet,
        boxes: &[Aabb<D>],
        escaped: &mut Vec<u32>,
        spare_lists: &mut Vec<Vec<u32>>,
    ) {
        let leaves = self.tree.nodes[self.levels[0].clone()].chunks_mut(NODES_IN_A_JOB);
        let parts = leaves.zip(self.fat_aabbs.chunks(NODES_IN_A_JOB));
        list_from(
            self.fat_aabbs.len(),
            parts,
            escaped,
            spare_lists,
            |list, (leaves, fat_aabbs)| {
                set.run(FitLeaves { leaves, fat_aabbs: Some((fat_aabbs, list)), boxes });
            },
        );
        self.fit_branches();
    }

    /// For each of the numbered `regions`, visits its number with that of each box that it meets.
    /// Boxes on none of a region's layers may be left out. The tree must have been built.
    pub fn meet(
        &self,
        set: InstructionSet,
        regions: impl Iterator<Item = (u32, Aabb<D>, u64)>,
        visit: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        set.run(SearchEach { tree: self, regions, visit })
    }

    /// Visits what `target` may find, nearer branches first, and counts the nodes that it tests.
    /// The tree must have been built.
    pub fn search(
        &self,
        set: InstructionSet,
        target: Target<D>,
        tested_nodes: &Cell<u32>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        // Only the ordered searches count their nodes.
        let target = if let Target::In(aabb) = target { Target::Near(aabb, 0.0) } else { target };
        set.run(Search {
            tested_nodes: Some(tested_nodes),
            ..Search::of_boxes(&self.tree, target, visit)
        })
    }

    /// The box at a place.
    #[inline]
    pub fn get(&self, place: usize) -> Aabb<D> {
        self.tree.nodes[self.levels[0].start + place / LANES].get(place % LANES)
    }

    /// The number of the box at a place, unless it has left the tree.
    pub fn number_at(&self, place: usize) -> Option<u32> {
        let link = self.tree.nodes[self.levels[0].start + place / LANES].links[place % LANES];
        link.is_leaf().then(|| link.index())
    }

    /// Panics unless the built tree is sound, and counts its boxes.
    pub fn check(&self) -> usize {
        self.tree.check();
        let leaves = &self.tree.nodes[self.levels[0].clone()];
        assert_eq!(leaves.len(), self.fat_aabbs.len());
        for (leaf, fat) in leaves.iter().zip(&self.fat_aabbs) {
            let bounds = leaf.bounds();
            assert!(!bounds.is_valid() || holds(fat, &bounds), "a leaf has left its fat AABB");
        }
        leaves.iter().flat_map(|leaf| leaf.links).filter(|link| link.is_leaf()).count()
    }

    /// Replaces the box at a place, unless the new one is invalid or out of its fat AABB. The
    /// place is then left empty, and the result is false.
    pub fn replace(&mut self, mut place: usize, aabb: &Aabb<D>) -> bool {
        let nodes = &mut self.tree.nodes;
        if !(aabb.is_valid() && holds(&self.fat_aabbs[place / LANES], aabb)) {
            let leaf = &mut nodes[self.levels[0].start + place / LANES];
            leaf.set(place % LANES, &Aabb::EMPTY);
            leaf.links[place % LANES] = Link::NONE;
            return false;
        }
        nodes[self.levels[0].start + place / LANES].set(place % LANES, aabb);
        for level in &self.levels[1..] {
            place /= LANES;
            let (node, lane) = (&mut nodes[level.start + place / LANES], place % LANES);
            let old = node.get(lane);
            if holds(&old, aabb) {
                break;
            }
            node.set(lane, &old.union(aabb));
        }
        true
    }

    /// Asks for what a [`replace`](Self::replace) will touch to be brought into cache.
    #[inline]
    pub fn prefetch(&self, place: usize) {
        prefetch_item(&self.fat_aabbs, place / LANES);
        for (level, depth) in self.levels.iter().zip(1..=2) {
            prefetch_item(&self.tree.nodes, level.start + place / LANES.pow(depth));
        }
    }

    /// Adds the numbers of the boxes that are still in the tree and `wanted`, in no fixed order.
    pub fn list_numbers(
        &self,
        wanted: impl Fn(u32) -> bool + Sync,
        numbers: &mut Vec<u32>,
        spare_lists: &mut Vec<Vec<u32>>,
    ) {
        let leaves = self.levels.first().map_or(&[][..], |level| &self.tree.nodes[level.clone()]);
        list_from(
            leaves.len(),
            leaves.chunks(NODES_IN_A_JOB),
            numbers,
            spare_lists,
            |list, leaves| {
                let links = leaves.iter().flat_map(|leaf| leaf.links).filter(|link| link.is_leaf());
                links
                    .map(Link::index)
                    .filter(|&number| wanted(number))
                    .for_each(|number| list.push(number));
            },
        );
    }

    fn fit_branches(&mut self) {
        for levels in self.levels.windows(2) {
            let (above, below) = self.tree.nodes.split_at_mut(levels[0].start);
            let children = below[..levels[0].len()].chunks(NODES_IN_A_JOB);
            let parents = above[levels[1].clone()].chunks_mut(NODES_IN_A_JOB / LANES);
            let workers = &mut jobs::plain_workers(levels[0].len(), 4 * NODES_WORTH_A_THREAD);
            jobs::share(
                workers,
                parents.zip(children).enumerate(),
                |(), (job, (parents, children))| {
                    parents.fill(Node::EMPTY);
                    for (i, child) in children.iter().enumerate() {
                        let parent = &mut parents[i / LANES];
                        parent.set(i % LANES, &child.bounds());
                        parent.links[i % LANES] =
                            Link::to_node(levels[0].start + job * NODES_IN_A_JOB + i);
                    }
                },
            );
        }
    }
}

/// Shares out the `parts` of so many `leaves`, each of which may add numbers to a list.
fn list_from<P>(
    leaves: usize,
    parts: impl Iterator<Item = P> + Send,
    numbers: &mut Vec<u32>,
    spare_lists: &mut Vec<Vec<u32>>,
    work: impl Fn(&mut Vec<u32>, P) + Sync,
) {
    match jobs::threads_for(leaves, NODES_WORTH_A_THREAD) {
        1 => parts.for_each(|part| work(numbers, part)),
        threads => {
            let lists = at_least(spare_lists, threads);
            jobs::share(lists, parts, work);
            lists.iter_mut().for_each(|list| numbers.append(list));
        }
    }
}

/// Grown on each side by half of the mean side length.
fn fattened<const D: usize>(leaf: &Aabb<D>) -> Aabb<D> {
    leaf.grown(Vector(leaf.half_extents()).dot(Vector([1.0 / D as f32; D])))
}

/// Searches for many regions, which spares each a call into the lanes.
struct SearchEach<'a, const D: usize, S, V> {
    tree: &'a PackedTree<D>,
    regions: S,
    visit: V,
}

impl<const D: usize, S, V> Task for SearchEach<'_, D, S, V>
where
    S: Iterator<Item = (u32, Aabb<D>, u64)>,
    V: FnMut(u32, u32) -> ControlFlow<()>,
{
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(self) -> ControlFlow<()> {
        let Self { tree: PackedTree { tree, layers, .. }, regions, mut visit } = self;
        L::enter(
            #[inline(always)]
            || {
                for (number, aabb, wanted) in regions {
                    if aabb.is_valid() && layers[0] & wanted != 0 {
                        tree.walk_some_in(
                            &Region::<L, D>::unscaled(&aabb),
                            #[inline(always)]
                            |node| layers[node as usize] & wanted != 0,
                            #[inline(always)]
                            |found| visit(number, found),
                        )?;
                    }
                }
                ControlFlow::Continue(())
            },
        )
    }
}

/// Gathers the boxes that leaves link to.
struct FitLeaves<'a, const D: usize> {
    leaves: &'a mut [Node<D>],
    /// With the list for the boxes that are not in them.
    fat_aabbs: Option<(&'a [Aabb<D>], &'a mut Vec<u32>)>,
    boxes: &'a [Aabb<D>],
}

impl<const D: usize> Task for FitLeaves<'_, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { leaves, mut fat_aabbs, boxes } = self;
        L::enter(
            #[inline(always)]
            || {
                for (index, leaf) in leaves.iter_mut().enumerate() {
                    let links = leaf.links_in_lanes::<L>(None);
                    let used = !links.eq(Link::NONE.0);
                    let numbers: Ints<L> = (links & Link::NONE.index()).only(used);
                    let fields = Rows::of::<L, _>(boxes, &numbers.to_array()).fields::<L>();
                    let (min, max) = (Vectors::<L, D>::read(&fields), Vectors::read(&fields[D..]));
                    let mut kept = used & min.all_le(max);
                    if let Some((fat_aabbs, escaped)) = &mut fat_aabbs {
                        let fat = &fat_aabbs[index];
                        kept = kept & Vectors::splat(fat.min()).all_le(min);
                        kept = kept & max.all_le(Vectors::splat(fat.max()));
                        for lane in set_bits((used & !kept).bits()) {
                            escaped.push(
                                core::mem::replace(&mut leaf.links[lane], Link::NONE).index(),
                            );
                        }
                    }
                    for k in 0..D {
                        leaf.planes[k] = [
                            kept.select(min[k], Floats::splat(f32::INFINITY)).to_array(),
                            kept.select(max[k], Floats::splat(f32::NEG_INFINITY)).to_array(),
                        ];
                    }
                }
            },
        );
    }
}
