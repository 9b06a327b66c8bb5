//! How far apart shapes are.

use collide8_geometry::{Distance, DistanceOptions, PairCache, Pose, QueryError};
use collide8_scalar::internal::find_distance_with;
use collide8_scalar::{Dim, Dimension};

use crate::lanes::{Floats, LaneDistances, Lanes, Vectors, Whole};
use crate::narrow::job::{Job, Queue, Verdict, write_results};
use crate::narrow::nearest::{NearestSolver, Termination};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};
use crate::narrow::route::Nearest;

pub struct Distances;

pub struct DistancesWith(pub DistanceOptions);

impl<const D: usize> Query<D> for Distances
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = Answer<Distance<D>>;
    const BLANK: Self::Answer = Err(QueryError::NotConverged);
    const LEAVES_BLANKS: bool = false;
    const KEEPS_NOTES: bool = false;

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<Distance<D>>],
    ) {
        measure(&DistanceOptions::default(), job, queue, answers);
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        cache: &mut PairCache<D>,
    ) -> Answer<Distance<D>> {
        let found = find_distance_with(
            a.0.into(),
            a.1,
            b.0.into(),
            b.1,
            &DistanceOptions::default(),
            cache,
        )?;
        found.ok_or(QueryError::NotConverged)
    }
}

impl<const D: usize> Query<D> for DistancesWith
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = Answer<Option<Distance<D>>>;
    const BLANK: Self::Answer = Ok(None);
    const LEAVES_BLANKS: bool = true;
    const KEEPS_NOTES: bool = false;

    fn suits_lanes(&self) -> bool {
        self.0.validate().is_ok()
    }

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Self::Answer],
    ) {
        measure(&self.0, job, queue, answers);
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        cache: &mut PairCache<D>,
    ) -> Self::Answer {
        find_distance_with(a.0.into(), a.1, b.0.into(), b.1, &self.0, cache)
    }
}

fn measure<L: Lanes, const D: usize, T: From<Distance<D>>>(
    options: &DistanceOptions,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    answers: &mut [Answer<T>],
) {
    let route = job.route();
    for method in
        route.distance_shortcut::<D>().map(Nearest::Closed).into_iter().chain([route.nearest])
    {
        let mut solver = NearestSolver::new(method);
        job.run(
            queue,
            #[inline(always)]
            |block, notes| {
                if !options.radii() {
                    (block.a.radius, block.b.radius, block.radii) =
                        (Floats::zero(), Floats::zero(), Floats::zero());
                }
                let cutoff = block.radii + options.cutoff();
                let termination = Termination::touch(block, cutoff + block.tolerance);
                let bounds = *solver.measure(block, notes, &termination);
                let (touch, beyond) = (
                    bounds.is_within(termination.within),
                    block.live & bounds.lower.gt(termination.beyond),
                );
                let in_range = bounds.lower.gt(block.radii + block.tolerance)
                    & bounds.upper.lt(cutoff - block.tolerance);
                let apart = bounds.is_exact(block) & in_range;

                let (normal, distance) =
                    (bounds.normal.only(apart), (bounds.upper - block.radii).only(apart));
                let shared = block.shared_point(bounds.on_a, bounds.step);
                let on_a = Vectors::select(apart, bounds.on_a + normal * block.a.radius, shared);
                let [offset_a, offset_b] = block.world_offsets(on_a, on_a + normal * distance);
                let normal = block.world_normal(normal).only(apart);
                let distances = LaneDistances {
                    normal,
                    distance,
                    origin: block.origin,
                    offset_a,
                    offset_b,
                    iterations: solver.iterations(),
                    parts: [Whole, Whole],
                };
                write_results(
                    block,
                    touch | apart,
                    answers,
                    &distances,
                    #[inline(always)]
                    |found| Ok(found.into()),
                );
                Verdict::answered(touch | apart | beyond)
            },
        );
    }
}
