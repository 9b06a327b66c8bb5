//! What the work on the pages reads.

use collide8_batch::InstructionSet;

use super::changed_welds::ChangedWelds;
use super::options::PairFilter;
use super::survey::Motions;
use crate::world::index::{Bounds, Trees};
use crate::world::state::{Entry, Slots, Stamp};

pub struct Setting<'a, const D: usize> {
    pub set: InstructionSet,
    pub slots: &'a Slots<D>,
    pub bounds: &'a Bounds<D>,
    pub motions: &'a Motions,
    pub margin: f32,
    pub reuse_distance: f32,
    /// Whether any collider is under way.
    pub has_sweeps: bool,
    /// Whether the pairs that the broad phase finds are all that can be due, and none of them can be spared.
    pub are_all_found_due: bool,
    pub pair_filter: Option<&'a PairFilter<'a>>,
    /// The trees, unless another thread is changing them, which it does only without welded colliders.
    pub trees: Option<&'a Trees<D>>,
    pub changed_welds: &'a ChangedWelds<D>,
    /// That of all that this update changes.
    pub stamp: Stamp,
}

impl<const D: usize> Setting<'_, D> {
    /// Whether either collider of a pair has changed since the last update.
    #[inline]
    pub fn has_changed(&self, entry: &Entry) -> bool {
        self.slots.changes.has(entry.a) | self.slots.changes.has(entry.b)
    }
}
