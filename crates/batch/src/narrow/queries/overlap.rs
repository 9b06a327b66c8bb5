//! Whether shapes touch.

use collide8_geometry::{PairCache, Pose, ShapeRef};
use collide8_scalar::{Dim, Dimension};

use crate::lanes::{Floats, LANES, Lanes, Mask};
use crate::narrow::axes::{axes_decide, for_each_axis};
use crate::narrow::block::Block;
use crate::narrow::job::{Answer, Job, Query, Queue, Verdict};
use crate::narrow::search::{Goal, Search, Shortcuts};

pub struct Overlaps;

impl<const D: usize> Query<D> for Overlaps
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Output = bool;
    const BLANK: Answer<bool> = Ok(false);

    fn suits_lanes(&self) -> bool {
        true
    }

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<bool>],
    ) {
        if axes_decide::<D>(job.classes()) && !job.is_rounded() {
            job.run(
                queue,
                #[inline(always)]
                |block, _| {
                    block.load_normals();
                    let mut gap = Floats::splat(f32::NEG_INFINITY);
                    for_each_axis(
                        block,
                        #[inline(always)]
                        |axis| gap = axis.gap.greater(gap),
                    );
                    settle(block, gap.lt(-block.noise), gap.gt(block.noise), answers)
                },
            );
        }
        let mut search = Search::new(Shortcuts::Exact);
        job.run(
            queue,
            #[inline(always)]
            |block, notes| {
                let goal = Goal::touch(block, block.radii + block.noise);
                search.start(block, notes);
                search.run(block, block.live, &goal);
                let reading = search.prove(block, notes);
                settle(
                    block,
                    reading.is_within(goal.within),
                    reading.lower.gt(goal.beyond),
                    answers,
                )
            },
        );
    }

    fn alone(
        &self,
        _: usize,
        a: (ShapeRef<'_, D>, &Pose<D>),
        b: (ShapeRef<'_, D>, &Pose<D>),
        _: &mut PairCache<D>,
    ) -> Answer<bool> {
        collide8_scalar::overlap(a.0, a.1, b.0, b.1)
    }
}

#[inline(always)]
fn settle<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    touch: Mask<L>,
    apart: Mask<L>,
    answers: &mut [Answer<bool>],
) -> Verdict<L> {
    // Writing every lane spares a branch that cannot be predicted. Padding repeats a lane, which
    // goes last; and a lane that is not settled is written again later.
    let bits = touch.bits();
    for lane in (0..LANES).rev() {
        answers[block.position(lane)] = Ok(bits >> lane & 1 == 1);
    }
    Verdict::answered(block.live & (touch | apart))
}
