//! Depth-first traversal, unordered or nearest first, with a stack of fixed size.

use core::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Real;

use super::build_tree::MAX_DEPTH;
use super::node::{Link, Slot};
use super::probe::{Probe, Region};
use super::tree::Tree;
use crate::lanes::{LANES, Lanes, prefetch_item, set_bits};

/// Each node on the way down leaves at most seven children on the stack.
pub const STACK_SIZE: usize = (LANES - 1) * MAX_DEPTH + 1;

/// A leaf that a walk has reached.
#[derive(Clone, Copy)]
pub struct Reached {
    pub number: u32,
    pub slot: Slot,
    /// That of its box, and never negative.
    pub measure: f32,
}

/// A slot under its measure, so that comparing two as integers orders them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedSlot(u64);

impl RankedSlot {
    #[inline(always)]
    fn new(measure: f32, slot: Slot) -> Self {
        Self(u64::from(measure.greater(0.0).to_bits()) << 32 | u64::from(slot.0))
    }

    #[inline(always)]
    fn measure(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    fn slot(self) -> Slot {
        Slot(self.0 as u32)
    }
}

impl<const D: usize> Tree<D> {
    /// Visits each leaf whose box meets `region`.
    #[inline(always)]
    pub fn walk_in<L: Lanes>(
        &self,
        region: &Region<L, D>,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.walk_some_in(region, |_| true, visit)
    }

    /// The same, but enters only the nodes whose numbers are `wanted`, and the root.
    #[inline(always)]
    pub fn walk_some_in<L: Lanes>(
        &self,
        region: &Region<L, D>,
        wanted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut stack = ArrayVec::<Link, STACK_SIZE>::new();
        stack.push(Link::to_node(0));
        while let Some(link) = stack.pop() {
            let node = &self.nodes()[link.index() as usize];
            for lane in set_bits(region.meets(&node.planes)) {
                let link = node.links[lane % LANES];
                if !link.is_node() {
                    visit(link.index())?;
                } else if wanted(link.index()) {
                    prefetch_item(self.nodes(), link.index() as usize);
                    stack.push(link);
                }
            }
        }
        Continue(())
    }

    /// One step of a descent that only prefetches: the first child of a node that meets `region`.
    /// If that child is a node, it is prefetched.
    #[inline(always)]
    pub fn step_towards<L: Lanes>(&self, region: &Region<L, D>, from: Link) -> Link {
        let node = &self.nodes()[from.index() as usize];
        let lane = region.meets(&node.planes).trailing_zeros() as usize;
        let link = node.links.get(lane).copied().unwrap_or(Link::NONE);
        prefetch_item(self.nodes(), if link.is_node() { link.index() as usize } else { 0 });
        link
    }

    /// Visits each leaf that `probe` puts within `limit`, taking the nearer children of each node
    /// first. `visit` gets the leaf and the limit, and may return a lower one.
    #[inline(always)]
    pub fn walk_nearest<L: Lanes>(
        &self,
        probe: &impl Probe<L, D>,
        limit: f32,
        visit: impl FnMut(Reached, f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        self.walk_some_nearest(probe, limit, |_| true, visit)
    }

    /// The same, but enters only the nodes whose slots are `wanted`, and the root.
    #[inline(always)]
    pub fn walk_some_nearest<L: Lanes>(
        &self,
        probe: &impl Probe<L, D>,
        limit: f32,
        wanted: impl Fn(Slot) -> bool,
        mut visit: impl FnMut(Reached, f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let mut stack = ArrayVec::<RankedSlot, STACK_SIZE>::new();
        let (mut index, mut limit) = (0, f32::MAX.lesser(limit));
        loop {
            let node = &self.nodes()[index as usize];
            let (measures, found) = probe.measure(&node.planes, limit);
            let (bits, mut next) = (found.bits(), None);
            if bits != 0 {
                let (lane, others) = (bits.trailing_zeros() as usize, bits & (bits - 1));
                let mut nearest = RankedSlot::new(measures.lane(lane), Slot::new(index, lane));
                let mut link = node.links[lane % LANES];
                if others != 0 {
                    let base = stack.len();
                    for lane in set_bits(others) {
                        let other = RankedSlot::new(measures.lane(lane), Slot::new(index, lane));
                        push_in_order(&mut stack, base, nearest.max(other));
                        nearest = nearest.min(other);
                    }
                    link = node.links[nearest.slot().lane()];
                    // The second nearest is likely to be wanted too.
                    let second = node.links[stack[stack.len() - 1].slot().lane()];
                    if second.is_node() {
                        prefetch_item(self.nodes(), second.index() as usize);
                    } else {
                        probe.prefetch(second.index());
                    }
                }
                next = Some((nearest, link));
            }
            index = loop {
                match next.take() {
                    Some((ranked, link)) if !link.is_node() => {
                        let (number, slot, measure) =
                            (link.index(), ranked.slot(), ranked.measure());
                        limit = visit(Reached { number, slot, measure }, limit)?.lesser(limit);
                    }
                    Some((ranked, link)) if wanted(ranked.slot()) => break link.index(),
                    _ => {}
                }
                next = loop {
                    let Some(top) = stack.pop() else { return Continue(()) };
                    if top.measure() <= limit {
                        break Some((top, self.link(top.slot())));
                    }
                };
            };
        }
    }
}

/// Adds to the entries from `base` on, which have the nearest last. No branch depends on a measure.
#[inline(always)]
fn push_in_order(stack: &mut ArrayVec<RankedSlot, STACK_SIZE>, base: usize, mut new: RankedSlot) {
    for old in &mut stack[base..] {
        (*old, new) = (new.max(*old), new.min(*old));
    }
    stack.push(new);
}
