//! The internal-edge filter for a convex body on a surface, with a triangle or a segment to a lane.
//!
//! All of it runs in the `body`'s frame. Each `block` of eight facets gets its `own` contacts from the
//! `nearest` points or from the separating axes of `sat`, with no manifold yet. `select` keeps those that
//! are admissible, and `correct` replaces the ghosts that matter with a face or a normal in a `wedge`.
//! For those alone, the body's `footprint` is `clip`ped to the facets, and the best of the `points` make
//! the `manifolds`.
//!
//! The rules are those of the general filter. That takes the rare body which needs more than `f32` or the
//! facets at hand can tell.

mod block;
mod body;
mod clip;
mod contact;
mod correct;
mod footprint;
mod geometry;
mod manifolds;
mod nearest;
mod own;
mod patches;
mod points;
mod sat;
mod select;
mod wedge;

use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::Pose;
use collide8_scalar::{Dim, Dimension};

use block::Block;
use body::Body;
pub use manifolds::Found;
use points::Points;
use select::Selection;

use crate::buffer::at_least;
use crate::lanes::{InstructionSet, LANES, Lanes, Task};
use crate::midphase::{Prepared, Triangles};
use crate::narrow::pairs::Placed;

/// The memory of this filter, which grows with the facets near a body.
#[derive(Default)]
pub struct FacetScratch<const D: usize> {
    blocks: Vec<Block<D>>,
    points: Points<D>,
}

/// Replaces `found` with the manifolds of a pair. `None` leaves the pair to the general filter.
#[inline]
pub fn manifolds_on_facets<const D: usize>(
    set: InstructionSet,
    pair: Placed<'_, D, Pose<D>>,
    margin: f32,
    (list, scratch): (&mut Triangles, &mut FacetScratch<D>),
    found: &mut Found<D>,
) -> Option<()>
where
    Dim<D>: Dimension<D>,
{
    set.run(Pair { set, pair, margin, list, scratch, found })
}

struct Pair<'p, const D: usize> {
    set: InstructionSet,
    pair: Placed<'p, D, Pose<D>>,
    margin: f32,
    list: &'p mut Triangles,
    scratch: &'p mut FacetScratch<D>,
    found: &'p mut Found<D>,
}

impl<const D: usize> Task for Pair<'_, D>
where
    Dim<D>: Dimension<D>,
{
    type Output = Option<()>;

    #[inline]
    fn run<L: Lanes>(mut self) -> Option<()> {
        L::enter(
            #[inline(always)]
            || {
                let is_flipped = self.pair[0].0.prepared().is_none();
                let tree = self.pair[usize::from(is_flipped)].0.prepared()?;
                let body = &mut Body::new(&self.pair, is_flipped, tree.surface()?, self.margin)?;
                // A deep contact may need facets that the body does not come near.
                let (least, tries) = (body.slack, if body.has_back { 3 } else { 1 });
                for share in &[0.0, 0.25, 1.0][..tries] {
                    body.slack = least + share * body.reach;
                    body.region = body.bounds::<L>();
                    let count = self.gather::<L>(tree, body)?;
                    let FacetScratch { blocks, points } = &mut *self.scratch;
                    let selection = &mut Selection::<L, D>::new(body, &mut blocks[..count]);
                    if selection.select().is_some() {
                        return selection.write(tree, points, self.found);
                    }
                }
                None
            },
        )
    }
}

impl<const D: usize> Pair<'_, D> {
    /// Fills the first blocks with the facets near the body, and says how many.
    #[inline(always)]
    fn gather<L: Lanes>(&mut self, tree: &Prepared<D>, body: &Body<'_, D>) -> Option<usize> {
        let (blocks, mut count) = (&mut self.scratch.blocks, 0);
        let mut drain = |list: &mut Triangles| {
            for first in (0..list.len()).step_by(LANES) {
                let block = &mut at_least(blocks, count + 1)[count];
                match block.fill::<L>(list, first, body, count) {
                    Some(is_kept) => count += usize::from(is_kept),
                    None => return Break(()),
                }
            }
            list.clear();
            Continue(())
        };
        self.list.clear();
        tree.triangles_in(self.set, &body.region, self.list, &mut drain).continue_value()?;
        drain(self.list).continue_value()?;
        Some(count)
    }
}
