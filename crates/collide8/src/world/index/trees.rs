//! The trees of the colliders as they were at the last update: one of the fixed, and one of the others.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_batch::Executor;
use collide8_batch::InstructionSet;
use collide8_batch::internal::buffer::reserve_ahead;
use collide8_batch::internal::sort::Buckets;
use collide8_batch::internal::trees::{BuildScratch, DynamicTree};
use collide8_geometry::Aabb;

use crate::world::state::{Differences, SlotSet, Slots, Tag};

/// Refitting this many colliders of a tree costs about what moving one does.
const REFITTED_FOR_A_MOVE: usize = 8;
/// Building a tree over this many costs about what inserting one does.
const BUILT_FOR_AN_INSERTION: usize = 8;

/// The second has the fixed colliders, as in every pair of lists here.
#[derive(Clone, Default)]
pub struct Trees<const D: usize>(pub [DynamicTree<D>; 2]);

/// The slots that have left their fat AABBs, and how many of them each tree holds.
pub type Escapes<'a> = (&'a SlotSet, [usize; 2]);

/// The memory for changing the trees.
#[derive(Default)]
pub struct TreeScratch {
    /// The slots that wait to be inserted. Those with empty bounds are left out then.
    pub pending: [Vec<u32>; 2],
    build: BuildScratch,
}

impl<const D: usize> Trees<D> {
    pub fn movable(&self) -> &DynamicTree<D> {
        &self.0[0]
    }

    pub fn fixed(&self) -> &DynamicTree<D> {
        &self.0[1]
    }

    /// Whether a slot with this tag is in its tree.
    #[inline]
    pub fn contains(&self, slot: u32, tag: Tag) -> bool {
        self.0[usize::from(tag.has(Tag::FIXED))].contains(slot)
    }

    /// Takes the slots that have been fixed or freed out of their old trees.
    pub fn drop_misplaced(&mut self, slots: &Slots<D>) {
        for slot in slots.edits.iter() {
            self.0[usize::from(!slots.tags[slot as usize].has(Tag::FIXED))].remove(slot);
        }
    }

    /// Takes in the new `bounds` of the slots that have escaped, as far as that needs no build.
    /// [`insert_pending`](Self::insert_pending) must follow.
    pub fn follow(
        &mut self,
        (set, executor, slots): (InstructionSet, &dyn Executor, &Slots<D>),
        bounds: &[Aabb<D>],
        (escaped, changed): Escapes<'_>,
        TreeScratch { pending, build }: &mut TreeScratch,
    ) {
        for ((tree, pending), changed) in self.0.iter_mut().zip(pending).zip(changed) {
            reserve_ahead(pending, changed / 4);
            if changed > 0 {
                slots.edits.iter().for_each(|slot| tree.add_layers(slot, layer_of(slots, slot)));
                if tree.len() > escaped.count().max(REFITTED_FOR_A_MOVE * changed) {
                    move_escaped(tree, escaped, bounds, pending);
                } else {
                    tree.refit((set, executor), bounds, pending, build);
                }
            }
            if BUILT_FOR_AN_INSERTION * pending.len() < tree.len() {
                while !needs_build(tree)
                    && let Some(slot) = pending.pop()
                {
                    tree.insert(slot, &bounds[slot as usize], layer_of(slots, slot));
                }
            }
        }
    }

    /// Builds each tree again that has slots left to take in, or is worn or sparse.
    pub fn insert_pending(
        &mut self,
        (set, executor, slots): (InstructionSet, &dyn Executor, &Slots<D>),
        bounds: &[Aabb<D>],
        TreeScratch { pending, build }: &mut TreeScratch,
        buckets: &mut Buckets,
    ) {
        for (tree, pending) in self.0.iter_mut().zip(pending) {
            if !pending.is_empty() || needs_build(tree) {
                let layers_of = |slot| layer_of(slots, slot);
                tree.rebuild((set, executor), (bounds, &layers_of), pending, (build, buckets));
            }
        }
    }

    /// Comes to hold what `source` does, whose slots differ from its own in no others than these.
    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        for (own, theirs) in self.0.iter_mut().zip(&source.0) {
            own.roll_back(theirs, differences.count(), differences.slots().map(|it| it as u32));
        }
    }

    /// Panics unless each tree is sound, and together they hold just the enabled colliders.
    pub fn check(&self, slots: &Slots<D>, bounds: &[Aabb<D>]) {
        self.0.iter().for_each(|tree| tree.check(&|slot| layer_of(slots, slot)));
        let mut members = 0;
        for slot in slots.having(Tag::ENABLED).filter(|&slot| bounds[slot as usize].is_valid()) {
            let tree = &self.0[usize::from(slots.tags[slot as usize].has(Tag::FIXED))];
            assert_eq!(
                tree.get(slot),
                Some(bounds[slot as usize]),
                "collider {slot} has old bounds"
            );
            members += 1;
        }
        assert_eq!(members, self.0[0].len() + self.0[1].len(), "the trees hold other colliders");
    }
}

#[inline]
fn layer_of<const D: usize>(slots: &Slots<D>, slot: u32) -> u64 {
    1 << slots.tags[slot as usize].layer
}

fn needs_build<const D: usize>(tree: &DynamicTree<D>) -> bool {
    tree.is_worn() || tree.is_sparse()
}

/// Moves each escaped slot of a tree within its leaf, or else to `pending`.
fn move_escaped<const D: usize>(
    tree: &mut DynamicTree<D>,
    escaped: &SlotSet,
    bounds: &[Aabb<D>],
    pending: &mut Vec<u32>,
) {
    // Each is a few misses of the cache, which a group can wait for together.
    const GROUP: usize = 16;
    let mut escaped = escaped.iter();
    loop {
        let group: ArrayVec<u32, GROUP> =
            escaped.by_ref().filter(|&slot| tree.contains(slot)).take(GROUP).collect();
        if group.is_empty() {
            return;
        }
        group.iter().for_each(|&slot| tree.prefetch(slot));
        pending.extend(group.into_iter().filter(|&slot| {
            let aabb = &bounds[slot as usize];
            !tree.move_in_place(slot, aabb) && aabb.is_valid()
        }));
    }
}
