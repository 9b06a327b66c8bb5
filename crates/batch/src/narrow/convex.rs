//! Answering the convex pairs of a job: in lanes by route, and then the rest by the scalar crate.
//!
//! Each step is a function of its own, so that its scratch is off the stack before the next begins.

use collide8_geometry::PairCache;

use super::block::{Block, Entries, Placement};
use super::buckets::Buckets;
use super::class::Class;
use super::job::{Job, Notes, Queue};
use super::pairs::{JOB_SIZE, LoadedPairs, PairSource, Placed, Positions};
use super::query::Query;
use super::route::{Route, route};
use crate::lanes::{InstructionSet, LANES, Lanes, StackList, Task, prefetch, prefetch_all};

/// The tables of more shapes than this are unlikely to be in cache.
const SHAPES_IN_CACHE: usize = 2048;

/// Answers the convex pairs of `source`, and returns the positions of the composite ones, which it
/// does not answer. It returns `None` if a pair names a collider that does not exist.
pub fn answer_convex<const D: usize, const N: usize, Q: Query<D>>(
    set: InstructionSet,
    query: &Q,
    source: &dyn PairSource<D, Q::Placement, N>,
    mut caches: Option<&mut [PairCache<D>]>,
    answers: &mut [Q::Answer],
) -> Option<Positions> {
    // Where every answer is written anyway, its memory can arrive while the lanes work.
    if Q::LEAVES_BLANKS {
        answers.fill(Q::BLANK);
    }
    let Unanswered { convex, composite } =
        answer_in_lanes(set, query, source, caches.as_deref_mut(), answers)?;
    if !convex.is_empty() {
        answer_in_scalar(query, &mut convex.pairs_of(source), caches, answers);
    }
    Some(composite)
}

/// The pairs that lanes leave.
#[derive(Default)]
struct Unanswered {
    convex: Positions,
    composite: Positions,
}

#[inline(never)]
fn answer_in_lanes<const D: usize, const N: usize, Q: Query<D>>(
    set: InstructionSet,
    query: &Q,
    source: &dyn PairSource<D, Q::Placement, N>,
    caches: Option<&mut [PairCache<D>]>,
    answers: &mut [Q::Answer],
) -> Option<Unanswered> {
    const { assert!(N <= JOB_SIZE && N.is_multiple_of(LANES)) };
    // Large scratch gets a statement each: in a tuple it would be on the stack twice.
    let mut loaded = LoadedPairs::new();
    let mut rows = StackList::<_, N>::new();
    source.load(&mut loaded)?;
    let LoadedPairs { pairs, keys } = &mut loaded;
    if Q::KEEPS_NOTES {
        rows.fill(pairs.len(), |_| Some([0.0; 4]));
    }
    let notes = Notes::new(caches.map(|caches| &mut *caches), &mut rows);
    Some(set.run(InLanes { query, pairs, keys, shape_count: source.shape_count(), notes, answers }))
}

#[inline(never)]
fn answer_in_scalar<'a, const D: usize, Q: Query<D, Placement: 'a>>(
    query: &Q,
    pairs: &mut dyn Iterator<Item = (usize, Placed<'a, D, Q::Placement>)>,
    mut caches: Option<&mut [PairCache<D>]>,
    answers: &mut [Q::Answer],
) {
    for (position, pair) in pairs {
        #[cfg(all(feature = "check-invariants", feature = "std"))]
        super::fallbacks::count_fallback();
        let mut cold = PairCache::default();
        let cache = caches.as_mut().map_or(&mut cold, |caches| &mut caches[position]);
        answers[position] = query.in_scalar(position, pair, cache);
    }
}

struct InLanes<'a, 'c, const D: usize, Q: Query<D>> {
    query: &'c Q,
    pairs: &'c [Placed<'a, D, Q::Placement>],
    keys: &'c mut [u32],
    shape_count: usize,
    notes: Notes<'c, D>,
    answers: &'c mut [Q::Answer],
}

impl<const D: usize, Q: Query<D>> Task for InLanes<'_, '_, D, Q> {
    type Output = Unanswered;

    fn run<L: Lanes>(self) -> Unanswered {
        let Self { query, pairs, keys, shape_count, notes, answers } = self;
        for_each_route::<L, D, _>(pairs, (keys, shape_count), notes, &mut |job, queue| {
            if query.suits_lanes() {
                query.in_lanes(job, queue, answers);
            }
        })
    }
}

/// Takes the pairs in a queue through the stages of a query.
type Stages<'s, 'a, L, const D: usize, P> = dyn FnMut(&mut Job<'a, '_, L, D, P>, &mut Queue) + 's;

/// Sorts the pairs by the kinds of their shapes, and sends each run of them on its route.
#[inline(never)]
fn for_each_route<'a, L: Lanes, const D: usize, P: Placement<D>>(
    pairs: &[Placed<'a, D, P>],
    (keys, shape_count): (&mut [u32], usize),
    notes: Notes<'_, D>,
    stages: &mut Stages<'_, 'a, L, D, P>,
) -> Unanswered {
    let mut block = L::enter(
        #[inline(always)]
        || Block::new(),
    );
    let mut passed = Queue::new();
    let mut queue = Queue::new();
    let mut job = Job::new(pairs.as_flattened(), notes, &mut block, &mut passed);
    let (mut buckets, mut unanswered) =
        (Buckets::new::<L>(keys, pairs.len()), Unanswered::default());
    while let Some(kinds) = buckets.take_next::<L>(&mut queue) {
        match route::<D>(kinds[0], kinds[1]) {
            Route::Lanes(route) => {
                if shape_count > SHAPES_IN_CACHE {
                    prefetch_polytopes(pairs.as_flattened(), queue.tags(), route.classes);
                }
                job.start(route);
                stages(&mut job, &mut queue);
            }
            Route::Scalar => {}
            Route::Composite => queue.drain_into(&mut unanswered.composite),
        }
        queue.drain_into(&mut unanswered.convex);
    }
    unanswered
}

/// Lanes would wait for each link from a shape to its vertices in turn. Here the waits of all pairs overlap.
#[inline(never)]
fn prefetch_polytopes<const D: usize, P>(
    entries: &Entries<'_, D, P>,
    tags: &[u32],
    classes: [Class; 2],
) {
    for side in 0..2 {
        let shapes = tags.iter().map(|&tag| entries[tag as usize ^ side].0);
        if classes[side] == Class::Polygon {
            shapes.for_each(|shape| shape.polygon().listed.iter().for_each(|line| prefetch(line)));
        } else if classes[side] == Class::Hull {
            shapes.clone().for_each(|shape| prefetch_all(shape.polytope()));
            shapes.for_each(|shape| shape.polytope().prefetch_tables());
        }
    }
}
