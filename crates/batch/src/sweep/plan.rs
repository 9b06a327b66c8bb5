//! Deciding by a cost model whether to cut a cell or to sweep it. A poor choice costs time, never a pair.
//!
//! A cut pays if `work * (1 - share of pairs left)` is more than the cost of cutting, of sorting the
//! boxes that straddle it twice, and of starting two cells.

use core::array::from_fn;

use collide8_geometry::internal::math::Real;

use super::cell::{Corner, Members, Plane};
use super::sample::{AxisEstimate, MAX_SAMPLES, Sample, estimate_axis, rounded_overlap};
use super::scale::{Scale, Scales};
use super::span::SPAN_STEPS;
use crate::lanes::{LANES, Lanes};

/// A longer column is cut even where that saves no tests, so that its sort stays in cache.
pub const MAX_COLUMN: usize = 4096;
/// Sampling errors cannot take the cutting deeper than this.
pub const MAX_DEPTH: u32 = 64;

// Costs, in tests of one pair of spans.
/// Taking one box through a cut.
const COST_OF_CUTTING: f32 = 24.0;
/// Sorting one box and starting its scan.
const COST_OF_ENTRY: f32 = 120.0;
/// Planning and starting two cells, whatever their size.
const COST_OF_CELLS: f32 = 24_000.0;
/// The exact test of two boxes whose spans meet.
const COST_OF_CONFIRMING: f32 = 28.0;

/// Too few samples overlap to count the pairs by, so this many are assumed for each box.
const PAIRS_A_BOX: f32 = 2.0;
/// A cut that leaves more of the pairs than this is within the sampling error.
const MAX_PAIRS_LEFT: f32 = 0.92;
/// A cut across the sweep saves no tests by itself, but it may part boxes that other cuts cannot.
const GAIN_OF_CROSS_CUT: f32 = 0.15;

pub struct Step<const D: usize> {
    /// The cut that pays best, if any does.
    pub cut: Option<Plane>,
    /// How to sweep the cell uncut.
    pub scales: Scales<D>,
}

/// What to do with a cell of one set or two, none empty. Each member stands for `weights` boxes.
pub fn next_step<L: Lanes, const D: usize, const SETS: usize>(
    sets: &[Members<'_, D>; SETS],
    weights: [f32; SETS],
    corner: &Corner<D>,
) -> Step<D> {
    let counts: [f32; SETS] = from_fn(|set| sets[set].len as f32 * weights[set]);
    // Enough samples for about as many pairs of them as there are boxes.
    let wanted = (2.0 * counts.iter().sum::<f32>()).root() as usize;
    let mut samples = [Sample::<D>::NONE; SETS];
    L::enter(
        #[inline(always)]
        || {
            for set in 0..SETS {
                samples[set].take::<L>(&sets[set], wanted.next_multiple_of(LANES).min(MAX_SAMPLES));
            }
        },
    );
    let entries: f32 = counts.iter().sum();
    let pairs = counts[0] * counts[SETS - 1] * if SETS == 1 { 0.5 } else { 1.0 };
    let estimates: [AxisEstimate; D] =
        from_fn(|axis| estimate_axis::<L, D, SETS>(&samples, axis, counts));
    let sampled = (samples[0].len + samples[SETS - 1].len) as f32 / 2.0;
    let scales = choose_scales(&estimates, corner, entries, sampled);
    let axis = scales.axes[0];

    // Steps that are coarse for the boxes, as among clusters or outliers, let false pairs through.
    let rounded: [f32; D] = from_fn(|k| {
        rounded_overlap::<L, D, SETS>(&samples, scales.axes[k], scales.scales[k].rounding_gap())
    });
    let sampling_error = 4.0 / (sampled * sampled);
    let inflation = |k: usize| {
        (rounded[k] + sampling_error) / (estimates[scales.axes[k]].overlapping + sampling_error)
    };
    let tests = pairs * rounded[0];
    let false_pairs = PAIRS_A_BOX * entries * ((0..D).map(inflation).product::<f32>() - 1.0);
    let work = tests + COST_OF_CONFIRMING * false_pairs.lesser(tests);

    let (mut cut, mut best_gain) = (None, if entries > MAX_COLUMN as f32 { f32::MIN } else { 0.0 });
    for (k, &AxisEstimate { overlapping, at, pairs_left, extra_entries, .. }) in
        estimates.iter().enumerate()
    {
        // Cutting across the sweep only gives each part finer steps.
        let kept = if k == axis { pairs * overlapping * (1.0 - GAIN_OF_CROSS_CUT) } else { 0.0 };
        let cost = entries * COST_OF_CUTTING + extra_entries * COST_OF_ENTRY + COST_OF_CELLS;
        let gain = (work - kept) * (1.0 - pairs_left) - cost;
        if pairs_left <= MAX_PAIRS_LEFT && gain > best_gain {
            (cut, best_gain) = (Some(Plane { axis: k, at }), gain);
        }
    }
    Step { cut, scales }
}

/// Sweeps the axis on which the fewest pairs overlap, with about a bucket for each box.
fn choose_scales<const D: usize>(
    estimates: &[AxisEstimate; D],
    corner: &Corner<D>,
    entries: f32,
    sampled: f32,
) -> Scales<D> {
    let sparser = |best: usize, k: usize| {
        if estimates[k].overlapping < estimates[best].overlapping { k } else { best }
    };
    let sweep_axis = (1..D).fold(0, sparser);
    let axes = from_fn(|k| (sweep_axis + k) % D);
    let scales = axes.map(|axis| {
        let [low, high] = estimates[axis].range;
        let range = [low.greater(corner.0[axis]), high];
        if axis == sweep_axis {
            Scale::new((entries as usize).clamp(1, 1 << 20), range, 4.0 / sampled)
        } else {
            // Spans have steps to spare for boxes far beyond the samples.
            Scale::new(SPAN_STEPS, range, 1.0)
        }
    });
    Scales { axes, scales }
}
