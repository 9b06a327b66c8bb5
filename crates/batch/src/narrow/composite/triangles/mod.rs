//! The internal-edge filter for a convex body on a mesh or a height field, with a triangle to a lane.
//!
//! All of it runs in the `body`'s frame. Each `block` of eight triangles gets its contacts from the
//! `nearest` points or from the separating axes of `sat`, with no manifold yet. `select` keeps those that
//! are admissible, and `correct` replaces the ghosts that matter with a face or a normal in a `wedge`.
//! For the `points` of those alone, the body's `footprint` is `clip`ped to the triangles.
//!
//! The rules are those of the general filter. That takes the rare body which needs more than `f32` or the
//! triangles at hand can tell.

mod block;
mod body;
mod clip;
mod contact;
mod correct;
mod footprint;
mod nearest;
mod points;
mod sat;
mod select;
mod wedge;

use alloc::vec::Vec;
use core::any::Any;
use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Pose, Sides};
use collide8_scalar::Manifolds;

pub use block::Block;
use body::Body;
use select::Selection;

use crate::lanes::{InstructionSet, LANES, Lanes, Task};
use crate::midphase::{Prepared, Triangles};
use crate::narrow::pairs::{Collider, Placed};

type Point = Vector<3>;

/// Lengths up to this can be raised to the fourth power in `f32`, and so can their inverses.
const LONGEST: f32 = 1e6;

/// Replaces `manifolds` with those of a pair. `None` leaves the pair to the general filter.
#[inline]
pub fn manifolds_on_triangles<const D: usize>(
    set: InstructionSet,
    [a, b]: Placed<'_, D, Pose<D>>,
    margin: f32,
    (triangles, blocks): (&mut Triangles, &mut Vec<Block>),
    manifolds: &mut Manifolds<D>,
) -> Option<()> {
    let (a, b) = (in_space(a)?, in_space(b)?);
    let is_flipped = a.0.prepared().is_none();
    let [level, body] = if is_flipped { [b, a] } else { [a, b] };
    let manifolds = (manifolds as &mut dyn Any).downcast_mut()?;
    set.run(Pair { set, level, body, is_flipped, margin, triangles, blocks, manifolds })
}

#[inline(always)]
fn in_space<const D: usize>(
    (shape, pose): Collider<'_, D, Pose<D>>,
) -> Option<Collider<'_, 3, Pose<3>>> {
    Some(((shape as &dyn Any).downcast_ref()?, (pose as &dyn Any).downcast_ref()?))
}

struct Pair<'p> {
    set: InstructionSet,
    level: Collider<'p, 3, Pose<3>>,
    body: Collider<'p, 3, Pose<3>>,
    /// Whether the level is B.
    is_flipped: bool,
    margin: f32,
    triangles: &'p mut Triangles,
    blocks: &'p mut Vec<Block>,
    manifolds: &'p mut Manifolds<3>,
}

impl Task for Pair<'_> {
    type Output = Option<()>;

    fn run<L: Lanes>(mut self) -> Option<()> {
        let tree = self.level.0.prepared()?;
        let (surface, sides) = (tree.view(), tree.view().sides()?);
        if surface.interior().is_some() || !(0.0..LONGEST).contains(&self.margin) {
            return None;
        }
        let body = &mut Body::new(self.body, self.level.1, self.margin, sides == Sides::Both)?;
        // A deep contact may need triangles that the body does not come near.
        let (least, tries) = (body.slack, if body.has_back { 3 } else { 1 });
        for share in [0.0, 0.25, 1.0].into_iter().take(tries) {
            body.slack = least + share * body.reach;
            body.region = body.bounds::<L>();
            self.gather::<L>(tree, body)?;
            let mut selection = Selection::<L>::new(body, self.blocks);
            if selection.select().is_some() {
                return selection.write(surface, &body.output(self.is_flipped), self.manifolds);
            }
        }
        None
    }
}

impl Pair<'_> {
    /// Fills the blocks with the triangles near the body.
    fn gather<L: Lanes>(&mut self, tree: &Prepared<3>, body: &Body<'_>) -> Option<()> {
        let Self { set, triangles, blocks, .. } = self;
        triangles.clear();
        blocks.clear();
        let mut drain = |triangles: &mut Triangles| {
            for first in (0..triangles.len()).step_by(LANES) {
                if Block::append::<L>(blocks, triangles, first, body).is_none() {
                    return Break(());
                }
            }
            triangles.clear();
            Continue(())
        };
        tree.triangles_in(*set, &body.region, triangles, &mut drain).continue_value()?;
        drain(triangles).continue_value()
    }
}
