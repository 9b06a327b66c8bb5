//! The overlapping leaves of two trees, by simultaneous descent into the larger of each two boxes.

use core::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Aabb, Pair};

use super::node::Slot;
use super::probe::Region;
use super::tree::Tree;
use super::walk::STACK_SIZE;
use crate::lanes::{LANES, Lanes, Task, set_bits};

/// The search for a leaf of each tree whose boxes meet.
pub struct DualTraversal<'a, const D: usize> {
    pub trees: [&'a Tree<D>; 2],
    pub visit: &'a mut dyn FnMut(Pair) -> ControlFlow<()>,
}

impl<const D: usize> Task for DualTraversal<'_, D> {
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(self) -> ControlFlow<()> {
        L::enter(
            #[inline(always)]
            || self.descend::<L>(),
        )
    }
}

impl<const D: usize> DualTraversal<'_, D> {
    #[inline(always)]
    fn descend<L: Lanes>(self) -> ControlFlow<()> {
        let [a, b] = self.trees;
        // Pairs of slots that meet. Each step goes one level down one of the trees.
        let mut stack = ArrayVec::<[Slot; 2], { 2 * STACK_SIZE }>::new();
        for slot_b in (0..LANES).map(|lane| Slot::new(0, lane)) {
            if b.aabb(slot_b).is_valid() {
                stack.extend(
                    overlapping_slots::<L, D>(a, 0, &b.aabb(slot_b)).map(|slot| [slot, slot_b]),
                );
            }
            while let Some([slot_a, slot_b]) = stack.pop() {
                let (link_a, link_b) = (a.link(slot_a), b.link(slot_b));
                if link_a.is_leaf() && link_b.is_leaf() {
                    (self.visit)(Pair::new(link_a.index(), link_b.index()))?;
                    continue;
                }
                let (box_a, box_b) = (a.aabb(slot_a), b.aabb(slot_b));
                if link_b.is_leaf() || link_a.is_node() && size(&box_a) > size(&box_b) {
                    for slot in overlapping_slots::<L, D>(a, link_a.index(), &box_b) {
                        stack.push([slot, slot_b]);
                    }
                } else {
                    for slot in overlapping_slots::<L, D>(b, link_b.index(), &box_a) {
                        stack.push([slot_a, slot]);
                    }
                }
            }
        }
        Continue(())
    }
}

/// The slots of a node that meet a valid box.
#[inline(always)]
fn overlapping_slots<L: Lanes, const D: usize>(
    tree: &Tree<D>,
    node: u32,
    aabb: &Aabb<D>,
) -> impl Iterator<Item = Slot> + use<L, D> {
    let bits = Region::<L, D>::unscaled(aabb).meets(&tree.nodes()[node as usize].planes);
    set_bits(bits).map(move |lane| Slot::new(node, lane))
}

#[inline(always)]
fn size<const D: usize>(aabb: &Aabb<D>) -> f32 {
    Vector(aabb.half_extents()).dot(Vector([1.0; D]))
}
