//! Bringing into cache what the searches of the next pairs will read.
//!
//! A search in a large level waits for one node after another. Those of different pairs do not
//! depend on each other, so taking them down a level in turn makes the waits overlap.

use arrayvec::ArrayVec;
use collide8_geometry::{Aabb, Pose};

use crate::bvh::Link;
use crate::lanes::{InstructionSet, Lanes, Task};
use crate::midphase::Prepared;
use crate::narrow::pairs::Placed;

/// How many pairs go down their trees together.
const PREFETCHED_PAIRS: usize = 16;
/// The tree of fewer pieces than this stays in cache by itself.
const FEWEST_PIECES: u32 = 8192;

/// The composite pairs of one job, each with its position, in order.
pub type CompositePairs<'p, 'a, const D: usize, P> =
    dyn Iterator<Item = (usize, Placed<'a, D, P>)> + 'p;

/// The same pairs, each of which is prefetched for some time before it comes.
pub fn prefetched<'a, const D: usize>(
    set: InstructionSet,
    pairs: &mut CompositePairs<'_, 'a, D, Pose<D>>,
) -> impl Iterator<Item = (usize, Placed<'a, D, Pose<D>>)> {
    let runs = core::iter::from_fn(move || {
        let run: ArrayVec<_, PREFETCHED_PAIRS> = (&mut *pairs).take(PREFETCHED_PAIRS).collect();
        // One pair has no other to share its wait with.
        if run.len() > 1 {
            prefetch_pieces(set, &run);
        }
        (!run.is_empty()).then_some(run)
    });
    runs.flatten()
}

#[inline(never)]
fn prefetch_pieces<const D: usize>(set: InstructionSet, pairs: &[(usize, Placed<'_, D, Pose<D>>)]) {
    let mut descents = ArrayVec::<_, PREFETCHED_PAIRS>::new();
    for &(_, [a, b]) in pairs {
        let [(level, frame), (body, pose)] = if a.0.kind < b.0.kind { [b, a] } else { [a, b] };
        if let Some(tree) = level.prepared()
            && tree.view().piece_count() >= FEWEST_PIECES
        {
            let center = frame.inverse_transform_point(pose.position());
            descents.push((tree, Aabb::from_center(center, [body.reach(); D]), Link::to_node(0)));
        }
    }
    set.run(Descents(&mut descents));
}

/// Trees, each with the box to go towards and the place that has been reached.
struct Descents<'d, 'a, const D: usize>(&'d mut [(&'a Prepared<D>, Aabb<D>, Link)]);

impl<const D: usize> Task for Descents<'_, '_, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        L::enter(
            #[inline(always)]
            || {
                while self.0.iter().any(|(_, _, link)| link.is_node()) {
                    for (tree, aabb, link) in &mut *self.0 {
                        if link.is_node() {
                            *link = tree.step_towards::<L>(aabb, *link);
                        }
                    }
                }
            },
        );
    }
}
