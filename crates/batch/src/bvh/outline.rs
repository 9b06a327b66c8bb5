//! A binary tree over groups of boxes, and the cheapest way to gather it into wide nodes.

use alloc::boxed::Box;

use arrayvec::ArrayVec;

use super::split::{self, Extent, Item, surface};
use crate::jobs;
use crate::lanes::LANES;

/// The most boxes in a tree.
pub const MAX_ITEMS: usize = 1 << 28;

/// From this depth on, sets are cut in half whatever that costs.
const FREE_DEPTH: usize = 36;

/// The most nodes on the way to any leaf. Halving ends at groups of eight, which may be nodes too.
pub const MAX_DEPTH: usize = FREE_DEPTH + (MAX_ITEMS / LANES).ilog2() as usize + 1;

/// Building over this many boxes takes about as long as waking a thread.
const WORTH_A_THREAD: usize = 2048;

/// A run of items: a group of up to eight, or two halves.
pub struct Outline {
    pub len: usize,
    /// How many groups are under it.
    pub groups: usize,
    halves: Option<Box<[Self; 2]>>,
    /// Given `i + 1` lanes of a node, how many go to the first half. With none, it stays whole.
    shares: [u8; LANES],
}

/// What a parent needs to know of a half.
struct Summary {
    extent: Extent,
    /// Given `i + 1` lanes of a node, the least total surface of the nodes that it still needs.
    costs: [f64; LANES],
}

impl Outline {
    /// Reorders `items` so that each part of the outline is a run of them.
    pub fn new<const D: usize>(items: &mut [Item]) -> Self {
        Self::at_depth::<D>(items, 0).0
    }

    fn at_depth<const D: usize>(items: &mut [Item], depth: usize) -> (Self, Summary) {
        let len = items.len();
        if len <= LANES {
            let extent = items.iter().map(Item::extent).fold(Extent::EMPTY, Extent::union);
            let group = Self { len, groups: 1, halves: None, shares: [0; LANES] };
            return (group, Summary { extent, costs: [0.0; LANES] });
        }
        let middle = (depth < FREE_DEPTH).then(|| split::by_surface::<D>(items)).flatten();
        let middle = middle.unwrap_or_else(|| split::in_half(items));
        let (first, second) = items.split_at_mut(middle);
        let [(first, a), (second, b)] =
            jobs::both(jobs::threads_for(len, WORTH_A_THREAD), [first, second], |half| {
                Self::at_depth::<D>(half, depth + 1)
            });

        let (mut costs, mut shares) = ([f64::INFINITY; LANES], [0; LANES]);
        for i in 1..LANES {
            for share in 1..=i {
                let cost = a.costs[share - 1] + b.costs[i - share];
                if cost < costs[i] {
                    (costs[i], shares[i]) = (cost, share as u8);
                }
            }
        }
        // No node is free, so that boxes without a surface get as few as they can.
        let extent = a.extent.union(b.extent);
        let own = surface::<_, D>(extent.size().map(f64::from)) + f64::MIN_POSITIVE;
        costs[0] = own + costs[LANES - 1];
        for i in 1..LANES - 1 {
            if costs[0] < costs[i] {
                (costs[i], shares[i]) = (costs[0], 0);
            }
        }
        let groups = first.groups + second.groups;
        let halves = Some(Box::new([first, second]));
        (Self { len, groups, halves, shares }, Summary { extent, costs })
    }

    pub fn is_group(&self) -> bool {
        self.halves.is_none()
    }

    /// The children of the node for this run, in order. A group is its own only child.
    pub fn children(&self) -> ArrayVec<&Self, LANES> {
        let mut children = ArrayVec::new();
        self.spread(LANES, &mut children);
        children
    }

    fn spread<'a>(&'a self, lanes: usize, children: &mut ArrayVec<&'a Self, LANES>) {
        match (self.halves.as_deref(), usize::from(self.shares[lanes - 1])) {
            (Some([first, second]), share @ 1..) => {
                first.spread(share, children);
                second.spread(lanes - share, children);
            }
            _ => children.push(self),
        }
    }
}
