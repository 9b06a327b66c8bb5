//! The public API of the sweep.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::AtomicUsize;

use collide8_geometry::internal::math::Real;
use collide8_geometry::{Aabb, Ball, Filter, Pair};
use collide8_scalar::{Dim, Dimension};

use super::bounds::fill_bounds;
use super::contacts::{FindContacts, Primitive};
use super::entry::KEYS_IN_A_SET;
use super::frame::{Frame, Memory};
use super::manifolds::ManifoldFinder;
use super::particles::{self, Particles};
use super::report::Rules;
use crate::columns::Contacts;
use crate::error::{BatchError, check_count, check_length};
use crate::executor::{Executor, SharedExecutor};
use crate::jobs::Joiner;
use crate::lanes::InstructionSet;
use crate::narrow::{Colliders, PairManifold};
use crate::precompiled;

/// The broad phase: finds every pair of boxes that overlap.
///
/// Keep it between frames, so that it reuses its memory. It remembers nothing else: boxes may come,
/// go and jump freely, and the same boxes give the same pairs in the same order on every machine and
/// thread count. Large inputs run in the caller's current rayon pool.
///
/// Touching counts, and boxes may be flat or infinite. A NaN or inverted box pairs with nothing, and
/// is listed by [`skipped`](Self::skipped).
///
/// ```
/// # use {collide8_batch::SweepAndPrune, collide8_geometry::{Aabb, Pair}};
/// let boxes = [Aabb::new([0.0, 0.0], [1.0, 1.0]), Aabb::new([1.0, 0.0], [2.0, 1.0])];
/// let mut sweep = SweepAndPrune::<2>::new();
/// assert_eq!(sweep.pairs(&boxes)?, [Pair { a: 0, b: 1 }]);
/// # Ok::<(), collide8_batch::BatchError>(())
/// ```
///
/// # Errors
///
/// Every call fails if it is given more than [`MAX_BOXES`](Self::MAX_BOXES) in a set, finds more
/// pairs than the [limit](Self::set_pair_limit), or has not exactly one filter for each box. The
/// sweep can be used again afterwards.
pub struct SweepAndPrune<const D: usize> {
    pair_limit: usize,
    instruction_set: InstructionSet,
    executor: SharedExecutor,
    memory: Memory<D>,
    bounds: Vec<Aabb<D>>,
    particles: particles::Memory<D>,
    contacts: Contacts<D>,
    contact_joiner: Joiner<Contacts<D>>,
    manifolds: ManifoldFinder<D>,
}

impl<const D: usize> SweepAndPrune<D> {
    /// The most boxes in one set: 2^29.
    pub const MAX_BOXES: usize = KEYS_IN_A_SET as usize;

    /// The pair limit of a new sweep: 2^27, which is 1 GiB of pairs.
    pub const DEFAULT_PAIR_LIMIT: usize = 1 << 27;

    /// A sweep that has not yet allocated.
    pub fn new() -> Self {
        precompiled!(|pair_limit: usize| -> SweepAndPrune<D> {
            SweepAndPrune {
                pair_limit,
                instruction_set: InstructionSet::best(),
                executor: SharedExecutor::default(),
                memory: Memory::default(),
                bounds: Vec::new(),
                particles: particles::Memory::default(),
                contacts: Contacts::new(),
                contact_joiner: Joiner::default(),
                manifolds: ManifoldFinder::default(),
            }
        })(Self::DEFAULT_PAIR_LIMIT)
    }

    /// The most pairs of boxes that a call may find.
    pub fn pair_limit(&self) -> usize {
        self.pair_limit
    }

    /// Sets the [`pair_limit`](Self::pair_limit), which guards memory against a scene that has
    /// collapsed into one place. Pairs that a filter rejects do not count.
    pub fn set_pair_limit(&mut self, limit: usize) {
        self.pair_limit = limit;
    }

    /// Runs in other instructions than the best, with the same results.
    pub fn set_instruction_set(&mut self, instruction_set: InstructionSet) {
        self.instruction_set = instruction_set;
    }

    /// Shares out its work on an executor, or with `None` in rayon's pool again. Clones keep it. In
    /// [`manifolds`](Self::manifolds) it goes before one that the colliders have.
    pub fn set_executor(&mut self, executor: Option<Arc<dyn Executor>>) {
        self.executor = SharedExecutor::new(executor);
    }

    /// Each pair of overlapping boxes once, with `a < b`. The list is not sorted.
    pub fn pairs(&mut self, boxes: &[Aabb<D>]) -> Result<&[Pair], BatchError> {
        self.sweep_one(boxes, None)
    }

    /// As [`pairs`](Self::pairs), but only those whose filters [match](Filter::matches).
    ///
    /// Filters are applied to the pairs that overlap, so they save no sweeping. To keep a crowd from
    /// being tested against itself, use [`pairs_between`](Self::pairs_between).
    pub fn pairs_filtered(
        &mut self,
        boxes: &[Aabb<D>],
        filters: &[Filter],
    ) -> Result<&[Pair], BatchError> {
        self.sweep_one(boxes, Some(filters))
    }

    /// Each overlap of a box `a` of `first` with a box `b` of `second`, once. Overlaps within a set
    /// cost nothing.
    pub fn pairs_between(
        &mut self,
        first: &[Aabb<D>],
        second: &[Aabb<D>],
    ) -> Result<&[Pair], BatchError> {
        self.sweep_two([first, second], None)
    }

    /// As [`pairs_between`](Self::pairs_between), but only those whose filters match.
    pub fn pairs_between_filtered(
        &mut self,
        first: &[Aabb<D>],
        first_filters: &[Filter],
        second: &[Aabb<D>],
        second_filters: &[Filter],
    ) -> Result<&[Pair], BatchError> {
        self.sweep_two([first, second], Some([first_filters, second_filters]))
    }

    /// The contact of each pair of boxes, or of balls, that overlap, with `a < b`.
    ///
    /// ```
    /// # use {collide8_batch::SweepAndPrune, collide8_geometry::Ball};
    /// let balls = [Ball::new([0.0, 0.0], 1.0), Ball::new([1.5, 0.0], 1.0)];
    /// for (pair, contact) in SweepAndPrune::new().contacts(&balls)?.iter() {
    ///     assert_eq!((pair.b, contact.normal(), contact.separation()), (1, [1.0, 0.0], -0.5));
    /// }
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn contacts<T: Primitive<D>>(&mut self, shapes: &[T]) -> Result<&Contacts<D>, BatchError> {
        self.find_contacts(shapes, None)
    }

    /// As [`contacts`](Self::contacts), but only for pairs whose filters match.
    pub fn contacts_filtered<T: Primitive<D>>(
        &mut self,
        shapes: &[T],
        filters: &[Filter],
    ) -> Result<&Contacts<D>, BatchError> {
        self.find_contacts(shapes, Some(filters))
    }

    /// The indices, in order, that the last call left out of its only or first set as invalid.
    pub fn skipped(&self) -> &[u32] {
        &self.memory.skipped[0]
    }

    /// The same for its second set, if it had one.
    pub fn skipped_second(&self) -> &[u32] {
        &self.memory.skipped[1]
    }

    fn find_contacts<T: Primitive<D>>(
        &mut self,
        shapes: &[T],
        filters: Option<&[Filter]>,
    ) -> Result<&Contacts<D>, BatchError> {
        self.memory.clear();
        check_count(shapes.len(), Self::MAX_BOXES)?;
        if let (Some(balls), None) = (T::as_balls(shapes), filters)
            && self.try_as_particles(balls)
        {
            return Ok(&self.contacts);
        }
        let mut buffer = core::mem::take(&mut self.bounds);
        let bounds = T::all_bounds(self.instruction_set, &*self.executor, shapes, &mut buffer);
        let swept = self.sweep_one(bounds, filters).map(|_| ());
        self.bounds = buffer;
        swept?;
        let Self { memory, contact_joiner: joiner, contacts, .. } = self;
        let task = FindContacts {
            executor: &*self.executor,
            shapes,
            pairs: &memory.pairs,
            joiner,
            contacts,
        };
        T::find_contacts(self.instruction_set, task);
        Ok(&self.contacts)
    }

    /// Finds the contacts of balls the short way, and says whether they suit it.
    fn try_as_particles(&mut self, balls: &[Ball<D>]) -> bool {
        precompiled!(|sweep: &mut SweepAndPrune<D>, balls: &[Ball<D>]| -> bool {
            let SweepAndPrune { particles: memory, contact_joiner: joiner, contacts, .. } = sweep;
            let task = Particles {
                executor: &*sweep.executor,
                balls,
                pair_limit: sweep.pair_limit,
                memory,
                joiner,
                contacts,
            };
            sweep.instruction_set.run(task)
        })(self, balls)
    }

    fn sweep_one(
        &mut self,
        boxes: &[Aabb<D>],
        filters: Option<&[Filter]>,
    ) -> Result<&[Pair], BatchError> {
        precompiled!(|sweep: &mut SweepAndPrune<D>,
                      boxes: &[Aabb<D>],
                      filters: Option<&[Filter]>|
         -> Result<(), BatchError> {
            sweep.sweep([boxes], filters.map(|filters| [filters]))
        })(self, boxes, filters)?;
        Ok(&self.memory.pairs)
    }

    fn sweep_two(
        &mut self,
        sets: [&[Aabb<D>]; 2],
        filters: Option<[&[Filter]; 2]>,
    ) -> Result<&[Pair], BatchError> {
        precompiled!(|sweep: &mut SweepAndPrune<D>,
                      sets: [&[Aabb<D>]; 2],
                      filters: Option<[&[Filter]; 2]>|
         -> Result<(), BatchError> { sweep.sweep(sets, filters) })(self, sets, filters)?;
        Ok(&self.memory.pairs)
    }

    fn sweep<const SETS: usize>(
        &mut self,
        sets: [&[Aabb<D>]; SETS],
        filters: Option<[&[Filter]; SETS]>,
    ) -> Result<(), BatchError> {
        self.memory.clear();
        for set in 0..SETS {
            check_count(sets[set].len(), Self::MAX_BOXES)?;
            if let Some(filters) = filters {
                check_length("the list of filters", filters[set].len(), sets[set].len())?;
            }
        }
        let rules = Rules {
            within_one_set: SETS == 1,
            filters: filters.map(|filters| [filters[0], filters[SETS - 1]]),
            limit: self.pair_limit,
            reported: AtomicUsize::new(0),
        };
        let frame =
            Frame { executor: &*self.executor, sets, rules: &rules, memory: &mut self.memory };
        self.instruction_set.run(frame).map_err(|_| {
            self.memory.release_pairs();
            BatchError::TooManyPairs { limit: self.pair_limit }
        })
    }
}

impl<const D: usize> SweepAndPrune<D>
where
    Dim<D>: Dimension<D>,
{
    /// The manifold of each pair of colliders that are within `margin` of each other, with `a < b`.
    ///
    /// A collider with an invalid shape or pose is [`skipped`](Self::skipped). A pair whose query
    /// fails, as one with a [`Support`](collide8_geometry::Support) shape can, is listed with its error.
    /// A pair with a large shape is listed once for each of its manifolds, the deepest first.
    ///
    /// ```
    /// # use {collide8_batch::{Colliders, Shape, SweepAndPrune}, collide8_geometry::{Cuboid, Pose}};
    /// let shapes: [Shape<3>; 1] = [Cuboid::new([0.5; 3]).into()];
    /// let poses = [0.0, 1.0, 9.0].map(|y| Pose::at([0.0, y, 0.0]));
    /// let mut sweep = SweepAndPrune::new();
    /// let found = sweep.manifolds(&Colliders::instanced(&shapes, &[0; 3], &poses)?, 0.02)?;
    /// let (pair, manifold) = (found[0].pair(), found[0].manifold());
    /// assert_eq!((found.len(), pair.b, manifold.unwrap().len()), (1, 1, 4));
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn manifolds(
        &mut self,
        colliders: &Colliders<'_, D>,
        margin: f32,
    ) -> Result<&[PairManifold<D>], BatchError> {
        self.find_manifolds(colliders, None, margin)
    }

    /// As [`manifolds`](Self::manifolds), but only for pairs whose filters match.
    pub fn manifolds_filtered(
        &mut self,
        colliders: &Colliders<'_, D>,
        filters: &[Filter],
        margin: f32,
    ) -> Result<&[PairManifold<D>], BatchError> {
        self.find_manifolds(colliders, Some(filters), margin)
    }

    fn find_manifolds(
        &mut self,
        colliders: &Colliders<'_, D>,
        filters: Option<&[Filter]>,
        margin: f32,
    ) -> Result<&[PairManifold<D>], BatchError> {
        precompiled!(|sweep: &mut SweepAndPrune<D>,
                      colliders: &Colliders<'_, D>,
                      filters: Option<&[Filter]>,
                      margin: f32|
         -> Result<(), BatchError> {
            sweep.sweep_colliders(colliders, filters, margin)
        })(self, colliders, filters, margin)?;
        Ok(&self.manifolds.found)
    }

    fn sweep_colliders(
        &mut self,
        colliders: &Colliders<'_, D>,
        filters: Option<&[Filter]>,
        margin: f32,
    ) -> Result<(), BatchError> {
        self.memory.clear();
        check_count(colliders.len(), Self::MAX_BOXES)?;
        colliders.check_shapes()?;
        if margin.is_nan() || margin < 0.0 {
            return Err(BatchError::InvalidMargin);
        }
        // A little over half, for the rounding of the sum; and finite, so that empty bounds stay so.
        let growth = (margin * 0.500_001).lesser(f32::MAX);
        let mut buffer = core::mem::take(&mut self.bounds);
        let bounds = fill_bounds(&*self.executor, &mut buffer, colliders.len(), |index| {
            colliders.bounds(index).grown(growth)
        });
        let swept = self.sweep_one(bounds, filters).map(|_| ());
        self.bounds = buffer;
        swept?;
        let executor = self.executor.given();
        let colliders = executor.as_deref().map_or(*colliders, |it| colliders.with_executor(it));
        self.manifolds.find(&colliders, &self.memory.pairs, margin);
        Ok(())
    }
}

impl<const D: usize> Default for SweepAndPrune<D> {
    fn default() -> Self {
        Self::new()
    }
}

/// A clone has the same settings. It has not yet allocated, and has [`skipped`](Self::skipped) nothing.
impl<const D: usize> Clone for SweepAndPrune<D> {
    fn clone(&self) -> Self {
        let &Self { pair_limit, instruction_set, .. } = self;
        Self { pair_limit, instruction_set, executor: self.executor.clone(), ..Self::new() }
    }
}

impl<const D: usize> fmt::Debug for SweepAndPrune<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SweepAndPrune")
            .field("pair_limit", &self.pair_limit)
            .field("instruction_set", &self.instruction_set)
            .finish_non_exhaustive()
    }
}
