//! The time of impact of shapes that move and turn: bounding balls first, then `advancement`.

use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results::{self, ImpactFields};
use collide8_geometry::{Impact, ImpactOptions, ImpactStatus, PairCache, QueryError, Sweep};
use collide8_scalar::internal::find_impact;
use collide8_scalar::{Dim, Dimension};

use super::advancement::PairMotion;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};
use crate::narrow::block::Block;
use crate::narrow::job::{Job, Notes, Queue, Verdict, write_all_answers};
use crate::narrow::nearest::{NearestSolver, Termination};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};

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
        let mut solver = NearestSolver::new(job.route().nearest_with_features());
        job.run_on_balls(
            queue,
            #[inline(always)]
            |block, notes| {
                let motion = PairMotion::without_turns(entries, block);
                self.skip_to_balls(block, notes, &motion, answers)
            },
        );
        failed.take_from(queue);
        queue.take_from(job.passed);
        for pass in 0..MAX_PASSES {
            job.run(
                queue,
                #[inline(always)]
                |block, notes| {
                    let (mut motion, from) = (PairMotion::load(entries, block), notes.read(block));
                    let progress = self.advance(block, notes, &mut motion, &mut solver, from);
                    solver.finish(block, notes);
                    Verdict {
                        answered: self.report(block, &solver, &progress, pass, answers),
                        passed: progress.under_way,
                    }
                },
            );
            failed.take_from(queue);
            queue.take_from(job.passed);
        }
        queue.take_from(&mut failed);
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Sweep<D>>,
        _: &mut PairCache<D>,
    ) -> Answer<Impact<D>> {
        find_impact(a.0.into(), a.1, b.0.into(), b.1, &self.0)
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
        motion: &PairMotion<L, D>,
        answers: &mut [Answer<Impact<D>>],
    ) -> Verdict<L> {
        // Stopping well short leaves GJK a clear gap to measure.
        let gap = block.tolerance * 64.0 + (self.0.separation() + self.0.tolerance()) * 1.001;
        let (meets, time, _) = motion.meet_balls(gap, self.0.max_fraction().into());
        notes.write(block, Vectors::zero(), time);
        let (distance, middle) = motion.gap_of_balls(block);
        write_all_answers(
            block,
            answers,
            #[inline(always)]
            |lane| {
                results::impact(ImpactFields {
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

    /// Takes one pass of steps, from a time and the normal that is expected there.
    #[inline(always)]
    fn advance<L: Lanes, const D: usize>(
        &self,
        block: &mut Block<'_, L, D>,
        notes: &mut Notes<'_, D>,
        motion: &mut PairMotion<L, D>,
        solver: &mut NearestSolver<L, D>,
        (mut normal, mut time): (Vectors<L, D>, Floats<L>),
    ) -> Progress<L, D> {
        block.grow_to(self.0.separation().into());
        let (target, end) =
            (block.radii + self.0.separation(), Floats::splat(self.0.max_fraction()));
        // Aiming a little short keeps rounding from taking a step too far.
        let (aim, near) = (
            target + block.tolerance * 0.5,
            target + (block.tolerance * 1.5).greater(self.0.tolerance()),
        );
        let termination = Termination {
            beyond: f32::INFINITY.into(),
            within: (target - block.tolerance).greater(block.tolerance * 1.5),
            slack: 0.125,
        };
        motion.move_to(time, block);
        solver.start(block, notes);
        solver.aim(normal);

        let (mut live, mut arrived, mut separated) = (block.live, Mask::none(), Mask::none());
        let mut steps = Ints::splat(0);
        for _ in 0..STEPS_IN_A_PASS {
            let bounds = solver.run(block, live, &termination);
            steps = steps.tally(live);
            arrived = arrived | (live & bounds.upper.le(near));
            live = live & !arrived & bounds.lower.gt(aim);
            if !live.any() {
                break;
            }
            let (step, expected) = motion.safe_step(block, solver, live, aim, end - time);
            separated = separated | (live & step.ge(end - time));
            live = live & !separated & (time + step).gt(time);
            if !live.any() {
                break;
            }
            (time, normal) = (
                live.select(time + step, time),
                Vectors::select(live, expected.normalized(), normal),
            );
            motion.move_to(time, block);
            solver.follow(block, normal, live);
        }
        notes.write(block, normal, time);
        Progress { arrived, separated, under_way: live, time, normal, steps, near }
    }

    /// Writes the answers that are proven, and returns their lanes.
    #[inline(always)]
    fn report<L: Lanes, const D: usize>(
        &self,
        block: &Block<'_, L, D>,
        solver: &NearestSolver<L, D>,
        progress: &Progress<L, D>,
        pass: usize,
        answers: &mut [Answer<Impact<D>>],
    ) -> Mask<L> {
        let (bounds, separated) = (solver.bounds(), progress.separated);
        let (has_moved, is_exact) = (progress.time.gt(0.0), bounds.is_exact(block));
        let target = block.radii + self.0.separation();
        let is_in_time = has_moved
            & bounds.upper.ge(target - block.tolerance)
            & (is_exact | bounds.upper.le(block.tolerance * 1.5));
        let starts_near = !has_moved & is_exact & bounds.lower.gt(block.radii + block.tolerance);
        let mut hit =
            progress.arrived & bounds.is_within(progress.near) & (is_in_time | starts_near);
        // Cores that touch give no normal, so the one that was expected must part them.
        let unsure = hit & !is_exact;
        if unsure.any() {
            hit = hit & (is_exact | block.gap_along(progress.normal, unsure).ge(-block.tolerance));
        }
        let mut overlapped = progress.arrived
            & !has_moved
            & bounds.is_within(Termination::touch(block, target).within);
        if self.0.inner_ball().is_some() {
            overlapped = Mask::none();
        }

        let distance = (bounds.step.length() - block.radii).greater(0.0).only(!overlapped);
        let normal = Vectors::select(is_exact | !hit, bounds.normal, progress.normal);
        let between = bounds.on_a + normal * (block.a.radius + distance * 0.5);
        let offset = block.world_offset(Vectors::select(
            overlapped,
            block.shared_point(bounds.on_a, bounds.step),
            between,
        ));
        let (normal, fraction) = (
            block.world_normal(normal).only(hit),
            separated.select(self.0.max_fraction(), progress.time),
        );
        // An index into `STATUSES`: 1 for a hit, and 2 for an overlap.
        let status = Ints::<L>::splat(0).tally(hit).tally(overlapped).tally(overlapped);
        let answered = hit | overlapped | separated;
        write_all_answers(
            block,
            answers,
            #[inline(always)]
            |lane| {
                const STATUSES: [ImpactStatus; 3] =
                    [ImpactStatus::Separated, ImpactStatus::Hit, ImpactStatus::Overlapped];
                results::impact(ImpactFields {
                    normal: normal.lane(lane),
                    fraction: fraction.lane(lane),
                    origin: block.origin.lane(lane),
                    offset: offset.lane(lane),
                    distance: distance.lane(lane),
                    distance_iterations: solver.iterations().lane(lane),
                    iterations: (pass * STEPS_IN_A_PASS) as u16 + progress.steps.lane(lane) as u16,
                    status: STATUSES[status.lane(lane) as usize],
                    used_inner_ball: false,
                })
            },
        );
        answered
    }
}
