//! The tree of the colliders that have changed since the last update, where they are now.
//!
//! A change only notes its slot, so a program that asks nothing between its moves and its update never
//! pays for the tree. The first query after a change brings it up to date. That takes a lock, and without
//! `std` there is none: queries then test the changed colliders one by one.

use collide8_batch::InstructionSet;
use collide8_batch::internal::trees::DynamicTree;
use collide8_geometry::Aabb;

#[cfg(feature = "std")]
pub use self::lazy::Moved;
#[cfg(not(feature = "std"))]
pub use self::none::Moved;
use super::slot_set::SlotSet;

/// The changed colliders that are enabled.
#[derive(Default)]
#[cfg_attr(not(feature = "std"), allow(dead_code))]
pub struct MovedTree<const D: usize> {
    pub tree: DynamicTree<D>,
    /// At least so many members of each of the last update's trees have changed.
    pub outdated: [usize; 2],
}

/// What the tree is made from.
#[cfg_attr(not(feature = "std"), allow(dead_code))]
pub struct Source<'a, const D: usize> {
    pub set: InstructionSet,
    pub changes: &'a SlotSet,
    /// The bounds of a slot, which are empty unless it is enabled.
    pub bounds: &'a dyn Fn(u32) -> Aabb<D>,
    /// Which tree of the last update holds a slot.
    pub old_tree: &'a dyn Fn(u32) -> Option<usize>,
}

/// A clone starts without the tree.
impl<const D: usize> Clone for Moved<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[cfg(feature = "std")]
mod lazy {
    use alloc::boxed::Box;
    use alloc::vec::Vec;
    use std::sync::{Mutex, OnceLock, PoisonError};

    use collide8_batch::internal::jobs::OneThread;
    use collide8_batch::internal::sort::Buckets;
    use collide8_batch::internal::trees::BuildScratch;
    use collide8_geometry::Aabb;

    use super::{MovedTree, Source};

    /// Up to this many changes are always taken in one by one.
    const FEW: usize = 64;

    #[derive(Default)]
    pub struct Moved<const D: usize> {
        current: OnceLock<Box<Builder<D>>>,
        /// Where the tree is while it lags.
        lagging: Mutex<Option<Box<Builder<D>>>>,
        /// The slots that it lags by, if it is known by which.
        notes: Vec<u32>,
        /// How many more may be noted before a build is quicker. At zero the notes are not whole.
        room: usize,
    }

    #[derive(Default)]
    struct Builder<const D: usize> {
        moved: MovedTree<D>,
        bounds: Vec<Aabb<D>>,
        pending: Vec<u32>,
        scratch: BuildScratch,
        buckets: Buckets,
    }

    impl<const D: usize> Moved<D> {
        /// Notes slots whose bounds may have changed.
        #[inline]
        pub fn note(&mut self, slots: impl ExactSizeIterator<Item = u32>) {
            if self.current.get_mut().is_some() {
                self.start_lagging();
            }
            self.room = self.room.saturating_sub(slots.len());
            if self.room > 0 {
                self.notes.extend(slots);
            }
        }

        /// Has the next query start from nothing.
        pub fn forget(&mut self) {
            self.start_lagging();
            self.room = 0;
        }

        /// The tree, brought up to date.
        #[inline]
        pub fn get(&self, source: &Source<'_, D>) -> Option<&MovedTree<D>> {
            Some(&self.current.get_or_init(|| self.catch_up(source)).moved)
        }

        fn start_lagging(&mut self) {
            if let Some(builder) = self.current.take() {
                self.notes.clear();
                self.room = FEW + builder.moved.tree.len() / 4;
                *self.lagging.get_mut().unwrap_or_else(PoisonError::into_inner) = Some(builder);
            }
        }

        /// If a user's shape panics here, the tree is dropped, and the next query starts from nothing.
        fn catch_up(&self, source: &Source<'_, D>) -> Box<Builder<D>> {
            let lagging = self.lagging.lock().unwrap_or_else(PoisonError::into_inner).take();
            let are_notes_whole = self.room > 0 && lagging.is_some();
            let mut builder = lagging.unwrap_or_default();
            builder.bounds.resize(64 * source.changes.words().len(), Aabb::EMPTY);
            match are_notes_whole {
                true => builder.follow(source, &self.notes),
                false => builder.start_afresh(source),
            }
            builder
        }
    }

    impl<const D: usize> Builder<D> {
        fn follow(&mut self, source: &Source<'_, D>, slots: &[u32]) {
            // Setting the pose that a collider has is noted, but is no change.
            for &slot in slots.iter().filter(|&&slot| source.changes.has(slot)) {
                self.bounds[slot as usize] = (source.bounds)(slot);
                self.moved.tree.set(slot, &self.bounds[slot as usize], 1);
            }
            if self.moved.tree.is_worn() {
                self.rebuild(source);
            }
        }

        fn start_afresh(&mut self, source: &Source<'_, D>) {
            self.moved.tree.clear();
            self.moved.outdated = [0; 2];
            for slot in source.changes.iter() {
                self.bounds[slot as usize] = (source.bounds)(slot);
                self.pending.push(slot);
                if let Some(tree) = (source.old_tree)(slot) {
                    self.moved.outdated[tree] += 1;
                }
            }
            self.rebuild(source);
        }

        fn rebuild(&mut self, source: &Source<'_, D>) {
            let Self { moved, bounds, pending, scratch, buckets } = self;
            // It is under a lock, and a thread that waits for a pool may take on a job that wants that too.
            moved.tree.rebuild(
                (source.set, &OneThread),
                (bounds, &|_| 1),
                pending,
                (scratch, buckets),
            );
        }
    }
}

#[cfg(not(feature = "std"))]
mod none {
    use super::{MovedTree, Source};

    #[derive(Default)]
    pub struct Moved<const D: usize>;

    impl<const D: usize> Moved<D> {
        pub fn note(&mut self, _: impl Iterator<Item = u32>) {}

        pub fn forget(&mut self) {}

        pub fn get(&self, _: &Source<'_, D>) -> Option<&MovedTree<D>> {
            None
        }
    }
}
