//! Looking up the colliders that a list of pairs refers to.

use collide8_geometry::{Pair, Pose};

use super::pairs::{Collider, JOB_SIZE, LoadedPairs, PairSource, Placed};
use super::shape::Shape;
use crate::error::{BatchError, check_pairs};

/// A job keeps a pose for each point on the stack. Its pairs are of few kinds, so fewer fill the lanes.
pub const POINTS_IN_A_JOB: usize = JOB_SIZE / 2;

/// Colliders by index.
#[derive(Debug)]
pub struct Table<'a, const D: usize, P> {
    pub shapes: &'a [Shape<D>],
    pub shape_indices: Option<&'a [u32]>,
    pub placements: &'a [P],
}

impl<const D: usize, P> Clone for Table<'_, D, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<const D: usize, P> Copy for Table<'_, D, P> {}

impl<'a, const D: usize, P> Table<'a, D, P> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<Collider<'a, D, P>> {
        let shape = match self.shape_indices {
            Some(indices) => *indices.get(index as usize)?,
            None => index,
        };
        Some((self.shapes.get(shape as usize)?, self.placements.get(index as usize)?))
    }

    #[inline(always)]
    pub fn both(&self, pair: Pair) -> Option<Placed<'a, D, P>> {
        Some([self.get(pair.a)?, self.get(pair.b)?])
    }

    /// How many pairs a thread takes at a time. Composite pairs are ten times the work, so a list
    /// in which a few samples find one is cut finer. No answer depends on it.
    pub fn job_size(&self, pairs: &[Pair], others: Others) -> usize {
        const SAMPLES: usize = 8;
        const SMALL_JOB: usize = JOB_SIZE / 4;
        let is_composite = |index| self.get(index).is_some_and(|it| it.0.prepared().is_some());
        let has_composite = |pair: &Pair| others.colliders(*pair).any(is_composite);
        let is_heavy = pairs.len() > SMALL_JOB
            && pairs.iter().step_by(pairs.len() / SAMPLES).any(has_composite);
        match others {
            _ if is_heavy => SMALL_JOB,
            Others::Colliders => JOB_SIZE,
            Others::Points { .. } => POINTS_IN_A_JOB,
        }
    }

    /// Checks that the pairs name colliders that exist and have shapes.
    pub fn check_pairs(&self, pairs: &[Pair], others: Others) -> Result<(), BatchError> {
        let len = self.placements.len();
        match others {
            Others::Colliders => check_pairs(pairs, len, len)?,
            Others::Points { count } => check_pairs(pairs, len, count)?,
        }
        self.check_shapes(pairs.iter().flat_map(|&pair| others.colliders(pair)))
    }

    /// Checks that these colliders, which exist, have shapes.
    pub fn check_shapes(&self, mut colliders: impl Iterator<Item = u32>) -> Result<(), BatchError> {
        let Some(indices) = self.shape_indices else { return Ok(()) };
        let Some(collider) = colliders.find(|&collider| self.get(collider).is_none()) else {
            return Ok(());
        };
        Err(BatchError::ShapeOutOfRange {
            collider,
            index: indices[collider as usize],
            len: self.shapes.len(),
        })
    }
}

/// What the `b` of each pair indexes.
#[derive(Clone, Copy)]
pub enum Others {
    Colliders,
    /// A list of points, or of rays that start at them.
    Points {
        count: usize,
    },
}

impl Others {
    /// The indices in a pair that name colliders.
    fn colliders(self, pair: Pair) -> impl Iterator<Item = u32> {
        [pair.a, pair.b].into_iter().take(if matches!(self, Self::Colliders) { 2 } else { 1 })
    }
}

/// Pairs of a table's colliders.
pub struct ColliderPairs<'a, const D: usize, P> {
    pub table: Table<'a, D, P>,
    pub pairs: &'a [Pair],
}

impl<const D: usize, P> PairSource<D, P> for ColliderPairs<'_, D, P> {
    fn count(&self) -> usize {
        self.pairs.len()
    }

    fn get(&self, position: usize) -> Option<Placed<'_, D, P>> {
        self.table.both(self.pairs[position])
    }

    fn shape_count(&self) -> usize {
        self.table.shapes.len()
    }

    fn load<'a>(&'a self, loaded: &mut LoadedPairs<'a, D, P>) -> Option<()> {
        let Self { table, pairs } = *self;
        // Each arm has a loop in which two lists are known to be equally long, so that one check of
        // an index serves both.
        match table.shape_indices {
            Some(indices) => {
                let table = Table { placements: table.placements.get(..indices.len())?, ..table };
                loaded.fill(
                    pairs.len(),
                    #[inline(always)]
                    move |position| table.both(pairs[position]),
                )
            }
            None => {
                let placements = table.placements.get(..table.shapes.len())?;
                let table = Table { placements, ..table };
                loaded.fill(
                    pairs.len(),
                    #[inline(always)]
                    move |position| table.both(pairs[position]),
                )
            }
        }
    }
}

/// Pairs of one of a table's colliders and a point.
pub struct PointPairs<'a, const D: usize> {
    pub table: Table<'a, D, Pose<D>>,
    pub pairs: &'a [Pair],
    /// A ball of no radius, and its pose in each pair.
    pub point: &'a Shape<D>,
    pub poses: &'a [Pose<D>],
}

impl<const D: usize> PairSource<D, Pose<D>> for PointPairs<'_, D> {
    fn count(&self) -> usize {
        self.pairs.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Pose<D>>> {
        Some([self.table.get(self.pairs[position].a)?, (self.point, &self.poses[position])])
    }
}
