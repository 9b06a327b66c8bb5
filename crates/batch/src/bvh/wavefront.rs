//! Wavefront traversal: many searches through one tree, as lists of steps with no stacks.
//!
//! A step is a seeker, a node or a leaf that it has reached, and the measure of that. Testing a node
//! appends the children that are met, and sorting those deals them out to three lists, eight at a time.
//! Neither takes a branch, and the nodes of a whole list are prefetched together.
//!
//! To go nearest first, the search runs in rounds. Steps beyond a seeker's horizon wait, and by the next
//! round a hit has usually lowered its limit below them. The horizon recedes twice as far each time.

use alloc::vec::Vec;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::{Real, Vector};

use super::node::{Link, Node};
use super::probe::{Probe, Region};
use super::seeker::{Candidate, Kind, Seeker};
use super::tree::Tree;
use crate::buffer::{array_at, array_at_mut, first_lanes, reserved, with_scratch};
use crate::lanes::{Floats, InstructionSet, Ints, LANES, Lanes, Mask, Task, prefetch_item};

/// How many nodes are tested before their children are sorted.
const NODES_IN_A_PASS: usize = 128;
/// The candidates that are worth a test before the round ends.
const ENOUGH_CANDIDATES: usize = 512;
/// After this many rounds there is no horizon.
const MAX_ROUNDS: u32 = 20;
/// The first horizon along a path, in sizes of a typical leaf.
const FIRST_HORIZON: f32 = 0.4;
/// The same for a search by distance, whose horizon takes in many more leaves.
const FIRST_RADIUS: f32 = 0.1;

/// Takes candidates, which it may reorder or drop, and may lower the limits of their seekers.
pub type TestMany<'a, const D: usize> = dyn FnMut(&mut Vec<Candidate>, &mut [Seeker<D>]) + 'a;

/// Has `test` take each box that is within a seeker's limit: those of a tree, which may have no nodes,
/// and some numbered others. The seekers that are not finished must be of one kind.
pub fn search_together<const D: usize>(
    set: InstructionSet,
    (tree, others): (&Tree<D>, &[(u32, Aabb<D>)]),
    seekers: &mut [Seeker<D>],
    test: &mut TestMany<'_, D>,
) {
    let Some(kind) = seekers.iter().find(|it| !it.is_finished()).map(|it| it.kind) else { return };
    with_scratch(|lists: &mut Lists| {
        if !tree.nodes().is_empty() {
            set.run(Wavefront { tree, kind, seekers, lists, test });
        }
        for (number, aabb) in others {
            lists.candidates.clear();
            lists.candidates.extend((0..).zip(&*seekers).filter_map(|(seeker, own)| {
                Some(Candidate::new(seeker, *number, own.measure(aabb)?))
            }));
            test(&mut lists.candidates, seekers);
        }
    });
}

/// Steps, in columns that are longer than the list.
#[derive(Default)]
struct Steps {
    seekers: Vec<u32>,
    links: Vec<u32>,
    measures: Vec<f32>,
    len: usize,
}

/// Eight steps.
#[derive(Clone, Copy)]
struct StepLanes<L: Lanes> {
    seekers: Ints<L>,
    links: Ints<L>,
    measures: Floats<L>,
}

/// The end of a list, with room to append.
struct Appender<'a> {
    seekers: &'a mut [u32],
    links: &'a mut [u32],
    measures: &'a mut [f32],
    len: usize,
}

impl Steps {
    /// The caller copies the appender's length back.
    #[inline(always)]
    fn with_room_for(&mut self, more: usize) -> Appender<'_> {
        let room = self.len + more + LANES;
        let (seekers, links) = (reserved(&mut self.seekers, room), reserved(&mut self.links, room));
        Appender { seekers, links, measures: reserved(&mut self.measures, room), len: self.len }
    }

    #[inline(always)]
    fn eight<L: Lanes>(&self, first: usize) -> StepLanes<L> {
        StepLanes {
            seekers: Ints::new(*array_at(&self.seekers, first)),
            links: Ints::new(*array_at(&self.links, first)),
            measures: Floats::new(*array_at(&self.measures, first)),
        }
    }
}

impl Appender<'_> {
    #[inline(always)]
    fn append<L: Lanes>(&mut self, steps: StepLanes<L>, bits: u8) {
        *array_at_mut(self.seekers, self.len) = steps.seekers.packed(bits).to_array();
        *array_at_mut(self.links, self.len) = steps.links.packed(bits).to_array();
        *array_at_mut(self.measures, self.len) = steps.measures.packed(bits).to_array();
        self.len += bits.count_ones() as usize;
    }
}

/// How far a seeker looks.
#[derive(Clone, Copy, Default)]
struct Window {
    limit: f32,
    horizon: f32,
    /// How far the horizon is beyond the nearest step that waits.
    depth: f32,
}

#[derive(Default)]
struct Lists {
    unsorted: Steps,
    nodes: Steps,
    leaves: Steps,
    waiting: Steps,
    windows: Vec<Window>,
    candidates: Vec<Candidate>,
}

struct Wavefront<'a, 't, const D: usize> {
    tree: &'a Tree<D>,
    kind: Kind,
    seekers: &'a mut [Seeker<D>],
    lists: &'a mut Lists,
    test: &'a mut TestMany<'t, D>,
}

impl<const D: usize> Task for Wavefront<'_, '_, D> {
    type Output = ();

    fn run<L: Lanes>(mut self) {
        self.start();
        for round in 1.. {
            while self.lists.nodes.len > 0 {
                self.test_nodes::<L>();
                self.lists.sort::<L>();
                if self.lists.leaves.len >= ENOUGH_CANDIDATES {
                    self.test_leaves();
                }
            }
            self.test_leaves();
            if self.lists.waiting.len == 0 {
                return;
            }
            self.lists.recede(round);
            self.lists.sort::<L>();
        }
    }
}

impl<const D: usize> Wavefront<'_, '_, D> {
    /// Puts every seeker at the root.
    fn start(&mut self) {
        let Lists { unsorted, nodes, leaves, waiting, windows, .. } = self.lists;
        (unsorted.len, nodes.len, leaves.len, waiting.len) = (0, 0, 0, 0);
        // A root without branches has nothing to put in order.
        let is_flat = self.kind == Kind::In || self.tree.nodes().len() == 1;
        let in_leaves = if self.kind == Kind::Near { FIRST_RADIUS } else { FIRST_HORIZON };
        let size = if is_flat { f32::INFINITY } else { in_leaves * typical_leaf(self.tree) };
        windows.clear();
        windows.extend(self.seekers.iter().map(|seeker| {
            let depth =
                if is_flat { size } else { seeker.measure_of_length(size).lesser(f32::MAX) };
            Window { limit: seeker.limit, horizon: depth, depth }
        }));
        let mut roots = nodes.with_room_for(self.seekers.len());
        // Passes take from the end of the list, so this finds the first seekers' leaves first.
        for (pass, seekers) in self.seekers.chunks(NODES_IN_A_PASS).enumerate().rev() {
            for (number, seeker) in ((pass * NODES_IN_A_PASS) as u32..).zip(seekers) {
                (roots.seekers[roots.len], roots.links[roots.len]) = (number, 0);
                roots.len += usize::from(!seeker.is_finished());
            }
        }
        nodes.len = roots.len;
    }

    fn test_nodes<L: Lanes>(&mut self) {
        match self.kind {
            Kind::In => self.test_nodes_by(
                #[inline(always)]
                |seeker, node| {
                    let bits = Region::<L, D>::unscaled(seeker.start()).meets(&node.planes);
                    (Floats::<L>::zero(), bits)
                },
            ),
            Kind::Near => self.test_nodes_by(
                #[inline(always)]
                |seeker, node| {
                    let region = Region::<L, D>::unscaled(seeker.start());
                    let (measures, found) = region.measure(&node.planes, seeker.limit);
                    (measures, found.bits())
                },
            ),
            Kind::Along => self.test_nodes_by(
                #[inline(always)]
                |seeker, node| {
                    let (measures, found): (_, Mask<L>) =
                        seeker.path.unscaled().measure(&node.planes, seeker.limit);
                    (measures.greater(0.0), found.bits())
                },
            ),
        }
    }

    /// Tests the last nodes of their list, which keeps it short.
    fn test_nodes_by<L: Lanes>(&mut self, probe: impl Fn(&Seeker<D>, &Node<D>) -> (Floats<L>, u8)) {
        let (Lists { nodes: steps, unsorted, .. }, seekers) =
            (&mut *self.lists, &mut *self.seekers);
        let (nodes, pass) =
            (self.tree.nodes(), steps.len.saturating_sub(NODES_IN_A_PASS)..steps.len);
        steps.len = pass.start;
        let (numbers, links) = (&steps.seekers[pass.clone()], &steps.links[pass]);
        let mut children = unsorted.with_room_for(LANES * links.len());
        unsorted.len = L::enter(
            #[inline(always)]
            move || {
                const AHEAD: usize = 6;
                for (place, (&number, &link)) in numbers.iter().zip(links).enumerate() {
                    prefetch_item(nodes, links.get(place + AHEAD).map_or(0, |&it| it as usize));
                    let (seeker, node) = (&mut seekers[number as usize], &nodes[link as usize]);
                    seeker.nodes = seeker.nodes.wrapping_add(1);
                    let (measures, bits) = probe(seeker, node);
                    let (seekers, links) = (Ints::splat(number), node.links_in_lanes(None));
                    children.append(StepLanes { seekers, links, measures }, bits);
                }
                children.len
            },
        );
    }

    fn test_leaves(&mut self) {
        let Lists { leaves, candidates, windows, .. } = self.lists;
        let len = core::mem::take(&mut leaves.len);
        if len == 0 {
            return;
        }
        let steps = leaves.seekers[..len].iter().zip(&leaves.links).zip(&leaves.measures);
        candidates.clear();
        candidates.extend(steps.map(|((&seeker, &link), &measure)| {
            Candidate::new(seeker, Link(link).index(), measure)
        }));
        (self.test)(candidates, self.seekers);
        windows.iter_mut().zip(&*self.seekers).for_each(|(window, it)| window.limit = it.limit);
    }
}

impl Lists {
    /// Deals out the unsorted steps, and drops those beyond their limits.
    fn sort<L: Lanes>(&mut self) {
        let Self { unsorted, nodes, leaves, waiting, windows, .. } = self;
        let (len, windows) = (core::mem::take(&mut unsorted.len), &windows[..]);
        let mut lists = [&mut *nodes, leaves, waiting].map(|list| list.with_room_for(len));
        [nodes.len, leaves.len, waiting.len] = L::enter(
            #[inline(always)]
            move || {
                for first in (0..len).step_by(LANES) {
                    let (steps, present) = (unsorted.eight::<L>(first), first_lanes(len - first));
                    let seekers = steps.seekers.only(Mask::from_bits(present)).to_array();
                    let (mut limits, mut horizons) = ([0.0; LANES], [0.0; LANES]);
                    for lane in 0..LANES {
                        Window { limit: limits[lane], horizon: horizons[lane], .. } =
                            windows[seekers[lane] as usize];
                    }
                    let wanted = steps.measures.le(Floats::new(limits)).bits() & present;
                    let near = steps.measures.le(Floats::new(horizons)).bits();
                    let are_nodes = (steps.links >> 31).eq(0).bits();
                    lists[0].append(steps, wanted & near & are_nodes);
                    lists[1].append(steps, wanted & near & !are_nodes);
                    lists[2].append(steps, wanted & !near);
                }
                [lists[0].len, lists[1].len, lists[2].len]
            },
        );
    }

    /// Moves each horizon past its nearest step that waits, and makes those steps unsorted.
    fn recede(&mut self, round: u32) {
        core::mem::swap(&mut self.waiting, &mut self.unsorted);
        let Self { unsorted, windows, .. } = self;
        windows.iter_mut().for_each(|window| window.horizon = f32::INFINITY);
        if round >= MAX_ROUNDS {
            return;
        }
        for (&seeker, &measure) in unsorted.seekers[..unsorted.len].iter().zip(&unsorted.measures) {
            let window = &mut windows[seeker as usize];
            window.horizon = measure.lesser(window.horizon);
        }
        for window in windows {
            window.horizon += window.depth;
            window.depth *= 2.0;
        }
    }
}

/// The mean side of a node at the bottom: the median of a few, as one may hold a huge box.
fn typical_leaf<const D: usize>(tree: &Tree<D>) -> f32 {
    let mut sizes = [0, 1, 2, 3, 4].map(|turn| {
        let mut node = &tree.nodes()[0];
        loop {
            let branches = node.links.iter().filter(|link| link.is_node());
            let Some(link) = branches.cycle().nth(2 * turn) else {
                let half = Vector(node.bounds().half_extents());
                return half.dot(Vector([2.0 / D as f32; D])).greater(0.0);
            };
            node = &tree.nodes()[link.index() as usize];
        }
    });
    sizes.sort_unstable_by(f32::total_cmp);
    sizes[2]
}
