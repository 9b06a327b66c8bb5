//! When shapes that move and turn first touch.

use collide8_geometry::internal::{self, ImpactFields, Vector};
use collide8_geometry::{Impact, ImpactOptions, ImpactStatus, PairCache, QueryError, Sweep};
use collide8_scalar::{Dim, Dimension};

use super::advance::Flight;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};
use crate::narrow::block::Block;
use crate::narrow::job::{Job, Notes, Queue, Verdict, write_all_answers};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};
use crate::narrow::search::{Goal, Search};

/// A block takes this many steps, and then the pairs that need more are packed together again.
const STEPS_IN_A_PASS: usize = 5;
const MAX_PASSES: usize = 5;

pub struct Impacts(pub ImpactOptions);

impl<const D: usize> Query<D> for Impacts
where
    Dim<D>: Dimension<D>,
{
    type Placement = Sweep<D>;
    type Answer = Answer<Impact<D>>;
    const BLANK: Self::Answer = Err(QueryError::NotConverged);
    const LEAVES_BLANKS: bool = false;
    const KEEPS_NOTES: bool = true;

    fn suits_lanes(&self) -> bool {
        self.0.validate().is_ok()
    }

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Sweep<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<Impact<D>>],
    ) {
        let (entries, mut failed) = (job.entries, Queue::new());
        let mut search = Search::new(job.route().nearest_with_features());
        job.run_on_balls(
            queue,
            #[inline(always)]
            |block, notes| {
                let flight = Flight::of_balls(entries, block);
                self.skip_to_balls(block, notes, &flight, answers)
            },
        );
        failed.take_from(queue);
        queue.take_from(&mut job.passed);
        for pass in 0..MAX_PASSES {
            job.run(
                queue,
                #[inline(always)]
                |block, notes| {
                    let (mut flight, from) = (Flight::load(entries, block), notes.read(block));
                    let progress = self.advance(block, notes, &mut flight, &mut search, from);
                    search.finish(block, notes);
                    Verdict {
                        answered: self.report(block, &search, &progress, pass, answers),
                        passed: progress.under_way,
                    }
                },
            );
            failed.take_from(queue);
            queue.take_from(&mut job.passed);
        }
        queue.take_from(&mut failed);
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Sweep<D>>,
        _: &mut PairCache<D>,
    ) -> Answer<Impact<D>> {
        collide8_scalar::time_of_impact(a.0, a.1, b.0, b.1, &self.0)
    }
}

/// How far a pass has taken each lane.
struct Progress<L: Lanes, const D: usize> {
    arrived: Mask<L>,
    separated: Mask<L>,
    under_way: Mask<L>,
    time: Floats<L>,
    /// The normal that the last step expected to find.
    normal: Vectors<L, D>,
    steps: Ints<L>,
    /// The gap between the cores that is a hit.
    near: Floats<L>,
}

impl Impacts {
    /// Settles the pairs whose bounding balls never meet, and passes on when those of the others do.
    #[inline(always)]
    fn skip_to_balls<L: Lanes, const D: usize>(
        &self,
        block: &Block<'_, L, D>,
        notes: &mut Notes<'_, D>,
        flight: &Flight<L, D>,
        answers: &mut [Answer<Impact<D>>],
    ) -> Verdict<L> {
        // Stopping well short leaves the first search a clear gap to measure.
        let gap = block.noise * 64.0 + (self.0.separation() + self.0.tolerance()) * 1.001;
        let (meets, time, _) = flight.meet_balls(gap, self.0.max_fraction().into());
        notes.write(block, Vectors::zero(), time);
        let (distance, middle) = flight.gap_of_balls(block);
        write_all_answers(
            block,
            answers,
            #[inline(always)]
            |lane| {
                internal::impact(ImpactFields {
                    normal: Vector::ZERO,
                    fraction: self.0.max_fraction(),
                    origin: block.origin.lane(lane),
                    offset: middle.lane(lane),
                    distance: distance.lane(lane),
                    distance_iterations: 0,
                    iterations: 0,
                    status: ImpactStatus::Separated,
                    used_inner_ball: false,
                })
            },
        );
        Verdict { answered: block.live & !meets, passed: block.live & meets }
    }

    #[inline(always)]
    fn advance<L: Lanes, const D: usize>(
        &self,
        block: &mut Block<'_, L, D>,
        notes: &mut Notes<'_, D>,
        flight: &mut Flight<L, D>,
        search: &mut Search<L, D>,
        (mut normal, mut time): (Vectors<L, D>, Floats<L>),
    ) -> Progress<L, D> {
        block.grow_to(self.0.separation().into());
        let (target, end) =
            (block.radii + self.0.separation(), Floats::splat(self.0.max_fraction()));
        // Aiming a little short keeps rounding from taking a step too far.
        let (aim, near) =
            (target + block.noise * 0.5, target + (block.noise * 1.5).greater(self.0.tolerance()));
        let goal = Goal {
            beyond: f32::INFINITY.into(),
            within: (target - block.noise).greater(block.noise * 1.5),
            slack: 0.125,
        };
        flight.move_to(time, block);
        search.start(block, notes);
        search.aim(normal);

        let (mut live, mut arrived, mut separated) = (block.live, Mask::none(), Mask::none());
        let mut steps = Ints::splat(0);
        for _ in 0..STEPS_IN_A_PASS {
            let reading = search.run(block, live, &goal);
            steps = steps.tally(live);
            arrived = arrived | (live & reading.upper.le(near));
            live = live & !arrived & reading.lower.gt(aim);
            if !live.any() {
                break;
            }
            let (step, expected) = flight.safe_step(block, search, live, aim, end - time);
            separated = separated | (live & step.ge(end - time));
            live = live & !separated & (time + step).gt(time);
            if !live.any() {
                break;
            }
            (time, normal) = (
                live.select(time + step, time),
                Vectors::select(live, expected.normalized(), normal),
            );
            flight.move_to(time, block);
            search.follow(block, normal, live);
        }
        notes.write(block, normal, time);
        Progress { arrived, separated, under_way: live, time, normal, steps, near }
    }

    /// Writes the answers that are proven, and returns their lanes.
    #[inline(always)]
    fn report<L: Lanes, const D: usize>(
        &self,
        block: &Block<'_, L, D>,
        search: &Search<L, D>,
        progress: &Progress<L, D>,
        pass: usize,
        answers: &mut [Answer<Impact<D>>],
    ) -> Mask<L> {
        let (reading, separated) = (search.reading(), progress.separated);
        let (has_moved, is_exact) = (progress.time.gt(0.0), reading.is_exact(block));
        let target = block.radii + self.0.separation();
        let is_in_time = has_moved
            & reading.upper.ge(target - block.noise)
            & (is_exact | reading.upper.le(block.noise * 1.5));
        let starts_near = !has_moved & is_exact & reading.lower.gt(block.radii + block.noise);
        let mut hit =
            progress.arrived & reading.is_within(progress.near) & (is_in_time | starts_near);
        // Cores that touch give no normal, so the one that was expected must part them.
        let unsure = hit & !is_exact;
        if unsure.any() {
            hit = hit & (is_exact | block.gap_along(progress.normal, unsure).ge(-block.noise));
        }
        let mut overlapped =
            progress.arrived & !has_moved & reading.is_within(Goal::touch(block, target).within);
        if self.0.inner_ball().is_some() {
            overlapped = Mask::none();
        }

        let distance = (reading.step.length() - block.radii).greater(0.0).only(!overlapped);
        let normal = Vectors::select(is_exact | !hit, reading.normal, progress.normal);
        let between = reading.on_a + normal * (block.a.radius + distance * 0.5);
        let offset = block.world_offset(Vectors::select(
            overlapped,
            block.shared_point(reading.on_a, reading.step),
            between,
        ));
        let (normal, fraction) = (
            block.world_normal(normal).only(hit),
            separated.select(self.0.max_fraction(), progress.time),
        );
        let status = Ints::<L>::splat(0).tally(hit).tally(overlapped).tally(overlapped);
        let answered = hit | overlapped | separated;
        write_all_answers(
            block,
            answers,
            #[inline(always)]
            |lane| {
                const STATUSES: [ImpactStatus; 3] =
                    [ImpactStatus::Separated, ImpactStatus::Hit, ImpactStatus::Overlapped];
                internal::impact(ImpactFields {
                    normal: normal.lane(lane),
                    fraction: fraction.lane(lane),
                    origin: block.origin.lane(lane),
                    offset: offset.lane(lane),
                    distance: distance.lane(lane),
                    distance_iterations: search.iterations().lane(lane),
                    iterations: (pass * STEPS_IN_A_PASS) as u16 + progress.steps.lane(lane) as u16,
                    status: STATUSES[status.lane(lane) as usize],
                    used_inner_ball: false,
                })
            },
        );
        answered
    }
}
