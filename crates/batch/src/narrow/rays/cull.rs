//! Ruling out eight rays at a time, each by a capsule and a box around its own shape.
//!
//! The capsule is a ball or a capsule itself, and the box a cuboid, so few of their misses are left.

use collide8_geometry::Pose;

use super::RayPair;
use crate::buffer::first_lanes;
use crate::lanes::{Floats, InstructionSet, LANES, Lanes, Mask, Rows, Task, Vectors, fields_of};
use crate::narrow::block::Poses;
use crate::narrow::proxies::Proxies;

/// The share of a pair's size that rounding may hide.
const ROUNDING: f32 = 32.0 * f32::EPSILON;

/// A bit for each of up to 128 pairs that may hit.
pub fn cull_rays<const D: usize>(set: InstructionSet, pairs: &[RayPair<'_, D>]) -> u128 {
    set.run(Cull(pairs))
}

struct Cull<'p, 'a, const D: usize>(&'p [RayPair<'a, D>]);

impl<const D: usize> Task for Cull<'_, '_, D> {
    type Output = u128;

    fn run<L: Lanes>(self) -> u128 {
        L::enter(
            #[inline(always)]
            || {
                let mut kept = [0; 16];
                for (kept, pairs) in kept.iter_mut().zip(self.0.chunks(LANES)) {
                    let mut eight = [pairs[0]; LANES];
                    eight[..pairs.len()].copy_from_slice(pairs);
                    *kept = !misses::<L, D>(&eight).bits() & first_lanes(pairs.len());
                }
                u128::from_le_bytes(kept)
            },
        )
    }
}

#[inline(always)]
fn misses<L: Lanes, const D: usize>(pairs: &[RayPair<'_, D>; LANES]) -> Mask<L> {
    let poses = Poses::<L, D>::load(
        #[inline(always)]
        |lane| -> &Pose<D> { pairs[lane].pose },
    );
    let rays = Rows::from_fn(
        #[inline(always)]
        |lane| fields_of(pairs[lane].ray),
    )
    .fields::<L>();
    let frame = poses.rotation.matrices();
    let start = frame.unrotate(Vectors::read(&rays) - poses.position);
    let heading = frame.unrotate(Vectors::read(&rays[D..])).surely_normalized();

    let proxies = Proxies::<L, D>::load(
        #[inline(always)]
        |lane| pairs[lane].shape,
    );
    let Proxies { center, segment, half, reach, radius, is_linear, is_known } = proxies;
    let rounded = radius + (start.length() + reach + radius) * ROUNDING;
    let ends = [center - segment - start, center + segment - start];
    let misses_capsule = passes_capsule(ends, rounded + reach.only(!is_linear), heading);
    is_known & (misses_capsule | (!is_linear & passes_box(half, rounded, [start, heading])))
}

/// Whether a line through the origin stays further than `radius` from a segment.
#[inline(always)]
fn passes_capsule<L: Lanes, const D: usize>(
    [from, to]: [Vectors<L, D>; 2],
    radius: Floats<L>,
    heading: Vectors<L, D>,
) -> Mask<L> {
    let (from, to) = (from - heading * from.dot(heading), to - heading * to.dot(heading));
    let along = to - from;
    let share = (-from.dot(along) / along.length_squared()).clamped(0.0, 1.0);
    (from + along * share).length_squared().gt(radius * radius + f32::MIN_POSITIVE / f32::EPSILON)
}

/// The slab test, on a box that is grown all round.
#[inline(always)]
fn passes_box<L: Lanes, const D: usize>(
    half: Vectors<L, D>,
    growth: Floats<L>,
    [start, heading]: [Vectors<L, D>; 2],
) -> Mask<L> {
    let (mut entry, mut exit) = (Floats::zero(), Floats::splat(f32::INFINITY));
    for k in 0..D {
        let (middle, reach) =
            (-start[k].flipped_by(heading[k]), half[k] + growth + f32::MIN_POSITIVE);
        entry = ((middle - reach) / heading[k].abs()).greater(entry);
        exit = ((middle + reach) / heading[k].abs()).lesser(exit);
    }
    entry.gt(exit)
}
