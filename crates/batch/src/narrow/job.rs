//! Running the stages of a query on queues of pairs, a block at a time.

use arrayvec::ArrayVec;
use collide8_geometry::{PairCache, QueryError};

use super::block::{Block, Entries, Placement};
use super::pairs::{JOB_SIZE, Positions};
use super::route::LaneRoute;
use crate::buffer::{array_at, array_at_mut, first_lanes};
use crate::lanes::{Floats, Ints, LANES, LaneResult, Lanes, Mask, Picked, Rows, Vectors};

/// The tags of the pairs that wait for a stage.
pub struct Queue {
    tags: ArrayVec<u32, { JOB_SIZE + LANES }>,
}

impl Queue {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new() -> Self {
        Self { tags: ArrayVec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    /// Moves up to `count` pairs from the end of `other` to the end of this.
    pub fn take_some_from(&mut self, other: &mut Self, count: usize) {
        let kept = other.len().saturating_sub(count);
        self.append(&other.tags[kept..]);
        other.tags.truncate(kept);
    }

    /// Moves all of `other` to the end.
    pub fn take_from(&mut self, other: &mut Self) {
        if !other.is_empty() {
            self.append(&other.tags);
            other.tags.clear();
        }
    }

    /// Moves all the pairs to a set of positions.
    pub fn drain_into(&mut self, positions: &mut Positions) {
        self.tags.iter().for_each(|&tag| positions.insert(tag as usize / 2));
        self.tags.clear();
    }

    /// Adds the tags whose bits are set in each of so many blocks.
    #[inline(always)]
    pub fn extend<L: Lanes>(
        &mut self,
        blocks: usize,
        mut block: impl FnMut(usize) -> (Ints<L>, u8),
    ) {
        // A local list keeps its length in a register.
        const RUN: usize = 16;
        let mut packed = [0; RUN * LANES];
        for first in (0..blocks).step_by(RUN) {
            let mut len = 0;
            for number in first..blocks.min(first + RUN) {
                let (tags, bits) = block(number);
                *array_at_mut(&mut packed, len) = tags.packed(bits).to_array();
                len += bits.count_ones() as usize;
            }
            self.append(&packed[..len]);
        }
    }

    pub fn tags(&self) -> &[u32] {
        &self.tags
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, tags: Ints<L>, bits: u8) {
        let len = self.tags.len() + bits.count_ones() as usize;
        self.append(&tags.packed(bits).to_array());
        self.tags.truncate(len);
    }

    #[inline(always)]
    pub fn append(&mut self, tags: &[u32]) {
        self.tags.try_extend_from_slice(tags).expect("a pair is in one queue at a time");
    }
}

/// What a stage made of each live lane. One that is in neither mask stays in its queue.
pub struct Verdict<L: Lanes> {
    /// Its answer is written, or is the blank one.
    pub answered: Mask<L>,
    /// It goes to the job's `passed` queue, for another stage.
    pub passed: Mask<L>,
}

impl<L: Lanes> Verdict<L> {
    #[inline(always)]
    pub fn answered(answered: Mask<L>) -> Self {
        Self { answered, passed: Mask::none() }
    }
}

/// What is kept for each pair of a job between its stages.
pub struct Notes<'c, const D: usize> {
    pub caches: Option<&'c mut [PairCache<D>]>,
    /// A vector and a number, from one stage to the next.
    rows: &'c mut [[f32; 4]],
}

impl<'c, const D: usize> Notes<'c, D> {
    pub fn new(caches: Option<&'c mut [PairCache<D>]>, rows: &'c mut [[f32; 4]]) -> Self {
        Self { caches, rows }
    }

    #[inline(always)]
    pub fn write<L: Lanes>(
        &mut self,
        block: &Block<'_, L, D>,
        vector: Vectors<L, D>,
        number: Floats<L>,
    ) {
        // Every lane is written, which is quicker than picking. Padding repeats a lane exactly,
        // unless it was masked off, so the lane that it repeats goes last.
        let rows = Floats::to_rows([vector[0], vector[1], vector[D - 1], number]);
        for lane in (0..LANES).rev() {
            self.rows[block.position(lane)] = rows[lane];
        }
    }

    #[inline(always)]
    pub fn read<L: Lanes>(&self, block: &Block<'_, L, D>) -> (Vectors<L, D>, Floats<L>) {
        let rows = Picked::new(self.rows, block.tags >> 1);
        let columns = Rows::from_fn(
            #[inline(always)]
            |lane| rows.get(lane),
        )
        .four(0);
        (Vectors::read(&columns), columns[3])
    }
}

/// What the stages of one job work with.
pub struct Job<'a, 'c, L: Lanes, const D: usize, P> {
    pub entries: &'c Entries<'a, D, P>,
    pub passed: &'c mut Queue,
    notes: Notes<'c, D>,
    block: &'c mut Block<'a, L, D>,
}

impl<'a, 'c, L: Lanes, const D: usize, P: Placement<D>> Job<'a, 'c, L, D, P> {
    #[inline(always)]
    pub fn new(
        entries: &'c Entries<'a, D, P>,
        notes: Notes<'c, D>,
        block: &'c mut Block<'a, L, D>,
        passed: &'c mut Queue,
    ) -> Self {
        Self { entries, passed, notes, block }
    }

    /// Readies the job for the pairs of a route.
    pub fn start(&mut self, route: LaneRoute) {
        self.block.route = route;
        [self.block.a.class, self.block.b.class] = route.classes;
    }

    pub fn has_caches(&self) -> bool {
        self.notes.caches.is_some()
    }

    pub fn route(&self) -> LaneRoute {
        self.block.route
    }

    /// Takes every pair of `queue` through `stage`, a block at a time, and packs those that stay.
    pub fn run(
        &mut self,
        queue: &mut Queue,
        stage: impl FnMut(&mut Block<'a, L, D>, &mut Notes<'_, D>) -> Verdict<L>,
    ) {
        self.run_loading::<true>(queue, stage);
    }

    /// The same for the pairs that were passed on, which end up in `queue` unless they are answered.
    pub fn run_on_passed(
        &mut self,
        queue: &mut Queue,
        stage: impl FnMut(&mut Block<'a, L, D>, &mut Notes<'_, D>) -> Verdict<L>,
    ) {
        let notes = Notes::new(self.notes.caches.as_deref_mut(), self.notes.rows);
        Job::new(self.entries, notes, self.block, queue).run(self.passed, stage);
        queue.take_from(self.passed);
    }

    /// The same for a stage that looks only at bounding balls, in world axes.
    pub fn run_on_balls(
        &mut self,
        queue: &mut Queue,
        stage: impl FnMut(&mut Block<'a, L, D>, &mut Notes<'_, D>) -> Verdict<L>,
    ) {
        self.run_loading::<false>(queue, stage);
    }

    fn run_loading<const CORES: bool>(
        &mut self,
        queue: &mut Queue,
        mut stage: impl FnMut(&mut Block<'a, L, D>, &mut Notes<'_, D>) -> Verdict<L>,
    ) {
        let Some(&last) = queue.tags.last() else { return };
        let len = queue.tags.len();
        queue.append(&[last; LANES]);
        let waiting = &mut queue.tags[..];
        let left = L::enter(
            #[inline(always)]
            || {
                let mut left = 0;
                for block in 0..len.div_ceil(LANES) {
                    let (tags, present) =
                        (array_at(waiting, block * LANES), first_lanes(len - block * LANES));
                    self.block.load::<P, CORES>(self.entries, tags, present);
                    let verdict = stage(self.block, &mut self.notes);
                    let (tags, stay) =
                        (self.block.tags, present & !(verdict.answered | verdict.passed).bits());
                    if verdict.passed.any() {
                        self.passed.push(tags, verdict.passed.bits());
                    }
                    *array_at_mut(waiting, left) = tags.packed(stay).to_array();
                    left += stay.count_ones() as usize;
                }
                left
            },
        );
        queue.tags.truncate(left);
    }
}

/// Writes the result of each lane in `lanes`, as its answer.
#[inline(always)]
pub fn write_results<L: Lanes, const D: usize, R: LaneResult<L>, T>(
    block: &Block<'_, L, D>,
    lanes: Mask<L>,
    answers: &mut [T],
    results: &R,
    answer: impl Fn(R::Result) -> T,
) {
    let (records, bits) = (results.transposed(), lanes.bits());
    // With no loop to mispredict, the rows also go from registers straight to their places.
    let mut unwanted = answer(records.get(0));
    for lane in 0..LANES {
        let (own, is_wanted) = (&mut answers[block.position(lane)], bits >> lane & 1 == 1);
        *core::hint::select_unpredictable(is_wanted, own, &mut unwanted) =
            answer(records.get(lane));
    }
}

/// Writes an answer for every lane, which spares a loop that cannot be predicted. The query must write
/// those that are not settled again. Padding repeats a lane, which goes last.
#[inline(always)]
pub fn write_all_answers<L: Lanes, const D: usize, T>(
    block: &Block<'_, L, D>,
    answers: &mut [Result<T, QueryError>],
    answer: impl Fn(usize) -> T,
) {
    for lane in (0..LANES).rev() {
        answers[block.position(lane)] = Ok(answer(lane));
    }
}
