//! The binary build tree, and its collapse into wide nodes by dynamic programming.
//!
//! A node costs its surface area, as in the surface area heuristic. Let C(n, i) be the least cost of
//! the subtree n when it may take i lanes of its parent. It either deals them out to its halves a and
//! b, or takes one lane and becomes a node with eight of its own:
//!
//! ```text
//! D(n, i) = min over k of C(a, k) + C(b, i - k)
//! C(n, i) = min(D(n, i), area(n) + D(n, 8))
//! ```

use alloc::boxed::Box;
use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::split::{self, Extent, Item, surface};
use crate::executor::Executor;
use crate::jobs;
use crate::lanes::LANES;

/// The most boxes in a tree.
pub const MAX_ITEMS: usize = 1 << 28;

/// From this depth on, sets are cut in half whatever that costs.
const MAX_SAH_DEPTH: usize = 36;

/// The most nodes on the way to any leaf. Halving ends at groups of eight, which may be nodes too.
pub const MAX_DEPTH: usize = MAX_SAH_DEPTH + (MAX_ITEMS / LANES).ilog2() as usize + 1;

/// Building over this many boxes takes about as long as waking a thread.
const WORTH_A_THREAD: usize = 2048;
/// Subtrees differ in size, so each thread gets several.
const SUBTREES_FOR_A_THREAD: usize = 4;

/// A run of items: a group of up to eight, or two halves.
pub struct BuildTree {
    pub len: usize,
    /// How many groups are under it.
    pub groups: usize,
    halves: Option<Box<[Self; 2]>>,
    /// Given `i + 1` lanes of a node, how many go to the first half. With none, it stays whole.
    first_lanes: [u8; LANES],
}

/// What a parent needs to know of a half.
struct Subtree {
    extent: Extent,
    /// Given `i + 1` lanes of a node, the least total surface of the nodes that it still needs.
    costs: [f64; LANES],
}

impl BuildTree {
    /// Reorders `items` so that each subtree is a run of them.
    pub fn new<const D: usize>(executor: &dyn Executor, items: &mut [Item]) -> Self {
        let threads = jobs::threads_for(executor, items.len(), WORTH_A_THREAD);
        if threads == 1 {
            return Self::at_depth::<D>(items, 0).0;
        }
        let most = items.len() / (SUBTREES_FOR_A_THREAD * threads);
        let workers = &mut alloc::vec![(); threads];
        Self::in_rounds::<D>((executor, workers), alloc::vec![(items, 0)], most).swap_remove(0).0
    }

    /// The subtree of each run at its depth. Each round cuts the runs of over `most` items, so that no job
    /// starts another, and the last builds all that is below.
    fn in_rounds<const D: usize>(
        (executor, workers): (&dyn Executor, &mut [()]),
        mut runs: Vec<(&mut [Item], usize)>,
        most: usize,
    ) -> Vec<(Self, Subtree)> {
        let is_long = |items: &[Item]| items.len() > most.max(LANES);
        if !runs.iter().any(|(items, _)| is_long(items)) {
            let mut built = Vec::from_iter(runs.iter().map(|_| None));
            jobs::share(executor, workers, runs.into_iter().zip(&mut built), |(), (run, built)| {
                *built = Some(Self::at_depth::<D>(run.0, run.1));
            });
            return built.into_iter().flatten().collect();
        }
        let mut middles = alloc::vec![None; runs.len()];
        let long = runs.iter_mut().zip(&mut middles).filter(|(run, _)| is_long(run.0));
        jobs::share(executor, workers, long, |(), ((items, depth), middle)| {
            *middle = Some(cut::<D>(items, *depth));
        });
        let mut halves = Vec::new();
        for ((items, depth), middle) in runs.into_iter().zip(&middles) {
            match middle {
                Some(middle) => {
                    let (first, second) = items.split_at_mut(*middle);
                    halves.extend([(first, depth + 1), (second, depth + 1)]);
                }
                None => halves.push((items, depth)),
            }
        }
        let mut built = Self::in_rounds::<D>((executor, workers), halves, most).into_iter();
        let joined = middles.iter().filter_map(|middle| match middle {
            Some(_) => Some(Self::joined::<D>(built.next()?, built.next()?)),
            None => built.next(),
        });
        joined.collect()
    }

    fn at_depth<const D: usize>(items: &mut [Item], depth: usize) -> (Self, Subtree) {
        let len = items.len();
        if len <= LANES {
            let extent = items.iter().map(Item::extent).fold(Extent::EMPTY, Extent::union);
            let group = Self { len, groups: 1, halves: None, first_lanes: [0; LANES] };
            return (group, Subtree { extent, costs: [0.0; LANES] });
        }
        let middle = cut::<D>(items, depth);
        let (first, second) = items.split_at_mut(middle);
        let first = Self::at_depth::<D>(first, depth + 1);
        Self::joined::<D>(first, Self::at_depth::<D>(second, depth + 1))
    }

    #[inline(always)]
    fn joined<const D: usize>(
        (first, a): (Self, Subtree),
        (second, b): (Self, Subtree),
    ) -> (Self, Subtree) {
        let (mut costs, mut first_lanes) = ([f64::INFINITY; LANES], [0; LANES]);
        for i in 1..LANES {
            for lanes_of_first in 1..=i {
                let cost = a.costs[lanes_of_first - 1] + b.costs[i - lanes_of_first];
                if cost < costs[i] {
                    (costs[i], first_lanes[i]) = (cost, lanes_of_first as u8);
                }
            }
        }
        // No node is free, so that boxes without a surface get as few as they can.
        let extent = a.extent.union(b.extent);
        let own = surface::<_, D>(extent.size().map(f64::from)) + f64::MIN_POSITIVE;
        costs[0] = own + costs[LANES - 1];
        for i in 1..LANES - 1 {
            if costs[0] < costs[i] {
                (costs[i], first_lanes[i]) = (costs[0], 0);
            }
        }
        let (len, groups) = (first.len + second.len, first.groups + second.groups);
        let halves = Some(Box::new([first, second]));
        (Self { len, groups, halves, first_lanes }, Subtree { extent, costs })
    }

    pub fn is_group(&self) -> bool {
        self.halves.is_none()
    }

    /// The children of the node for this run, in order. A group is its own only child.
    pub fn children(&self) -> ArrayVec<&Self, LANES> {
        let mut children = ArrayVec::new();
        self.collect_children(LANES, &mut children);
        children
    }

    fn collect_children<'a>(&'a self, lanes: usize, children: &mut ArrayVec<&'a Self, LANES>) {
        match (self.halves.as_deref(), usize::from(self.first_lanes[lanes - 1])) {
            (Some([first, second]), lanes_of_first @ 1..) => {
                first.collect_children(lanes_of_first, children);
                second.collect_children(lanes - lanes_of_first, children);
            }
            _ => children.push(self),
        }
    }
}

/// Reorders a run into two halves, and gives the length of the first.
fn cut<const D: usize>(items: &mut [Item], depth: usize) -> usize {
    let middle = (depth < MAX_SAH_DEPTH).then(|| split::by_surface::<D>(items)).flatten();
    middle.unwrap_or_else(|| split::in_half(items))
}
