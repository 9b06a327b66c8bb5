//! The points of a curved core's manifold, which the scalar crate clips about the contact that lanes found.

use collide8_geometry::{Manifold, Pose};
use collide8_scalar::internal::{KnownContact, manifold_about};
use collide8_scalar::{Dim, Dimension};

use super::candidates::ContactPoints;
use crate::lanes::{Lanes, Vectors, set_bits};
use crate::narrow::block::{Block, Entries};
use crate::narrow::query::Answer;
use crate::narrow::sat::curved_tolerance;

/// Hands `keep` the position and the manifold of each pair whose witness is found.
#[inline(never)]
pub fn clip_curved<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    entries: &Entries<'_, D, Pose<D>>,
    (normal, witness): (&Vectors<L, D>, &ContactPoints<L, D>),
    margin: f32,
    keep: &mut dyn FnMut(usize, Answer<Option<Manifold<D>>>),
) where
    Dim<D>: Dimension<D>,
{
    L::enter(
        #[inline(always)]
        || {
            let (middle, half_gap) = (witness.middles[0], *normal * (witness.gaps[0] * 0.5));
            let [on_a, _] = block.world_offsets(middle - half_gap, middle + half_gap);
            let normal = block.world_normal(*normal);
            for lane in set_bits(witness.is_found.bits()) {
                let known = KnownContact {
                    normal: normal.lane(lane).0,
                    separation: witness.gaps[0].lane(lane),
                    witness: on_a.lane(lane).0,
                    slack: 1.5 * curved_tolerance(block).lane(lane),
                };
                let position = block.position(lane);
                keep(position, clip(&entries[2 * position..], &known, margin));
            }
        },
    );
}

/// A function of its own, so that it is compiled once for all instruction sets.
#[inline(never)]
fn clip<const D: usize>(
    pair: &Entries<'_, D, Pose<D>>,
    known: &KnownContact<D>,
    margin: f32,
) -> Answer<Option<Manifold<D>>>
where
    Dim<D>: Dimension<D>,
{
    manifold_about([0, 1].map(|side| (pair[side].0.into(), pair[side].1)), known, margin)
}
