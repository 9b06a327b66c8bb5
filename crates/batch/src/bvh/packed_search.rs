//! Searching a packed tree, which must have been built.

use core::cell::Cell;
use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::Aabb;

use super::node::Planes;
use super::packed::PackedTree;
use super::probe::{Path, Probe, Region};
use super::search::{Target, Visit};
use super::tree::Tree;
use crate::lanes::{Floats, InstructionSet, Lanes, Mask, Task};

impl<const D: usize> PackedTree<D> {
    /// For each of `seekers`, which are boxes with numbers, visits its number with that of each box
    /// that it meets.
    pub fn meet(
        &self,
        set: InstructionSet,
        seekers: impl Iterator<Item = (u32, Aabb<D>)>,
        visit: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        set.run(Meet { tree: &self.tree, seekers, visit })
    }

    /// Visits what `target` may find, nearer branches first, and adds the nodes that it tests to
    /// `nodes`.
    pub fn search(
        &self,
        set: InstructionSet,
        target: Target<D>,
        nodes: &Cell<u32>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        set.run(CountedSearch { tree: &self.tree, target, nodes, visit })
    }
}

struct Meet<'a, const D: usize, S, V> {
    tree: &'a Tree<D>,
    seekers: S,
    visit: V,
}

impl<const D: usize, S, V> Task for Meet<'_, D, S, V>
where
    S: Iterator<Item = (u32, Aabb<D>)>,
    V: FnMut(u32, u32) -> ControlFlow<()>,
{
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(self) -> ControlFlow<()> {
        let Self { tree, seekers, mut visit } = self;
        L::enter(
            #[inline(always)]
            || {
                for (seeker, aabb) in seekers {
                    if aabb.is_valid() {
                        tree.walk_in(
                            &Region::<L, D>::unscaled(&aabb),
                            #[inline(always)]
                            |found| visit(seeker, found),
                        )?;
                    }
                }
                Continue(())
            },
        )
    }
}

struct CountedSearch<'a, 'v, const D: usize> {
    tree: &'a Tree<D>,
    target: Target<D>,
    nodes: &'a Cell<u32>,
    visit: &'a mut Visit<'v>,
}

impl<const D: usize> Task for CountedSearch<'_, '_, D> {
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(self) -> ControlFlow<()> {
        match self.target {
            Target::In(aabb) => Self { target: Target::Near(aabb, 0.0), ..self }.run::<L>(),
            Target::Near(aabb, limit) if aabb.is_valid() => L::enter(
                #[inline(always)]
                || self.walk(Region::<L, D>::unscaled(&aabb), limit),
            ),
            Target::Along(moving, limit) => L::enter(
                #[inline(always)]
                || match Path::of_box(&moving, None) {
                    Some(path) => self.walk::<L>(path, limit),
                    None => Continue(()),
                },
            ),
            Target::Near(..) => Continue(()),
        }
    }
}

impl<const D: usize> CountedSearch<'_, '_, D> {
    #[inline(always)]
    fn walk<L: Lanes>(self, probe: impl Probe<L, D>, limit: f32) -> ControlFlow<()> {
        self.tree.walk_nearest(
            &Counting(probe, self.nodes),
            limit,
            #[inline(always)]
            |leaf, _, limit| (self.visit)(leaf, limit),
        )
    }
}

/// A probe that counts the nodes that it measures.
struct Counting<'a, P>(P, &'a Cell<u32>);

impl<L: Lanes, const D: usize, P: Probe<L, D>> Probe<L, D> for Counting<'_, P> {
    #[inline(always)]
    fn measure(&self, planes: &Planes<D>, limit: f32) -> (Floats<L>, Mask<L>) {
        self.1.set(self.1.get() + 1);
        self.0.measure(planes, limit)
    }
}
