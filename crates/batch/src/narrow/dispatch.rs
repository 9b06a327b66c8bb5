//! The way into the narrow phase: one query on the pairs of one job, on the calling thread.
//!
//! [`Colliders`](crate::Colliders) cuts its lists into jobs for `answer`. The world has jobs of its
//! own, and uses the public functions here, which are compiled in this crate.

use core::cell::Cell;

use collide8_geometry::{
    CastOptions, Distance, Impact, ImpactOptions, Manifold, PairCache, Pose, ShapeHit, Sweep,
};

use super::composite::{self, CompositeQuery, all_manifolds, has_half_space};
pub use super::composite::{ReportWelded, Slide, Welded};
use super::convex::answer_convex;
use super::pairs::ShortList;
pub use super::pairs::{Collider, JOB_SIZE, LoadedPairs, PairSource, Placed};
use super::queries::{CastShapes, Distances, Impacts, ManifoldsOrClearances, Overlaps};
use super::query::Answer;
use super::shape::Shape;
use crate::bvh::CastGoal;
use crate::lanes::InstructionSet;
use crate::precompiled;

/// Takes the position of a pair, and its manifolds.
pub type ReportManifolds<'r, const D: usize> = dyn FnMut(usize, Answer<&[Manifold<D>]>) + 'r;

/// Writes the answer of each pair at its position. It returns `None` if a pair names a collider that
/// does not exist.
pub(super) fn answer<const D: usize, const N: usize, Q: CompositeQuery<D>>(
    set: InstructionSet,
    query: &Q,
    source: &dyn PairSource<D, Q::Placement, N>,
    caches: Option<&mut [PairCache<D>]>,
    answers: &mut [Q::Answer],
) -> Option<()> {
    let composite = answer_convex(set, query, source, caches, answers)?;
    if !composite.is_empty() {
        let pairs = || composite.pairs_of(source);
        // This is known once `on_composite` has taken all of `others`.
        let mut any_half_space = false;
        let mut others = pairs().filter(|&(_, pair)| {
            any_half_space |= has_half_space(pair);
            !has_half_space(pair)
        });
        query.on_composite(set, &mut others, answers);
        drop(others);
        if any_half_space {
            for (position, pair) in pairs().filter(|&(_, pair)| has_half_space(pair)) {
                answers[position] = query.on_half_space(position, pair);
            }
        }
    }
    Some(())
}

/// As [`answer`], for the pairs of a [`ShortList`].
pub(super) fn answer_short<const D: usize, Q: CompositeQuery<D>>(
    set: InstructionSet,
    query: &Q,
    pairs: &[Placed<'_, D, Q::Placement>],
    caches: Option<&mut [PairCache<D>]>,
    answers: &mut [Q::Answer],
) {
    if pairs.iter().all(|&pair| pair.iter().any(|it| it.0.is_composite()) && !has_half_space(pair))
    {
        answers.fill(Q::BLANK);
        return query.on_composite(set, &mut pairs.iter().copied().enumerate(), answers);
    }
    answer(set, query, &ShortList(pairs), caches, answers).expect(COLLIDERS_EXIST);
}

/// Answers one pair. A convex one would fill one lane of eight, so the scalar crate is quicker.
pub(super) fn answer_one<const D: usize, Q: CompositeQuery<D>>(
    set: InstructionSet,
    query: &Q,
    pair: Placed<'_, D, Q::Placement>,
) -> Q::Answer {
    if has_half_space(pair) {
        return query.on_half_space(0, pair);
    } else if pair.iter().all(|(shape, _)| shape.prepared().is_none()) {
        return query.in_scalar(0, pair, &mut PairCache::default());
    }
    let mut answers = [Q::BLANK];
    query.on_composite(set, &mut core::iter::once((0, pair)), &mut answers);
    answers[0]
}

const COLLIDERS_EXIST: &str = "the caller's pairs name colliders that exist";

/// The shape of a ball about the origin, whose radius is valid.
#[inline(always)]
pub fn ball<const D: usize>(radius: f32) -> Shape<D> {
    Shape::of_radius(radius)
}

/// Whether each pair shares a point.
pub fn overlaps<const D: usize>(
    set: InstructionSet,
    pairs: &dyn PairSource<D, Pose<D>>,
    answers: &mut [Answer<bool>],
) {
    precompiled!(|set: InstructionSet,
                  pairs: &dyn PairSource<D, Pose<D>>,
                  answers: &mut [Answer<bool>]| {
        answer(set, &Overlaps, pairs, None, answers).expect(COLLIDERS_EXIST);
    })(set, pairs, answers);
}

/// When each pair first touches.
pub fn impacts<const D: usize>(
    set: InstructionSet,
    pairs: &dyn PairSource<D, Sweep<D>>,
    answers: &mut [Answer<Impact<D>>],
) {
    precompiled!(|set: InstructionSet,
                  pairs: &dyn PairSource<D, Sweep<D>>,
                  answers: &mut [Answer<Impact<D>>]| {
        let query = Impacts(ImpactOptions::default());
        answer(set, &query, pairs, None, answers).expect(COLLIDERS_EXIST);
    })(set, pairs, answers);
}

/// What [`manifolds`] reads and writes for each pair.
pub struct ManifoldLists<'a, const D: usize> {
    /// Where searches start and end, if that is kept.
    pub caches: Option<&'a mut [PairCache<D>]>,
    /// The manifolds of the convex pairs.
    pub answers: &'a mut [Answer<Option<Manifold<D>>>],
    /// How much nearer a pair can come and be sure to have none. It is zero where that is not known.
    pub clearances: &'a mut [f32],
}

/// The manifold of each convex pair. A composite pair is left `None`, and goes to `report`.
pub fn manifolds<const D: usize>(
    set: InstructionSet,
    pairs: &dyn PairSource<D, Pose<D>>,
    margin: f32,
    lists: ManifoldLists<'_, D>,
    report: &mut ReportManifolds<'_, D>,
) {
    precompiled!(|set: InstructionSet,
                  pairs: &dyn PairSource<D, Pose<D>>,
                  margin: f32,
                  lists: ManifoldLists<'_, D>,
                  report: &mut ReportManifolds<'_, D>| {
        let ManifoldLists { caches, answers, clearances } = lists;
        clearances.fill(0.0);
        let clearances = Cell::from_mut(clearances).as_slice_of_cells();
        let query = ManifoldsOrClearances { margin, clearances };
        let composite = answer_convex(set, &query, pairs, caches, answers).expect(COLLIDERS_EXIST);
        if !composite.is_empty() {
            all_manifolds(set, &mut composite.pairs_of(pairs), margin, report);
        }
    })(set, pairs, margin, lists, report);
}

/// The distance of each pair.
pub fn distances<const D: usize>(
    set: InstructionSet,
    pairs: &dyn PairSource<D, Pose<D>>,
    answers: &mut [Answer<Distance<D>>],
) {
    precompiled!(|set: InstructionSet,
                  pairs: &dyn PairSource<D, Pose<D>>,
                  answers: &mut [Answer<Distance<D>>]| {
        answer(set, &Distances, pairs, None, answers).expect(COLLIDERS_EXIST);
    })(set, pairs, answers);
}

/// The contacts of the first `count` bodies with the colliders that are welded.
pub fn welded_manifolds<const D: usize>(
    set: InstructionSet,
    welded: &dyn Welded<D>,
    count: usize,
    margin: f32,
    report: &mut ReportWelded<'_, D>,
) {
    precompiled!(|set: InstructionSet,
                  welded: &dyn Welded<D>,
                  count: usize,
                  margin: f32,
                  report: &mut ReportWelded<'_, D>| {
        composite::welded_manifolds(set, welded, count, margin, report);
    })(set, welded, count, margin, report);
}

/// How a cast of the first body begins among the colliders that are welded.
pub fn slide_on_welded<const D: usize>(
    set: InstructionSet,
    welded: &dyn Welded<D>,
    translation: [f32; D],
    options: &CastOptions,
) -> Answer<Slide<D>> {
    let cast =
        CastShapes { translations: &[translation], options: *options, goal: CastGoal::Closest };
    precompiled!(|set: InstructionSet,
                  welded: &dyn Welded<D>,
                  cast: &CastShapes<'_, D>|
     -> Answer<Slide<D>> { composite::slide_on_welded(set, welded, cast) })(set, welded, &cast)
}

/// Where that cast hits one of them, which comes with its number.
pub fn cast_at_welded<const D: usize>(
    set: InstructionSet,
    start: (&dyn Welded<D>, &Slide<D>),
    member: (u32, Collider<'_, D, Pose<D>>),
    translation: [f32; D],
    options: &CastOptions,
    goal: CastGoal,
) -> Answer<Option<ShapeHit<D>>> {
    let cast = CastShapes { translations: &[translation], options: *options, goal };
    precompiled!(|set: InstructionSet,
                  start: (&dyn Welded<D>, &Slide<D>),
                  cast: &CastShapes<'_, D>,
                  member: (u32, Collider<'_, D, Pose<D>>)|
     -> Answer<Option<ShapeHit<D>>> {
        composite::cast_at_welded(set, start, cast, member)
    })(set, start, &cast, member)
}

/// Where the B of one pair first touches its A.
pub fn cast_shape<const D: usize>(
    set: InstructionSet,
    pair: Placed<'_, D, Pose<D>>,
    translation: [f32; D],
    options: &CastOptions,
    goal: CastGoal,
) -> Answer<Option<ShapeHit<D>>> {
    let query = CastShapes { translations: &[translation], options: *options, goal };
    precompiled!(|set: InstructionSet,
                  query: &CastShapes<'_, D>,
                  pair: Placed<'_, D, Pose<D>>|
     -> Answer<Option<ShapeHit<D>>> { answer_one(set, query, pair) })(set, &query, pair)
}
