//! Cutting a list of pairs into jobs, and looking up what the pairs refer to.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

use arrayvec::ArrayVec;
use collide8_geometry::Pair;

use super::block::{Collider, JOB_SIZE, Placement};
use super::job::{Answer, Pairings, Query};
use super::pair_list::PairList;
use super::pieces::{LargePairs, OnPieces};
use super::shape::Shape;
use crate::bvh::CastGoal;
use crate::error::{BatchError, check_pairs};
use crate::jobs;
use crate::lanes::{Lanes, Task};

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
    fn both(&self, pair: Pair) -> Option<[Collider<'a, D, P>; 2]> {
        Some([self.get(pair.a)?, self.get(pair.b)?])
    }

    /// How many pairs a thread takes at a time. Those with a large shape are ten times the work, so
    /// a list in which a few samples find one is cut finer. No answer depends on it.
    pub fn job_size(&self, pairs: &[Pair], others: &Others<'_, D, P>) -> usize {
        const SAMPLES: usize = 8;
        const SMALL_JOB: usize = JOB_SIZE / 4;
        let is_large = |index| self.get(index).is_some_and(|(shape, _)| shape.prepared().is_some());
        let has_large = |pair: &Pair| {
            is_large(pair.a) || matches!(others, Others::Colliders) && is_large(pair.b)
        };
        let is_heavy =
            pairs.len() > SMALL_JOB && pairs.iter().step_by(pairs.len() / SAMPLES).any(has_large);
        if is_heavy { SMALL_JOB } else { JOB_SIZE }
    }

    /// Checks that these colliders, which exist, have shapes.
    pub fn check_shapes(&self, mut colliders: impl Iterator<Item = u32>) -> Result<(), BatchError> {
        let Some((indices, collider)) = self.shape_indices.and_then(|indices| {
            Some((indices, colliders.find(|&collider| self.get(collider).is_none())?))
        }) else {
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
pub enum Others<'a, const D: usize, P> {
    Colliders,
    /// So many copies of a `point`, each where `place` says.
    Points {
        point: &'a Shape<D>,
        count: usize,
        place: &'a (dyn Fn(usize) -> P + Sync),
    },
}

/// One query on a whole list.
pub struct Ask<'a, 'p, const D: usize, Q: Query<D>> {
    pub table: Table<'a, D, Q::Placement>,
    pub others: Others<'a, D, Q::Placement>,
    pub query: &'a Q,
    pub goal: CastGoal,
    pub list: PairList<'p, D>,
    pub answers: &'a mut Vec<Answer<Q::Output>>,
}

impl<const D: usize, Q: OnPieces<D>> Task for Ask<'_, '_, D, Q> {
    type Output = Result<(), BatchError>;

    fn run<L: Lanes>(self) -> Self::Output {
        let Self { table, others, query, goal, list, answers } = self;
        list.check_caches()?;
        let PairList { pairs, caches } = list;
        if answers.capacity() < pairs.len() {
            // Some to spare, so that a list that grows a little does not allocate again.
            answers.reserve_exact(pairs.len() + pairs.len() / 4 - answers.len());
        }
        answers.resize(pairs.len(), Q::BLANK);

        // Indices are checked as they are used, so that no pass over them all runs on one thread.
        let is_out_of_range = AtomicBool::new(false);
        let size = table.job_size(pairs, &others);
        let mut caches = caches.map(|caches| caches.chunks_mut(size));
        let parts = pairs.chunks(size).zip(answers.chunks_mut(size)).enumerate();
        let parts = parts.map(move |part| (part, caches.as_mut().and_then(Iterator::next)));
        jobs::share(
            &mut jobs::plain_workers(pairs.len(), size),
            parts,
            |(), ((job, (pairs, answers)), caches)| {
                let mut places = ArrayVec::new();
                let mut pairings = Pairings::new();
                let first = job * size;
                if look_up(table, &others, pairs, &mut places, &mut pairings).is_none() {
                    is_out_of_range.store(true, Ordering::Relaxed);
                } else if pairings.answer::<L, Q>(query, first, caches, answers) {
                    let large = LargePairs { pairs: &mut pairings.large(), first, goal };
                    query.on_pieces::<L>(large, answers);
                }
            },
        );
        if !is_out_of_range.into_inner() {
            return Ok(());
        }
        let (len, sides) =
            (table.placements.len(), if matches!(others, Others::Colliders) { 2 } else { 1 });
        check_pairs(
            pairs,
            len,
            if let Others::Points { count, .. } = others { count } else { len },
        )?;
        table.check_shapes(pairs.iter().flat_map(|pair| [pair.a, pair.b].into_iter().take(sides)))
    }
}

/// Fills `pairings`, unless an index is out of range. `places` holds the poses of points.
#[inline(never)]
pub fn look_up<'a, const D: usize, P: Placement<D>>(
    table: Table<'a, D, P>,
    others: &Others<'a, D, P>,
    pairs: &[Pair],
    places: &'a mut ArrayVec<P, JOB_SIZE>,
    pairings: &mut Pairings<'a, D, P>,
) -> Option<()> {
    match *others {
        // With equal lengths in plain sight, one check of an index serves two lists.
        Others::Colliders if table.shape_indices.is_some() => {
            let table =
                Table { placements: table.placements.get(..table.shape_indices?.len())?, ..table };
            pairings.fill(
                pairs.len(),
                #[inline(always)]
                move |i| table.both(pairs[i]),
            )
        }
        Others::Colliders => {
            let table = Table { placements: table.placements.get(..table.shapes.len())?, ..table };
            pairings.fill(
                pairs.len(),
                #[inline(always)]
                move |i| table.both(pairs[i]),
            )
        }
        Others::Points { point, count, place } => {
            for pair in pairs {
                places.push(((pair.b as usize) < count).then(|| place(pair.b as usize))?);
            }
            let places = &*places;
            pairings.fill(
                pairs.len(),
                #[inline(always)]
                |i| Some([table.get(pairs[i].a)?, (point, &places[i])]),
            )
        }
    }
}
