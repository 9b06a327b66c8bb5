//! Whether shapes touch: by bounding balls where those pay, then the SAT, then the nearest points.

use collide8_geometry::{PairCache, Pose};
use collide8_scalar::internal::find_overlap;
use collide8_scalar::{Dim, Dimension};

use crate::lanes::{Floats, LANES, Lanes, Mask, Picked};
use crate::narrow::block::Block;
use crate::narrow::job::{Job, Queue, Verdict, write_all_answers};
use crate::narrow::nearest::{NearestSolver, Termination};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};
use crate::narrow::sat::test_overlap;

pub struct Overlaps;

impl<const D: usize> Query<D> for Overlaps
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = Answer<bool>;
    const BLANK: Self::Answer = Ok(false);
    const LEAVES_BLANKS: bool = true;
    const KEEPS_NOTES: bool = false;

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<bool>],
    ) {
        let route = job.route();
        if route.has_costly_overlap() && queue.len() > LANES {
            cull_by_balls(job, queue, answers);
        }
        if let Some(axes) = route.deciding_axes() {
            job.run(
                queue,
                #[inline(always)]
                |block, _| {
                    block.load_normals();
                    let [touch, apart] = test_overlap(block, axes);
                    write_overlaps(block, touch, apart, answers)
                },
            );
        }
        if queue.is_empty() {
            return;
        }
        let mut solver = NearestSolver::new(route.nearest);
        job.run(
            queue,
            #[inline(always)]
            |block, notes| {
                let termination = Termination::touch(block, block.radii + block.tolerance);
                solver.start(block, notes);
                solver.run(block, block.live, &termination);
                let bounds = solver.prove(block, notes);
                write_overlaps(
                    block,
                    bounds.is_within(termination.within),
                    bounds.lower.gt(termination.beyond),
                    answers,
                )
            },
        );
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        _: &mut PairCache<D>,
    ) -> Answer<bool> {
        find_overlap(a.0.into(), a.1, b.0.into(), b.1)
    }
}

/// Settles the pairs whose outer balls are well apart or whose inner balls overlap well, if a sample
/// shows that enough are. Later stages would answer them the same, so no answer depends on the sample.
fn cull_by_balls<L: Lanes, const D: usize>(
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    answers: &mut [Answer<bool>],
) {
    const SAMPLE: usize = 3 * LANES;
    let (entries, mut sample) = (job.entries, Queue::new());
    sample.take_some_from(queue, SAMPLE);
    for part in [&mut sample, &mut *queue] {
        job.run_on_balls(
            part,
            #[inline(always)]
            |block, _| {
                let (a, b) =
                    (Picked::new(entries, block.tags), Picked::new(entries, block.tags ^ 1));
                let inner = Floats::from_fn(
                    #[inline(always)]
                    |lane| a.get(lane).0.inner + b.get(lane).0.inner,
                );
                let outer = block.a.reach + block.b.reach + block.radii;
                let (distance, margin) = (block.translation.length(), block.tolerance * 64.0);
                write_overlaps(
                    block,
                    distance.lt(inner - margin),
                    distance.gt(outer + margin),
                    answers,
                )
            },
        );
        if part.len() > SAMPLE * 3 / 4 {
            break;
        }
    }
    queue.take_from(&mut sample);
}

#[inline(always)]
fn write_overlaps<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    touch: Mask<L>,
    apart: Mask<L>,
    answers: &mut [Answer<bool>],
) -> Verdict<L> {
    let bits = touch.bits();
    write_all_answers(
        block,
        answers,
        #[inline(always)]
        |lane| bits >> lane & 1 == 1,
    );
    Verdict::answered(block.live & (touch | apart))
}
