//! One thread's share of a list of pairs: sorting it by kind, and running the stages of a query.

use arrayvec::ArrayVec;
use collide8_geometry::{PairCache, QueryError, ShapeRef};

use super::block::{Block, Collider, Entries, JOB_SIZE, Placement};
use super::buckets::{Buckets, key};
use super::shape::{Class, Kind};
use crate::buffer::{first_lanes, window, window_mut};
use crate::lanes::{
    Floats, Ints, LANES, Lanes, Mask, Picked, Plain, Rows, StackList, Vectors, Words, prefetch,
    set_bits,
};

pub type Answer<T> = Result<T, QueryError>;

/// A question to ask of each pair.
pub trait Query<const D: usize>: Sync {
    type Placement: Placement<D>;
    type Output: Copy + Send;
    /// What an answer is until a stage writes it. If it is an error, no stage may leave it so.
    const BLANK: Answer<Self::Output>;

    /// Whether lanes can honour the options. The scalar crate names what is wrong with bad ones.
    fn suits_lanes(&self) -> bool {
        true
    }

    /// Answers what it can of one kind of pair. The scalar crate gets those left in `queue`.
    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Self::Placement>,
        queue: &mut Queue,
        answers: &mut [Answer<Self::Output>],
    );

    /// Answers pair `index` of the whole list by the scalar crate.
    fn alone(
        &self,
        index: usize,
        a: (ShapeRef<'_, D>, &Self::Placement),
        b: (ShapeRef<'_, D>, &Self::Placement),
        cache: &mut PairCache<D>,
    ) -> Answer<Self::Output>;
}

/// The tags of the pairs that wait for a stage.
pub struct Queue {
    tags: ArrayVec<u32, { JOB_SIZE + LANES }>,
}

impl Queue {
    #[inline(always)]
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
        self.append(&other.tags);
        other.tags.clear();
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, tags: Ints<L>, bits: u8) {
        let len = self.tags.len() + bits.count_ones() as usize;
        self.append(&tags.packed(bits).to_array());
        self.tags.truncate(len);
    }

    #[inline(always)]
    fn append(&mut self, tags: &[u32]) {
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
        Self { answered, passed: Mask::from_bits(0) }
    }
}

/// What stages keep for each pair of a job.
pub struct Notes<'c, const D: usize> {
    /// The position of the job's first pair in the whole list.
    pub first: usize,
    pub caches: Option<&'c mut [PairCache<D>]>,
    /// A vector and a number, from one stage to the next. It is empty until the first is written.
    rows: &'c mut StackList<[f32; 4], JOB_SIZE>,
    len: usize,
}

impl<const D: usize> Notes<'_, D> {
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
        if self.rows.is_empty() {
            self.make_room();
        }
        let all = &mut self.rows[..];
        for lane in (0..LANES).rev() {
            all[block.position(lane)] = rows[lane];
        }
    }

    #[cold]
    fn make_room(&mut self) {
        self.rows.fill(self.len, |_| Some([0.0; 4]));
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
    /// The kinds of A and B in the pairs at hand.
    kinds: [Kind; 2],
    pub passed: Queue,
    notes: Notes<'c, D>,
    block: Block<'a, L, D>,
}

impl<'a, 'c, L: Lanes, const D: usize, P: Placement<D>> Job<'a, 'c, L, D, P> {
    pub fn classes(&self) -> [Class; 2] {
        self.kinds.map(Kind::class)
    }

    pub fn is_rounded(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_rounded())
    }

    /// Takes every pair of `queue` through `stage`, a block at a time, and packs those that stay.
    pub fn run(
        &mut self,
        queue: &mut Queue,
        stage: impl FnMut(&mut Block<'a, L, D>, &mut Notes<'c, D>) -> Verdict<L>,
    ) {
        self.run_loading::<true>(queue, stage);
    }

    /// The same for a stage that looks only at bounding balls, in world axes.
    pub fn run_on_balls(
        &mut self,
        queue: &mut Queue,
        stage: impl FnMut(&mut Block<'a, L, D>, &mut Notes<'c, D>) -> Verdict<L>,
    ) {
        self.run_loading::<false>(queue, stage);
    }

    fn run_loading<const CORES: bool>(
        &mut self,
        queue: &mut Queue,
        mut stage: impl FnMut(&mut Block<'a, L, D>, &mut Notes<'c, D>) -> Verdict<L>,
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
                        (window(waiting, block * LANES), first_lanes(len - block * LANES));
                    self.block.load::<P, CORES>(self.entries, tags, present);
                    let verdict = stage(&mut self.block, &mut self.notes);
                    let (tags, stay) =
                        (self.block.tags, present & !(verdict.answered | verdict.passed).bits());
                    if verdict.passed.any() {
                        self.passed.push(tags, verdict.passed.bits());
                    }
                    *window_mut(waiting, left) = tags.packed(stay).to_array();
                    left += stay.count_ones() as usize;
                }
                left
            },
        );
        queue.tags.truncate(left);
    }
}

/// Up to [`JOB_SIZE`] pairs, ready to be asked about.
pub struct Pairings<'a, const D: usize, P> {
    entries: StackList<[Collider<'a, D, P>; 2], JOB_SIZE>,
    /// The kinds of each pair's shapes.
    keys: [u32; JOB_SIZE],
}

impl<'a, const D: usize, P: Placement<D>> Pairings<'a, D, P> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: StackList::new(), keys: [0; JOB_SIZE] }
    }

    /// Becomes the `len` pairs that `pair` gives, unless it fails.
    #[inline(always)]
    pub fn fill(
        &mut self,
        len: usize,
        pair: impl Fn(usize) -> Option<[Collider<'a, D, P>; 2]>,
    ) -> Option<()> {
        let keys = &mut self.keys[..len];
        self.entries.fill(
            len,
            #[inline(always)]
            move |position| {
                let [a, b] = pair(position)?;
                // Lanes wait on long chains of arithmetic, which leave no room to look ahead for these.
                prefetch(a.1);
                prefetch(b.1);
                keys[position] = key(a.0.kind, b.0.kind);
                Some([a, b])
            },
        )
    }

    /// Answers the pairs. `first` is the position of the first in the whole list.
    ///
    /// Pairs with a large shape stay blank. It returns whether there are any.
    pub fn answer<L: Lanes, Q: Query<D, Placement = P>>(
        &mut self,
        query: &Q,
        first: usize,
        caches: Option<&mut [PairCache<D>]>,
        answers: &mut [Answer<Q::Output>],
    ) -> bool {
        // Where every answer is written anyway, its memory can arrive while the lanes work.
        if Q::BLANK.is_ok() {
            answers.fill(Q::BLANK);
        }
        let (mut has_large, mut rows) = (false, StackList::<_, JOB_SIZE>::new());
        let mut job = Job::<L, D, P> {
            entries: self.entries.as_flattened(),
            kinds: [Kind(0); 2],
            passed: Queue::new(),
            notes: Notes {
                first,
                caches: caches.map(|caches| &mut *caches),
                rows: &mut rows,
                len: self.entries.len(),
            },
            block: L::enter(
                #[inline(always)]
                || Block::new(),
            ),
        };
        let (mut queue, mut buckets) = (Queue::new(), Buckets::new());
        buckets.sort::<L>(&mut self.keys, self.entries.len());
        for (kinds, tags) in buckets.iter() {
            queue.append(tags);
            job.kinds = kinds;
            [job.block.a.class, job.block.b.class] = job.classes();
            if job.block.a.class == Class::Large {
                has_large = true;
                queue.tags.drain(..).for_each(|tag| answers[tag as usize / 2] = Q::BLANK);
            } else if job.block.a.class != Class::Other && query.suits_lanes() {
                query.in_lanes(&mut job, &mut queue, answers);
            }
            for tag in queue.tags.drain(..) {
                let position = tag as usize / 2;
                let [a, b] =
                    self.entries[position].map(|(shape, placement)| (shape.into(), placement));
                let mut cold = PairCache::default();
                let cache =
                    job.notes.caches.as_mut().map_or(&mut cold, |caches| &mut caches[position]);
                answers[position] = query.alone(first + position, a, b, cache);
            }
        }
        has_large
    }

    /// The pairs with a large shape, each with its position.
    pub fn large(&self) -> impl Iterator<Item = (usize, [Collider<'a, D, P>; 2])> {
        let is_large = |(shape, _): &Collider<'a, D, P>| shape.kind.class() == Class::Large;
        self.entries.iter().copied().enumerate().filter(move |(_, pair)| pair.iter().any(is_large))
    }
}

/// Writes the record that each lane in `lanes` holds in `words`, as its answer.
#[inline(always)]
pub fn write_records<L: Lanes, const D: usize, R: Plain, T: From<R>>(
    block: &Block<'_, L, D>,
    lanes: Mask<L>,
    answers: &mut [Answer<T>],
    words: &Words<L, R>,
) {
    let (records, bits) = (words.transposed(), lanes.bits());
    // With no loop to mispredict, the rows also go from registers straight to their places.
    let mut unwanted = Err(QueryError::NotConverged);
    for lane in 0..LANES {
        let (own, is_wanted) = (&mut answers[block.position(lane)], bits >> lane & 1 == 1);
        *core::hint::select_unpredictable(is_wanted, own, &mut unwanted) =
            Ok(records.get(lane).into());
    }
}

/// Writes an answer for every lane, which spares a loop that cannot be predicted. The query must write
/// those that are not settled again. Padding repeats a lane, which goes last.
#[inline(always)]
pub fn write_all_answers<L: Lanes, const D: usize, T>(
    block: &Block<'_, L, D>,
    answers: &mut [Answer<T>],
    answer: impl Fn(usize) -> T,
) {
    for lane in (0..LANES).rev() {
        answers[block.position(lane)] = Ok(answer(lane));
    }
}

/// Writes the answer of each lane in `lanes`.
#[inline(always)]
pub fn write_answers<L: Lanes, const D: usize, T>(
    block: &Block<'_, L, D>,
    lanes: Mask<L>,
    answers: &mut [Answer<T>],
    answer: impl Fn(usize) -> T,
) {
    for lane in set_bits(lanes.bits()) {
        answers[block.position(lane)] = Ok(answer(lane));
    }
}
