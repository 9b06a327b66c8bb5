//! Estimates about a cell, from a stratified sample of its boxes.
//!
//! The samples are only compared with each other, so clusters, diagonals, far outliers and infinite
//! boxes need no special care. If a share p of the boxes starts below a plane and a share q ends above
//! it, a cut there leaves p² + q² of the pairs, and p + q - 1 of the boxes straddle it.

use super::cell::Members;
use crate::buffer::{array_at, array_at_mut};
use crate::kernels::Boxes;
use crate::lanes::{Floats, Ints, LANES, Lanes, Rows};

pub const MAX_SAMPLES: usize = 64;

/// Boxes picked evenly from a cell. NaN fills their last block, and fails every comparison.
#[derive(Clone, Copy)]
pub struct Sample<const D: usize> {
    min: [[f32; MAX_SAMPLES + LANES]; D],
    max: [[f32; MAX_SAMPLES + LANES]; D],
    pub len: usize,
}

impl<const D: usize> Sample<D> {
    pub const NONE: Self =
        Self { min: [[0.0; MAX_SAMPLES + LANES]; D], max: [[0.0; MAX_SAMPLES + LANES]; D], len: 0 };

    #[inline(always)]
    pub fn take<L: Lanes>(&mut self, members: &Members<'_, D>, wanted: usize) {
        self.len = wanted.min(members.len);
        let indices = members.blocks.as_flattened();
        let mut picks = [indices[0]; MAX_SAMPLES];
        for (pick, position) in picks.iter_mut().zip(stratified(self.len, members.len)) {
            *pick = indices[position];
        }
        for block in 0..self.len.div_ceil(LANES) {
            let first = block * LANES;
            let boxes = Boxes::<L, D>::read(
                &Rows::of::<L, _>(members.boxes, array_at(&picks, first)).fields(),
            );
            for k in 0..D {
                *array_at_mut(&mut self.min[k], first) = boxes.min[k].to_array();
                *array_at_mut(&mut self.max[k], first) = boxes.max[k].to_array();
            }
        }
        for k in 0..D {
            *array_at_mut(&mut self.min[k], self.len) = [f32::NAN; LANES];
            *array_at_mut(&mut self.max[k], self.len) = [f32::NAN; LANES];
        }
    }

    /// Where the samples start on an axis.
    #[inline(always)]
    fn starts(&self, axis: usize) -> &[[f32; LANES]] {
        &self.min[axis].as_chunks().0[..self.len.div_ceil(LANES)]
    }

    #[inline(always)]
    fn ends(&self, axis: usize) -> &[[f32; LANES]] {
        &self.max[axis].as_chunks().0[..self.len.div_ceil(LANES)]
    }
}

/// `count` distinct positions below `len`, one from each equal share. Scattering them within their
/// shares keeps them from falling in step with a pattern in the input.
#[inline(always)]
pub fn stratified(count: usize, len: usize) -> impl Iterator<Item = usize> {
    let share = ((len as u64) << 16) / count.max(1) as u64;
    (0..count as u64).map(
        #[inline(always)]
        move |i| {
            let (start, end) = ((i * share) >> 16, ((i + 1) * share) >> 16);
            let scatter =
                (i + 1).wrapping_mul(i + 0x9E37_79B9).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48;
            (start + (((end - start) * scatter) >> 16)) as usize
        },
    )
}

/// How many of `values` are below each of `limits`.
#[inline(always)]
fn count_below<L: Lanes>(values: &[[f32; LANES]], limits: Floats<L>) -> Floats<L> {
    let mut count = Ints::splat(0);
    for block in values {
        for &value in block {
            count = count.tally(limits.gt(value));
        }
    }
    count.to_floats()
}

/// The estimates for one axis.
#[derive(Clone, Copy)]
pub struct AxisEstimate {
    /// The share of all pairs that overlap on this axis.
    pub overlapping: f32,
    /// The best place to cut.
    pub at: f32,
    /// The pairs in the two parts, as a share of those in the whole.
    pub pairs_left: f32,
    /// How many boxes would straddle the cut.
    pub extra_entries: f32,
    /// Where the samples start, but for the lowest and the highest, which may be outliers.
    pub range: [f32; 2],
}

/// Tries a cut at the start of every sample.
pub fn estimate_axis<L: Lanes, const D: usize, const SETS: usize>(
    samples: &[Sample<D>; SETS],
    axis: usize,
    counts: [f32; SETS],
) -> AxisEstimate {
    L::enter(
        #[inline(always)]
        || {
            let (mut best_at, mut best_extra) = (Floats::<L>::zero(), Floats::zero());
            let (mut least_left, mut apart) = (Floats::splat(1.0), Floats::zero());
            let total: usize = samples.iter().map(|set| set.len).sum();
            let trimmed = usize::from(total > 2 * LANES);
            let (ranks, mut range) = ([trimmed, total - 1 - trimmed], [Floats::splat(f32::MIN); 2]);
            for owner in 0..SETS {
                for &starts in samples[owner].starts(axis) {
                    let at = Floats::new(starts);
                    let (mut below, mut above) = ([Floats::zero(); SETS], [Floats::zero(); SETS]);
                    let (mut extra, mut rank) = (Floats::zero(), Floats::zero());
                    for set in 0..SETS {
                        let started = count_below(samples[set].starts(axis), at);
                        let ended = count_below(samples[set].ends(axis), at);
                        let share = 1.0 / samples[set].len as f32;
                        (below[set], above[set]) = (started * share, -ended * share + 1.0);
                        extra = extra + (started - ended) * (share * counts[set]);
                        rank = rank + started;
                        if SETS == 1 || set != owner {
                            apart = apart + ended;
                        }
                    }
                    for end in 0..2 {
                        range[end] = at.nan_where(rank.gt(ranks[end] as f32)).greater(range[end]);
                    }
                    let left = below[0] * below[SETS - 1] + above[0] * above[SETS - 1];
                    let better = left.lt(least_left);
                    (best_at, best_extra) =
                        (better.select(at, best_at), better.select(extra, best_extra));
                    least_left = left.lesser(least_left);
                }
            }
            let lane = (-least_left).lane_of_greatest();
            AxisEstimate {
                overlapping: overlapping_share(samples, apart),
                at: best_at.to_array()[lane],
                pairs_left: least_left.to_array()[lane],
                extra_entries: best_extra.to_array()[lane],
                range: [range[0].greatest().first(), range[1].greatest().first()],
            }
        },
    )
}

/// The share of the pairs of samples that are not among those counted in `apart`.
#[inline(always)]
fn overlapping_share<L: Lanes, const D: usize, const SETS: usize>(
    samples: &[Sample<D>; SETS],
    apart: Floats<L>,
) -> f32 {
    let (first, last) = (samples[0].len, samples[SETS - 1].len);
    let pairs = if SETS == 1 { first * (first - 1) / 2 } else { first * last };
    1.0 - apart.to_array().iter().sum::<f32>() / pairs.max(1) as f32
}

/// The share of the pairs that overlap on an axis, or are no more than `rounding_gap` apart.
pub fn rounded_overlap<L: Lanes, const D: usize, const SETS: usize>(
    samples: &[Sample<D>; SETS],
    axis: usize,
    rounding_gap: f32,
) -> f32 {
    L::enter(
        #[inline(always)]
        || {
            let mut apart = Floats::<L>::zero();
            for owner in 0..SETS {
                let other = &samples[SETS - 1 - owner];
                for &starts in samples[owner].starts(axis) {
                    apart =
                        apart + count_below(other.ends(axis), Floats::new(starts) - rounding_gap);
                }
            }
            overlapping_share(samples, apart)
        },
    )
}
