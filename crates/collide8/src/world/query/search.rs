//! Finding the colliders that a query sees and may meet, in the trees of the last update and in that of
//! the changes since.
//!
//! A candidate's measure is that of its exact bounds, whichever tree it comes from.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;
use collide8_batch::internal::buffer::with_scratch;
use collide8_batch::internal::trees::{Candidate, DynamicTree, Seeker, Target};
use collide8_geometry::Aabb;

use super::scope::Query;
use crate::world::api::World;
use crate::world::error::WorldError;
use crate::world::state::{MovedTree, Source, Tag};

/// Fewer queries than this gain nothing from searching together.
pub const FEWEST_TOGETHER: usize = 8;

impl<const D: usize> World<D> {
    /// The bounds of a collider as an update would find them; empty unless it is enabled.
    fn current_bounds(&self, slot: u32) -> Aabb<D> {
        let (slots, slot) = (&self.state.slots, slot as usize);
        let is_enabled = slots.tags[slot].has(Tag::ENABLED);
        if is_enabled { slots.bounds(slot, self.state.margin) } else { Aabb::EMPTY }
    }

    /// The tree of the changed colliders, if there are any and it can be had.
    #[inline]
    fn moved(&self) -> Option<&MovedTree<D>> {
        let (changes, trees) = (&self.state.slots.changes, &self.index.trees.0);
        (changes.count() > 0).then_some(())?;
        self.state.slots.moved.get(&Source {
            set: self.instruction_set,
            changes,
            bounds: &|slot| self.current_bounds(slot),
            old_tree: &|slot| trees.iter().position(|tree| tree.contains(slot)),
        })
    }

    /// Visits the enabled colliders whose bounds meet a region.
    pub(in crate::world) fn for_each_near(&self, region: &Aabb<D>, visit: &mut dyn FnMut(u32)) {
        let (query, seeker) = (self.query(), &mut Seeker::new(Target::In(*region)));
        let search = Search::of(&query).expect("the query names no collider");
        search.alone(seeker, &mut |candidate, _| visit(candidate.number));
    }

    /// Visits at least the changed colliders whose bounds meet a region.
    pub(super) fn for_each_changed_in(&self, region: &Aabb<D>, visit: &mut dyn FnMut(u32)) {
        let Some(moved) = self.moved() else {
            return self.state.slots.changes.iter().for_each(visit);
        };
        let _ = moved.tree.meet(
            self.instruction_set,
            [(0, *region, u64::MAX)].into_iter(),
            |_, slot| {
                visit(slot);
                Continue(())
            },
        );
    }
}

/// Where a query's colliders are found.
pub struct Search<'q, const D: usize> {
    query: &'q Query<'q, D>,
    /// Each with whether it is of the last update.
    trees: ArrayVec<(&'q DynamicTree<D>, bool), 3>,
    only: Option<u32>,
    /// Whether the changed colliders are in no tree.
    scans_changes: bool,
}

impl<'q, const D: usize> Search<'q, D> {
    /// It fails if the query's only collider or its excluded body has been removed.
    #[inline]
    pub fn of(query: &'q Query<'q, D>) -> Result<Self, WorldError> {
        let (world, mut trees) = (query.world, ArrayVec::new());
        query.excluded_body.map(|body| world.state.slots.rules.bodies.find(body)).transpose()?;
        if let Some(handle) = query.only {
            let only = Some(world.state.slots.find(handle)? as u32);
            return Ok(Self { query, trees, only, scans_changes: false });
        }
        let moved = world.moved();
        // The fixed colliders come first, as walls end the most casts.
        for kind in [1, 0] {
            let tree = &world.index.trees.0[kind];
            if tree.len() > moved.map_or(0, |moved| moved.outdated[kind]) {
                trees.push((tree, true));
            }
        }
        trees.extend(moved.map(|moved| (&moved.tree, false)));
        Ok(Self { query, trees, only: None, scans_changes: moved.is_none() })
    }

    /// Has `test` take each candidate of one seeker, the nearer ones first as a rule.
    pub fn alone(&self, seeker: &mut Seeker<D>, test: &mut dyn FnMut(Candidate, &mut Seeker<D>)) {
        let world = self.query.world;
        for &(tree, is_old) in &self.trees {
            tree.search_alone(world.instruction_set, seeker, &mut |mut candidate, seeker| {
                if self.admits(&mut candidate, seeker, is_old) {
                    test(candidate, seeker);
                }
            });
        }
        for slot in self.in_no_tree() {
            if let Some(candidate) = self.measure(slot, &world.current_bounds(slot), (0, seeker)) {
                test(candidate, seeker);
            }
        }
    }

    /// The same for many, whose candidates come in lists.
    pub fn together(
        &self,
        seekers: &mut [Seeker<D>],
        test: &mut dyn FnMut(&mut Vec<Candidate>, &mut [Seeker<D>]),
    ) {
        let world = self.query.world;
        for &(tree, is_old) in &self.trees {
            tree.search_together(world.instruction_set, seekers, &mut |candidates, seekers| {
                candidates
                    .retain_mut(|it| self.admits(it, &mut seekers[it.seeker as usize], is_old));
                test(candidates, seekers);
            });
        }
        for slot in self.in_no_tree() {
            let bounds = world.current_bounds(slot);
            with_scratch(|candidates: &mut Vec<Candidate>| {
                candidates.clear();
                let numbered = (0..).zip(&mut *seekers);
                candidates.extend(numbered.filter_map(|it| self.measure(slot, &bounds, it)));
                test(candidates, seekers);
            });
        }
    }

    #[inline]
    fn in_no_tree(&self) -> impl Iterator<Item = u32> {
        let changes = self.query.world.state.slots.changes.iter();
        self.only.into_iter().chain(changes.take_while(|_| self.scans_changes))
    }

    fn measure(
        &self,
        number: u32,
        bounds: &Aabb<D>,
        (seeker, own): (u32, &mut Seeker<D>),
    ) -> Option<Candidate> {
        let mut candidate = Candidate::new(seeker, number, own.measure(bounds)?);
        self.admits(&mut candidate, own, false).then_some(candidate)
    }

    #[inline(always)]
    fn admits(&self, candidate: &mut Candidate, seeker: &mut Seeker<D>, is_old: bool) -> bool {
        let (World { state, index, .. }, slot) = (self.query.world, candidate.number);
        if is_old && state.slots.changes.has(slot) {
            return false;
        } else if is_old && index.bounds.is_enlarged(slot) {
            let Some(exact) = seeker.measure(&index.bounds.tight[slot as usize]) else {
                return false;
            };
            candidate.measure = exact;
        }
        seeker.leaves = seeker.leaves.wrapping_add(1);
        self.query.sees(slot)
    }
}
