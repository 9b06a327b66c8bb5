//! The queries on one job's worth of pairs whose shapes the caller has looked up itself. They stay on
//! the calling thread.

use alloc::vec::Vec;

use collide8_geometry::{
    CastOptions, Hit, Impact, ImpactOptions, Manifold, Pose, Ray, ShapeHit, Sweep,
};
use collide8_scalar::{Dim, Dimension};

use super::block::{Collider, JOB_SIZE};
use super::job::{Answer, Pairings};
use super::pieces::{LargePairs, OnPieces, all_manifolds, rays_at_large};
use super::queries::{CastShapes, Impacts, Manifolds, Overlaps};
use super::shape::Shape;
use crate::bvh::CastGoal;
use crate::lanes::{InstructionSet, Lanes, Task};

/// The most pairs in one call.
pub const MOST_PAIRS: usize = JOB_SIZE;

/// A and B, each a shape with its pose or sweep.
pub type Placed<'a, const D: usize, P = Pose<D>> = [Collider<'a, D, P>; 2];

/// Takes the position of a pair, and its manifolds.
pub type ReportManifolds<'r, const D: usize> = dyn FnMut(usize, Answer<&[Manifold<D>]>) + 'r;

/// The shape of a ball about the origin, whose radius is valid.
#[inline(always)]
pub fn ball<const D: usize>(radius: f32) -> Shape<D> {
    Shape::of_radius(radius)
}

/// Whether each pair shares a point.
pub fn overlaps<const D: usize>(
    set: InstructionSet,
    pairs: &[Placed<'_, D>],
    answers: &mut Vec<Answer<bool>>,
) where
    Dim<D>: Dimension<D>,
{
    set.run(Listed { query: &Overlaps, pairs, answers });
}

/// When each pair first touches.
pub fn impacts<const D: usize>(
    set: InstructionSet,
    pairs: &[Placed<'_, D, Sweep<D>>],
    answers: &mut Vec<Answer<Impact<D>>>,
) where
    Dim<D>: Dimension<D>,
{
    set.run(Listed { query: &Impacts(ImpactOptions::default()), pairs, answers });
}

/// The manifold of each convex pair. A pair with a large shape is left `None` and goes to `report`.
pub fn manifolds<const D: usize>(
    set: InstructionSet,
    pairs: &[Placed<'_, D>],
    margin: f32,
    answers: &mut Vec<Answer<Option<Manifold<D>>>>,
    report: &mut ReportManifolds<'_, D>,
) where
    Dim<D>: Dimension<D>,
{
    set.run(AllManifolds { pairs, margin, answers, report });
}

/// Whether one pair shares a point, by the trees of its large shapes.
pub fn overlap<const D: usize>(set: InstructionSet, pair: Placed<'_, D>) -> Answer<bool>
where
    Dim<D>: Dimension<D>,
{
    match pair {
        [a, b] if are_convex(pair) => collide8_scalar::overlap(a.0, a.1, b.0, b.1),
        _ => set.run(OneLarge { query: &Overlaps, pair, goal: CastGoal::Any }),
    }
}

/// Where the B of one pair first touches its A.
pub fn cast_shape<const D: usize>(
    set: InstructionSet,
    pair: Placed<'_, D>,
    translation: [f32; D],
    options: &CastOptions,
    goal: CastGoal,
) -> Answer<Option<ShapeHit<D>>>
where
    Dim<D>: Dimension<D>,
{
    let [a, b] = pair;
    if are_convex(pair) {
        return collide8_scalar::cast_shape(a.0, a.1, b.0, b.1, translation, options);
    }
    let query = &CastShapes { translations: &[translation], options: *options };
    set.run(OneLarge { query, pair, goal })
}

/// Where a ray first touches one shape.
pub fn cast_ray<const D: usize>(
    set: InstructionSet,
    (shape, pose): Collider<'_, D, Pose<D>>,
    ray: &Ray<D>,
    goal: CastGoal,
) -> Answer<Option<Hit<D>>>
where
    Dim<D>: Dimension<D>,
{
    set.run(OneRay { shape, pose, ray, goal })
}

fn are_convex<const D: usize>(pair: Placed<'_, D>) -> bool {
    pair.iter().all(|(shape, _)| shape.prepared().is_none())
}

/// Answers the convex pairs, and hands the others to `on_large`.
fn answer<L: Lanes, const D: usize, Q: OnPieces<D>>(
    query: &Q,
    pairs: &[Placed<'_, D, Q::Placement>],
    answers: &mut Vec<Answer<Q::Output>>,
    on_large: impl FnOnce(LargePairs<'_, '_, D, Q::Placement>, &mut [Answer<Q::Output>]),
) {
    // The list is only ever lengthened, as each answer is blanked before it is found.
    if answers.len() < pairs.len() {
        answers.resize(pairs.len().next_power_of_two(), Q::BLANK);
    }
    let (answers, mut pairings) = (&mut answers[..pairs.len()], Pairings::new());
    pairings.fill(
        pairs.len(),
        #[inline(always)]
        |position| Some(pairs[position]),
    );
    if pairings.answer::<L, Q>(query, 0, None, answers) {
        on_large(
            LargePairs { pairs: &mut pairings.large(), first: 0, goal: CastGoal::Closest },
            answers,
        );
    }
}

struct Listed<'a, const D: usize, Q: OnPieces<D>> {
    query: &'a Q,
    pairs: &'a [Placed<'a, D, Q::Placement>],
    answers: &'a mut Vec<Answer<Q::Output>>,
}

impl<const D: usize, Q: OnPieces<D>> Task for Listed<'_, D, Q> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { query, pairs, answers } = self;
        answer::<L, D, Q>(query, pairs, answers, |large, all| query.on_pieces::<L>(large, all));
    }
}

struct AllManifolds<'a, 'r, const D: usize> {
    pairs: &'a [Placed<'a, D>],
    margin: f32,
    answers: &'a mut Vec<Answer<Option<Manifold<D>>>>,
    report: &'a mut ReportManifolds<'r, D>,
}

impl<const D: usize> Task for AllManifolds<'_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { pairs, margin, answers, report } = self;
        answer::<L, D, _>(&Manifolds { margin }, pairs, answers, |large, _| {
            all_manifolds::<L, D>(large, margin, &mut |position, found| {
                report(position, found.map(|(manifolds, _)| &manifolds[..]));
            });
        });
    }
}

struct OneLarge<'a, const D: usize, Q> {
    query: &'a Q,
    pair: Placed<'a, D>,
    goal: CastGoal,
}

impl<const D: usize, Q: OnPieces<D, Placement = Pose<D>>> Task for OneLarge<'_, D, Q> {
    type Output = Answer<Q::Output>;

    fn run<L: Lanes>(self) -> Self::Output {
        let (pairs, mut answers) = (&mut core::iter::once((0, self.pair)), [Q::BLANK]);
        self.query.on_pieces::<L>(LargePairs { pairs, first: 0, goal: self.goal }, &mut answers);
        answers[0]
    }
}

struct OneRay<'a, const D: usize> {
    shape: &'a Shape<D>,
    pose: &'a Pose<D>,
    ray: &'a Ray<D>,
    goal: CastGoal,
}

impl<const D: usize> Task for OneRay<'_, D>
where
    Dim<D>: Dimension<D>,
{
    type Output = Answer<Option<Hit<D>>>;

    fn run<L: Lanes>(self) -> Self::Output {
        let Self { shape, pose, ray, goal } = self;
        let Some(large) = shape.prepared() else {
            return collide8_scalar::cast_ray(shape, pose, ray);
        };
        let mut answers = [Ok(None)];
        rays_at_large::<L, D>(large, pose, &[*ray], goal, &mut answers);
        answers[0]
    }
}
