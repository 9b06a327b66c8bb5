//! What a recorder keeps of a tagged query.

use alloc::vec::Vec;

use super::hit::{Visits, WorldHit};
use super::subject::Subject;
use crate::world::handle::Identity;

pub type Recorder<'a, const D: usize> = dyn Fn(QueryRecord<D>) + Sync + 'a;

/// A [tagged](crate::Query::recorded) query with its answer, to be kept and drawn.
#[derive(Clone, Debug)]
pub struct QueryRecord<const D: usize> {
    pub(super) name: &'static str,
    pub(super) id: u64,
    pub(in crate::world) subject: Subject<D>,
    pub(super) hits: Vec<WorldHit<D>>,
    pub(super) overlaps: Vec<Identity>,
    pub(super) visits: Visits,
}

impl<const D: usize> QueryRecord<D> {
    /// The name that it was tagged with.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The id that it was tagged with, plus its position if it was one of a batch.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// What a cast found.
    pub fn hits(&self) -> &[WorldHit<D>] {
        &self.hits
    }

    /// The colliders that any other query found.
    pub fn overlaps(&self) -> &[Identity] {
        &self.overlaps
    }

    /// How much of the trees it went through.
    pub fn visits(&self) -> Visits {
        self.visits
    }
}
