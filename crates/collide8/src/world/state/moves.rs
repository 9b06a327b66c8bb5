//! Moving colliders, one at a time or many at once.

use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use collide8_batch::Executor;
use collide8_batch::internal::jobs::{plain_workers, share};
use collide8_geometry::internal::math::{Vector, pose, rotation_of};
use collide8_geometry::{MAX_LENGTH, Pose};

use super::slots::{Body, Slots, Tag};
use crate::world::error::WorldError;
use crate::world::far_pose::{FarPose, narrowed};
use crate::world::handle::Handle;

const MOVES_IN_A_JOB: usize = 4096;
const MOVES_WORTH_A_THREAD: usize = 16_384;

/// The columns that a move writes, for the slots from `first` on.
struct Columns<'a, const D: usize> {
    first: u32,
    bodies: &'a mut [Body<D>],
    tags: &'a mut [Tag],
    starts: &'a mut [Pose<D>],
    changes: &'a mut [u64],
}

impl<const D: usize> Slots<D> {
    /// Moves each collider to the pose beside it, unless any handle or pose is bad.
    pub fn move_all(
        &mut self,
        executor: &dyn Executor,
        handles: &[Handle],
        poses: &[Pose<D>],
    ) -> Result<(), WorldError> {
        let (workers, has_fault) = (
            &mut plain_workers(executor, handles.len(), MOVES_WORTH_A_THREAD),
            AtomicBool::new(false),
        );
        share(
            executor,
            workers,
            handles.chunks(MOVES_IN_A_JOB).zip(poses.chunks(MOVES_IN_A_JOB)),
            |(), (handles, poses)| {
                if !(handles.iter().all(|&handle| self.find(handle).is_ok()) && are_valid(poses)) {
                    has_fault.store(true, Ordering::Relaxed);
                }
            },
        );
        if has_fault.into_inner() {
            handles
                .iter()
                .zip(poses)
                .try_for_each(|(&handle, pose)| self.check_move(handle, pose))?;
        }

        if let Some(origin) = self.far.as_ref().map(|far| far.origin.0) {
            let slots = handles.iter().map(|handle| handle.index);
            self.place_all(
                slots.zip(poses).map(|(slot, pose)| (slot, FarPose::new(origin, *pose))),
            );
            return Ok(());
        }

        // Each thread reads all the handles, and moves those in its own range of the slots.
        let (size, added) =
            (self.len().div_ceil(workers.len()).max(1).next_multiple_of(64), AtomicUsize::new(0));
        let mut rest = self.all();
        let parts =
            core::iter::from_fn(move || (!rest.tags.is_empty()).then(|| rest.split_off(size)));
        share(executor, workers, parts, |(), mut columns| {
            added.fetch_add(columns.move_own(handles, poses), Ordering::Relaxed);
        });
        self.changes.count_in(added.into_inner());
        self.moved.note(handles.iter().map(|handle| handle.index));
        Ok(())
    }

    #[inline]
    pub fn move_one(&mut self, handle: Handle, pose: Pose<D>) -> Result<(), WorldError> {
        self.check_move(handle, &pose)?;
        match &self.far {
            None => self.move_plainly(handle, pose),
            Some(far) => self.place(handle.index, FarPose::new(far.origin.0, pose)),
        }
        Ok(())
    }

    /// Moves a live collider to a valid pose, which is rounded unless the world keeps positions.
    #[inline(never)]
    pub fn place(&mut self, slot: u32, pose: FarPose<D>) {
        self.place_all([(slot, pose)].into_iter());
    }

    /// The same for many.
    #[inline]
    pub fn place_all(&mut self, moves: impl ExactSizeIterator<Item = (u32, FarPose<D>)> + Clone) {
        let Self { bodies, tags, starts, changes, moved, far: Some(far), .. } = self else {
            return moves.for_each(|(slot, to)| {
                self.move_plainly(self.handle(slot), to.relative_to([0.0; D]))
            });
        };
        far.starts.resize(starts.len(), Vector::ZERO);
        moved.note(moves.clone().map(|(slot, _)| slot));
        let (origin, positions, words) =
            (far.origin, &mut far.positions[..bodies.len()], changes.words_mut());
        let mut added = 0;
        for (slot, to) in moves.map(|(slot, to)| (slot as usize, to)) {
            let (own, position) = (&mut bodies[slot].pose, &mut positions[slot]);
            if *position == to.position && rotation_of(own) == to.rotation {
                continue;
            } else if !starts.is_empty() && can_start_sweep(tags[slot]) {
                (starts[slot], far.starts[slot]) = (*own, *position);
                tags[slot].set(Tag::UNDER_WAY, true);
            }
            (*own, *position) = (pose(narrowed(to.position - origin), to.rotation), to.position);
            added += add_bit(words, slot);
        }
        changes.count_in(added);
    }

    #[inline(always)]
    fn move_plainly(&mut self, handle: Handle, pose: Pose<D>) {
        let added = self.all().move_own(&[handle], &[pose]);
        self.changes.count_in(added);
        self.moved.note([handle.index].into_iter());
    }

    #[inline]
    fn check_move(&self, handle: Handle, pose: &Pose<D>) -> Result<(), WorldError> {
        self.find(handle)?;
        if pose.is_valid() { Ok(()) } else { Err(WorldError::InvalidPose(handle)) }
    }

    #[inline]
    fn all(&mut self) -> Columns<'_, D> {
        let Self { bodies, tags, starts, changes, .. } = self;
        Columns { first: 0, bodies, tags, starts, changes: changes.words_mut() }
    }
}

impl<const D: usize> Columns<'_, D> {
    /// Takes up to `len` slots, a multiple of 64, from the front.
    fn split_off(&mut self, len: usize) -> Self {
        fn front<'a, T>(column: &mut &'a mut [T], len: usize) -> &'a mut [T] {
            column.split_off_mut(..len.min(column.len())).unwrap_or_default()
        }
        self.first += len as u32;
        Self {
            first: self.first - len as u32,
            bodies: front(&mut self.bodies, len),
            tags: front(&mut self.tags, len),
            starts: front(&mut self.starts, len),
            changes: front(&mut self.changes, len / 64),
        }
    }

    /// Moves the colliders that are in this range, and counts those that had not yet changed. A pose
    /// that one already has is no change.
    #[inline(always)]
    fn move_own(&mut self, handles: &[Handle], poses: &[Pose<D>]) -> usize {
        let mut added = 0;
        for (handle, pose) in handles.iter().zip(poses) {
            let slot = handle.index.wrapping_sub(self.first) as usize;
            let Some(body) = self.bodies.get_mut(slot).filter(|body| body.pose != *pose) else {
                continue;
            };
            if !self.starts.is_empty() && can_start_sweep(self.tags[slot]) {
                self.starts[slot] = body.pose;
                self.tags[slot].set(Tag::UNDER_WAY, true);
            }
            body.pose = *pose;
            added += add_bit(self.changes, slot);
        }
        added
    }
}

/// Sets a bit, and counts it if it is new.
#[inline(always)]
fn add_bit(words: &mut [u64], slot: usize) -> usize {
    let word = &mut words[slot / 64];
    let is_new = !*word >> (slot % 64) & 1;
    *word |= 1 << (slot % 64);
    is_new as usize
}

#[inline(always)]
fn can_start_sweep(tag: Tag) -> bool {
    tag.flags & (Tag::SWEPT | Tag::ENABLED | Tag::UNDER_WAY) == Tag::SWEPT | Tag::ENABLED
}

/// As [`Pose::is_valid`] for all. Without an early exit it takes no branches.
#[inline]
fn are_valid<const D: usize>(poses: &[Pose<D>]) -> bool {
    poses.iter().fold(true, |all, pose| {
        let in_range = pose.position().iter().fold(true, |all, x| all & (x.abs() <= MAX_LENGTH));
        all & in_range & rotation_of(pose).is_valid()
    })
}
