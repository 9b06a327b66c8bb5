//! Changing many boxes at once: a refit of every leaf, or a build in Hilbert order.

use alloc::vec::Vec;
use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::Aabb;

use super::{DynamicTree, Header, NOWHERE, fattened, for_each_number, is_bounded};
use crate::buffer::at_least;
use crate::bvh::hilbert::HilbertSorter;
use crate::bvh::node::{Link, Node, Slot};
use crate::executor::Executor;
use crate::jobs;
use crate::lanes::{Floats, InstructionSet, Ints, LANES, Lanes, Rows, Task, Vectors, set_bits};
use crate::sort::Buckets;

/// Enough for as many boxes as a `u32` can number.
const MAX_LEVELS: usize = 11;
const NODES_IN_A_JOB: usize = 256;
const NODES_WORTH_A_THREAD: usize = 1024;

/// The memory for changes in bulk.
#[derive(Default)]
pub struct BuildScratch {
    sorter: HilbertSorter,
    lists: Vec<Vec<u32>>,
}

/// The nodes that so many boxes may take: about a third more than a build gives them.
pub(super) fn most_nodes(len: usize) -> usize {
    len * 3 / 16 + 2 * LANES
}

impl<const D: usize> DynamicTree<D> {
    /// Reads each of its boxes again. Those that have left their leaves are removed, and go to `strays`.
    pub fn refit(
        &mut self,
        (set, executor): (InstructionSet, &dyn Executor),
        boxes: &[Aabb<D>],
        strays: &mut Vec<u32>,
        scratch: &mut BuildScratch,
    ) {
        let (known, count) = (strays.len(), self.headers.len());
        let parts =
            self.tree.nodes.chunks_mut(NODES_IN_A_JOB).zip(self.headers.chunks(NODES_IN_A_JOB));
        scratch.list_from(executor, count, parts, strays, |strays, (nodes, headers)| {
            set.run(FitLeaves { nodes, limits: Some((headers, strays)), boxes });
        });
        strays.extend(self.unbounded.drain(..).map(|(number, _)| number));
        strays[known..].iter().for_each(|&number| self.places[number as usize] = NOWHERE);
        self.len -= strays.len() - known;
        if count > 0 {
            self.fit_branches(executor);
        }
    }

    /// Builds the tree again, over its own boxes and the `newcomers`, whose list it empties.
    /// `boxes` must have them all, by their numbers.
    pub fn rebuild(
        &mut self,
        (set, executor): (InstructionSet, &dyn Executor),
        (boxes, layers_of): (&[Aabb<D>], &(impl Fn(u32) -> u64 + Sync)),
        newcomers: &mut Vec<u32>,
        (scratch, buckets): (&mut BuildScratch, &mut Buckets),
    ) {
        let mut end = 0;
        newcomers.retain(|&number| {
            let aabb = &boxes[number as usize];
            let is_usual = aabb.is_valid() && is_bounded(aabb);
            if !is_usual {
                self.insert(number, aabb, 0);
            }
            end = end.max(number as usize + 1);
            is_usual
        });
        self.reserve_numbers(end);
        self.list_bounded(executor, |_| true, newcomers, scratch);
        scratch.sorter.sort(executor, newcomers, boxes, buckets);
        (self.len, self.insertions) = (newcomers.len() + self.unbounded.len(), 0);
        self.pack((set, executor), newcomers, boxes, layers_of);
        newcomers.clear();
    }

    /// Adds the numbers of the boxes that are `wanted`, in no fixed order.
    pub fn list_numbers(
        &self,
        executor: &dyn Executor,
        wanted: impl Fn(u32) -> bool + Sync,
        numbers: &mut Vec<u32>,
        scratch: &mut BuildScratch,
    ) {
        numbers.extend(self.unbounded.iter().map(|it| it.0).filter(|&number| wanted(number)));
        self.list_bounded(executor, wanted, numbers, scratch);
    }

    fn list_bounded(
        &self,
        executor: &dyn Executor,
        wanted: impl Fn(u32) -> bool + Sync,
        numbers: &mut Vec<u32>,
        scratch: &mut BuildScratch,
    ) {
        let nodes = &self.tree.nodes;
        scratch.list_from(
            executor,
            nodes.len(),
            nodes.chunks(NODES_IN_A_JOB),
            numbers,
            |list, nodes| {
                for_each_number(nodes, &[], |number| list.extend(wanted(number).then_some(number)));
            },
        );
    }

    /// Makes sure that a tree of `len` boxes need not allocate until it is sparse.
    pub(super) fn reserve_nodes(&mut self, len: usize) {
        // One insertion may split a node on every level.
        let needed = |len: usize| most_nodes(len) + 2 * MAX_LEVELS;
        if len > 0 && self.headers.capacity() < needed(len) {
            let more = needed(len + len / 32).saturating_sub(self.headers.len());
            self.headers.reserve_exact(more);
            self.tree.nodes.reserve_exact(more);
        }
    }

    /// Becomes the boxes that `order` numbers, eight to a leaf and eight nodes to a parent.
    fn pack(
        &mut self,
        (set, executor): (InstructionSet, &dyn Executor),
        order: &[u32],
        boxes: &[Aabb<D>],
        layers_of: &(impl Fn(u32) -> u64 + Sync),
    ) {
        let levels = levels_of(order.len());
        let leaves = levels[0].clone();
        self.reserve_nodes(order.len());
        self.tree.nodes.resize(leaves.end, Node::EMPTY);
        self.headers.resize(leaves.end, Header::LEAF);

        let nodes = self.tree.nodes[leaves.clone()].chunks_mut(NODES_IN_A_JOB);
        let parts = nodes.zip(self.headers[leaves.clone()].chunks_mut(NODES_IN_A_JOB));
        let workers = &mut jobs::plain_workers(executor, leaves.len(), NODES_WORTH_A_THREAD);
        let parts = parts.zip(order.chunks(NODES_IN_A_JOB * LANES));
        jobs::share(executor, workers, parts, |(), ((nodes, headers), order)| {
            for (leaf, numbers) in nodes.iter_mut().zip(order.chunks(LANES)) {
                leaf.links = [Link::NONE; LANES];
                leaf.links.iter_mut().zip(numbers).for_each(|(link, &n)| *link = Link::to_leaf(n));
            }
            set.run(FitLeaves { nodes, limits: None, boxes });
            for ((header, leaf), numbers) in headers.iter_mut().zip(nodes).zip(order.chunks(LANES))
            {
                let layers = numbers.iter().fold(0, |all, &number| all | layers_of(number));
                *header = Header { fat: fattened(&leaf.bounds()), layers, ..Header::LEAF };
            }
        });
        for (place, &number) in (Slot::new(leaves.start as u32, 0).0..).zip(order) {
            self.places[number as usize] = place;
        }

        self.tree.nodes[..leaves.start].fill(Node::EMPTY);
        self.headers[..leaves.start].fill(Header { is_leaf: false, ..Header::LEAF });
        for pair in levels.windows(2) {
            for (rank, child) in pair[0].clone().enumerate() {
                let parent = Slot::new((pair[1].start + rank / LANES) as u32, rank % LANES);
                self.tree.nodes[parent.node()].links[parent.lane()] = Link::to_node(child);
                self.headers[parent.node()].layers |= self.headers[child].layers;
                self.headers[child].parent = parent;
            }
        }
        if !order.is_empty() {
            self.fit_branches(executor);
        }
    }

    /// Sets the boxes of the branches, given those of the leaves.
    fn fit_branches(&mut self, executor: &dyn Executor) {
        // A build puts all branches before the leaves, so threads can write the first and read the second.
        // The branches that splits have added since, and those above other branches, are fitted after.
        let headers = &self.headers[..];
        let first_leaf = headers.iter().position(|header| header.is_leaf).unwrap_or(0);
        let (branches, rest) = self.tree.nodes.split_at_mut(first_leaf);
        let workers = &mut jobs::plain_workers(executor, rest.len(), 2 * NODES_WORTH_A_THREAD);
        jobs::share(
            executor,
            workers,
            branches.chunks_mut(NODES_IN_A_JOB / LANES),
            |(), branches| {
                for branch in branches.iter_mut().filter(|branch| has_leaves(branch, headers)) {
                    for (lane, child) in children(branch) {
                        branch.set(lane, &rest[child - first_leaf].bounds());
                    }
                }
            },
        );
        self.fit_other_branches(0, first_leaf);
    }

    /// Fits the branches from a node down, but for those before `first_leaf` that have leaves.
    fn fit_other_branches(&mut self, index: usize, first_leaf: usize) {
        let has_leaves = has_leaves(&self.tree.nodes[index], &self.headers);
        if has_leaves && index < first_leaf {
            return;
        }
        for (lane, child) in children(&self.tree.nodes[index]) {
            if !has_leaves {
                self.fit_other_branches(child, first_leaf);
            }
            let bounds = self.tree.nodes[child].bounds();
            self.tree.nodes[index].set(lane, &bounds);
        }
    }
}

fn has_leaves<const D: usize>(node: &Node<D>, headers: &[Header<D>]) -> bool {
    node.links[0].is_node() && headers[node.links[0].index() as usize].is_leaf
}

/// The lanes of a node that link to nodes, and those nodes.
fn children<const D: usize>(node: &Node<D>) -> impl Iterator<Item = (usize, usize)> + use<D> {
    let links = node.links.into_iter().enumerate().filter(|(_, link)| link.is_node());
    links.map(|(lane, link)| (lane, link.index() as usize))
}

/// The nodes of each level of a packed tree, from the leaves up to the root, which is node 0.
fn levels_of(len: usize) -> ArrayVec<Range<usize>, MAX_LEVELS> {
    let above = |&count: &usize| (count > 1).then(|| count.div_ceil(LANES));
    let counts = core::iter::successors(Some(len.div_ceil(LANES)), above);
    let mut end: usize = counts.clone().sum();
    counts
        .map(|count| {
            end -= count;
            end..end + count
        })
        .collect()
}

impl BuildScratch {
    /// Shares out the `parts` of so many `nodes`, each of which may add numbers to a list.
    fn list_from<P>(
        &mut self,
        executor: &dyn Executor,
        nodes: usize,
        parts: impl Iterator<Item = P> + Send,
        numbers: &mut Vec<u32>,
        work: impl Fn(&mut Vec<u32>, P) + Sync,
    ) {
        match jobs::threads_for(executor, nodes, NODES_WORTH_A_THREAD) {
            1 => parts.for_each(|part| work(numbers, part)),
            threads => {
                let lists = at_least(&mut self.lists, threads);
                jobs::share(executor, lists, parts, work);
                lists.iter_mut().for_each(|list| numbers.append(list));
            }
        }
    }
}

/// Gathers the boxes that the leaves among some nodes link to.
struct FitLeaves<'a, const D: usize> {
    nodes: &'a mut [Node<D>],
    /// Their fat AABBs, with the list for the boxes that are not in them.
    limits: Option<(&'a [Header<D>], &'a mut Vec<u32>)>,
    boxes: &'a [Aabb<D>],
}

impl<const D: usize> Task for FitLeaves<'_, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { nodes, mut limits, boxes } = self;
        L::enter(
            #[inline(always)]
            || {
                for (index, leaf) in nodes.iter_mut().enumerate() {
                    if leaf.links[0].is_node() {
                        continue;
                    }
                    let links = leaf.links_in_lanes::<L>(None);
                    let used = !links.eq(Link::NONE.0);
                    let numbers: Ints<L> = (links & Link::NONE.index()).only(used);
                    let fields = Rows::of::<L, _>(boxes, &numbers.to_array()).fields::<L>();
                    let (min, max) = (Vectors::<L, D>::read(&fields), Vectors::read(&fields[D..]));
                    let mut kept = used & min.all_le(max);
                    if let Some((headers, strays)) = &mut limits {
                        let fat = &headers[index].fat;
                        kept = kept & Vectors::splat(fat.min()).all_le(min);
                        kept = kept & max.all_le(Vectors::splat(fat.max()));
                        for lane in set_bits((used & !kept).bits()) {
                            strays.push(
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
