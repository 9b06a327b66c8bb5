//! Deciding, from a few of a cell's boxes, whether to cut it or to sweep it.
//!
//! Only comparisons between the boxes go into the choice of a plane, so clusters, diagonals, far
//! outliers and infinite boxes need no special care. A poor choice costs time, never a pair.

use collide8_geometry::internal::Real;

use super::cell::{Corner, Members, Plane};
use crate::buffer::{window, window_mut};
use crate::kernels::Boxes;
use crate::lanes::{Floats, Ints, LANES, Lanes, Rows};

const MAX_PROBES: usize = 64;
/// A longer column is cut even where that saves no tests, so that its sort stays in cache.
const MAX_COLUMN: f32 = 4096.0;

// Costs, in tests of one pair.
/// Taking one box through a cut.
const COST_OF_CUTTING: f32 = 2.5;
/// Sorting one box and starting its scan.
const COST_OF_ENTRY: f32 = 16.0;
/// Planning and starting two cells, whatever their size.
const COST_OF_CELLS: f32 = 1200.0;

/// A cut that leaves more of the pairs than this is within the noise of the probes.
const MAX_PAIRS_LEFT: f32 = 0.92;
/// A cut across the sweep saves no tests by itself, but it may part boxes that other cuts cannot.
const PROMISE_OF_CROSS_CUT: f32 = 0.15;

pub struct Step {
    /// The cut that pays best, if any does.
    pub cut: Option<Plane>,
    /// How to sweep the cell uncut.
    pub buckets: Buckets,
}

/// Equal steps along the axis of a sweep, to sort by. The first and last take all beyond them.
#[derive(Clone, Copy)]
pub struct Buckets {
    pub axis: usize,
    pub count: usize,
    start: f32,
    per_unit: f32,
}

impl Buckets {
    /// The bucket of each coordinate. It never decreases as the coordinate grows.
    #[inline(always)]
    pub fn of<L: Lanes>(&self, coordinates: Floats<L>) -> Ints<L> {
        ((coordinates - self.start) * self.per_unit)
            .clamped(0.0, (self.count - 1) as f32)
            .truncate()
    }
}

/// What to do with a cell of one set or two, none empty. Each member stands for `weights` boxes.
pub fn next_step<L: Lanes, const D: usize, const SETS: usize>(
    sets: &[Members<'_, D>; SETS],
    weights: [f32; SETS],
    corner: &Corner<D>,
) -> Step {
    let counts: [f32; SETS] = core::array::from_fn(|set| sets[set].len as f32 * weights[set]);
    let entries: f32 = counts.iter().sum();
    let pairs = counts[0] * counts[SETS - 1] * if SETS == 1 { 0.5 } else { 1.0 };
    // Enough probes for about as many pairs of them as there are boxes.
    let wanted = (((2.0 * entries).root() as usize).next_multiple_of(LANES)).min(MAX_PROBES);

    L::enter(
        #[inline(always)]
        || {
            let mut probes = [Probes::<D>::NONE; SETS];
            for set in 0..SETS {
                probes[set].take::<L>(&sets[set], wanted);
            }
            let mut surveys = [Survey::NONE; D];
            let mut axis = 0;
            for k in 0..D {
                surveys[k] = survey::<L, D, SETS>(&probes, k, counts);
                if surveys[k].overlapping < surveys[axis].overlapping {
                    axis = k;
                }
            }
            let buckets = buckets::<L, D, SETS>(&probes, axis, corner, entries);
            let tests = pairs * surveys[axis].overlapping;
            let blurred = pairs * blurred_overlap::<L, D, SETS>(&probes, &buckets);

            let (mut cut, mut best_gain) = (None, 0.0);
            if entries > MAX_COLUMN {
                best_gain = f32::NEG_INFINITY;
            }
            for k in 0..D {
                let Survey { at, pairs_left, extra_entries, .. } = surveys[k];
                // Cutting across the sweep gives each part finer buckets, which undoes the blur.
                let at_stake = if k == axis {
                    blurred - tests * (1.0 - PROMISE_OF_CROSS_CUT)
                } else {
                    blurred
                };
                let cost =
                    entries * COST_OF_CUTTING + extra_entries * COST_OF_ENTRY + COST_OF_CELLS;
                let gain = at_stake * (1.0 - pairs_left) - cost;
                if pairs_left <= MAX_PAIRS_LEFT && gain > best_gain {
                    (cut, best_gain) = (Some(Plane { axis: k, at }), gain);
                }
            }
            Step { cut, buckets }
        },
    )
}

/// Boxes picked evenly from a cell. NaN fills their last block, and fails every comparison.
#[derive(Clone, Copy)]
struct Probes<const D: usize> {
    min: [[f32; MAX_PROBES + LANES]; D],
    max: [[f32; MAX_PROBES + LANES]; D],
    len: usize,
}

impl<const D: usize> Probes<D> {
    const NONE: Self =
        Self { min: [[0.0; MAX_PROBES + LANES]; D], max: [[0.0; MAX_PROBES + LANES]; D], len: 0 };

    #[inline(always)]
    fn take<L: Lanes>(&mut self, members: &Members<'_, D>, wanted: usize) {
        self.len = wanted.min(members.len);
        let indices = members.blocks.as_flattened();
        let mut picks = [indices[0]; MAX_PROBES];
        for (pick, position) in picks.iter_mut().zip(spread(self.len, members.len)) {
            *pick = indices[position];
        }
        for block in 0..self.len.div_ceil(LANES) {
            let first = block * LANES;
            let boxes = Boxes::<L, D>::read(
                &Rows::of::<L, _>(members.boxes, window(&picks, first)).fields(),
            );
            for k in 0..D {
                *window_mut(&mut self.min[k], first) = boxes.min[k].to_array();
                *window_mut(&mut self.max[k], first) = boxes.max[k].to_array();
            }
        }
        for k in 0..D {
            *window_mut(&mut self.min[k], self.len) = [f32::NAN; LANES];
            *window_mut(&mut self.max[k], self.len) = [f32::NAN; LANES];
        }
    }

    /// Where the probes start on an axis.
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
pub fn spread(count: usize, len: usize) -> impl Iterator<Item = usize> {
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

/// What the probes say about one axis.
#[derive(Clone, Copy)]
struct Survey {
    /// The share of all pairs that overlap on this axis.
    overlapping: f32,
    /// The best place to cut.
    at: f32,
    /// The pairs in the two parts, as a share of those in the whole.
    pairs_left: f32,
    /// How many boxes would straddle the cut.
    extra_entries: f32,
}

impl Survey {
    const NONE: Self = Self { overlapping: 1.0, at: 0.0, pairs_left: 1.0, extra_entries: 0.0 };
}

/// Tries a cut at the start of every probe.
#[inline(always)]
fn survey<L: Lanes, const D: usize, const SETS: usize>(
    probes: &[Probes<D>; SETS],
    axis: usize,
    counts: [f32; SETS],
) -> Survey {
    let (mut best_at, mut best_extra) = (Floats::<L>::zero(), Floats::zero());
    let (mut least_left, mut apart) = (Floats::splat(1.0), Floats::zero());
    for owner in 0..SETS {
        for &starts in probes[owner].starts(axis) {
            let at = Floats::new(starts);
            let (mut below, mut above) = ([Floats::zero(); SETS], [Floats::zero(); SETS]);
            let mut extra = Floats::zero();
            for set in 0..SETS {
                let started = count_below(probes[set].starts(axis), at);
                let ended = count_below(probes[set].ends(axis), at);
                let share = 1.0 / probes[set].len as f32;
                (below[set], above[set]) = (started * share, -ended * share + 1.0);
                extra = extra + (started - ended) * (share * counts[set]);
                if SETS == 1 || set != owner {
                    apart = apart + ended;
                }
            }
            let left = below[0] * below[SETS - 1] + above[0] * above[SETS - 1];
            let better = left.lt(least_left);
            (best_at, best_extra) = (better.select(at, best_at), better.select(extra, best_extra));
            least_left = left.lesser(least_left);
        }
    }
    let lane = (-least_left).lane_of_greatest();
    Survey {
        overlapping: overlapping_share(probes, apart),
        at: best_at.to_array()[lane],
        pairs_left: least_left.to_array()[lane],
        extra_entries: best_extra.to_array()[lane],
    }
}

/// The share of the pairs of probes that are not among those counted in `apart`.
#[inline(always)]
fn overlapping_share<L: Lanes, const D: usize, const SETS: usize>(
    probes: &[Probes<D>; SETS],
    apart: Floats<L>,
) -> f32 {
    let (first, last) = (probes[0].len, probes[SETS - 1].len);
    let pairs = if SETS == 1 { first * (first - 1) / 2 } else { first * last };
    1.0 - apart.to_array().iter().sum::<f32>() / pairs.max(1) as f32
}

/// About a bucket for each box, over the range where the probes start and a little more.
#[inline(always)]
fn buckets<L: Lanes, const D: usize, const SETS: usize>(
    probes: &[Probes<D>; SETS],
    axis: usize,
    corner: &Corner<D>,
    entries: f32,
) -> Buckets {
    let (mut low, mut high) = (Floats::<L>::splat(f32::MAX), Floats::<L>::splat(f32::MIN));
    for set in probes {
        for &starts in set.starts(axis) {
            (low, high) = (Floats::new(starts).lesser(low), Floats::new(starts).greater(high));
        }
    }
    let (low, high) = (low.least().first().greater(corner.0[axis]), high.greatest().first());
    let margin = ((high - low) * 0.0625).greater(0.0);
    let count = (entries as usize).clamp(1, 1 << 20);
    let per_unit = (count as f32 / (18.0 * margin)).clamped(0.0, f32::MAX);
    Buckets { axis, count, start: (low - margin).clamped(f32::MIN, f32::MAX), per_unit }
}

/// The share of pairs that a sweep would test, given that it cannot order the boxes of a bucket.
#[inline(always)]
fn blurred_overlap<L: Lanes, const D: usize, const SETS: usize>(
    probes: &[Probes<D>; SETS],
    buckets: &Buckets,
) -> f32 {
    let half_bucket = 0.5 / buckets.per_unit;
    let mut apart = Floats::<L>::zero();
    for owner in 0..SETS {
        let other = &probes[SETS - 1 - owner];
        for &starts in probes[owner].starts(buckets.axis) {
            let at = Floats::new(starts) - half_bucket;
            apart = apart + count_below(other.ends(buckets.axis), at);
        }
    }
    overlapping_share(probes, apart)
}
